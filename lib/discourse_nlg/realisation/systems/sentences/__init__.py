"""Our own system, which writes a sentence at a time with placeholders for the values."""
