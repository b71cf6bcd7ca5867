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
from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    FOLLOW_UPS,
    STRUCTURING_FOLLOW_UPS,
    WEATHER_CLAIM,
    answer_by_form,
    further_findings,
    realisation_findings,
    realisation_results,
    structuring_findings,
    weather_results,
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
by_treebank = study_runs(store, profile)
stored = realisation_results(store, profile)
part_1 = realisation_findings(stored)
relations, flat = part_1[0], part_1[3]
(flat_after_controls,) = realisation_findings(stored, FOLLOW_UPS[3:4])
on_gum, on_scidtb = (structuring_findings(by_treebank[name])[0] for name in ("GUM", "SciDTB"))
tuned, _, pairwise, _ = structuring_findings(by_treebank["SciDTB"], FINE_TUNED_CLAIMS)
tuned_on_gum = structuring_findings(by_treebank["GUM"], FINE_TUNED_CLAIMS)[0]
pairwise_on_gum = structuring_findings(by_treebank["GUM"], STRUCTURING_FOLLOW_UPS)[1]
for name, value in {
    "relations": relations.answer,
    "flat": flat.answer,
    "controls": flat_after_controls.answer,
    "weather": answer_by_form(weather_results(store, profile), WEATHER_CLAIM),
    "cited": on_gum.paper.lstrip("+"),
    "gum": on_gum.answer_on("GUM"),
    "scidtb": on_scidtb.answer_on("SciDTB"),
    "tuned": tuned.answer_on("SciDTB"),
    "tuned_gum": tuned_on_gum.answer_on("GUM"),
    "pairwise": pairwise.answer_on("SciDTB"),
    "pairwise_gum": pairwise_on_gum.answer_on("GUM"),
    **further_findings(),
}.items():
    glue(f"front_{name}", value)

# %% [markdown]
# Does a pre-trained language model need to be told that structure? And can a model work it out?
# This book takes the first question from *Neural Methodius Revisited*
# {cite:p}`maskharashvili2021` and the second from DepStructurer {cite:p}`guz2020`. It rebuilds both
# experiments with small models, so that you can run them again.
#
# ## What we found

# %% [markdown] tags=["findings"]
# - **[Do discourse relations in the input help?](realisation_results.ipynb)**
#   {glue:text}`front_relations` The model is t5-small, and it writes museum descriptions.
# - **[Do they help when people wrote the texts?](weather.ipynb)** {glue:text}`front_weather` These
#   texts are replies about the weather.
# - **[Are flat sentences a better input than a tree?](labels.ipynb)** {glue:text}`front_flat` But
#   that is after a short run, in which {glue:text}`front_alike` of a tree's
#   {glue:text}`front_labels` labels start with nearly the same embedding. Does flat input still win
#   with longer training and a better start for the labels? {glue:text}`front_controls`
# - **[Does a discourse tree help to order loose clauses?](structuring_results.ipynb)**
#   {glue:text}`front_gum` {glue:text}`front_scidtb` Blocked τ is a measure of order. In the paper,
#   the tree gains {glue:text}`front_cited` points of it, on a treebank over a hundred times as
#   large as these.
# - **[Is the frozen encoder to blame?](structuring_results.ipynb#is-the-frozen-encoder-to-blame)**
#   Those runs leave ALBERT frozen, while the paper trains it. Does the tree help when both models
#   fine-tune a small encoder, MiniLM? {glue:text}`front_tuned_gum` {glue:text}`front_tuned`
# - **[Does a model of pairs order clauses better?](pairwise.ipynb)**
#   {glue:text}`front_pairwise_gum` {glue:text}`front_pairwise` This model is our own, and
#   fine-tunes MiniLM. Its rival is each treebank's better pointer network, and both train on all
#   the data.
# - **Can the papers' metrics be trusted?** Not alone. Those of the first paper
#   [pass {glue:text}`front_missed`](audit.ipynb) of the faulty texts that our fact checker finds in
#   its authors' ten T5-large outputs. Blocked τ gives SciDTB's abstracts
#   [a score of {glue:text}`front_backwards`](order_metrics.ipynb#blocked-τ-can-be-fooled) when
#   their sentences are put in reverse.
# - **[Can the second model plan for the first?](pipeline.ipynb)** Nearly. Of
#   {glue:text}`front_items` texts by t5-small, {glue:text}`front_extra_depstructurer` more are
#   faulty from DepStructurer's plans than from the corpus's, and {glue:text}`front_extra_random`
#   more from random plans, [depending on the seed](pipeline.ipynb#other-planners). A good order is
#   not enough: the facts must also be grouped into sentences as in the corpus.

# %% tags=["remove-input"]
headline_chart(by_treebank, structuring_config(profile).encoder_name)

# %% [markdown]
# Our models and treebanks are smaller than the papers', so a result that fails here may still be
# true there. One page lists [where we differ](differences.md).
#
# ## Where to start
#
# If you want the evidence
# : The [scoreboard](scoreboard.ipynb) gives a verdict on each claim, and the
#   [explorer](explorer.md) shows what every system wrote.
#
# If you want to learn the methods
# : Begin with [Part I](introduction.ipynb), from a plan to a text, or [Part II](treebanks.ipynb),
#   from clauses to a plan. You need some Python, and to know roughly how a neural network is
#   trained. No linguistics is assumed, and there is a [glossary](glossary.md).
#
# If you teach
# : There is a [course of six classes](instructors.ipynb), with notebooks for students.
#
# If you have data or a system of your own
# : [Your own experiment](reference/experiment.md) goes from a folder of texts to a table of
#   results. [Reproducing the papers](reproducing.ipynb) covers longer runs and GPUs.
#
# ## Where the numbers come from
#
# A figure in this book is one of three things, and the text beside it says which. Those above are
# stored, except the paper's own.
#
# Live
# : Computed when the page was built, with small models, in minutes. These show a method and prove
#   little. They use the published corpora where those could be had, and otherwise a museum corpus
#   that the package generates. Each page names its corpus.
#
# Stored
# : Computed from longer runs on the published corpora. Their outputs and scores ship with the book.
#
# Cited
# : Taken from one of the papers.
#
# ## Running a chapter yourself
#
# Every chapter is a notebook, which the download button at the top of its page gives you. Save
# <a href="discourse_nlg-0.1.0-py3-none-any.whl" download>the package's wheel</a> in the same
# folder, and the notebook's first cell installs it. You need Python 3.11 or later.
# [Building the book](reference/building.md) explains how to rebuild all of it.
