"""Part II: order a set of clauses and find their discourse tree."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "algorithms.matrix_tree": ["laplacian", "log_partition", "tree_loss"],
        "algorithms.pair_search": ["best_order", "scored_orders"],
        "algorithms.spanning": ["best_tree"],
        "clauses": ["outline"],
        "config": ["StructuringConfig"],
        "corpora.constituency": ["to_dependencies"],
        "corpora.readers": ["read_documents"],
        "corpora.readers.dis": ["parse_dis"],
        "documents": [
            "Document",
            "Structure",
            "all_trees",
            "dependents",
            "is_projective",
            "linearise",
            "read_out",
        ],
        "evaluation": ["metrics"],
        "evaluation.metrics": ["kendall_tau"],
        "systems.embeddings": ["Embedder"],
        "systems.interface": ["System", "arrange_trees", "sibling_groups"],
        "systems.layers": ["Pointer", "SetEncoder", "TreeScorer"],
        "systems.models": ["DepStructurer", "Model", "new_model"],
        "systems.pairwise": ["PairScorer", "order_loss"],
        "systems.registry": ["REGISTRY", "SYSTEMS", "SystemSpec", "register_system"],
        "systems.saving": ["load_model", "save_model"],
    },
)
