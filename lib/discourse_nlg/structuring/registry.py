"""The one list of Part II's systems. Grids, tables, labels and colours all follow from it."""

import pkgutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

#: The settings that choose and shuffle the documents, and so bear on every system's scores.
DATA_SETTINGS = (
    *("system", "seed", "treebank", "rule", "subtrees"),
    *("held_out", "short_documents", "long_documents"),
)


@dataclass(frozen=True)
class SystemSpec:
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
        seeds: By profile, how many seeds the grid gives it. The default is one.
        settings: By profile, where it departs from that profile's settings.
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

    def build(self, config: Any) -> Any:
        """Return a new instance of the system under `config`, a `StructuringConfig`."""
        factory = self.factory
        return (pkgutil.resolve_name(factory) if isinstance(factory, str) else factory)(config)

    def depends_on(self, setting: str) -> bool:
        """Return whether the setting of this name can change the system's answers."""
        listed = self.reads is None or setting in (*DATA_SETTINGS, *self.reads)
        return listed and setting not in self.ignores


#: By name, in the order of a table's rows.
REGISTRY: dict[str, SystemSpec] = {}
#: Each system's label, by name.
SYSTEMS: dict[str, str] = {}


def register_system(spec: SystemSpec) -> None:
    """Add the system that `spec` describes to every grid, table and chart of Part II."""
    if spec.name in REGISTRY or spec.label in SYSTEMS.values():
        raise ValueError(f"there is already a system called {spec.name!r} or {spec.label!r}")
    REGISTRY[spec.name], SYSTEMS[spec.name] = spec, spec.label


_BASELINES, _MODELS = (f"discourse_nlg.structuring.{name}:" for name in ("baselines", "models"))
_LANGUAGE_MODEL = ("lm_context", "lm_passes")
# The language model is slow, and so gets a sample of the documents.
_DEMO_SAMPLE = {"demo": {"short_documents": 4, "long_documents": 1}}

for _spec in (
    SystemSpec(
        "chance", "Chance", _BASELINES + "Chance", colour="#777777", reads=(), seeds={"cpu": 3}
    ),
    SystemSpec(
        "lmd",
        "LMD",
        _BASELINES + "LanguageModelDecoding",
        colour="#CC79A7",
        reads=("encoder", "unit_tokens", *_LANGUAGE_MODEL),
        settings=_DEMO_SAMPLE | {"cpu": {"short_documents": 50, "long_documents": 4}},
    ),
    SystemSpec(
        "uti",
        "UTI",
        _BASELINES + "UnsupervisedTrees",
        colour="#E69F00",
        reads=("encoder", "unit_tokens", *_LANGUAGE_MODEL),
        settings=_DEMO_SAMPLE,
    ),
    SystemSpec(
        "ti_lmd",
        "TI+LMD",
        _MODELS + "TreeInduction",
        trained=True,
        colour="#009E73",
        ignores=("tree_weight", "beam"),
        settings=_DEMO_SAMPLE,
    ),
    SystemSpec(
        "pointer",
        "Pointer network",
        _MODELS + "PointerNetwork",
        trained=True,
        colour="#D55E00",
        ignores=("tree_weight", "roots", *_LANGUAGE_MODEL),
        seeds={"cpu": 6},
        settings={"paper": {"dropout": 0.15}},
    ),
    SystemSpec(
        "depstructurer",
        "DepStructurer",
        _MODELS + "DepStructurer",
        trained=True,
        colour="#0072B2",
        ignores=_LANGUAGE_MODEL,
        seeds={"cpu": 6},
    ),
    SystemSpec("gold_tree", "Gold tree", _BASELINES + "GoldTree", colour="#000000", reads=()),
):
    register_system(_spec)
