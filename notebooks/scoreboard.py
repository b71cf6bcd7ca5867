# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Scoreboard
#
# Here is each claim of the two papers, with a verdict that is computed from our stored runs by [one
# rule](#the-rule). Training involves chance, so we repeat each comparison with several random
# *seeds*. A claim links to its evidence. The column "Here" gives the verdict and our difference,
# and its link opens the outputs of a typical pair of runs.
#
# Holds
# : Over six seeds or more, both 95% intervals of the difference agree with the claim.
#
# Does not hold
# : Both intervals rule out a difference of the claimed kind that is large enough to matter.
#
# Did not transfer
# : The same, for a claim that we tested on other data than the paper's. It may still be true there.
#
# Undecided
# : There are fewer than six seeds, or an interval is too wide to tell.
#
# Not tested
# : No stored runs bear on the claim.

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo shows the cpu profile's runs, which ship with the book.
results: str = "_build/results"

# %% tags=["remove-cell"]
from IPython.display import Markdown, display

from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    FOLLOW_UPS,
    LARGE_CLAIM,
    LEVEL,
    LIMITED,
    REALISATION_MARGIN,
    STRUCTURING_FOLLOW_UPS,
    STRUCTURING_MARGIN,
    WEATHER_CLAIM,
    by_name,
    corpus_figures,
    findings_by_form,
    further_findings,
    realisation_findings,
    realisation_results,
    seeds,
    structuring_findings,
    tally,
    tally_by_treebank,
    weather_results,
    webnlg_findings,
)
from discourse_nlg.plots import findings_table, headline_chart, use_book_style
from discourse_nlg.publishing import check_parameters, glue, study_to_show
from discourse_nlg.realisation import portion_size
from discourse_nlg.study import study_runs
from discourse_nlg.study.grids import (
    realisation_config,
    structuring_config,
    structuring_grid,
)

check_parameters(globals())
use_book_style()

profile, store = study_to_show(profile, results)
texts, by_treebank = realisation_results(store, profile), study_runs(store, profile)
trees = [run for runs in by_treebank.values() for run in runs]
encoder = structuring_config(profile).encoder_name
part_1 = realisation_findings(texts)
part_2 = {treebank: structuring_findings(runs) for treebank, runs in by_treebank.items()}
follow_ups = by_name(realisation_findings(texts, FOLLOW_UPS))
longer = follow_ups.pop("flat_beats_longer_trees")
weather = weather_results(store, profile)
budget = realisation_config(profile).row_budget

for name, value in {
    "runs_1": texts.share_of_grid,
    "runs_2": f"{len(trees)} of the {len(list(structuring_grid(profile, {})))}",
    "setting_1": f"{texts.caption}, {seeds(texts.runs.values())}",
    "setting_2": f"{encoder} for the paper's systems, {profile} profile, "
    f"{' and '.join(by_treebank) or 'no treebank'}, {seeds(trees)}",
    "setting_weather": f"{weather.caption}, {seeds(weather.runs.values())}",
    "tally_1": tally(part_1),
    "tally_2": tally_by_treebank(part_2),
    "budget": f"about {budget} rows, or one epoch if that is more"
    if budget
    else "its portion until its validation loss stops falling",
    "least_rows": portion_size(corpus_figures()["splits"]["validation"]["rows"], 1),
    "margin_1": f"{REALISATION_MARGIN:g}",
    "margin_2": f"{STRUCTURING_MARGIN:g}",
    "limited": LIMITED,
    "level": f"{LEVEL / 2:g}",
    **further_findings(),
}.items():
    glue(f"board_{name}", value)

# %% [markdown]
# ## Neural Methodius Revisited
#
# **Of this paper's claims, {glue:text}`board_tally_1`.** Each difference is the number of errors
# avoided in 100 texts. The brackets after a claim name the kind of error, and the runs that the
# claim favours: their [form of input](corpus.ipynb#four-variants), and their share of the training
# data.
#
# The second row repeats the first on the paper's own model, with flat input at 5%. Its runs have
# the same budget of rows as t5-small's, which is far less training than the paper gave them.
#
# The row about longer training is a question of our own, and belongs with the row above it. There,
# the trees' labels start nearly alike and have little time to learn. Our row [removes both
# handicaps](labels.ipynb). The count of claims leaves out this row and the second.

