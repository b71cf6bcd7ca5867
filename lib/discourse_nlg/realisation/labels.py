"""Starting each bracket label's embedding from the words that the label is made of."""

import re
from collections.abc import Iterable
from typing import Any

_READINGS = {"arg1": "subject", "arg2": "value"}


def label_name(label: str) -> str:
    """Return a `label` without its bracket: `[__fact_made_of` gives "fact_made_of"."""
    return label.lstrip("[_")


def label_words(label: str) -> str:
    """Return a `label` as plain words: `[__fact_made_of` gives "made of"."""
    name = re.sub(r"^(fact_|rst_)", "", label_name(label))
    return _READINGS.get(name, name.replace("_", " ").strip() or "part")


def embed_labels_as_words(network: Any, tokenizer: Any, labels: Iterable[str]) -> None:
    """Start each of `labels` in `network` as the mean embedding of its words.

    `tokenizer` must have each label as one token. Labels otherwise land on T5's spare
    embeddings, which are nearly one vector.
    """
    embeddings = network.get_input_embeddings().weight.detach()  # [vocabulary, width]
    for label in labels:
        pieces = tokenizer(label_words(label), add_special_tokens=False)["input_ids"]
        embeddings[tokenizer.convert_tokens_to_ids(label)] = embeddings[pieces].mean(dim=0)
