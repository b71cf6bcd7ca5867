"""Every setting of one run of Part II. The defaults are the paper's, where it gives them."""

from dataclasses import dataclass
from typing import Annotated, Literal

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import check_range
from discourse_nlg.structuring.systems.registry import SYSTEMS

#: The paper's systems. `register_system` adds others.
SystemName = Literal["depstructurer", "pointer", "ti_lmd", "uti", "lmd", "chance", "gold_tree"]
#: The name of any registered system.
RegisteredSystem = Annotated[str, SYSTEMS]
Rule = Literal["hirao", "li"]

# Decoding compares every pair of units, so time and memory grow with the square of this.
MAX_UNITS_TO_STRUCTURE = 1_000


@dataclass(frozen=True)
class StructuringConfig:
    """Everything that decides the result of one Part II run."""

    system: RegisteredSystem = "depstructurer"
    seed: int = 1

    treebank: str = "scidtb"  # A ready treebank's name, or a folder of trees.
    rule: Rule = "hirao"
    subtrees: bool = False  # Cut a folder's constituency trees into subtrees, as GUM's are.
    train_share: float = 1.0  # Of the training documents; a smaller share is part of a larger one.
    train_documents: int | None = None  # At most this many.
    dev_documents: int | None = None  # At most this many decide when training stops.
    held_out: Literal["dev", "test"] = "test"  # What the finished system is scored on.
    short_documents: int | None = None  # Score only a fixed random sample of the short set,
    long_documents: int | None = None  # and of the long one.

    encoder: str = "albert/albert-base-v2"
    fine_tune: bool = True
    unit_tokens: int = 50
    width: int = 512
    layers: int = 4
    attention_heads: int = 8
    dropout: float = 0.0
    dropout_search: bool = False  # Choose the dropout by development loss, as the paper did.

    tree_weight: float = 0.25  # The rest of DepStructurer's loss is the order of siblings.
    learning_rate: float = 0.001  # Times min(step^-0.5, step * warmup_steps^-1.5).
    encoder_learning_rate: float = 0.001  # The same, for a fine-tuned encoder.
    warmup_steps: int = 4000
    weight_decay: float = 0.01
    gradient_clip: float = 0.2
    batch_size: int = 2
    epochs: int = 100  # At most.
    patience: int = 3
    averaging: float = 0.0  # Decay of a moving average of the weights; 0 keeps the latest.

    beam: int = 64
    roots: int | None = 5  # Try this many roots, as the paper does; None finds the exact best tree.
    lm_context: int = 128  # Tokens of the text so far that the language model sees.
    lm_passes: int = 4  # A candidate's tokens are masked in this many groups.

    # After the warm-up. Under "linear", the learning rates are the peaks, and fall to zero.
    decay: Literal["inverse_square_root", "linear"] = "inverse_square_root"
    # The epoch whose weights are kept. The loss may rise from overconfidence while orders improve.
    keep_epoch: Literal["least_loss", "last"] = "least_loss"
    precedence_weight: float = 4.0  # In pairwise's search: "comes before" against "comes next".
    # Of `epochs`, how many come before fine-tuning starts. A small treebank can be memorised by
    # the encoder sooner than the new layers learn to compare units.
    frozen_epochs: int = 0
    encoder_revision: str | None = None  # A commit of an encoder on the hub; None is the latest.
    # For "pairwise_rescored": how many of the search's orders are read, and the reader's weight.
    rescored_orders: int = 8
    rescoring_weight: float = 1.0

    @property
    def encoder_name(self) -> str:
        """The encoder in words, such as "frozen albert/albert-base-v2"."""
        return f"{'fine-tuned' if self.fine_tune else 'frozen'} {self.encoder}"

    @property
    def summary(self) -> str:
        """The system, and what it was trained on, in words."""
        amount = "all" if self.train_share == 1 else f"{self.train_share:.0%} of"
        if self.train_documents:
            amount = f"at most {round(self.train_share * self.train_documents):,} of"
        return (
            f"{SYSTEMS[self.system]} on {self.encoder_name}, trained on {amount} the training "
            f"documents of {self.treebank}"
        )

    def __post_init__(self) -> None:
        check_range(self, "train_documents", "dev_documents", at_least=1)
        check_range(self, "short_documents", "long_documents", at_least=1)
        check_range(self, "width", "layers", "attention_heads", at_least=1)
        check_range(self, "warmup_steps", "batch_size", "epochs", "patience", at_least=1)
        check_range(self, "beam", "roots", "lm_passes", "rescored_orders", at_least=1)
        check_range(self, "learning_rate", "encoder_learning_rate", "weight_decay", at_least=0)
        check_range(self, "gradient_clip", "precedence_weight", "frozen_epochs", at_least=0)
        check_range(self, "rescoring_weight", at_least=0)
        check_range(self, "train_share", "tree_weight", at_least=0, at_most=1)
        check_range(self, "seed", at_least=0, below=2**32)
        check_range(self, "dropout", at_least=0, at_most=0.9)
        check_range(self, "averaging", at_least=0, at_most=0.9999)
        # Together these stay within ALBERT's 512 positions.
        check_range(self, "unit_tokens", at_least=3, at_most=128)
        check_range(self, "lm_context", at_least=0, at_most=384)
        if self.width % self.attention_heads:
            raise UserError(
                f"parameter 'width' ({self.width}) must be a multiple of 'attention_heads' "
                f"({self.attention_heads})"
            )
