"""Judges each block that `blocks/` has found, and reports what each chat showed.

`events.report_on` is the way in. It reads chats turn by turn, and hands each block to `block.judge`, which asks three
questions in order.

1. Does it have a single reading as JSON? That is `syntax`. If `json` refuses the text, `damage` undoes what mail and
   word processors do to it. If that does not help, `inspection` walks the broken tree to learn what is wrong.
2. Is it a whole and valid backup? `schema` asks jsonschema, and `content` adds the rules that a schema cannot state,
   such as that "(unchanged)" is no approval. `stand_ins` knows such words.
3. Is there anything else that the user should know? That is `notes`, with `garbling` for damage inside a value.

Each step gives `Fault` records. They become findings when `block` gives them their lines. `codes.py` says which of
them reject a block.

A block is judged on its own. Which of several is the newest is for `recovery/` to say.
"""
