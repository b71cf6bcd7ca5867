# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Why do trees lose?
#
# In this chapter you will learn:
#
# - what a new token's embedding is before training, and why that matters in a short run;
# - how to use the kinds of a model's errors to narrow down their cause;
# - how controls separate three explanations of one result.
#
# Nothing is trained here. As in the last chapter, the page draws stored runs.

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo, cpu or paper
results: str = "_build/results"

# %% tags=["remove-cell"]
from statistics import fmean

import altair as alt
import numpy as np
import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis import (
    BOTH,
    FOLLOW_UPS,
    Place,
    by_name,
    conditions,
    error_rate,
    label_figures,
    realisation_findings,
    realisation_results,
    seeds,
    texts_by_fault_kind,
)
from discourse_nlg.common import best_epoch, steps_after
from discourse_nlg.plots import (
    FIXED_SIZE,
    MUTED,
    condition_chart,
    findings_table,
    use_book_style,
    variant_colour,
)
from discourse_nlg.publishing import check_parameters, expect, glue, listing, study_to_show
from discourse_nlg.realisation import MEANINGS, embed_labels_as_words, label_name, label_words

check_parameters(globals())
use_book_style()


# %% tags=["hide-input", "helpers"]
def fault_kind_rates(rows):
    """How many texts in 100 have each kind of fault, for each condition that was run."""
    rates = {}
    for name, (_, runs) in rows.items():
        if items := [item for run in runs for test in BOTH for item in run.items[test]]:
            kinds = texts_by_fault_kind(items)
            rates[name] = {
                kind.value.replace("_", " "): round(100 * kinds[kind.value] / len(items), 1)
                for kind in MEANINGS
            }
    return pd.DataFrame(rates)


# %% tags=["remove-cell"]
profile, store = study_to_show(profile, results)
stored, start = realisation_results(store, profile), label_figures()
cell = ("few", 5)
caption = f"{stored.caption}; few-shot, 5%; {seeds(stored.seeds('rstt2t', *cell).values())}"
found = by_name(realisation_findings(stored) + realisation_findings(stored, FOLLOW_UPS))
flat_wins, better_start = found["flat_beats_trees"], found["word_labels_help"]
flat_still_wins, after_both = found["flat_beats_word_labels"], found["flat_beats_longer_trees"]
twins = conditions(stored, *cell, ("rststruct", ""), ("rstt2t", ""))
rates = fault_kind_rates(twins)
budgets = conditions(
    stored,
    *cell,
    *(("rststruct", name) for name in ("", "longer", "words", "words, longer")),
    *(("rstt2t", name) for name in ("", "longer")),
)


def rate(kind, variant):
    if variant not in rates:
        return "an unknown number"
    return f"{rates.at[kind, variant]:.1f}"


def conclusion():
    if {"undecided", "not tested"} & {better_start.verdict, flat_still_wins.verdict}:
        return "The stored runs do not yet tell how much of the gap the start explains."
    if better_start.verdict != "holds":
        return "The start is not the cause of the gap."
    if flat_still_wins.verdict != "holds":
        return "The start may explain the whole gap."
    return "The start explains a part of the gap, but flat input wins even against better labels."


def gap_left():
    if not (flat_wins.differences and after_both.differences):
        return "The stored runs do not yet show what both controls leave of the gap."
    before, after = (fmean(each.differences) for each in (flat_wins, after_both))
    doubt = " We cannot tell whether any lead is left." if after_both.verdict == "undecided" else ""
    return (
        f"With longer training as well as the better start, flat input's lead goes from "
        f"{before:z.1f} to {after:z.1f} faulty texts in 100.{doubt}"
    )


