"""Each part's settings and grid of runs under each profile."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "realisation": [
            "OTHER_MODELS",
            "T5_LARGE",
            "WEATHER_PORTION",
            "WEBNLG_PORTION",
            "realisation_config",
            "realisation_grid",
            "variant_configs",
            "weather_grid",
        ],
        "structuring": ["structuring_config", "structuring_grid"],
    },
)
