"""How much we read. Past a limit, the refusal names it."""

MIB = 1 << 20

BLOCK_BYTES = 4 * MIB
BLOCK_DEPTH = 64
BROKEN_BLOCK_TOKENS = 200_000  # of a block that `json` refuses: about 2 MB as ChatGPT prints it
NUMBER_DIGITS = 100

TEXT_BYTES = 512 * MIB  # one conversation, or one file that is read whole

MARKUP_DEPTH = 5000  # of the elements of a page or a document

ZIP_DEPTH = 3
ZIP_MEMBER_BYTES = 100 * MIB  # a larger member may expand at most ZIP_RATIO-fold
ZIP_RATIO = 500
