"""The command line. It turns words into a request, has `app/` carry that out, and draws the view that comes back.

`main` is the way in. `options` states each command's options, and `arguments` reads a call with them. `answering` then
runs most commands; `watching` and `forgetting` run the other two, and `dialogue` asks a person what is still open.

Nothing here decides or words a verdict. `present/` gives a `View`, which the page draws too, and `terminal` draws it as
text. A view's actions are requests, so `spelling` does the reverse of `arguments`: it writes a request as a command
that can be pasted into a shell.

For one paste, importing is most of the work. So what only some calls need is imported where it is used.
"""
