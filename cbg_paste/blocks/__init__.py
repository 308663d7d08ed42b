"""Finds the blocks and the signs in a message: where each one stands, and in which frame. Nothing here judges.

`finder.find` is the way in. It takes one turn of a chat, or a whole text if `speakers` found no turns in it.

`lexer` cuts the text into tokens: labels, banner lines, fences, talk, and one token for each object. A label that is
only mentioned is talk, and `labels` tells which those are. So is a code box that has none of CBG's words.

Python's `json` reads an object if it can. If it cannot, `broken_json` takes it apart with `grammar/json.lark`. Either
way the result is a `tree.Node`, and `objects` says what its own members show it to be: a delta, a state, or neither.

`grammar/block.lark` then decides what is a block, where its frame closes and which labels govern it. `parser` runs it
with Lark. `replies` has one small method for each of the grammar's rules, which only writes down what the rule matched.

Last, `signs` looks through the text that no block took for CBG's other marks, such as "state_seq 4" in a sentence, or a
dossier that was passed as safe to save. They may show that the record moved on without a backup.
"""
