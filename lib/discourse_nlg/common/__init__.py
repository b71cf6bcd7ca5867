"""What both parts need: downloads, users' text files, devices, settings and errors."""
