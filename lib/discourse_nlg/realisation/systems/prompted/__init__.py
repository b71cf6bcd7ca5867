"""The baseline that asks a chat model, and trains nothing."""
