"""Makes the view of `next`: a pre-flight, or the list of kept records if the clipboard had nothing of use."""

from cbg_paste.app.request import Result
from cbg_paste.present import preflight_view, records_view
from cbg_paste.present.actions import about
from cbg_paste.present.view import Action, Styled, View
from cbg_paste.wording import count


def view_of(result: Result) -> View:
    if not result.is_idle:
        return preflight_view.view_of(result)
    records = [group.record for group in result.groups if group.record]
    view = View(
        Styled("NOTHING NEW", "warn"), f"The clipboard holds no chat. You keep {count(len(records), 'record')}."
    )
    records_view.show_records(view, result.groups)
    view.section("advice")
    view.line("To keep a chat's newest backup, go to its end, select all, copy, and run this again.")
    for record in records:
        going_on = result.request._replace(project=record.id)
        view.actions.append(Action("project", f"To copy the message for {about(record)}", going_on))
    return view
