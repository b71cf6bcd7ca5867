"""Discourse Structure in Neural Text Generation: the code behind the book."""

import warnings

# transformers asks tqdm for notebook widgets, and tqdm then warns at the top of every chapter.
warnings.filterwarnings("ignore", message="IProgress not found")
