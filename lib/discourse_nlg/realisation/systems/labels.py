"""The tokens and embeddings of a tree variant's bracket labels."""

import copy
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


def without_labels(tokenizer: Any) -> Any:
    """Return a copy of `tokenizer` for texts, in which "[notes]" is not the label `[note`."""
    plain = copy.deepcopy(tokenizer)
    # A token cannot be removed, but the special ones can be told to match nothing.
    brackets = [token for token in tokenizer.get_added_vocab() if token.startswith(("[", "]"))]
    plain.add_tokens(brackets, special_tokens=True)
    plain.split_special_tokens = True
    return plain


def grow_vocabulary(network: Any, size: int) -> None:
    """Give `network` embeddings for `size` tokens, and keep its predictions for the old ones."""
    settings, known = network.config, network.get_input_embeddings().num_embeddings
    output = network.get_output_embeddings().weight  # [vocabulary, width]
    is_tied = (
        sum(each is output for _, each in network.named_parameters(remove_duplicate=False)) > 1
    )
    # Flan-T5's settings say that it is tied, so resizing would overwrite its own output layer.
    said, settings.tie_word_embeddings = getattr(settings, "tie_word_embeddings", False), is_tied
    network.resize_token_embeddings(size, mean_resizing=False)
    settings.tie_word_embeddings = said
    getattr(settings, "encoder", settings).vocab_size = size  # Or a saved T5Gemma would not load.
    if settings.model_type == "t5" and is_tied:  # The original T5: stored runs have random rows.
        return
    # A random row can outscore every word. The mean row is never likelier than the average word.
    for layer in (network.get_input_embeddings(), network.get_output_embeddings()):
        for weights in layer.parameters():  # [vocabulary, width], or a bias of [vocabulary]
            weights.data[known:] = weights.data[:known].mean(dim=0)


def embed_labels_as_words(network: Any, tokenizer: Any, labels: Iterable[str]) -> None:
    """Start each of `labels` in `network` as the mean embedding of its words.

    `tokenizer` must have each label as one token. Labels otherwise land on T5's spare
    embeddings, which are nearly one vector.
    """
    embeddings = network.get_input_embeddings().weight.detach()  # [vocabulary, width]
    for label in labels:
        pieces = tokenizer(label_words(label), add_special_tokens=False)["input_ids"]
        embeddings[tokenizer.convert_tokens_to_ids(label)] = embeddings[pieces].mean(dim=0)
