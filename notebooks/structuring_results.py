# %% [markdown]
# # Do the paper's results hold?
#
# In this chapter you will learn:
#
# - how the paper's Table 1 comes out on two other treebanks;
# - how to turn a paper's prose into claims that can be tested;
# - why "no significant difference" is not "no difference", and what is.
#
# Nothing is trained here. The page reads the runs that `discourse-nlg study` stored: under `demo`,
# the `cpu` profile's runs that ship with the book, and otherwise those in `results`.

# %% tags=["parameters"]
profile = "demo"  # demo, cpu or paper
results = "_build/results"

# %% tags=["hide-input"]
from itertools import product

import pandas as pd
from IPython.display import Markdown, display
from myst_nb import glue

from discourse_nlg.analysis import LEAST_DOCUMENTS, p_above
from discourse_nlg.plots import (
    LONG,
    WHOLE,
    document_scores,
    length_chart,
    our_table,
    paper_table,
    structuring_scoreboard,
    tally,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, study_to_show
from discourse_nlg.study import study_runs
from discourse_nlg.study.grids import structuring_config

check_parameters(globals())
use_book_style()

# %%
profile, store = study_to_show(profile, results)
by_treebank, encoder = study_runs(store, profile), structuring_config(profile).encoder_name
runs = [run for some in by_treebank.values() for run in some]
print(f"{len(runs)} stored runs of the {profile} profile, with {encoder}")

# %% [markdown]
# ## The whole test set
#
# First the paper's own figures, cited from {cite:t}`guz2020`. They are for MEGA-DT, with ALBERT
# fine-tuned on 100,000 or 215,000 documents.

# %%
paper_table("whole")

# %% [markdown]
# Now ours, trained on a part and on all of each treebank's training set. A figure after ± is the
# standard deviation over seeds. Compare the *ranking* of systems with the paper's, and each score
# with chance. The scores themselves depend on the genre and length of the documents.

# %% tags=["hide-input"]
for treebank, some in by_treebank.items():
    display(Markdown(f"**{treebank}**"), our_table(profile, some, WHOLE))

# %% [markdown]
# Under the `cpu` profile LMD is too slow for a whole test set, and gets a fixed random sample. The
# folded cell shows all the systems on just those documents. Use it only to place LMD: in so small a
# sample, two close systems can change places.

# %% tags=["hide-cell"]
for treebank, some in by_treebank.items():
    display(Markdown(f"**{treebank}**"), our_table(profile, some, WHOLE, shared=True))

# %% [markdown]
# ## Long documents
#
# The lower half of Table 1 is for documents of 35 units or more, longer than any seen in training.
# Again the paper's figures come first. SciDTB has too few such documents to show.

# %%
paper_table("long")

# %% tags=["hide-input"]
for treebank, some in by_treebank.items():
    if any(len(run.items.get("test_long", ())) >= LEAST_DOCUMENTS for run in some):
        display(Markdown(f"**{treebank}**"), our_table(profile, some, LONG))

# %% [markdown]
# Two halves hide a slope. These are the two main models, on all the training data, against the
# length of a document.

# %% tags=["hide-input"]
for treebank, some in by_treebank.items():
    main = [
        run
        for run in some
        if run.key.config["system"] in ("chance", "pointer", "depstructurer")
        and run.key.config["train_share"] == 1
    ]
    if main:
        rows = pd.concat(document_scores(main, name) for name in main[0].items)
        display(length_chart(rows, f"{treebank} test set, means over seeds"))

# %% [markdown]
# ## Verdicts
#
# Three seeds are too few to test one row of a table against another. So each claim of the paper's
# section 5 pools all the pairs of runs that bear on it, by the
# [scoreboard's rule](scoreboard.ipynb#the-rule). A claim of a lead fails only when the lead is
# *shown* to be less than a margin. If the test merely finds nothing, the claim is undecided.

# %%
verdicts = structuring_scoreboard(runs)
verdicts

# %% tags=["remove-cell"]
main_claim, cited = verdicts.iloc[0], paper_table("whole")["Blocked τ"].astype(float)
cited_lead = cited["DepStructurer (215k)"] - cited["Pointer network (215k)"]
glue("trees_tally", tally(verdicts), display=False)
glue("trees_cited_lead", f"{cited_lead:+.1f}", display=False)
glue("trees_lead", main_claim["Mean lead"] or "unknown", display=False)
glue("trees_ahead", main_claim["Pairs ahead"], display=False)

# %% [markdown]
# Of the claims, {glue:text}`trees_tally`. The first is the paper's reason for building a tree at
# all. There, DepStructurer's lead over the pointer network is {glue:text}`trees_cited_lead` points
# of Blocked τ. Here it is {glue:text}`trees_lead` (pairs ahead: {glue:text}`trees_ahead`).
#
# A result that does not carry over need not have been wrong. The paper had hundreds of times as
# many documents, of another genre, and fine-tuned its encoder. To tell whether its measurement
# stands would take MEGA-DT.

# %% [markdown]
# ## Exercises
#
# **1.** The claim about TI+LMD has only four pairs under the `cpu` profile. Could any result have
# decided it?

# %% [markdown] tags=["solution"]
# No. Even if all four differences have one sign, that happens by chance one time in $2^4$, which is
# above 0.025. The verdict says that we did not run enough, however plain the table looks. Six pairs
# are the fewest that can decide anything.

# %% [markdown]
# **2.** Write the signed-rank test by enumeration. Rank the differences by their size, and add up
# the ranks of the positive ones. Then count the ways of giving out signs that reach that sum. You
# may assume that there are no ties.


# %% tags=["solution"]
def signed_rank_p(differences):
    """One-sided: the share of all ways of signing the ranks whose positive ones sum as high."""
    by_size = sorted(differences, key=abs)
    observed = sum(rank for rank, gap in enumerate(by_size, 1) if gap > 0)
    ways = product(*([0, rank] for rank in range(1, len(by_size) + 1)))
    return sum(sum(way) >= observed for way in ways) / 2 ** len(by_size)


# %% tags=["check"]
for gaps in ([1, 2, 3, 4], [3.0, -1.5, 2.0, 0.5, -4.0, 6.0, 7.0], [-2, 1]):
    assert abs(signed_rank_p(gaps) - p_above(gaps)) < 1e-9, gaps
print("Passed.")

# %% [markdown]
# **3.** Our experiment differs from the paper's in its data and in its encoder. Which single
# further experiment would best tell the two causes apart?

# %% [markdown] tags=["solution"]
# Change one and keep the other. The `paper` profile on these treebanks fine-tunes ALBERT and needs
# only a GPU. If the verdicts then move towards the paper's, the frozen encoder was to blame. If
# not, it is the data: its size, its genre, or MEGA-DT's automatically induced trees.
