"""Discourse Structure in Neural Text Generation: the code behind the book.

The functions here mirror the commands of `discourse-nlg`. Each is loaded on first use, so that
scoring a file imports no torch. A mistake in the input raises `UserError`.
"""

import warnings

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submodules=["study"],
    submod_attrs={
        "api.corpora": ["convert", "export"],
        "api.describing": ["describe"],
        "api.runs": ["add", "results"],
        "api.scores": ["compare", "score"],
        "api.texts": ["realise", "realise_checked"],
        "api.training": ["train"],
        "api.trees": ["compare_trees", "score_trees", "structure"],
        "common.errors": ["UserError"],
    },
)

# transformers asks tqdm for notebook widgets, and tqdm then warns at the top of every chapter.
warnings.filterwarnings("ignore", message="IProgress not found")
