"""Tables for the chapters, a module for each subject."""
