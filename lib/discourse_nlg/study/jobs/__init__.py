"""One run of each part, from its data to its stored result."""