for name, value in {
    "conclusion": conclusion(),
    "flat": flat_wins.answer,
    "model": start["model"],
    "count": start["labels"],
    "spare": start["on_spare_rows"],
    "spare_cosine": f"{start['spare_mean']['checkpoint']:.4f}",
    "ordinary_cosine": f"{start['ordinary_mean']:.2f}",
    "words_cosine": f"{start['spare_mean']['words']:.2f}",
    "predicate_tree": rate("wrong predicate", "rststruct"),
    "predicate_flat": rate("wrong predicate", "rstt2t"),
    "value_tree": rate("wrong value", "rststruct"),
    "value_flat": rate("wrong value", "rstt2t"),
    "start": better_start.answer,
    "still": flat_still_wins.answer,
    "budget": after_both.answer,
    "left": gap_left(),
    "random": start["labels"] - start["on_spare_rows"],
    **{f"loss_{name.replace(' ', '_')}": loss for name, loss in start["plain_loss"].items()},
}.items():
    glue(f"labels_{name}", value)

# %% [markdown]
# ## One result, three explanations
#
# The paper of {cite:t}`maskharashvili2021` gives T5 a plan in one of four variants: as a tree
# (`rststruct`, `factstruct`) or as flat sentences (`rstt2t`, `factt2t`). We compare them with a 5%
# portion of the data and few shots: three texts that open with "Like", and three with "Unlike".
#
# Is flat input better than a tree? {glue:text}`labels_flat`
#
# Both inputs hold the same facts, so why should one be harder?
#
# The form
# : T5 was pre-trained on sentences, and may simply read them better than nested brackets. This is
#   the reading that the paper's comparison invites.
#
# The labels
# : A tree's labels are new tokens. If they start out alike, the model must first learn to tell them
#   apart.
#
# The budget
# : Our runs are short. A tree model may be just as good in the end, and only slower to learn.
#
# ## How do the labels start?
#
# A token enters the model as its *embedding*, a row of a large matrix. T5's matrix has a few more
# rows than its vocabulary has tokens. No text ever selected those spare rows, and they have ended
# up nearly identical. When we add {glue:text}`labels_count` labels to the vocabulary, in
# alphabetical order, the first {glue:text}`labels_spare` land on them. The rest get new, random
# rows.
#
# The *cosine* of two vectors is 1 if they point the same way, and near 0 if they are unrelated. In
# {glue:text}`labels_model`, two ordinary tokens have a mean cosine of
# {glue:text}`labels_ordinary_cosine`. Two labels on spare rows have
# **{glue:text}`labels_spare_cosine`**. They form the dark block in the first panel, and to the
# untrained model they are all one token.

# %% tags=["hide-input", "helpers"]
_START_TITLES = {"checkpoint": "From the checkpoint", "words": "From their words"}
_CELL = 16  # Pixels.


def similarity_chart(figures):
    """Heat maps of the labels' cosines under each start."""
    names = [label_name(label) for label in figures["drawn"]]
    cells = pd.DataFrame(
        {"start": _START_TITLES[start], "label": names[row], "with": names[column], "cosine": value}
        for start, matrix in figures["cosines"].items()
        for row, values in enumerate(matrix)
        for column, value in enumerate(values)
    )
    side = _CELL * len(names)
    return (
        alt.Chart(cells, width=side, height=side)
        .mark_rect()
        .encode(
            alt.X("with:N", sort=names, axis=None),
            alt.Y("label:N", sort=names, title=None),
            alt.Color("cosine:Q", title="Cosine").scale(domain=[0, 1], clamp=True, scheme="blues"),
            tooltip=["label", "with", "cosine"],
        )
        .facet(column=alt.Column("start:N", title=None, sort=list(_START_TITLES.values())))
        .properties(
            title=alt.Title(
                "How alike the labels are before training",
                subtitle=f"{figures['model']}; {len(names)} of the published corpus's "
                f"{figures['labels']} labels, in the same order across as down",
            ),
            usermeta=FIXED_SIZE,
            description="Two heat maps of the cosines between labels' embeddings. From the "
            "checkpoint, most labels form one dark block. From their words, they differ.",
        )
    )


# %% tags=["hide-input"]
similarity_chart(start)

# %% [markdown]
# In the second panel, each label starts as the mean of its own words' embeddings. That is the
# setting `label_init = "words"`, and it brings the same labels' mean cosine down to
# {glue:text}`labels_words_cosine`. The labels `[__arg1` and `[__arg2` hold no word, so we name them
# by their roles in a fact: its subject and its value.

