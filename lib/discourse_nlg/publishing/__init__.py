"""Executing chapters, building the site, and students' notebooks."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "course.checks": ["expect"],
        "listings": ["listing"],
        "numbers": ["glue", "prose"],
        "parameters": ["check_parameters", "study_to_show"],
    },
)
