"""The shared chart style, drawings and reports, and what several chapters show."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "charts": [
            "condition_chart",
            "headline_chart",
            "learning_curves",
            "length_chart",
            "null_chart",
        ],
        "diagrams": ["architecture_diagram", "choices_diagram"],
        "drawings": [
            "arc_probability_drawing",
            "block_drawing",
            "constituency_drawing",
            "dependency_drawing",
            "probability_grid",
        ],
        "faults": ["highlighted"],
        "plans": ["plan_tree"],
        "style": [
            "BLUE",
            "FIXED_SIZE",
            "GREEN",
            "GREY",
            "INK",
            "MUTED",
            "ORANGE",
            "PALETTE",
            "system_colour",
            "use_book_style",
            "variant_colour",
        ],
        "tables": [
            "all_systems_table",
            "cost_table",
            "findings_table",
            "html_rows",
            "labelled_texts",
            "paired_table",
            "score_table",
            "treebank_table",
        ],
    },
)