# %% tags=["remove-input"]
listing(embed_labels_as_words)

# %%
for label in ("[__fact_made_of", "[__rst_contrast", "[__arg1"):
    print(f"{label:18}{label_words(label)}")

# %% [markdown]
# The {glue:text}`labels_random` labels that get random rows do harm of another kind. The original
# T5 also uses its embeddings to score the next token, and it gives those rows much of its
# probability until training corrects that. On a plain sentence with no label in it, they raise the
# loss from {glue:text}`labels_loss_no_labels` to {glue:text}`labels_loss_checkpoint` per token.
# Starting from words avoids this, and gives a loss of {glue:text}`labels_loss_words`.
#
# The paper gives its model's size as 737,683,456 parameters. That is T5-large with 15 more rows,
# which is what adding these labels in the usual way would give. So its authors very likely had the
# start in the first panel, and it stays our default.
#
# ## What do the trees get wrong?
#
# If the model cannot tell `[__fact_painted_by` from `[__fact_exhibit_portrays`, it should still
# copy the right value, and put it in the wrong kind of fact: "was painted by Apollo". The fact
# checker calls that a *wrong predicate*.
#
# **In 100 texts, {glue:text}`labels_predicate_tree` have a wrong predicate from a tree, against
# {glue:text}`labels_predicate_flat` from flat input.** For a wrong value, which has less to do
# with the labels, the figures are {glue:text}`labels_value_tree` and
# {glue:text}`labels_value_flat`. Both test sets and all seeds are pooled.


# %% tags=["hide-input", "helpers"]
def fault_kind_chart(rows, subtitle):
    """Bars for each kind of fault, with a colour for each variant."""
    rates = fault_kind_rates(rows)
    if rates.empty:
        return Markdown("*Faults by kind: not run.*")
    order = rates.sum(axis=1).sort_values(ascending=False, kind="stable").index.tolist()
    bars = rates.rename_axis("kind").reset_index().melt("kind", var_name="variant")
    return (
        alt.Chart(bars, width=400, height=11 * len(bars) + 60)
        .mark_bar()
        .encode(
            alt.X("value:Q", title="Texts with the fault, per 100"),
            alt.Y("kind:N", title=None, sort=order),
            alt.YOffset("variant:N", sort=list(rates)),
            variant_colour(list(rates)),
            tooltip=["variant", "kind", alt.Tooltip("value", title="per 100 texts")],
        )
        .properties(
            title=alt.Title("Faults by kind", subtitle=subtitle),
            description="Bars of the texts with each kind of fault, for trees and for flat input.",
        )
    )


# %% tags=["hide-input"]
fault_kind_chart(twins, caption)

# %% [markdown]
# A pattern of errors can suggest a cause, but cannot prove it. A model that had simply learnt less
# might make the same ones. For proof we must change the start, and nothing else.
#
# ## Does a better start help?
#
# **{glue:text}`labels_start`**
#
# The runs marked "words" have the same rows, batches and steps as those above them. Starting from
# words does two things: it separates the labels that were alike, and it replaces the random rows.
# These runs cannot tell which of the two matters more.

# %% tags=["hide-input"]
both_starts = [(tree, name) for tree in ("rststruct", "factstruct") for name in ("", "words")]
starts = conditions(stored, *cell, *both_starts, ("rstt2t", ""), ("factt2t", ""))
condition_chart(starts, "faulty_items", caption)

# %% [markdown]
# ## Does flat input still win?
#
# **{glue:text}`labels_still`**
#
# This is the fairer test of the form itself, since now both inputs begin with words that T5 knows.
# It is the gap between the orange dots above and the blue ones marked "words".
#
# ## Do trees just learn more slowly?
#
# If trees are only slow, their gap to flat input should close with more training. A run marked
# "longer" may see the same rows four times as often. Does flat input still win when both train for
# longer, and the trees' labels start from words?
#
# **{glue:text}`labels_budget`**
#
# The table compares `rststruct` with `rstt2t`, on the seeds that were run at both budgets, so a
# row with fewer seeds can differ from the answers above. The precision of a run's arithmetic, bf16
# or fp32, can itself change its errors, so the two runs of a row share one. Where it differs
# between the budgets, it may explain a part of the change.

