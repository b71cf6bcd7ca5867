"""Building the checker's adapter: true texts, ways to spoil them, and the training loop."""
