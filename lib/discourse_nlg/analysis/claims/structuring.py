"""The claims of the second paper's section 5, each with the one measurement that tests it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from discourse_nlg.analysis.figures import paper_figures
from discourse_nlg.analysis.verdicts import Kind, PairedScores
from discourse_nlg.structuring.systems.registry import REGISTRY, SYSTEMS
from discourse_nlg.study.store import Run

#: In points. The paper's smallest difference on Blocked τ among these claims is as large.
STRUCTURING_MARGIN = 2.0
#: A smaller test set is left out. SciDTB's long one has a single document.
LEAST_DOCUMENTS = 10
_RESULTS = "structuring_results.ipynb"


@dataclass(frozen=True)
class Claim:
    """A claim of Part II: its wording, its metric, its two systems and its test set."""

    name: str  # By which a page finds it.
    text: str
    metric: str
    #: The system said to be ahead, and its rival. None is each trained system against itself, on
    #: a larger training set and on a smaller.
    systems: tuple[str, str] | None
    kind: Kind = "better"
    test_set: str = "test_short"
    #: The page and section that have our evidence.
    section: str = f"{_RESULTS}#do-the-other-claims-hold"
    #: Whether the paper makes it, of its own treebank. The others are our own questions.
    is_papers: bool = True


_MAIN, _MAIN_SECTION = ("depstructurer", "pointer"), f"{_RESULTS}#does-a-tree-help-to-order-clauses"
_TUNED, _METHOD = ("depstructurer_minilm", "pointer_minilm"), ("pairwise", "pointer_minilm")
_TREE_LOSS = ("pairwise", "pairwise_no_tree")
_TREE = f"{_RESULTS}#what-does-the-tree-give"
_ENCODER = f"{_RESULTS}#is-the-frozen-encoder-to-blame"
_PAIRS = "pairwise.ipynb#on-the-test-sets"

CLAIMS = (
    Claim(
        "tree_beats_pointer",
        "DepStructurer beats the pointer network",
        "blocked_tau",
        _MAIN,
        section=_MAIN_SECTION,
    ),
    Claim(
        "tree_beats_pointer_on_long",
        "It does so on long documents",
        "blocked_tau",
        _MAIN,
        test_set="test_long",
        section=f"{_RESULTS}#does-it-help-on-long-documents",
    ),
    Claim(
        "level_by_tau",
        "By Kendall's τ the two are level",
        "tau",
        _MAIN,
        "level",
        section=_MAIN_SECTION,
    ),
    Claim(
        "ti_lmd_beats_pointer",
        "TI+LMD beats the pointer network",
        "blocked_tau",
        ("ti_lmd", "pointer"),
    ),
    Claim("more_data_helps", "More training data helps", "blocked_tau", None),
    Claim(
        "learned_beats_unsupervised",
        "Learned trees beat unsupervised ones",
        "uas",
        ("depstructurer", "uti"),
    ),
    Claim(
        "unsupervised_beats_none",
        "Even an unsupervised tree beats none",
        "blocked_tau",
        ("uti", "lmd"),
    ),
)

_OurClaim = partial(Claim, is_papers=False)
_PAIRWISE = ("pairwise", "pointer")

#: Our own questions, under the same rule.
STRUCTURING_FOLLOW_UPS = (
    _OurClaim(
        "trees_beat_chains",
        "True trees order better than chains",
        "blocked_tau",
        ("depstructurer", "chains"),
        section=_TREE,
    ),
    _OurClaim(
        "pairwise_beats_pointer",
        "Pairwise beats the pointer network",
        "blocked_tau",
        _PAIRWISE,
        section=_PAIRS,
    ),
    _OurClaim(
        "pairwise_beats_pointer_by_tau",
        "It does so by Kendall's τ too",
        "tau",
        _PAIRWISE,
        section=_PAIRS,
    ),
    _OurClaim(
        "pairwise_trees_are_better",
        "Its trees beat DepStructurer's",
        "uas",
        ("pairwise", "depstructurer"),
        section=_PAIRS,
    ),
    _OurClaim(
        "tree_helps_pairwise",
        "Learning the tree helps it to order",
        "blocked_tau",
        _TREE_LOSS,
        section=_TREE,
    ),
)

#: With one fine-tuned encoder for all: the paper's main claim again, and what our method adds.
FINE_TUNED_CLAIMS = (
    Claim(
        "minilm_tree_beats_pointer",
        "With MiniLM, DepStructurer beats the pointer network",
        "blocked_tau",
        _TUNED,
        section=_ENCODER,
    ),
    Claim(
        "minilm_level_by_tau",
        "With MiniLM, the two are level by Kendall's τ",
        "tau",
        _TUNED,
        "level",
        section=_ENCODER,
    ),
    _OurClaim(
        "minilm_pairwise_beats_pointer",
        "With MiniLM, pairwise beats the pointer network",
        "blocked_tau",
        _METHOD,
        section=_PAIRS,
    ),
    _OurClaim(
        "minilm_pairwise_beats_pointer_by_tau",
        "With MiniLM, it does so by Kendall's τ too",
        "tau",
        _METHOD,
        section=_PAIRS,
    ),
)


def paired_scores(claim: Claim, runs: Iterable[Run]) -> Iterator[PairedScores]:
    """Yield the scores of each pair of `runs` that `claim` compares, on the documents of both."""
    usable = [run for run in runs if len(run.items.get(claim.test_set, ())) >= LEAST_DOCUMENTS]
    for pair in _pairs(claim, usable):
        a, b = ({row["id"]: row[claim.metric] for row in r.items[claim.test_set]} for r in pair)
        shared, key = [document for document in a if document in b], pair[0].key
        cell = key.corpus, key.config["system"], key.config["train_share"]
        own, other = (fmean(scores[document] for document in shared) for scores in (a, b))
        gaps = {(_source(document), document): a[document] - b[document] for document in shared}
        yield PairedScores(cell, key.config["seed"], own, other, gaps, (key.name, pair[1].key.name))


def cited_scores(claim: Claim) -> tuple[float, float] | None:
    """Return the two scores that the paper's Table 1 gives for a claim, if it has both systems.

    Like ours, each is a mean over the sizes of training set.
    """
    half = "long" if claim.test_set == "test_long" else "whole"
    table = paper_figures("depstructurer")["table_1"][half]
    labels = [SYSTEMS[system] for system in claim.systems or ()] or ["(215k)", "(100k)"]
    own, other = ([table[row] for row in table if _is_row_of(row, label)] for label in labels)
    if not (own and other):
        return None
    return fmean(row[claim.metric] for row in own), fmean(row[claim.metric] for row in other)


def _source(document: str) -> str:
    """The document that a subtree such as "GUM_news_nasa:114-117" was cut from."""
    return re.sub(r":\d+-\d+$", "", document)


def _is_row_of(row: str, label: str) -> bool:
    return row.partition(" (")[0] == label or (label.startswith("(") and row.endswith(label))


def _pairs(claim: Claim, runs: Sequence[Run]) -> Iterator[tuple[Run, Run]]:
    """Runs pair within a treebank and a seed, and share all but what the claim is about.

    An untrained rival has no training to vary, so its first seed serves for every seed.
    """
    for a in runs:
        for b in runs:
            first, second = a.key.config, b.key.config
            trained = _is_trained(a) and _is_trained(b)
            seed = first["seed"] if _is_trained(a) == _is_trained(b) else 1
            if a.key.corpus != b.key.corpus or second["seed"] != seed:
                continue
            systems = (first["system"], second["system"])
            shares = (first["train_share"], second["train_share"])
            if claim.systems is None:
                if trained and systems[0] == systems[1] and shares[0] > shares[1]:
                    yield a, b
            elif systems == claim.systems and (not trained or shares[0] == shares[1]):
                yield a, b


def _is_trained(run: Run) -> bool:
    return REGISTRY[run.key.config["system"]].trained
