"""The audit, the papers' claims, and verdicts and figures over stored runs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "audit": ["PAPER_ALARMS", "audit_figures"],
        "claims.realisation": ["FOLLOW_UPS", "LIMITED", "REALISATION_MARGIN"],
        "claims.structuring": ["LEAST_DOCUMENTS", "STRUCTURING_MARGIN"],
        "figures.corpus": ["corpus_figures", "describe_corpus"],
        "figures.papers": ["paper_figures"],
        "figures.treebanks": ["development_runs", "treebank_figures"],
        "results": ["BOTH", "CHALLENGE", "realisation_results"],
        "verdicts": ["LEVEL", "MIN_SEEDS", "confidence_interval", "sign_flip_p", "verdict"],
    },
)
