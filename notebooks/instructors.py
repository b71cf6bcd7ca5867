# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # For instructors
#
# The book fills six classes of ninety minutes. Students need Python and a first course in neural
# networks, but no linguistics and no GPU. Classes 1 to 3 can be taught alone. So can classes 4
# to 6, except that class 6 must then leave out Part III, which uses the realiser of class 2.
#
# A lab's running time is that of its chapters from the start, as
# [measured below](#what-each-chapter-costs). Start a slow one as the class begins, or store its
# runs beforehand.

# %% tags=["remove-cell"]
import math

import pandas as pd

from discourse_nlg.analysis import benchmarks_by_precision, machine
from discourse_nlg.plots import cost_table, use_book_style
from discourse_nlg.publishing import glue

use_book_style()
measured = benchmarks_by_precision("book")
glue("class_machines", "; and ".join(machine(each["provenance"]) for each in measured.values()))
labs = [
    ("introduction", "corpus"),
    ("finetuning",),
    ("evaluation", "audit", "realisation_results"),
    ("treebanks", "order_metrics"),
    ("structurer",),
    ("structurer_errors", "pairwise", "structuring_results", "pipeline"),
]
for number, lab in enumerate(labs, 1):
    slowest = max(
        sum(figures["book"]["chapters"].get(name, {}).get("seconds", 0) for name in lab)
        for figures in measured.values()
    )
    minutes = math.ceil(slowest / 60)
    glue(f"class_lab_{number}", f"up to {minutes} minutes" if minutes > 1 else "under a minute")

