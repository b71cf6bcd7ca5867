"""The book's own Sphinx extensions, which `_config.yml` lists."""
