"""What judges a text against its facts: one interface, and the checkers behind it."""
