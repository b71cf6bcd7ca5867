"""Part I: from a content plan to a museum description."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "systems.beam": ["beam_search"],
        "config": ["RealisationConfig", "VARIANTS", "training_bytes"],
        "corpora.registry": ["aligned_rows", "load_corpus", "register_corpus"],
        "corpora.splits": ["Corpus", "DescribedCorpus"],
        "description": ["Description"],
        "systems.decoding": ["realise"],
        "evaluation.facts.checker": ["check", "judge"],
        "evaluation.facts.reader": ["read"],
        "evaluation.paper_metrics": [
            "content_errors",
            "mistaken_identity",
            "normalise",
            "relation_error",
            "unseen_words",
        ],
        "evaluation.planted": ["FORESEEN_ERRORS", "apply_edit"],
        "evaluation.scoring": ["score_outputs"],
        "corpora.items": ["Item", "read_items"],
        "systems.interface": ["System"],
        "systems.registry": ["SystemSpec", "register_system"],
        "systems.saving": ["load_system"],
        "systems.labels": ["embed_labels_as_words", "label_words"],
        "systems.model": ["Realiser", "load_tokenizer"],
        "plans": ["Plan", "parse_plan"],
        "corpora.relexicalisation": ["learn_relexicaliser"],
        "corpora.sampling": ["draw_sample", "portion_size"],
        "systems.training": ["fine_tune", "t5_loss", "training_step"],
        "variants": ["model_input"],
        "corpora.weather.corpus": ["WEATHER_DESCRIPTION", "WEATHER_TEST"],
        "corpora.weather.rows": ["read_weather_row"],
    },
)
