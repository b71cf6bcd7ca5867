"""Charts and tables, and the execution and rendering of the book."""
