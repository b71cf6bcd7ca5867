# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Counting errors, as the paper does
#
# In this chapter you will learn:
#
# - what each of the paper's four metrics counts, and how;
# - why a model is trained several times before it is judged;
# - how approximate randomisation turns a difference into a p-value.

# %% tags=["parameters"]
seed: int = 0  # Of the shuffles in the test of significance.

# %% tags=["hide-input"]
from collections import Counter

import altair as alt
import numpy as np
import pandas as pd

from discourse_nlg.analysis import (
    DETECTORS,
    PAPER_ALARMS,
    WITH,
    WITHOUT,
    released_systems,
    run_totals,
)
from discourse_nlg.common import convert
from discourse_nlg.plots import GREEN, GREY, labelled_texts, null_chart, use_book_style
from discourse_nlg.publishing import check_parameters, expect, glue
from discourse_nlg.realisation import (
    Item,
    content_errors,
    load_corpus,
    mistaken_identity,
    normalise,
    parse_plan,
    relation_error,
    score_outputs,
    unseen_words,
)
from discourse_nlg.scoring import ROUNDS, p_items

check_parameters(globals())
seed = convert("seed", seed, int)
use_book_style()

# %% [markdown]
# ## One item, with errors added
#
# A score of word overlap would serve this task badly. Turning "Unlike" into "Like" changes one
# word in fifty and makes the text false, while turning "depicts" into "shows" changes as much and
# does no harm. So {cite:t}`maskharashvili2021` count particular kinds of error instead.
#
# We will write one item in the style of the built-in corpus, then damage its text in different
# ways.

# %%
corpus = load_corpus("builtin")
plan = parse_plan("""
[__content_plan
  [__fact_type [__arg1 entity0 ] [__arg2 goblet ] ]
  [__rst_contrast
    [__fact_made_of [__arg1 entity1 ] [__arg2 walnut ] ]
    [__fact_made_of [__arg1 entity0 ] [__arg2 pewter ] ] ]
  [__fact_location_found [__arg1 entity0 ] [__arg2 bergen ] ]
  [__optional_type [__arg1 entity1 ] [__arg2 drum ] ] ]""")
reference = (
    "This is a goblet. Unlike the drum you saw earlier, which is made of walnut, "
    "this goblet is made of pewter. It was discovered in Bergen."
)

# %% [markdown]
# ## Repetitions, hallucinations and omissions
#
# The corpus has a **lexicon** of the phrases that carry its content. Putting each phrase's
# terminal in its place makes that content easy to count.


# %%
def tokens(text):
    return normalise([text], corpus.lexicon)[0]


print(*tokens(reference))

# %% [markdown]
# Let terminal $t$ occur $r_t$ times in the reference and $h_t$ times in the output, and write
# $[x]_+$ for $\max(x, 0)$. Then
#
# $$
# \begin{aligned}
# \text{repetitions} &= \sum_{t:\,r_t>0} [h_t - r_t]_+ \\
# \text{hallucinations} &= \sum_{t:\,r_t=0} h_t \\
# \text{omissions} &= \sum_t [r_t - h_t]_+
# \end{aligned}
# $$
#
# and **RHO** is the sum of the three. One wrong value costs two errors, since a terminal goes
# missing and another appears.

# %%
wrong_town = reference.replace("Bergen", "Ghent")
content_errors(tokens(reference), tokens(wrong_town))

# %% [markdown]
# ## Relation errors
#
# Methodius always signals a similarity with "like" and a contrast with "unlike". An output is
# right if it has the reference's word exactly once and lacks the other, or if neither text has
# one. ("However" spoils a similarity too.) This is the metric closest to the paper's question.

# %%
flipped = reference.replace("Unlike", "Like")
relation_error(tokens(reference), tokens(flipped))

# %% [markdown]
# ## Mistaken identity
#
# A model sometimes gives each exhibit the other's type. The metric finds where the two types
# first appear in the output, and objects if their order is not the plan's.

