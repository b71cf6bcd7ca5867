"""Algorithms over scores of arcs and pairs. They hold no model, and are tested by enumeration."""
