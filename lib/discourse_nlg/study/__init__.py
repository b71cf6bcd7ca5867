"""Profiles, grids, jobs, the store of runs, and clusters."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "jobs.pipeline": ["pipeline_job"],
        "jobs.realisation": ["RealisationJob", "keep_best_model"],
        "jobs.structuring": [
            "StructuringJob",
            "choose_treebank",
            "load_treebank",
            "study_runs",
            "system_jobs",
        ],
        "outside": ["outside_rivals"],
        "rescoring": ["rescored"],
        "store": ["Run", "Store"],
    },
)