# %% tags=["hide-input", "helpers"]
# For each start of the labels, the controls that hold its usual and its longer runs.
_STARTS = {"checkpoint": ("", "longer"), "words": ("words", "words, longer")}


def budget_table(results):
    """Faulty texts per 100 items for `rststruct` and `rstt2t`, by start and budget.

    A seed picks the training rows, so it counts only if it has a pair of runs at both budgets.
    """
    table = {}
    for start, (usual, longer) in _STARTS.items():
        pairs = {"usual": _pairs(results, usual, ""), "longer": _pairs(results, longer, "longer")}
        if not (seeds := pairs["usual"].keys() & pairs["longer"].keys()):
            continue
        for budget, by_seed in pairs.items():
            trees, flats = zip(*(by_seed[seed] for seed in seeds), strict=True)
            tree, flat = _mean_rate(trees), _mean_rate(flats)
            table[start, budget] = {
                "Seeds": len(seeds),
                "Precision": " or ".join(sorted({run.precision or "unknown" for run in trees})),
                "Tree": round(tree, 1),
                "Flat": round(flat, 1),
                "Gap": round(tree - flat, 1),
                "Steps, tree": _steps_kept(trees),
                "Steps, flat": _steps_kept(flats),
            }
    if not table:
        return Markdown("*Longer runs: not run.*")
    index = pd.MultiIndex.from_tuples(table, names=["Start", "Budget"])
    return pd.DataFrame(list(table.values()), index)


def _mean_rate(runs):
    return fmean(error_rate(run, "faulty_items", BOTH) for run in runs)


def _pairs(results, trees, flats):
    """By seed, a tree run of the control `trees`, and its flat partner of the control `flats`."""
    return {
        seed: (tree, flat)
        for seed, tree in results.control(trees).seeds("rststruct", "few", 5).items()
        if (flat := results.control(flats).partner(tree, Place("rstt2t", "few", 5, seed)))
    }


def _steps_kept(runs):
    """The mean steps up to the epoch of least validation loss, whose weights a run keeps."""
    return round(fmean(steps_after(run.curve, best_epoch(run.curve)) for run in runs))


# %% tags=["hide-input"]
budget_table(stored)

# %% [markdown]
# A larger budget may not all be used. Each run keeps the weights of the epoch with the least
# validation loss, and the last two columns give the training steps up to that epoch. The
# validation set is small, so the choice is noisy. Weights from early in a run also miss the fall of
# the learning rate at its end, and can be worse than those of a shorter run. So see whether a gap
# narrows because the trees improve, or because flat input does worse.
#
# The chart has every stored seed. It shows how much the seeds of one condition differ, which is the
# scale on which to judge a change in the table.

# %% tags=["hide-input"]
condition_chart(budgets, "faulty_items", caption)

# %% [markdown]
# The validation loss shows the same runs on their way. A model that is only slow follows the
# other's curve later. One that is worse levels off above it. A curve that turns upwards shows
# *overfitting*: the model is learning its few training rows by heart. The learning rate falls to
# zero at a run's end, so a curve flattens there, whether or not the model had more to learn. A run
# whose loss stops improving ends early, and each line ends with the shortest of its runs.


