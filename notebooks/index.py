# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Discourse Structure in Neural Text Generation
#
# A text is more than its facts: it puts them in an order, and shows how they bear on one another.
# Here is a text, and the plan of four facts from which it was written.
#
# > This is a goblet and it is made of pewter. Unlike the mask you saw earlier, which comes from
# > Ireland, this goblet comes from Norway.

# %% tags=["remove-input"]
from statistics import fmean

from discourse_nlg.analysis import (
    by_name,
    describing_figures,
    further_findings,
    realisation_findings,
    realisation_results,
)
from discourse_nlg.plots import headline_chart, plan_tree, use_book_style
from discourse_nlg.publishing import glue, study_to_show
from discourse_nlg.realisation import parse_plan
from discourse_nlg.study import study_runs
from discourse_nlg.study.grids import structuring_config

use_book_style()
plan = parse_plan("""
[__content_plan
  [__rst_elaboration
    [__fact_type [__arg1 entity0 ] [__arg2 goblet ] ]
    [__fact_made_of [__arg1 entity0 ] [__arg2 pewter ] ] ]
  [__rst_contrast
    [__fact_original_location [__arg1 entity1 ] [__arg2 ireland ] ]
    [__fact_original_location [__arg1 entity0 ] [__arg2 norway ] ] ]
  [__optional_type [__arg1 entity1 ] [__arg2 mask ] ] ]
""")
plan_tree(plan)

# %% tags=["remove-cell"]
profile, store = study_to_show("demo", "")
stored = realisation_results(store, profile)
relations = by_name(realisation_findings(stored))["relations_help"]
ours = [
    run.scores["standard"] for run in stored.control("sentences").seeds("rstt2t", "few", 5).values()
]
faulty = fmean(100 * each["faulty_items"] / each["items"] for each in ours)
labels = [each["label"] for each in describing_figures("labels")["labels"].values()]
glue("front_cut", f"from {relations.rival_score:.1f} to {relations.favoured_score:.1f}")
glue("front_faulty", f"{faulty:.1f}")
glue("front_false", f"{labels.count('false')} of {len(labels)}")
glue("front_missed", further_findings()["missed"])

# %% [markdown]
# Does a model that writes such texts need to be told how the facts relate? And can a model work
# that out for itself? This book takes the first question from *Neural Methodius Revisited*
# {cite:p}`maskharashvili2021`, and the second from DepStructurer {cite:p}`guz2020`. It rebuilds
# both experiments with small models, so that you can run them again.
#
# ## What we found

# %% [markdown] tags=["findings"]
# - **[Telling a model how the facts relate helps](realisation_results.ipynb):** with little
#   training data, it cuts wrong comparisons {glue:text}`front_cut` in 100 of t5-small's texts. It
#   helps the paper's own model, T5-large, too.
# - **[Reading the order of clauses off a discourse tree did not help](structuring_results.ipynb)**
#   on our data, which is far smaller than the second paper's.
# - **[The first paper's metrics miss many errors](audit.ipynb):** they pass
#   {glue:text}`front_missed` of the faulty texts that its authors released.
# - **[Scoring each pair of clauses orders people's texts better](pairwise.ipynb)** than choosing
#   one clause after another. On the museum's facts, it [does worse](pipeline.ipynb).
# - **[Writing one sentence at a time suits texts that a program wrote](sentences.ipynb):** only
#   {glue:text}`front_faulty` in 100 of our museum texts have a fault. We have not shown that it
#   helps with people's texts.
# - **[A small model can describe records on a new subject](describing.ipynb),** if a program copies
#   the values and [a checker](checking.ipynb) reads each sentence. The texts are plain, and
#   {glue:text}`front_false` were false (model-labelled).

# %% tags=["remove-input", "headline"]
headline_chart(study_runs(store, profile), structuring_config(profile).encoder_name)

# %% [markdown]
# Blocked τ measures how close a model's order of clauses is to the author's. DepStructurer builds a
# tree, and the pointer network does not. The tree wins on the second paper's data, at the top, but
# not on either of our two sets.
#
# **If you are building a generator,** [What to use](advice.ipynb) has a tested pipeline for each
# kind of input, with its command and its rate of faults.
#
# ## Where to go next
#
# For the evidence
# : The [scoreboard](scoreboard.ipynb) has a verdict on each claim, with its intervals and seeds.
#   The [explorer](explorer.md) shows what every system wrote.
#
# To learn the methods
# : Begin with [Part I](introduction.ipynb). You need some Python, and to know roughly how a neural
#   network is trained. No linguistics is assumed.
#
# To teach
# : There is a [course of six classes](instructors.ipynb), with slides and assignments.
#
# To use your own data
# : [Your own experiment](reference/experiment.md) goes from a folder of texts to a table of
#   results.
#
# Each page says whether a figure was computed as the page was built, read from our stored runs, or
# cited from a paper. Those above are from stored runs.
#
# ## Running a chapter yourself
#
# Download a chapter with the button at the top of its page, and save
# <a href="discourse_nlg-0.2.0-py3-none-any.whl" download>the package</a> in the same folder. Then
# [open it in Jupyter](reference/building.md#opening-a-chapter-in-jupyter).
