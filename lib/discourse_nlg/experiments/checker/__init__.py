"""The experiments that train the entailment checker and measure it."""
