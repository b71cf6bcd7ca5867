"""The baseline that learns nothing."""

from collections.abc import Sequence

from discourse_nlg.realisation.config import Variant
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.variants import model_input


class Template(System):
    """Returns the flat input as its text: a sentence for each fact, in lower case."""

    def write(self, plans: Sequence[Plan]) -> list[str]:
        """Return each of `plans` as flat text, with relations if the variant has them."""
        flat: Variant = "rstt2t" if self.config.variant.startswith("rst") else "factt2t"
        return [model_input(plan, flat, description=self.description) for plan in plans]
