"""What both parts need: downloads, users' text files, devices, settings and errors."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "curves": ["best_epoch", "steps_after"],
        "errors": ["UserError"],
        "locations": ["STORED_RESULTS"],
        "settings": ["convert"],
    },
)
