# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Measuring an order
#
# In this chapter you will learn:
#
# - three standard ways to compare a predicted order with the true one;
# - why {cite:t}`guz2020` add a fourth, Blocked τ, and how to compute it;
# - why Blocked τ must be read against chance and not against zero, and how it can be fooled;
# - how a predicted tree is scored.

# %% tags=["hide-input"]
import random
from itertools import combinations, permutations
from math import comb

import altair as alt
import pandas as pd

from discourse_nlg.analysis import spoiled_order_figures
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.plots import PALETTE, block_drawing, dependency_drawing, use_book_style
from discourse_nlg.publishing import expect, glue
from discourse_nlg.structuring import SYSTEMS, Document, Structure, metrics
from discourse_nlg.study import Store, study_runs

use_book_style()

# %% [markdown]
# ## Positions and pairs
#
# We name each unit by its true position, so the right answer is always $1, 2, \dots, n$. The
# paper's first example (section 4.2.1) moves the opening two units to the end.

# %%
order = (3, 4, 5, 1, 2)

# %% [markdown]
# The **perfect match ratio** (PMR) is the share of documents with no mistake at all. **Position
# accuracy** (POS) is the share of units that stand exactly where they should. Both are zero here.
#
# **Kendall's τ** is gentler. It counts the *transpositions* $T$, the pairs of units that are the
# wrong way round, and runs from 1 for the true order to −1 for its reverse:
#
# $$
# \tau = 1 - \frac{2\,T}{\binom{n}{2}}
# $$

# %%
print("POS:", metrics.position_accuracy(order))
print("transpositions:", metrics.transpositions(order))
print("τ:", round(metrics.kendall_tau(order), 3))

# %% [markdown]
# Each of 3, 4 and 5 precedes each of 1 and 2, which makes six transpositions among ten pairs. (The
# paper's text says twelve, but its value of τ is the one for six.)
#
# ## Blocks
#
# So τ calls this order worse than a random one. Yet a reader would meet two intact passages, and
# one bad join. The paper therefore first merges each run of consecutive units into a **block**, and
# counts the transpositions $T_B$ among the blocks:
#
# $$
# \tau_{\text{Blocked}} = 1 - \frac{2\,T_B}{\binom{n}{2}}
# $$

# %%
print("blocks:", metrics.blocks(order))
print("Blocked τ:", round(metrics.blocked_tau(order), 3))

# %% [markdown]
# Notice that the denominator still counts pairs of *units*. Merging can only remove
# transpositions, so Blocked τ is never below τ.
#
# The paper's Figure 4 shows two systems' orders for a review of 14 units. We take the orders from
# the paper and compute the scores. From now on, scores are in percent. Each block has a colour,
# which the middle row repeats where the block belongs.

# %%
figure_4 = {
    "DepStructurer": Structure((13, 10, 7, 8, 9, 12, 4, 11, 5, 6, 3, 1, 2, 14)),
    "Pointer network": Structure((13, 10, 7, 3, 2, 9, 11, 8, 5, 4, 6, 14, 1, 12)),
}
block_drawing(figure_4, "The orders of the paper's Figure 4")

# %% [markdown]
# The two measures rank these systems in opposite ways. The pointer network's order has no block,
# so its two scores are equal. DepStructurer has more pairs backwards, and wins by three short runs.
#
# Try it yourself. Move the clauses, and look for the order with the widest gap between the scores.
#
# <div class="playground" data-kind="order">The book's website has a playground here.</div>
#
# ## What each measure forgives
#
# Here are some ways to spoil a text of twelve units.


# %% tags=["hide-input", "helpers"]
def order_table(orders):
    """POS, τ and Blocked τ of each named order, in percent."""
    measures = {
        "pos": metrics.position_accuracy,
        "tau": metrics.kendall_tau,
        "blocked_tau": metrics.blocked_tau,
    }
    columns = {
        metrics.METRICS[name]: [100 * measure(order) for order in orders.values()]
        for name, measure in measures.items()
    }
    return pd.DataFrame(columns, index=list(orders)).round(1)