# %%
swapped = reference.replace("goblet", "#").replace("drum", "goblet").replace("#", "drum")
print(swapped)
mistaken_identity(plan, swapped)

# %% [markdown]
# ## Lexical hallucinations
#
# A pre-trained model knows far more words than the corpus uses. Each word of the output that
# occurs nowhere in the corpus counts as one error. The authors released scripts for the other
# three metrics, which we follow to the letter; for this one we follow their description.

# %%
embroidered = reference.replace("a goblet", "a splendid goblet")
unseen_words(embroidered, corpus.vocabulary)

# %% [markdown]
# ## All four together
#
# `score_outputs` applies every metric to every item. Beside our four damaged texts, here are two
# more.

# %%
outputs = {
    "wrong town": wrong_town,
    "flipped": flipped,
    "swapped": swapped,
    "embroidered": embroidered,
    "renamed": reference.replace("goblet", "flute"),
    "reversed": reference.replace("pewter", "walnut").replace("walnut", "pewter", 1),
}
labelled_texts({name: outputs[name] for name in ("renamed", "reversed")})

# %%
items = [Item(plan, reference)] * len(outputs)
scores = score_outputs(items, list(outputs.values()), corpus.lexicon, corpus.vocabulary)
pd.DataFrame(scores.per_item, index=list(outputs))[list(PAPER_ALARMS)].rename(columns=DETECTORS)

# %% [markdown]
# The last two texts are false, and every metric passes them. Types are not terminals, and a count
# of terminals does not ask which exhibit each belongs to. The [next chapter](audit.ipynb) takes
# this up.
#
# ## Ten real runs
#
# The authors released ten outputs of T5-large on the published Standard test: five runs with
# discourse relations in the input and five without. The release does not say which variants or
# portion they are; its variable names suggest 20%, and a stray plan flag in the texts suggests
# the bracketed inputs. These are our scores for them, read from the stored results.

# %%
systems = released_systems()
totals = run_totals(systems)
totals[list(PAPER_ALARMS)].rename(columns=DETECTORS)


# %% tags=["hide-input", "helpers"]
def runs_chart(totals, metrics):
    """Each run's total of errors, as a point."""
    frame = totals[list(metrics)].rename(columns=DETECTORS).reset_index()
    frame = frame.melt(["system", "run"], var_name="metric", value_name="errors")
    colours = alt.Scale(domain=[WITH, WITHOUT], range=[GREEN, GREY])
    return (
        alt.Chart(frame, width=440, height=50)
        .mark_point(size=90, strokeWidth=2)
        .encode(
            alt.X("errors:Q", title=None, axis=alt.Axis(tickMinStep=1, format="d")),
            alt.Y("system:N", title=None),
            alt.Color("system:N", scale=colours, legend=None),
            tooltip=["run", "metric", "errors"],
        )
        .facet(
            row=alt.Row(
                "metric:N",
                sort=[DETECTORS[metric] for metric in metrics],
                title=None,
                header=alt.Header(labelOrient="top", labelAnchor="start"),
            ),
            title="Errors in each of ten runs of T5-large, published Standard test",
            description="Each run's total of errors as a point, with and without relations.",
        )
        .resolve_scale(x="independent")
    )


# %%
runs_chart(totals, PAPER_ALARMS)

# %% [markdown]
# Runs of one system differ a great deal: in the paper's design each draws its own training rows.
# A single run of each system could have shown either one ahead.
#
# ## Is the difference real?
#
# Let $a_i$ and $b_i$ be the two systems' errors on item $i$, averaged over their runs. The
# difference in errors per run is $d = \sum_i (a_i - b_i)$.

# %%
a, b = (np.array([run.column("relation_errors") for run in s.values()]) for s in systems.values())
gaps = a.mean(axis=0) - b.mean(axis=0)
print(f"{a.shape[0]} runs by {a.shape[1]} items a side; d = {gaps.sum():.1f}")

