"""The systems that order units and build trees: their interface, registry, layers and training."""
