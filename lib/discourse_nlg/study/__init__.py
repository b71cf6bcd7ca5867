"""Profiles, grids, jobs, the store of runs, and clusters."""

import sys
from types import ModuleType
from typing import Any

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "execution.estimates": ["ASSUMED_EPOCHS", "ASSUMED_GAINS", "Estimator"],
        "execution.launching": ["run_profile"],
        "grids.expansion": ["Study"],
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


class _CallablePackage(ModuleType):
    """`dn.study` names both this package and, like every command, a function."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.run_profile(*arguments, **options)


sys.modules[__name__].__class__ = _CallablePackage