# %% tags=["remove-input"]
beside = {
    "relations_help": realisation_findings(texts, [LARGE_CLAIM]),
    "flat_beats_trees": [longer],
}
findings_table([row for each in part_1 for row in (each, *beside.get(each.name, ()))])

# %% [markdown]
# A *relation error* is a wrong, missing or needless "like" or "unlike". *RHO errors* are pieces of
# content that were repeated, hallucinated or omitted. In a *mistaken identity* two exhibits swap
# their types. A *faulty text* is one in which our fact checker finds anything amiss.
#
# The evidence is {glue:text}`board_runs_1` planned runs ({glue:text}`board_setting_1`). "Limited"
# means up to {glue:text}`board_limited`% of the training set. A run trains on
# {glue:text}`board_budget`. Its validation set shrinks with its training set, to
# {glue:text}`board_least_rows` rows at 1%. The paper gives most of its results as charts, so we
# have no numbers of its own to cite.

# %% [markdown]
# ## DepStructurer
#
# **{glue:text}`board_tally_2`** Each difference is in points out of 100. The paper's is from its
# Table 1, and like ours it is a mean over two sizes of training set. Its treebank, MEGA-DT, is over
# a hundred times as large as SciDTB or GUM, so a claim that fails on these "did not transfer".

# %% tags=["remove-input"]
for treebank, found in part_2.items():
    display(Markdown(f"**{treebank}**"), findings_table(found))

# %% [markdown]
# *Kendall's τ* is the share of pairs of clauses that are in the right order, minus the share that
# are not. *Blocked τ* first merges clauses that are rightly side by side. *UAS* is the share of
# clauses that have the right head in the tree. TI+LMD, UTI and LMD are the paper's [simpler
# systems](structurer.ipynb#three-more-rivals). SciDTB has too few long documents to test the claim
# about them. The evidence is {glue:text}`board_runs_2` planned runs ({glue:text}`board_setting_2`).

# %% tags=["remove-input"]
headline_chart(by_treebank, encoder)

# %% [markdown]
# ## Beyond the papers
#
# - **The first paper's metrics miss many false texts.** In the authors' ten T5-large outputs, they
#   pass {glue:text}`board_missed` of the texts that our fact checker finds faulty
#   ([the audit](audit.ipynb)).
# - **Most of a tree's labels start as one vector.** In t5-small, {glue:text}`board_alike` of the
#   {glue:text}`board_labels` have a mean cosine of {glue:text}`board_alike_cosine` before training
#   ([why trees lose](labels.ipynb)).
# - **Blocked τ can be fooled.** SciDTB's test abstracts score {glue:text}`board_backwards` with
#   their sentences in reverse, though their Kendall's τ is then {glue:text}`board_backwards_tau`
#   ([measuring an order](order_metrics.ipynb)).
# - **A realiser of whole texts needs plans like those that it was trained on.** It breaks when the
#   same facts are grouped into other sentences ([Part III](pipeline.ipynb#order-or-sentences)).
#
# The remaining questions are our own, and have the same rule as the papers' claims. The first rows
# are about Part I's museum. The last three ask the first paper's question of another corpus
# ({glue:text}`board_setting_weather`).

# %% tags=["remove-input"]
on_weather = realisation_findings(weather, [WEATHER_CLAIM])
on_weather += findings_by_form(weather, WEATHER_CLAIM)
findings_table([*follow_ups.values(), *on_weather])

# %% [markdown]
# In Part II, we try a control that learns chains in place of the true trees, and the
# [pairwise model](pairwise.ipynb), which fine-tunes MiniLM. The last rows give the paper's two
# models that encoder too.

# %% tags=["remove-input"]
for treebank, runs in by_treebank.items():
    ours = structuring_findings(runs, STRUCTURING_FOLLOW_UPS + FINE_TUNED_CLAIMS)
    display(Markdown(f"**{treebank}**"), findings_table(ours))

