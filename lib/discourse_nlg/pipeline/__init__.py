"""Where the two parts meet: they never import each other."""
