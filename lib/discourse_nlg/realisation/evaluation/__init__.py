"""Judging generated text: the paper's metrics, and a fact checker."""