# %% tags=["hide-input", "helpers"]
def validation_chart(rows, subtitle):
    """The mean validation loss by step.

    A line ends where its first seed stopped, so that all its points average the same seeds.
    """
    losses = pd.DataFrame(
        {"variant": variant, "control": name.removeprefix(variant).lstrip(", ") or "none"}
        | {"steps": steps_after(run.curve, epoch["epoch"]), "loss": epoch["validation_loss"]}
        for name, (variant, runs) in rows.items()
        for run in runs
        for epoch in run.curve[: min(len(each.curve) for each in runs)]
    )
    if losses.empty:
        return Markdown("*Validation loss: not run.*")
    means = (
        losses.groupby(["variant", "control", "steps"], sort=False).mean().round(4).reset_index()
    )
    base = alt.Chart(means, width=440, height=240).encode(
        alt.X("steps:Q", title="Training steps").axis(tickCount=6),
        alt.Y("loss:Q", title="Loss per token (nats, log scale)").scale(type="log", nice=False),
        variant_colour(list(means["variant"].unique())).legend(direction="vertical"),
        tooltip=list(means),
    )
    dashes = alt.StrokeDash("control:N", title="Control", sort=None)
    dashes = dashes.scale(range=[[1, 0], [10, 4], [2, 4], [10, 4, 2, 4]]).legend(
        direction="vertical", symbolSize=1600, symbolStrokeColor=MUTED
    )
    return (base.mark_line().encode(dashes) + base.mark_circle(opacity=1)).properties(
        title=alt.Title("Validation loss, as a mean over seeds", subtitle=subtitle),
        description="Lines of the validation loss after each epoch, for trees and flat input.",
    )


# %% tags=["hide-input"]
validation_chart(budgets, caption)

# %% [markdown]
# ## What this means for the paper's claim
#
# The paper compares flat input with trees whose labels, very likely, started as one vector. So its
# result may be about that start as much as about trees. The table puts our first verdict beside
# those with the controls.

# %% tags=["remove-input"]
findings_table([flat_wins, better_start, flat_still_wins, after_both])

# %% [markdown]
# **{glue:text}`labels_conclusion`** {glue:text}`labels_left` Only the part of the gap that the
# controls leave can be due to the form of the input.
#
# The paper's question about *relations* is a separate one, since it compares a tree with a tree,
# and flat input with flat input.
#
# ```{warning}
# Our model is small and our runs are short. The paper's T5-large trained until it stopped
# improving, and had far more time to pull its labels apart.
# ```
#
# ## Summary
#
# - Most of a tree's labels start as nearly one vector, so at first T5 cannot tell its facts' kinds
#   apart. Starting each label from its words takes a few lines.
# - The kinds of errors can point to a cause. Only a control that changes one thing can test it.
# - When you add tokens to a pre-trained model, look at the embeddings that they get.
#
# ## Exercises
#
# **1.** The labels of the relations are outside the dark block. Why? What would happen to the
# comparison of `rststruct` with `factstruct` if they were inside it?

# %% [markdown] tags=["solution"]
# Labels are added in alphabetical order, and `[__rst_` comes after `[__fact_`, when the spare rows
# have run out. Inside the block, similarity and contrast would start as the same token. The model
# could still see that two facts are compared, but not how, so relations would seem to help trees
# less. An accident of spelling could then have changed our answer to the paper's main question.

# %% [markdown]
# **2.** Starting from words makes the labels distinct, and it also gives them their
# meanings. Design a control that tells which of the two matters.

# %% [markdown] tags=["solution"]
# Shuffle the starts among the labels, so that `[__fact_made_of` gets the vector of "painted by".
# The labels are then exactly as distinct as before, but their meanings are wrong. Random ordinary
# words would do too, and would not mislead. If such runs match those marked "words", being distinct
# is enough.

# %% [markdown]
# **3.** Write the measure that found the problem, with NumPy as `np`.
# The cosine of $u$ and $v$ is
# $u \cdot v / (\lVert u \rVert \lVert v \rVert)$.


# %% tags=["solution"]
def mean_cosine(vectors):
    """The mean cosine over all pairs of different rows of a NumPy array."""
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = directions @ directions.T
    return cosines[np.triu_indices(len(vectors), 1)].mean()


# %% tags=["check"]
mean_cosine = expect(mean_cosine, float)
answer = mean_cosine(np.array([[3.0, 4.0], [6.0, 8.0]]))
assert answer is not None, "Return the mean as a number."
assert np.isclose(answer, 1), (
    "These two rows point the same way, so their cosine is 1. Divide each row by its own length, "
    "and average over the one pair, not over all four cells of the matrix."
)
assert np.isclose(mean_cosine(np.array([[2.0, 0.0], [0.0, 5.0], [-1.0, 0.0]])), -1 / 3), (
    "The three pairs have the cosines 0, -1 and 0. Leave out each row's cosine with itself."
)
print("Passed.")
