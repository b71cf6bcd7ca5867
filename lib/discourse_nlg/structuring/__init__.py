"""Part II: order a set of clauses and find their discourse tree."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submodules=["metrics"],
    submod_attrs={
        "clauses": ["outline"],
        "config": ["StructuringConfig"],
        "constituency": ["to_dependencies"],
        "documents": [
            "Document",
            "Structure",
            "all_trees",
            "dependents",
            "is_projective",
            "linearise",
            "read_out",
        ],
        "embeddings": ["Embedder"],
        "layers": ["Pointer", "SetEncoder", "TreeScorer"],
        "matrix_tree": ["laplacian", "log_partition", "tree_loss"],
        "metrics": ["kendall_tau"],
        "models": ["DepStructurer", "Model", "new_model"],
        "pair_search": ["best_order"],
        "pairwise": ["PairScorer", "order_loss"],
        "readers": ["read_documents"],
        "readers.dis": ["parse_dis"],
        "registry": ["SYSTEMS", "SystemSpec", "register_system"],
        "saving": ["load_model", "save_model"],
        "spanning": ["best_tree"],
        "systems": ["System", "arrange_trees", "sibling_groups"],
    },
)
