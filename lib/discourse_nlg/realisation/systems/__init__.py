"""The systems that write a text from a plan: their interface, registry, training and search."""
