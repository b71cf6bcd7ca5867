"""Treebanks: the ready ones, readers of users' files, and conversion to dependency trees."""
