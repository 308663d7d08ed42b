"""Made-up pages in ChatGPT's markup of September 2026, as docs/chatgpt-page.md describes it."""

from html import escape

from made_up import LABEL, pretty

DRAWN_LINES = 20


def code_box(value):
    """It draws only its first lines, and has its whole text in an attribute."""
    text = pretty(value)
    lines = "".join(f'<div class="cm-line">{escape(line)}</div>' for line in text.splitlines()[:DRAWN_LINES])
    return (
        f'<div data-chatgpt-copy-code="{escape(text)}">'
        '<div data-markdown-copy="exclude">JSON<button>Copy</button></div>'
        f'<div contenteditable="true" style="white-space: pre">{lines}<div style="height: 400px"></div></div></div>'
    )


def backup(value):
    return f"<p>{LABEL}</p>{code_box(value)}"


def answer(body, tone=None):
    toned = f' data-markdown-text-tone="{tone}"' if tone else ""
    return f'<div data-markdown-text-style="assistant-message"{toned}>{body}</div>'


def exchange(body, said="That is approved.", before="", state="complete"):
    """What the operator said, what stands before the reply, and the reply."""
    heading = '<h4 data-conversation-role="assistant" style="user-select: none">ChatGPT said:</h4>'
    reply = f'<div data-chatgpt-search-unit-key="t:1:assistant">{heading}{body}</div>' if body else ""
    return (
        f'<div data-turn-key="t"><div data-talvt-turn-state="{state}">'
        f'<div data-user-message-bubble="true"><div class="whitespace-pre-wrap">{said}</div></div>'
        f"{before}{reply}<button>Share</button></div></div>"
    )


def recorded(*values):
    return "".join(exchange(answer(backup(value))) for value in values)


def page(chat, hidden_chat=""):
    return (
        '<!doctype html><html><head><meta charset="utf-8"><style>.whitespace-pre-wrap { white-space: pre-wrap }</style>'
        "</head><body><nav>New chat</nav>"
        f'<div data-app-shell-active-page="false" style="display: none">{hidden_chat}</div>'
        f'<div data-app-shell-active-page="true">{chat}</div><p>ChatGPT can make mistakes.</p></body></html>'
    )


def plain_side(*values):
    """What "select all, copy" gives as text for `page(recorded(*values))`."""
    drawn = ("\n".join(pretty(value).splitlines()[:DRAWN_LINES]) for value in values)
    turns = "".join(f"That is approved.\n{LABEL}\n\nJSONCopy\n{lines}\nShare\n" for lines in drawn)
    return f"New chat\n{turns}ChatGPT can make mistakes."
