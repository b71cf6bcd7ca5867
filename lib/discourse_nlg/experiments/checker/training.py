"""Building the entailment checker's adapter."""

import hashlib
from random import Random
from statistics import fmean

import torch
from safetensors.torch import save

from discourse_nlg.common.devices import find_device
from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.resuming.checkpoints import copy_of_weights
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.checking.entailment.network import ADAPTER, Network
from discourse_nlg.realisation.checking.entailment.training.examples import (
    Example,
    drafts_of,
    examples_from,
    invented_drafts,
)
from discourse_nlg.realisation.checking.entailment.training.loop import batches_of, train
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus, webnlg_items
from discourse_nlg.realisation.corpora.webnlg2020 import webnlg2020_items

SEED = 1
#: How many examples come from each source.
EXAMPLES = {"webnlg": 4600, "records": 3100, "museum": 300}
_STEPS_PER_POINT = 25  # Of the stored curve.
_MAX_MUSEUM_FACTS = 8  # Longer texts cost more time than they teach.


def training_examples() -> list[Example]:
    """Return the examples. None has the facts of an entry in either of WebNLG's test sets."""
    random = Random(SEED)
    tests = (*webnlg_items("test"), *webnlg2020_items())
    held_out = {frozenset(item.plan.facts) for item in tests}
    museum = (item for item in museum_corpus().train if len(item.plan.facts) <= _MAX_MUSEUM_FACTS)
    drafts = {
        "webnlg": drafts_of(webnlg_corpus().train, held_out),
        "records": invented_drafts(EXAMPLES["records"], random),
        "museum": drafts_of(museum),
    }
    return [e for name, n in EXAMPLES.items() for e in examples_from(drafts[name], n, random)]


def checksum_of(examples: list[Example]) -> str:
    """Return what tells whether an adapter was trained on these `examples`."""
    return hashlib.sha256(repr(examples).encode()).hexdigest()


def run() -> None:
    """Train the entailment checker's adapter, which takes about 40 minutes on one core."""
    examples = training_examples()
    checksum = checksum_of(examples)
    state = STORED_RESULTS / ".work" / f"checker-{checksum[:12]}.safetensors"
    torch.manual_seed(SEED)
    network = Network().to(find_device())
    losses = train(network, batches_of(examples, network, Random(SEED)), state)
    weights = {name: each.half() for name, each in copy_of_weights(network).items()}
    write_files({ADAPTER: save(weights)})
    figures = {
        "adapter": hashlib.sha256(ADAPTER.read_bytes()).hexdigest(),
        "parameters": sum(each.numel() for each in weights.values()),
        "examples": EXAMPLES,
        "examples_checksum": checksum,
        "curve": [
            {"step": end, "loss": round(fmean(losses[end - _STEPS_PER_POINT : end]), 4)}
            for end in range(_STEPS_PER_POINT, len(losses) + 1, _STEPS_PER_POINT)
        ],
    }
    store_figures("checker/training", figures, indent=None)
    state.unlink(missing_ok=True)
