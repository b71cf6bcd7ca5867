"""The one list of Part II's systems. Grids, tables, labels and colours all follow from it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from discourse_nlg.common.specs import BaseSpec

#: The settings that choose and shuffle the documents, and so bear on every system's scores.
DATA_SETTINGS = (
    *("system", "seed", "treebank", "rule", "subtrees"),
    *("held_out", "short_documents", "long_documents"),
)


@dataclass(frozen=True)
class SystemSpec(BaseSpec):
    """All that the package needs to know about one system.

    Args:
        name: Its value of the setting `system`, in lower case.
        label: What tables and charts call it.
        factory: Makes the system from a `StructuringConfig`. Given as `"module:name"`, it is
            imported on first use, so that listing the systems does not import torch.
        trained: Whether the factory returns a `Model` to train, or a ready `System`.
        colour: Its colour in charts. None takes one that no other system has.
        reads: The only settings that it reads besides `DATA_SETTINGS`. None means any.
        ignores: Settings that it never reads. These have no part in its runs' identity.
        seeds: By profile, how many seeds the grid gives it: one by default, and 0 leaves it out.
        settings: By profile, where it departs from that profile's settings.
        treebank_seeds: By treebank, a limit on those seeds.
        all_shares: Whether the grid trains it on a part of the training set too.
        needs_trees: Whether it needs true trees, and so cannot learn from plain texts.
    """

    name: str
    label: str
    factory: str | Callable[[Any], Any]
    trained: bool = False
    colour: str | None = None
    reads: Collection[str] | None = None
    ignores: Collection[str] = ()
    seeds: Mapping[str, int] = field(default_factory=dict)
    settings: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    treebank_seeds: Mapping[str, int] = field(default_factory=dict)
    all_shares: bool = True
    needs_trees: bool = False

    data_settings = DATA_SETTINGS

    def build(self, config: Any) -> Any:
        """Return a new instance of the system under `config`, a `StructuringConfig`."""
        return self.kind(config)


#: The systems that learn a tree where the treebank has trees, and only an order elsewhere.
TREE_OPTIONAL = ("pairwise", "pairwise_rescored")
#: By name, in the order of a table's rows.
REGISTRY: dict[str, SystemSpec] = {}
#: Each system's label, by name.
SYSTEMS: dict[str, str] = {}


def register_system(spec: SystemSpec) -> None:
    """Add the system that `spec` describes to every grid, table and chart of Part II."""
    if spec.name in REGISTRY or spec.label in SYSTEMS.values():
        raise ValueError(f"there is already a system called {spec.name!r} or {spec.label!r}")
    REGISTRY[spec.name], SYSTEMS[spec.name] = spec, spec.label


_BASELINES, _MODELS = (
    f"discourse_nlg.structuring.systems.{name}:" for name in ("baselines", "models")
)
_ENCODER = ("encoder", "encoder_revision", "unit_tokens")
_LANGUAGE_MODEL = ("lm_context", "lm_passes")
_RESCORING = ("rescored_orders", "rescoring_weight")
# The language model is slow, and so gets a sample of the documents.
_DEMO_SAMPLE = {"demo": {"short_documents": 4, "long_documents": 1}}
_ON_REQUEST = dict.fromkeys(("token", "demo", "cpu", "paper"), 0)
_CPU_ONLY = {"demo": 0, "cpu": 6, "paper": 0}
# Chosen on the development sets.
_PAIRWISE_SETTINGS = {
    "encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "fine_tune": True,
    "width": 192,
    "layers": 2,
    "attention_heads": 4,
    "dropout": 0.2,
    "tree_weight": 1.0,
    "learning_rate": 1e-3,
    "encoder_learning_rate": 1.2e-4,
    "warmup_steps": 30,
    "decay": "linear",
    "weight_decay": 0.01,
    "gradient_clip": 1.0,
    "batch_size": 8,
    "epochs": 4,
    "keep_epoch": "last",
    "averaging": 0.0,
}
_PAIRWISE = SystemSpec(
    "pairwise",
    "Pairwise",
    "discourse_nlg.structuring.systems.pairwise:Pairwise",
    trained=True,
    colour="#AA4499",
    ignores=("roots", *_LANGUAGE_MODEL, *_RESCORING),
    seeds=_CPU_ONLY,
    settings={
        "token": _PAIRWISE_SETTINGS | {"epochs": 1},
        # On so few documents, frozen ALBERT is both quicker and better than fine-tuning.
        "demo": _PAIRWISE_SETTINGS
        | {"encoder": "albert/albert-base-v2", "fine_tune": False, "warmup_steps": 5},
        "cpu": _PAIRWISE_SETTINGS,
        "paper": _PAIRWISE_SETTINGS,
    },
    all_shares=False,
)
_POINTER = SystemSpec(
    "pointer",
    "Pointer network",
    _MODELS + "PointerNetwork",
    trained=True,
    colour="#D55E00",
    ignores=("tree_weight", "roots", "precedence_weight", *_LANGUAGE_MODEL, *_RESCORING),
    seeds={"cpu": 6},
    settings={"paper": {"dropout": 0.15}},
)
_DEPSTRUCTURER = SystemSpec(
    "depstructurer",
    "DepStructurer",
    _MODELS + "DepStructurer",
    trained=True,
    colour="#0072B2",
    ignores=("precedence_weight", *_LANGUAGE_MODEL, *_RESCORING),
    seeds={"cpu": 6},
    needs_trees=True,
)


def _with_minilm(spec: SystemSpec, colour: str, **own: float) -> SystemSpec:
    """The paper's model with the pairwise model's encoder and training, but its `own` settings."""
    settings = _PAIRWISE_SETTINGS | own
    return replace(
        spec,
        name=f"{spec.name}_minilm",
        label=f"{spec.label}, MiniLM",
        colour=colour,
        seeds=_CPU_ONLY,
        settings=dict.fromkeys(("demo", "cpu", "paper"), settings)
        | {"token": settings | {"epochs": 1}},
        all_shares=False,
    )


for _spec in (
    SystemSpec(
        "chance", "Chance", _BASELINES + "Chance", colour="#777777", reads=(), seeds={"cpu": 3}
    ),
    SystemSpec(
        "lmd",
        "LMD",
        _BASELINES + "LanguageModelDecoding",
        colour="#CC79A7",
        reads=(*_ENCODER, *_LANGUAGE_MODEL),
        settings=_DEMO_SAMPLE | {"cpu": {"short_documents": 50, "long_documents": 4}},
    ),
    SystemSpec(
        "uti",
        "UTI",
        _BASELINES + "UnsupervisedTrees",
        colour="#E69F00",
        reads=(*_ENCODER, *_LANGUAGE_MODEL),
        settings=_DEMO_SAMPLE,
    ),
    SystemSpec(
        "ti_lmd",
        "TI+LMD",
        _MODELS + "TreeInduction",
        trained=True,
        colour="#009E73",
        ignores=("tree_weight", "beam", "precedence_weight", *_RESCORING),
        needs_trees=True,
        settings=_DEMO_SAMPLE,
    ),
    _POINTER,
    _DEPSTRUCTURER,
    replace(
        _DEPSTRUCTURER,
        name="chains",
        label="DepStructurer on chains",
        factory=_MODELS + "ChainStructurer",
        colour="#56B4E9",
        seeds=_CPU_ONLY,
        all_shares=False,
        needs_trees=False,
    ),
    # Each has the settings of its best trial in `experiments.runs.tuning`.
    _with_minilm(
        _POINTER,
        "#CC6677",
        frozen_epochs=8,
        epochs=11,
        dropout=0.3,
        weight_decay=1.0,
        learning_rate=2e-3,
        encoder_learning_rate=3e-4,
    ),
    _with_minilm(_DEPSTRUCTURER, "#44AA99", tree_weight=0.25, encoder_learning_rate=3e-4),
    _PAIRWISE,
    replace(
        _PAIRWISE,
        name="pairwise_no_tree",
        label="Pairwise, no tree",
        treebank_seeds={"gum": 3},
        colour="#999933",
        settings={name: {**own, "tree_weight": 0} for name, own in _PAIRWISE.settings.items()},
    ),
    replace(
        _PAIRWISE,
        name="pairwise_rescored",
        label="Pairwise, rescored",
        factory="discourse_nlg.structuring.systems.rescored:RescoredPairwise",
        colour="#332288",
        ignores=("roots", *_LANGUAGE_MODEL),
        seeds=_ON_REQUEST,
    ),
    SystemSpec(
        "counts",
        "Counting",
        "discourse_nlg.pipeline.triples:Counts",
        colour="#882255",
        reads=(),
        seeds=_ON_REQUEST,  # It is meant for triples.
    ),
    SystemSpec(
        "gold_tree",
        "Gold tree",
        _BASELINES + "GoldTree",
        colour="#000000",
        reads=(),
        needs_trees=True,
    ),
):
    register_system(_spec)
