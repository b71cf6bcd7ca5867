"""Part I: from a content plan to a museum description."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "config": ["RealisationConfig", "VARIANTS", "planned_epochs", "training_bytes"],
        "corpora.items": ["Item", "read_items"],
        "corpora.registry": ["aligned_rows", "load_corpus", "register_corpus"],
        "corpora.relexicalisation": ["learn_relexicaliser"],
        "corpora.sampling": ["draw_sample", "portion_size"],
        "corpora.splits": ["Corpus", "DescribedCorpus"],
        "corpora.weather.corpus": ["WEATHER_DESCRIPTION", "WEATHER_TEST"],
        "corpora.weather.rows": ["read_weather_row"],
        "description": ["Description"],
        "evaluation.facts.checker": ["MEANINGS", "check", "judge"],
        "evaluation.facts.reader": ["read"],
        "evaluation.openings": ["OUTCOMES"],
        "evaluation.paper_metrics": [
            "content_errors",
            "mistaken_identity",
            "normalise",
            "relation_error",
            "unseen_words",
        ],
        "evaluation.planted": ["FORESEEN_ERRORS", "apply_edit"],
        "evaluation.scoring": ["cued_relations", "score_outputs"],
        "evaluation.values": ["VALUE_METRICS"],
        "placeholders": ["filled", "with_placeholders"],
        "plans": ["Plan", "Value", "parse_plan", "walk"],
        "systems.beam": ["beam_search"],
        "systems.decoding": ["realise"],
        "systems.interface": ["System"],
        "systems.labels": ["embed_labels_as_words", "label_name", "label_words"],
        "systems.model": ["Realiser", "load_tokenizer"],
        "systems.registry": ["SystemSpec", "register_system"],
        "systems.saving": ["load_system"],
        "systems.sentences.system": ["Sentences"],
        "systems.training": ["fine_tune", "t5_loss", "training_step"],
        "variants": ["model_input"],
    },
)
