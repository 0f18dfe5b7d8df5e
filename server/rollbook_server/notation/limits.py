"""How large a roll may be."""

MAX_LENGTH = 200
MAX_NESTING = 10
MAX_DICE = 1_000
MAX_SIDES = 10_000
# The log holds no integer that JavaScript would round.
MAX_TOTAL = 2**53 - 1
