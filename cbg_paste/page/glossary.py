"""CBG's words and ours, for someone who meets them for the first time. The build puts them at the page's foot too."""

MEANINGS = {
    "CBG": "Canon Boundary Guard: the instructions that make a ChatGPT Project keep a record.",
    "record": "The list of all that you approved, which CBG keeps. It vanishes with the chat.",
    "backup": "The box of code that ChatGPT prints after each decision. A good one holds your whole record.",
    "SESSION_STATE.json": "Your record as a file. Upload it before a chat's first message, and CBG goes on from it.",
    "L1A": "CBG's mark for something that rests on your express word, and not on a backup.",
    "export": "A zip of all your chats. ChatGPT mails it to you: open Settings, Data controls, Export.",
}


def term(word: str) -> dict[str, object]:
    """Return a word that opens its meaning right where it stands."""
    return {"tag": "button", "classes": ["term"], "children": [word], "meaning": MEANINGS[word]}
