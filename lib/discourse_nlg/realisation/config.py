"""Everything that decides the result of one Part I run."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import check_range
from discourse_nlg.realisation.checking.registry import CHECKERS
from discourse_nlg.realisation.systems.registry import REGISTRY

Variant = Literal["rststruct", "factstruct", "rstt2t", "factt2t"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)
#: "short" is a control for "few": as many rows, as short, but none opens with a comparison.
Shots = Literal["zero", "few", "ten", "short"]


@dataclass(frozen=True)
class RealisationConfig:
    """The defaults are the paper's settings (its appendix B and its released scripts)."""

    variant: Variant = "rstt2t"
    portion: float = 100.0  # Percent of the training and validation sets.
    shots: Shots = "few"
    seed: int = 1
    # What FACTSTRUCT erases: "comparisons" as the paper says, or "all" as its script does.
    erase: Literal["comparisons", "all"] = "comparisons"
    train_file: str | None = None  # A corpus TSV to sample from, in place of the training set.

    model: str = "google-t5/t5-large"
    learning_rate: float = 2e-5
    # "linear" warms up over the first tenth of the steps, then decays to zero.
    schedule: Literal["constant", "linear"] = "constant"
    batch_size: int = 8
    dropout: float | None = None  # None keeps the checkpoint's own.
    epochs: int = 1000  # The paper sets no limit: patience ends its runs.
    patience: int = 10
    row_budget: int | None = None  # Train for the epochs that show about this many rows.

    beam: int = 5
    max_input_tokens: int = 512
    max_output_tokens: int = 200

    # Ways to make a run small.
    max_facts: int | None = None  # Keep only plans of at most this many facts.
    max_train_rows: int | None = None
    max_validation_rows: int | None = None
    max_test_rows: int | None = None  # Of each test set.

    # How a tree variant's labels start: as the checkpoint's spare embeddings, or from their words.
    label_init: Literal["checkpoint", "words"] = "checkpoint"
    system: Annotated[str, REGISTRY] = "finetuned"  # The name of any registered system.
    new_values: bool = False  # Also test on the Standard plans with values that training lacks.
    # For the system "sentences". Turning either off gives a control.
    by_sentence: bool = True
    placeholders: bool = True
    # What gets a placeholder: the plan's values, or only the words that the model cannot write.
    placeholders_for: Literal["values", "unwritable"] = "values"
    # For the system "prompted". The endpoint's address and key are never settings.
    examples: int = 3
    endpoint: bool = False
    test_set: str | None = None  # Score only this test set, or "validation". None scores them all.
    # For triples. The model may get no plan at all, or be tested on the plan of a reference.
    shuffle_facts: bool = False
    human_plans: bool = False
    # The checker that chooses among the beam's texts, as in `realise`. It then scores none.
    choose_with: str | None = None
    keep_case: bool = False  # For "prompted": send names with their capitals, not in lower case.
    # For triples: the share of training rows whose human plan gives way to a predicted or a
    # shuffled one, so that the model learns to depart from a poor plan.
    other_plans: float = 0.0
    clean_texts: bool = False  # Train on texts with the plan's accents, and without "(band)".

    def __post_init__(self) -> None:
        if self.system not in REGISTRY:
            raise UserError(f"no system is registered as {self.system!r}")
        if self.choose_with not in (None, *CHECKERS):
            names = ", ".join(CHECKERS)
            raise UserError(f"parameter 'choose_with' must be one of {names} or none")
        if self.shuffle_facts and self.human_plans:
            raise UserError("set either 'shuffle_facts' or 'human_plans', and not both")
        check_range(self, "portion", above=0, at_most=100)
        check_range(self, "dropout", at_least=0, below=1)
        check_range(self, "seed", at_least=0, below=2**32)
        check_range(self, "examples", at_least=0)
        check_range(self, "other_plans", at_least=0, at_most=1)
        numbers = (name for name, value in vars(self).items() if type(value) in (int, float))
        may_be_zero = ("seed", "dropout", "examples", "other_plans")
        check_range(self, *(name for name in numbers if name not in may_be_zero), above=0)


def planned_epochs(config: RealisationConfig, rows: int) -> int:
    """Return the most epochs that a run of `config` trains for on this many `rows`."""
    if config.row_budget is None:
        return config.epochs
    return min(config.epochs, max(1, round(config.row_budget / rows)))


def training_bytes(
    weights: int, batch_size: int, row_bytes: int | None = None, itemsize: int = 2
) -> int:
    """Return about how much memory it takes to fine-tune this many `weights` at a `batch_size`.

    A row's activations take `row_bytes`. The default is in proportion to T5-large's on the longest
    published rows. `itemsize` is 2 in bf16, and 4 in fp32.
    """
    # A weight and Adam's moments take 12 bytes. The forward pass adds the activations and a copy in
    # bf16, which the backward pass frees as it makes gradients of 4 bytes.
    forward = batch_size * (row_bytes or round(1.27 * weights))
    if itemsize == 2:
        forward += 2 * weights
    return 12 * weights + max(forward, 4 * weights)
