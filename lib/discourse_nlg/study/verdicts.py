"""The one rule by which paired differences become a verdict on a paper's claim."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.stats import wilcoxon

LEVEL = 0.05

Verdict = Literal["holds", "does not hold", "undecided"]
#: "better": the differences lie above zero. "level": they lie within the margin of zero.
Kind = Literal["better", "level"]


def verdict(kind: Kind, differences: Sequence[float], margin: float) -> Verdict:
    """Whether a claim holds, by Wilcoxon's signed-rank test on its pairs' differences.

    Each finding needs half of LEVEL, as in a two-sided test. A lead does not hold once it is
    shown to be less than the margin, the least that would matter.
    """

    def above(bound: float, sign: int = 1) -> bool:
        return p_above([sign * difference - bound for difference in differences]) < LEVEL / 2

    under_margin = above(-margin, sign=-1)
    if kind == "better":
        return "holds" if above(0) else "does not hold" if under_margin else "undecided"
    if under_margin and above(-margin):
        return "holds"
    return "does not hold" if above(margin) or above(margin, sign=-1) else "undecided"


def p_above(differences: Sequence[float]) -> float:
    """One-sided: how often differences centred on zero would rank as high."""
    if not np.any(differences):
        return 1.0
    return float(wilcoxon(differences, alternative="greater").pvalue)
