"""Discourse Structure in Neural Text Generation: the code behind the book."""
