"""The evidence for `describe`."""
