"""Every form of input, each read in one place."""
