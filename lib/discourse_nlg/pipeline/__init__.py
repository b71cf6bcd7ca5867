"""Where the two parts meet: they never import each other."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "fact_trees": ["as_document", "as_plan", "random_structure"],
        "rule_planner": ["RulePlanner"],
        "triples": ["plan_scores", "triples_document"],
    },
)
