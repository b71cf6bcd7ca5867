"""A learned checker for facts on any subject: an entailment model, with rules for what is exact."""
