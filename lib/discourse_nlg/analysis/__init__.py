"""The audit, the papers' claims, and verdicts and figures over stored runs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "audit": ["PAPER_ALARMS", "audit_figures", "free_wording_verdicts"],
        "claims.realisation": [
            "FOLLOW_UPS",
            "LIMITED",
            "REALISATION_MARGIN",
            "differences_nearest_to_all_data",
        ],
        "claims.structuring": [
            "FINE_TUNED_CLAIMS",
            "LEAST_DOCUMENTS",
            "STRUCTURING_FOLLOW_UPS",
            "STRUCTURING_MARGIN",
        ],
        "claims.weather": ["WEATHER_CLAIM"],
        "figures": [
            "corpus_figures",
            "describe_corpus",
            "development_runs",
            "label_figures",
            "paper_figures",
            "planner_runs",
            "precedence_trials",
            "spoiled_order_figures",
            "treebank_figures",
            "weather_figures",
        ],
        "results": ["BOTH", "CHALLENGE", "error_rate", "realisation_results", "weather_results"],
        "verdicts": [
            "LEVEL",
            "MIN_SEEDS",
            "confidence_interval",
            "seeds_for_level",
            "sign_flip_p",
            "verdict",
        ],
    },
)
