"""The functions of the public front, which the commands call."""
