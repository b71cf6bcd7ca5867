"""The fact checker: `reader` turns a text into claims, and `checker` holds them to the plan."""
