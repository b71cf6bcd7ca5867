"""Reading a system's outputs, and matching each to its row of the corpus."""