# %% [markdown]
# ## Class 1: plans and texts
#
# <a href="slides/class-1.html">Slides for class 1</a>
#
# Aims
# : Tell a text from a list of facts, read a content plan, and state Part I's question.
#
# Reading
# : The [introduction](introduction.ipynb) and [the corpus](corpus.ipynb).
#
# Timing
# : 25 minutes on discourse relations, 15 on the four variants, 35 in the lab and 15 of discussion.
#
# Lab (runs in {glue:text}`class_lab_1`)
# : Write a plan for an object in the room, draw it with `plan_tree`, and print its four variants.
#   Then write `label` and `distinct_plans`.
#
# Discussion
# : Why should a redundant label help a model? What does it mean that validation plans recur in
#   training?
#
# Notes on the discussion
# : The label spares the model an inference that it would need many examples to learn. Look for
#   students who equate "redundant" with "useless". Plans that recur make the validation loss
#   reward memory, so it may choose a model that generalises less well.
#
# ## Class 2: fine-tuning
#
# <a href="slides/class-2.html">Slides for class 2</a>
#
# Aims
# : Explain T5's encoder and decoder, the training loss and beam search.
#
# Reading
# : [Fine-tuning T5](finetuning.ipynb).
#
# Timing
# : 20 minutes on T5 and its loss, 15 on beam search, 40 in the lab and 15 of discussion.
#
# Lab (runs in {glue:text}`class_lab_2`)
# : Give each group its own `variant` or `seed`. While the model trains, write
#   `search` and `text_loss`. Then compare the groups' texts.
#
# Discussion
# : What can one seed show? Should a realiser follow a label that contradicts its facts?
#
# Notes on the discussion
# : One seed shows that a method can run, and not that it is better: compare the groups' scores for
#   the same variant. On the second question, let both sides speak. A realiser that obeys is
#   predictable, but it passes on every mistake of the planner.
#
# ## Class 3: evaluation
#
# <a href="slides/class-3.html">Slides for class 3</a>
#
# Aims
# : Test a metric as one would a classifier, and choose a test of significance that fits the claim.
#
# Reading
# : [The paper's metrics](evaluation.ipynb), [the audit](audit.ipynb) and [Part I's
#   results](realisation_results.ipynb). For projects, add
#   [checking any text](checking.ipynb), [why trees lose](labels.ipynb), [the
#   weather corpus](weather.ipynb) and [writing a sentence at a time](sentences.ipynb).
#
# Timing
# : 15 minutes on the metrics, 20 on the two tests, 40 in the lab and 15 of discussion.
#
# Lab (runs in {glue:text}`class_lab_3`)
# : Write a false text that every metric of the paper passes. Write `rho` and `paired_p`. In the
#   [explorer](explorer.md), find a fault that you would not have counted. If there is time, write a
#   false text that [the entailment checker](reference/checking.md) passes.
#
# Discussion
# : Which test of significance would you report? When is "undecided" the honest verdict?
#
# Notes on the discussion
# : The test over items asks whether these two trained models differ. The test over runs asks
#   whether the methods do, which is nearly always the claim. "Undecided" is honest whenever the
#   interval holds both zero and a difference that would matter.
#
# ## Class 4: trees and orders
#
# <a href="slides/class-4.html">Slides for class 4</a>
#
# Aims
# : Convert a constituency tree to dependencies, read an order off it, and score that order.
#
# Reading
# : [Treebanks](treebanks.ipynb) and [measuring an order](order_metrics.ipynb).
#
# Timing
# : 25 minutes on the trees, 15 on the measures, 35 in the lab and 15 of discussion.
#
# Lab (runs in {glue:text}`class_lab_4`)
# : Write `read_subtree`, `arcs_cross` and `blocked_tau`. Then compete for the worst text with a
#   Blocked τ above 70.
#
# Discussion
# : What does Blocked τ reward? Has a text only one right order?
#
# Notes on the discussion
# : It rewards intact passages, wherever they stand, so a text with its sentences reversed scores
#   well. Most texts have several good orders. Ask how many references a fair score would need, and
#   point ahead to WebNLG, which has several.
#
# ## Class 5: DepStructurer
#
# <a href="slides/class-5.html">Slides for class 5</a>
#
# Aims
# : Derive a distribution over trees, and explain how a pointer network orders a set.
#
# Reading
# : [DepStructurer](structurer.ipynb).
#
# Timing
# : 30 minutes on the three-unit example at the board, 15 on the pointer, 35 in the lab and 10 of
#   discussion.
#
# Lab (runs in {glue:text}`class_lab_5`)
# : Set `rivals = False`, as that time assumes. Write `count_trees`, `biaffine` and
#   `one_tree_loss`, and try the saved model on clauses of your own.
#
# Discussion
# : Why must the units be shuffled before decoding? How much of the model's skill is in the
#   punctuation?
#
# Notes on the discussion
# : A decoder that breaks ties by position would get the true order for nothing. For the second
#   question, have students strip the commas and try again. Much of the local order is the repair
#   of sentences, and needs no grasp of discourse.
#
# ## Class 6: do the results hold?
#
# <a href="slides/class-6.html">Slides for class 6</a>
#
# Aims
# : Trace an error to its stage, and judge what a failed replication shows.
#
# Reading
# : [The structurers' errors](structurer_errors.ipynb), [ordering by pairs](pairwise.ipynb), [Part
#   II's results](structuring_results.ipynb) and [Part III](pipeline.ipynb). For projects, add
#   [describing any records](describing.ipynb).
#
# Timing
# : 20 minutes on the results, 15 on the pairwise model, 35 in the lab and 20 of discussion.
#
# Lab (runs in {glue:text}`class_lab_6`, with the runs of classes 2 and 5 stored)
# : Write `with_true_sides`, `order_score` and `flipped_p`. In the explorer, find one document that
#   favours each model.
#
# Discussion
# : Does our result refute the paper's? Which one experiment would you run next?
#
# Notes on the discussion
# : No: we changed the treebank, its size and the encoder's training all at once, so the result only
#   failed to transfer. A good next experiment changes one of these back. The strongest is to train
#   on MEGA-DT cut down to SciDTB's size.
#
# ## What each chapter costs
#
# These were measured as `make book` runs the chapters, which is two at a time with one core each.
# They used the published corpora, and the models were already downloaded. Each precision had a
# machine of its own ({glue:text}`class_machines`). Other processors can be several times faster or
# slower, so time a lab on your own machines. A blank means that we have not measured it.

