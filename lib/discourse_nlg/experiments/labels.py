"""How alike the labels' embeddings start."""

from typing import Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.store import Record

STARTS: tuple[str, ...] = get_args(get_type_hints(RealisationConfig)["label_init"])
_DRAWN_EVERY = 3  # A picture of every label could not name them legibly.
#: An input and a text that hold no label.
_PLAIN = "this is a goblet. it is made of pewter.", "This is a goblet and it is made of pewter."


def label_similarity(model: str, labels: frozenset[str]) -> Record:
    """Return the cosines between the embeddings of `labels` in `model`, before any training.

    With them comes the loss on a plain sentence, without the labels and under each start.
    """
    from discourse_nlg.realisation.systems.model import Realiser, load_tokenizer

    names = sorted(labels)
    starts = {}
    flat = Realiser.pretrained(realisation_config("cpu", model=model, variant="rstt2t"), names)
    losses = {"no labels": _plain_loss(flat)}
    for start in STARTS:
        config = realisation_config("cpu", model=model, variant="rststruct", label_init=start)
        realiser = Realiser.pretrained(config, names)
        losses[start] = _plain_loss(realiser)
        weights = realiser.network.get_input_embeddings().weight.detach().double().numpy()
        directions = weights / np.linalg.norm(weights, axis=1, keepdims=True)  # [vocabulary, width]
        tokens = np.array(realiser.tokenizer.convert_tokens_to_ids(names))
        starts[start] = directions[tokens]  # [labels, width]
    spare = tokens < type(realiser.network.config).from_pretrained(model).vocab_size  # [labels]
    drawn = {start: vectors[::_DRAWN_EVERY] for start, vectors in starts.items()}
    return {
        "model": model,
        "labels": len(names),
        "on_spare_rows": int(spare.sum()),
        "ordinary_mean": mean_cosine(directions[: len(load_tokenizer(model))]),
        "spare_mean": {start: mean_cosine(vectors[spare]) for start, vectors in starts.items()},
        "plain_loss": losses,
        "drawn": names[::_DRAWN_EVERY],
        "cosines": {start: (each @ each.T).round(2).tolist() for start, each in drawn.items()},
    }


def published_similarity() -> Record:
    """Compute `label_similarity` for the cpu profile's model and the published corpus."""
    return label_similarity(realisation_config("cpu").model, load_corpus("published").labels)


def mean_cosine(directions: NDArray[np.float64]) -> float:
    """Return the mean cosine between two different rows of `directions`, which have length 1."""
    # The square of their sum adds up all pairs' cosines, and a 1 for each row with itself.
    count, total = len(directions), directions.sum(axis=0)
    return round(float(total @ total - count) / (count * (count - 1)), 4)


def _plain_loss(realiser: Any) -> float:
    """In nats per token. The labels are not in the sentence, but they compete with its words."""
    source, text = (realiser.tokenizer(each, return_tensors="pt").input_ids for each in _PLAIN)
    return round(realiser.network.eval()(source, labels=text).loss.item(), 1)


def run() -> None:
    """Measure how alike the labels' embeddings are in t5-small, before training."""
    store_figures("label_similarity", published_similarity(), indent=None)
