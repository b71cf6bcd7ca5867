"""Scoring and comparing files and runs, and tests of significance."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "comparison": ["compare_scores"],
        "significance": [
            "ROUNDS",
            "difference_interval",
            "holm",
            "mean_interval",
            "p_items",
            "p_runs",
        ],
    },
)