# %%
order_table(
    {
        "One pair swapped": (2, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
        "Every pair swapped": (2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11),
        "Last unit first": (12, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11),
        "Halves swapped": (7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5, 6),
        "Thirds in reverse": (9, 10, 11, 12, 5, 6, 7, 8, 1, 2, 3, 4),
        "All in reverse": (12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1),
    }
)

# %% [markdown]
# To Blocked τ, telling a story's end before its beginning is as slight as swapping two clauses. To
# τ, a text in which no clause follows the right one can still score highly. Neither tells the
# whole truth, and the paper leaves it to future work to compare Blocked τ with readers' judgements.
# We always report both.
#
# ## Chance is not zero
#
# A random order has half its pairs backwards, so its expected τ is 0. But it also has about one
# pair of true neighbours side by side, by luck, and merging them removes transpositions.


# %% tags=["hide-input", "helpers"]
def chance_chart(table, title):
    """The mean scores of random orders, by their length."""
    points = table.reset_index().melt("units", var_name="measure", value_name="mean")
    lines = alt.Chart(points, title=title, description=f"{title}: mean τ and Blocked τ by length.")
    return lines.mark_line(point=True).encode(
        alt.X("units:Q", title="Units"),
        alt.Y("mean:Q", title="Mean score (percent)"),
        alt.Color("measure:N", title=None).scale(range=[PALETTE[0], PALETTE[2]]),
        tooltip=["units", "measure", "mean"],
    )


def chance_table(lengths, draws):
    """The mean τ and Blocked τ of random orders of each length, in percent."""
    rng = random.Random(0)
    orders = (rng.sample(range(1, n + 1), n) for n in lengths for _ in range(draws))
    scores = pd.DataFrame(
        (len(order), 100 * metrics.kendall_tau(order), 100 * metrics.blocked_tau(order))
        for order in orders
    ).set_axis(["units", metrics.METRICS["tau"], metrics.METRICS["blocked_tau"]], axis=1)
    return scores.groupby("units").mean().round(1)


# %%
chance = chance_table(lengths=[3, 4, 5, 6, 8, 10, 14, 20, 30, 40, 60], draws=2000)
chance_chart(chance, "Random orders, 2,000 of each length")

# %% tags=["remove-cell"]
for units in (5, 14, 60):
    glue(f"chance_{units}", float(chance.loc[units, "Blocked τ"]))

# %% [markdown]
# Shuffling earns a Blocked τ of {glue:text}`chance_5` on five units, {glue:text}`chance_14` on
# fourteen and {glue:text}`chance_60` on sixty. Scores on treebanks of different lengths are
# therefore not comparable, and a system with a positive score may know nothing. So set a score
# beside that of chance on the same documents.
#
# ## Blocked τ can be fooled
#
# Does a high Blocked τ mean a readable text? We spoil the true order of each short test document in
# several ways, and set the results beside the stored runs of the paper's two models (frozen ALBERT,
# all the training data). The spoiled orders are given the true sentences or pairs, so they are not
# rivals. They show what the measure rewards.


# %% tags=["hide-input", "helpers"]
def spoiled_table(figures, by_treebank):
    """The scores of spoiled orders, beside those of the paper's two models."""
    table = {}
    for treebank, spoiled in figures.items():
        rows = dict(spoiled)
        for system in ("pointer", "depstructurer"):
            own = [
                run.scores["test_short"]
                for run in by_treebank[treebank]
                if (run.key.config["system"], run.key.config["train_share"]) == (system, 1)
            ]
            rows[f"{SYSTEMS[system]} ({len(own)} seeds)"] = metrics.average(own)
        table[treebank] = pd.DataFrame(rows).T[["blocked_tau", "tau", "pmr"]].astype(float)
    return pd.concat(table).round(1).rename(columns=metrics.METRICS)


# %% tags=["hide-input"]
spoiled = spoiled_table(spoiled_order_figures(), study_runs(Store(STORED_RESULTS), "cpu"))
spoiled

# %% tags=["remove-cell"]
scidtb = spoiled.loc["SciDTB"]
glue("spoiled_reversed", f"{scidtb.loc['True sentences, in reverse', 'Blocked τ']:.1f}")
glue("spoiled_reversed_tau", f"{scidtb.loc['True sentences, in reverse'].iloc[1]:.1f}")
glue("spoiled_pairs", f"{scidtb.loc['True pairs of units, shuffled', 'Blocked τ']:.1f}")
glue("spoiled_best_model", f"{scidtb['Blocked τ'].iloc[-2:].max():.1f}")

# %% [markdown]
# On SciDTB, an abstract told backwards, sentence by sentence, has a Blocked τ of
# {glue:text}`spoiled_reversed`, though its τ is {glue:text}`spoiled_reversed_tau`. True pairs in a
# random order reach {glue:text}`spoiled_pairs`. The better of the two models has
# {glue:text}`spoiled_best_model`.
#
# The cause is the denominator. With $b$ blocks in a random order, half of the $\binom{b}{2}$ pairs
# are transposed, so the expected score is about $1 - (b/n)^2$. Pairs make $b = n/2$, and earn three
# quarters of the full score for no sense of the whole text.
#
# Blocked τ therefore measures mostly how many neighbours are kept together. **Report Kendall's τ
# and the score of chance beside it**, and take one system to order better than another only if it
# does not lose on τ.
#
# ## Scoring a tree
#
# The **unlabelled attachment score** (UAS) is the share of units with the right head. We count the
# root as a unit whose head is 0, so that a perfect tree scores 100. The **labelled** score (LAS)
# also needs the unit to be on the right side of that head, in the predicted order.

# %%
edus = ("Although it rained,", "we went out", "to see the harbour,", "which was empty.")
document = Document("walk", edus, heads=(2, 0, 2, 3))
answer = Structure(order=(2, 3, 4, 1), heads=(2, 0, 2, 2))
dependency_drawing(edus, answer.heads, "A prediction with two mistakes", answer.order)

# %% [markdown]
# Unit 4 has the wrong head, which costs both scores. Unit 1 has the right head but stands on the
# wrong side of it, which costs LAS alone.

# %%
scores = metrics.score(document, answer)
pd.DataFrame([scores], ["Percent"]).rename(columns=metrics.METRICS).round(1)

# %% [markdown]
# Every measure is computed for each document, and then averaged. To score a system of your own,
# write its answers as JSON Lines and run `discourse-nlg score-trees GOLD PREDICTED.jsonl`; the
# [reference](reference/structuring.md) has the format.

# %% [markdown]
# ## Summary
#
# - Kendall's τ counts pairs of units that are the wrong way round. Blocked τ first merges true
#   neighbours, and so rewards local order.
# - Blocked τ is above zero by chance, and a text told backwards can score well. Report τ and chance
#   beside it.
# - UAS is the share of units with the right head.
#
# ## Exercises
#
# **1.** Find an order of ten units for which Blocked τ exceeds τ by a great deal. What does the
# best one look like?

# %% [markdown] tags=["solution"]
# Cut the text into a few blocks of nearly equal size, and reverse the blocks. Two halves make 25
# transpositions of units and one of blocks. Four blocks, of 3, 3, 2 and 2 units, make 37 and 6.
# More blocks than that add to the second count as fast as to the first.

# %% [markdown]
# **2.** Write Blocked τ yourself, without the module `metrics`.


# %% tags=["solution"]
def blocked_tau(order):
    """Blocked τ, from -1 to 1, of an order of the units 1 to n, where n is at least 2."""
    firsts = [unit for before, unit in zip([-1, *order], order, strict=False) if unit != before + 1]
    transposed = sum(a > b for a, b in combinations(firsts, 2))
    return 1 - 2 * transposed / comb(len(order), 2)


# %% tags=["check"]
blocked_tau = expect(blocked_tau, float)
assert abs(blocked_tau((3, 4, 5, 1, 2)) - 0.8) < 1e-9, (
    "Count transpositions among the blocks, but divide by the number of pairs of units."
)
assert blocked_tau((1, 2, 3)) == 1, "The true order is one block, and scores 1."
assert blocked_tau((3, 2, 1)) == -1, "Only units that count upwards make a block."
for each in permutations(range(1, 6)):
    assert abs(blocked_tau(each) - metrics.blocked_tau(each)) < 1e-9, (
        f"The blocks of {each} are {metrics.blocks(each)}."
    )
print("Passed.")

# %% [markdown]
# **3.** The chart of chance comes from random draws. Write `exact_chance`, which averages
# `metrics.blocked_tau` over every order of a few units.


# %% tags=["solution"]
def exact_chance(units):
    """The expected Blocked τ of a random order, in percent."""
    scores = [metrics.blocked_tau(order) for order in permutations(range(1, units + 1))]
    return 100 * sum(scores) / len(scores)


# %% tags=["check"]
exact_chance = expect(exact_chance, float)
assert exact_chance(2) == 0, "Two units have two orders, which score 1 and -1."
assert abs(exact_chance(3) - 100 * 2 / 9) < 1e-6, (
    "The six orders of three units have a mean Blocked τ of 2/9. Give it in percent."
)
shuffle = random.Random(0).sample
drawn = [metrics.blocked_tau(shuffle(range(1, 7), 6)) for _ in range(2000)]
assert abs(exact_chance(6) - 100 * sum(drawn) / len(drawn)) < 2, (
    "The answer for six units should be close to the chart's. Use all of `permutations`."
)
print("Passed.")

# %% [markdown]
# **4.** Change the denominator to the number of pairs of *blocks*. What does this do to the table
# of spoiled texts, and to chance?

# %% [markdown] tags=["solution"]
# Chance falls to about zero, which is tidy. But "Halves swapped" and "Last unit first" become two
# blocks in the wrong order, and score −100, like a text wholly reversed. The measure would then
# punish the very thing that it was made to reward.
