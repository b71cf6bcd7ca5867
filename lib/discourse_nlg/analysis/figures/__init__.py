"""Stored counts of the corpora and treebanks, and the papers' published figures."""
