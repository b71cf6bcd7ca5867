"""Altair charts, a module for each subject."""
