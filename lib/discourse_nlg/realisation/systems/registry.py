"""The one list of Part I's systems."""

from collections.abc import Collection
from dataclasses import dataclass

from discourse_nlg.common.specs import BaseSpec

#: The settings that choose the test rows, and so bear on every system's scores.
DATA_SETTINGS = (
    *("system", "max_facts", "max_test_rows", "new_values", "test_set"),
    *("shuffle_facts", "human_plans", "choose_with"),
)


@dataclass(frozen=True)
class SystemSpec(BaseSpec):
    """All that the package needs to know about one system.

    Args:
        name: Its value of the setting `system`, in lower case.
        factory: Its subclass of `System`. Given as `"module:name"`, that is imported on first use,
            so that listing the systems does not import torch.
        trained: Whether it trains, and so needs weights, seeds and portions of the data.
        reads: The only settings that it reads besides `DATA_SETTINGS`. None means any.
        ignores: Settings that it never reads. These have no part in its runs' identity.
        variants: The variants with which a study runs it.
    """

    name: str
    factory: str | type
    trained: bool = False
    reads: Collection[str] | None = None
    ignores: Collection[str] = ()
    variants: Collection[str] = ("rstt2t",)

    data_settings = DATA_SETTINGS


#: By name.
REGISTRY: dict[str, SystemSpec] = {}


def register_system(spec: SystemSpec) -> None:
    """Make the system that `spec` describes a value of Part I's setting `system`."""
    if spec.name in REGISTRY:
        raise ValueError(f"there is already a system called {spec.name!r}")
    REGISTRY[spec.name] = spec


_HERE, _FLAT = "discourse_nlg.realisation.systems", ("rstt2t", "factt2t")
_PROMPTING = ("examples", "endpoint", "keep_case")
register_system(
    SystemSpec(
        "finetuned",
        f"{_HERE}.finetuned:FineTuned",
        trained=True,
        ignores=("by_sentence", "placeholders", "placeholders_for", *_PROMPTING),
        variants=("rststruct", "factstruct", *_FLAT),
    )
)
register_system(
    SystemSpec("template", f"{_HERE}.template:Template", reads=("variant",), variants=_FLAT)
)
register_system(
    SystemSpec(
        "sentences",
        f"{_HERE}.sentences.system:Sentences",
        trained=True,
        ignores=_PROMPTING,
        variants=_FLAT,
    )
)
register_system(
    SystemSpec(
        "prompted",
        f"{_HERE}.prompted.system:Prompted",
        reads=(
            *("variant", "erase", "model", "max_output_tokens", *_PROMPTING),
            *("seed", "portion", "shots", "train_file", "max_train_rows"),  # For its examples.
        ),
        variants=_FLAT,
    )
)
