"""How large a tree file may be. Real ones are hundreds of times smaller."""

MAX_TREE_BYTES = 16 * 2**20
MAX_UNITS = 20_000
MAX_NESTING = 20_000
