"""Corpora of plans and texts: the ready ones and users' own, their rows, splits and samples."""
