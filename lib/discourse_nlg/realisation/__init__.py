"""Part I: from a content plan to a museum description."""
