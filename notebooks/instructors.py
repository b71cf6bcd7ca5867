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
# The book fills five classes of about ninety minutes. Students need Python and a first course in
# neural networks, but no linguistics and no GPU. Parts I and II can each be taught alone.
#
# ## Five classes
#
# | Class | Read | Run live | Discuss |
# |---|---|---|---|
# | 1. Plans | [Introduction](introduction.ipynb), [corpus](corpus.ipynb) | Both. Let students write a plan for an object in the room. | Why should a redundant label help? |
# | 2. Fine-tuning | [Fine-tuning T5](finetuning.ipynb) | One variant, started as the class begins | What can one seed show? |
# | 3. Evaluation | [Metrics](evaluation.ipynb), [audit](audit.ipynb), [results](realisation_results.ipynb) | All. Let students try to fool each metric. | Which test of significance would you report? |
# | 4. Trees | [Treebanks](treebanks.ipynb), [order](order_metrics.ipynb), [DepStructurer](structurer.ipynb) up to "Training" | The first two, and the three-unit example | What does Blocked τ reward? |
# | 5. Structuring | The rest of DepStructurer, [its errors](structurer_errors.ipynb), [pairs](pairwise.ipynb), [results](structuring_results.ipynb), [Part III](pipeline.ipynb) | All, from runs stored beforehand | Which stage causes the errors? |
#
# ## What each chapter costs

# %% tags=["remove-cell"]
import pandas as pd

from discourse_nlg.plots import book_benchmarks, cost_table, machine, use_book_style
from discourse_nlg.publishing import glue

use_book_style()
measured = book_benchmarks()
glue("class_machines", "; and ".join(map(machine, measured.values())))

# %% [markdown]
# These were measured in one `make book` on the published corpora, with the models already
# downloaded, on a processor with bf16 and on one without ({glue:text}`class_machines`). An older
# processor can take several times as long.

# %% tags=["remove-input"]
tables = {name: cost_table(figures["book"]["chapters"]) for name, figures in measured.items()}
table = pd.concat(tables, axis="columns").drop(["reproducing", "instructors"])
table.map(lambda value: "" if pd.isna(value) else f"{value:g}")

# %% [markdown]
# The time goes on training, so the pages of results take only seconds. `variant = "rstt2t"` cuts
# the fine-tuning chapter to about a quarter, and `rivals = False` spares the structurer's chapter
# its slowest systems. A run is trained once and then reused, by later chapters too: build the book
# before class, and point a notebook's `results` at that build's `_build/results`.
#
# ## Notebooks for students
#
# ```bash
# discourse-nlg student handouts
# ```
#
# This writes the teaching chapters with no outputs and no solutions. Each has an exercise in code,
# with a function to finish and a cell that checks it. They open in Jupyter or VS Code, and their
# first code cell installs the package if it is missing. For that to work on another machine,
# [name your repository](reference/building.md#publishing) first. The solutions are in the book,
# so the exercises suit practice better than grading.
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
# needs no network, and opens from a memory stick.
#
# ## Without make
#
# | In place of | Run |
# |---|---|
# | `make setup` | `python -m venv .venv`, activate it, and `pip install -c requirements.lock -e ".[dev]"` |
# | `make book` | `discourse-nlg book` |
# | `make test` | `pytest` |
#
# To activate, run `source .venv/bin/activate`, or `.venv\Scripts\activate` on Windows. The project
# has been tested on Linux only.