# %% [markdown]
# If the systems were interchangeable, it would not matter which one's outputs we called A on any
# item. **Stratified approximate randomisation** tries that out. In each round it tosses a coin for
# every item, and on heads swaps the two systems' runs there, which flips the sign of that item's
# gap:
#
# $$
# d' = \sum_i s_i\,(a_i - b_i), \qquad s_i = \pm 1 \text{ at random}.
# $$

# %%
signs = np.random.default_rng(seed).choice([-1, 1], size=(ROUNDS, len(gaps)))
null_chart(signs @ gaps, gaps.sum(), "Relation errors, with the systems swapped on random items")

# %% [markdown]
# The p-value is the share of the $N$ rounds that give a difference at least as large as the real
# one. The real arrangement counts as a round too, so that a finite experiment never reports zero:
#
# $$
# p = \frac{1 + \#\{\,|d'| \ge |d|\,\}}{1 + N}.
# $$
#
# Ties are common with small counts, and rounding would break some of them, so `p_items` does the
# same sum in whole numbers.

# %%
p = p_items(a, b, seed=seed)
print(f"p = {p:.3f}")

# %% tags=["remove-cell"]
glue("eval_with", f"{a.sum(axis=1).mean():g}")
glue("eval_without", f"{b.sum(axis=1).mean():g}")
glue("eval_p", f"{p:.3f}")

# %% [markdown]
# With relations, T5-large makes {glue:text}`eval_with` relation errors per run, and without them
# {glue:text}`eval_without`; p = {glue:text}`eval_p`. By the paper's test, relations help.
#
# Notice what was shuffled, though. The test asks whether *these ten models* would differ on other
# items. It does not ask whether ten other runs would, and the chart of runs suggests that this
# matters. That too is for the next chapter.
#
# To score and compare your own systems' files, see [`score` and `compare`](reference/scoring.md).

# %% [markdown]
# ## Summary
#
# - The paper counts four kinds of error, and not overlap with a reference. A false text can pass
#   all four.
# - Runs of one system differ a great deal, so a comparison needs several on each side.
# - Approximate randomisation asks whether these particular models would differ on other items.
#
# ## Exercises
#
# **1.** Write a faithful text for our plan that has a relation error, and another with an RHO
# error.

# %% [markdown] tags=["solution"]
# For the first, make the contrast in other words: "The drum you saw earlier is made of walnut, but
# this goblet is made of pewter." For the second, say a true thing twice, or use a synonym for a
# phrase of the lexicon. Both metrics measure likeness to the reference, which is not quite truth.

# %% [markdown]
# **2.** Write `rho` from its three formulas. `wanted` holds the counts $r_t$, and `found` the
# counts $h_t$. The three sums collapse into one, and finding it is half of the exercise.


# %% tags=["solution"]
def rho(wanted, found):
    """Repetitions, hallucinations and omissions together, from two Counters of terminals."""
    return sum(abs(wanted[terminal] - found[terminal]) for terminal in wanted | found)


# %% tags=["check"]
rho = expect(rho, float)
for wanted, found, expected, hint in [
    ("a b", "a b", 0, "The same terminals make no error."),
    ("a b", "a", 1, "A terminal that the output lacks is an omission."),
    ("a", "a b b", 2, "Each use of a terminal that the reference lacks is a hallucination."),
    ("a b", "a a a b", 2, "Each use beyond the reference's count is a repetition."),
    ("a a a", "a", 2, "Each use that the output lacks is an omission of its own."),
    ("a a b", "a c", 3, "A wrong value is an omission and a hallucination, which do not cancel."),
]:
    assert rho(Counter(wanted.split()), Counter(found.split())) == expected, hint
print("Passed.")

# %% [markdown]
# **3.** Test the first two runs *with* relations against the last two, with `p_items(a[:2],
# a[3:])`. They are runs of one system. What would a small p-value tell you about the test?

# %% [markdown] tags=["solution"]
# That it detects a difference between particular trained models, whatever caused it. Here the cause
# can only be the seed. So a small p-value between two systems does not show that their *methods*
# differ.