# %% tags=["remove-input"]
tables = {name: cost_table(figures["book"]["chapters"]) for name, figures in measured.items()}
table = pd.concat(tables, axis="columns").drop(
    ["index", "advice", "reproducing", "instructors"], errors="ignore"
)
table.map(lambda value: "" if pd.isna(value) else f"{value:g}")

# %% [markdown]
# The time goes on training, so the pages of results take only seconds. `variant = "all"` makes
# the fine-tuning chapter four times as long. A run is trained once and then reused, by later
# chapters too: build the book before class, and point a notebook's `results` at that build's
# `_build/results`.
#
# ## Notebooks for students
#
# ```bash
# discourse-nlg student handouts
# ```
#
# This writes the teaching chapters with no outputs and no solutions. Each has exercises in code,
# with a function to finish and a cell that checks it and gives a hint. They
# [open in Jupyter](reference/building.md#opening-a-chapter-in-jupyter) or VS Code. Hand out the
# whole folder. It also holds a copy of the package without the chapters, which a notebook's first
# code cell installs if need be. The solutions are in the book, so use these exercises for practice.
#
# ## Slides
#
# Each class above links to its slides, which work offline. Press `S` for the speaker's notes. They
# are written in Markdown in `book/slides`, and take their figures and numbers from the chapters
# whenever the book is built.
#
# ## Assignments
#
# Two assignments are marked automatically by [nbgrader](https://nbgrader.readthedocs.io). They need
# no model and no download. In a checkout of the repository, with its environment active:
#
# ```bash
# pip install -e ".[marking]"
# discourse-nlg assignments course && cd course
# nbgrader generate_assignment texts   # The students' copy is in release/texts.
# # Save each student's notebook as submitted/NAME/texts/texts.ipynb.
# nbgrader autograde texts
# nbgrader export                      # Writes grades.csv.
# ```
#
# Each is out of 20. A part earns its marks if it passes all its tests, most of which are hidden.
#
# | Assignment | Question | Marks |
# |---|---|---|
# | `texts`, after class 3 | Facts by sentence | 4 |
# | | Missing values | 2, and 3 more for matching whole words |
# | | Precision and recall | 5 |
# | | A randomisation test | 2 for its extreme cases, and 4 for agreeing with the exact test |
# | `trees`, after class 6 | Recognising a tree | 5 |
# | | Neighbours kept together | 4 |
# | | The probability of each root | 4, and 2 more for a long document |
# | | A verdict | 5 |
#
# Marking runs your students' code, so use an account or a container that holds nothing else. The
# solutions are in the repository's folder `assignments`, but not in the site or any wheel. If your
# students can read the repository, change the questions first.
#
# ## Working offline
#
# On a machine with a network, fetch the corpora and the models into one folder:
#
# ```bash
# HF_HOME=course/models discourse-nlg fetch --to course/data --models
# ```
#
# Add `--profile paper` for T5-large in place of t5-small. Copy `course` to each machine, on which
# the package is already installed, and set:
#
# ```bash
# export DISCOURSE_NLG_DATA=$PWD/course/data HF_HOME=$PWD/course/models HF_HUB_OFFLINE=1
# ```
#
# Most of the corpora [state no licence](reference/building.md#data-and-models). If you would rather
# not hand them out, set `corpus = "builtin"`: every exercise works without them. The built site
# opens from a memory stick, and needs no network except for its
# [playgrounds](reference/building.md#the-playgrounds).
#
# ## Without make
#
# | In place of | Run |
# |---|---|
# | `make setup` | `python -m venv .venv`, activate it, and `pip install -c requirements.lock -e ".[dev]"` |
# | `make book` | `discourse-nlg book -p rivals false` |
# | `make test` | `pytest` |
#
# To activate, run `source .venv/bin/activate`, or `.venv\Scripts\activate` on Windows. The project
# has been tested on Linux only.
