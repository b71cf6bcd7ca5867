# %% [markdown]
# # Scoreboard
#
# Here is each claim of the two papers, with a verdict that is computed from our stored runs by
# [one rule](#the-rule). The chapters explain the terms, and so does the [glossary](glossary.md).

# %% tags=["parameters", "remove-cell"]
profile = "demo"  # demo shows the cpu profile's runs, which ship with the book.
results = "_build/results"

# %% tags=["remove-cell"]
from myst_nb import glue

from discourse_nlg.publishing.charts import use_book_style
from discourse_nlg.publishing.parameters import check_parameters, study_to_show
from discourse_nlg.publishing.scoreboard import (
    headline_chart,
    realisation_verdicts,
    seeds,
    structuring_verdicts,
    tally,
)
from discourse_nlg.study import realisation_claims, structuring_claims
from discourse_nlg.study.realisation_grid import realisation_grid
from discourse_nlg.study.realisation_results import realisation_results
from discourse_nlg.study.structuring_grid import structuring_config, structuring_grid
from discourse_nlg.study.structuring_runs import study_runs
from discourse_nlg.study.verdicts import LEVEL

check_parameters(globals())
use_book_style()

profile, store = study_to_show(profile, results)
texts, by_treebank = realisation_results(store, profile), study_runs(store, profile)
trees = [run for runs in by_treebank.values() for run in runs]
encoder = structuring_config(profile).encoder_name
part_1, part_2 = realisation_verdicts(texts), structuring_verdicts(trees)

for name, value in {
    "runs_1": f"{len(texts.runs)} of the {len(list(realisation_grid(profile, {})))}",
    "runs_2": f"{len(trees)} of the {len(list(structuring_grid(profile, {})))}",
    "setting_1": f"{texts.caption}, {seeds(texts.runs.values())}",
    "setting_2": f"{encoder}, {profile} profile, {' and '.join(by_treebank) or 'no treebank'}, "
    + seeds(trees),
    "tally_1": tally(part_1),
    "tally_2": tally(part_2),
    "margin_1": f"{realisation_claims.MARGIN:g}",
    "margin_2": f"{structuring_claims.MARGIN:g}",
    "limited": realisation_claims.LIMITED,
    "level": f"{LEVEL / 2:g}",
}.items():
    glue(f"board_{name}", value, display=False)

# %% [markdown]
# ## Neural Methodius Revisited
#
# The evidence is {glue:text}`board_runs_1` planned runs ({glue:text}`board_setting_1`). Of the
# claims, {glue:text}`board_tally_1`. A lead is in errors avoided in 100 items, and "limited" means
# up to {glue:text}`board_limited`% of the training set.

# %% tags=["remove-input"]
part_1

# %% [markdown]
# [Part I's results](realisation_results.ipynb) have the figures behind this table. The
# [audit](audit.ipynb) has separate evidence on whether relations help: ten T5-large outputs that
# the authors released, without saying for which variant or portion.
#
# ## DepStructurer
#
# The evidence is {glue:text}`board_runs_2` planned runs ({glue:text}`board_setting_2`). Of the
# claims, {glue:text}`board_tally_2`. A lead is in points.

# %% tags=["remove-input"]
part_2

# %% tags=["remove-input", "headline"]
headline_chart(by_treebank, encoder)

# %% [markdown]
# [Part II's results](structuring_results.ipynb) have the whole of the paper's Table 1.
#
# ## The rule
#
# A table invites us to find what we hoped for. So each claim was given one measure and one rule
# before its runs were scored on a test set. We had seen development scores, the demo's small runs,
# and the authors' own outputs.
#
# Three seeds a side are too few to test, so we pool. Two runs form a **pair** if they differ only
# in what the claim is about, and a claim takes all its pairs, over seeds, sizes of training set,
# forms of input and treebanks. Wilcoxon's signed-rank test then asks whether the pairs' differences
# lie above some bound, or below it, at p < {glue:text}`board_level` on each side. That allows for
# the two ways in which a claim can be decided. We do not correct across claims.
#
# Failing to find a lead does not show that there is none. For that we need a **margin**, the
# smallest lead that would matter.
#
# | The claim | Holds if the differences are shown to be | Does not hold if shown to be |
# |---|---|---|
# | One system is better | above zero | below the margin |
# | Two are level | within the margin, on both sides | beyond the margin |
#
# Anything else is *undecided*, and so is any claim with fewer than six pairs.
#
# Part I
# : The margin is {glue:text}`board_margin_1` in 100 items, half the lead in relation errors that
#   the authors' released outputs show. The two claims about examples use the Challenge test, and
#   the rest both tests together. The claim about data pairs a series' smallest portion with its
#   largest.
#
# Part II
# : The margin is {glue:text}`board_margin_2` points, the paper's smallest lead among these claims.
#   An untrained system pairs with every run of its rival, and two untrained systems pair document
#   by document. Only the claim about long documents uses the long test sets.
#
# ```{warning}
# A verdict is about these models and these corpora, and [we differ from the papers](differences.md)
# in both. "Does not hold" says that a result did not carry over, and not that the paper's
# measurement was wrong.
#
# The test treats pairs as independent, which flatters the evidence. They share their test items,
# and pairs of one seed share training rows too. Trust a verdict less when it rests on one seed.
#
# Our runs come from several machines. Pairs from two portions, or two kinds of shots, may also
# differ in precision (bf16 or fp32), which each run's `run.json` records.
# ```
