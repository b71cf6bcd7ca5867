"""Part II: order a set of clauses and find their discourse tree."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "clauses": ["outline"],
        "config": ["StructuringConfig"],
        "corpora.constituency": ["to_dependencies"],
        "documents": [
            "Document",
            "Structure",
            "all_trees",
            "dependents",
            "is_projective",
            "linearise",
            "read_out",
        ],
        "systems.embeddings": ["Embedder"],
        "systems.layers": ["Pointer", "SetEncoder", "TreeScorer"],
        "algorithms.matrix_tree": ["laplacian", "log_partition", "tree_loss"],
        "evaluation": ["metrics"],
        "evaluation.metrics": ["kendall_tau"],
        "systems.models": ["DepStructurer", "Model", "new_model"],
        "algorithms.pair_search": ["best_order"],
        "systems.pairwise": ["PairScorer", "order_loss"],
        "corpora.readers": ["read_documents"],
        "corpora.readers.dis": ["parse_dis"],
        "systems.registry": ["SYSTEMS", "SystemSpec", "register_system"],
        "systems.saving": ["load_model", "save_model"],
        "algorithms.spanning": ["best_tree"],
        "systems.interface": ["System", "arrange_trees", "sibling_groups"],
    },
)