# %% [markdown]
# On [WebNLG](webnlg.ipynb), we ask both papers' questions of plans and texts that people made.

# %% tags=["remove-input"]
findings_table(webnlg_findings(store, profile))

# %% [markdown]
# ## The rule
#
# A table invites us to find what we hoped for, so each claim has one measure and one rule. Not all
# of it was settled in advance: see [what we changed](#what-we-changed-after-seeing-results).
#
# Two runs form a **pair** if they have the same seed and differ only in what the claim is about.
# Pairs of one seed share their training rows, so they are not separate evidence: **the seed is the
# unit of evidence**. A claim may cover several *cells*, which are combinations of settings, such as
# `rstt2t` on 5% of the data. We use the cells that have six seeds, or else those that have the
# most, and average their differences within each seed.
#
# An exact sign-flip permutation test on these averages gives a 95% confidence interval. Five seeds
# all fall on one side by chance once in 16 times, so **a verdict needs six seeds**. With six, the
# interval runs from the lowest seed's difference to the highest. If the seeds scatter symmetrically
# about the true difference, each wrong verdict has a probability below {glue:text}`board_level`,
# even with ties. We do not correct across claims. Differences are computed before rounding, so one
# can be 0.1 away from the two scores that another page gives.
#
# That interval takes the test set as given, though another sample of documents would give another
# difference. So a **second interval** draws the test documents again as well as the seeds, 10,000
# times and with replacement. In Part II, the subtrees that were cut from one document are drawn
# together. In Part I, so are the items of the published corpus that share a plan. **The verdict
# and its wording go by the wider interval**, on each side. That is not always the second, since a
# bootstrap over only six seeds understates how much they vary.
#
# Failing to find a difference does not show that there is none. For that we need a **margin**, the
# smallest difference that would matter.
#
# | The claim | Holds if the interval is | Does not hold if it is |
# |---|---|---|
# | One system is better | above zero | below the margin |
# | Two are level | within the margin, on both sides | wholly beyond the margin |
#
# Anything else is *undecided*: there are too few seeds, or the interval is too wide to tell.
#
# Part I
# : The margin is {glue:text}`board_margin_1` per 100 items, half the difference in relation errors
#   that the authors' released outputs show. It serves for every kind of error, so for a rare kind,
#   such as [mistaken identity](realisation_results.ipynb#do-ten-examples-swap-fewer-roles), "does
#   not hold" says little. The claims about examples use the Challenge test, and
#   the rest both tests together. The claim about data pairs 1% with {glue:text}`board_limited`%.
#   Both runs of a pair must have been computed in the same precision (bf16 or fp32), but
#   may come from different machines.
#
# Part II
# : The margin is {glue:text}`board_margin_2` points, the paper's smallest difference among these
#   claims. Each treebank has its own verdict. An untrained rival's one run pairs with every seed of
#   a trained system. Only the claim about long documents uses the long test sets. Unlike in Part I,
#   the runs of a pair may differ in precision, and some do. Only the pre-trained encoder ever runs
#   in bf16 here, but we have not measured how much that changes a score.
#
# ```{warning}
# A verdict is about these models and these corpora, and [we differ from the papers](differences.md)
# in both. No verdict says that a paper's measurement was wrong. Part I has the paper's corpus, but
# its test sets are
# [much like its training set](realisation_results.ipynb#what-can-these-test-sets-show).
# ```
#
# ### What we changed after seeing results
#
# We chose each claim's measure before any run was scored on a test set, and the test over seeds
# after seeds 1 to 3. These things changed later, when we knew how the runs had come out.
#
# - We revised the fact checker, and scored every run again. This bears on each claim that counts
#   faulty texts.
# - The claim about more data changed the portions that it compares, after three seeds.
# - The claim about ten examples moved to the cell for which the paper makes it, trees with all the
#   data. Our first test of it is now among our own questions.
# - We added the second interval. It can take a verdict away, but never give one.
# - We added the separate verdicts for flat input and trees on the weather corpus.
