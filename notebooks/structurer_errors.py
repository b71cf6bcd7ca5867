# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Where the structurers go wrong
#
# A table of means says which system is ahead, and little about why. In this chapter you will learn:
#
# - how to read a block diagram, like those of the paper's Figures 3 and 4;
# - how to choose examples without flattering a model;
# - how a wrong arc becomes a wrong order;
# - how to test the paper's explanation of its result on more than two documents.
#
# The first half uses the models of the last chapter, with the same parameters, and trains them only
# if they are not stored. The second half reads stored runs on SciDTB.

# %% tags=["parameters"]
profile: str = "demo"  # demo, cpu or paper
corpus: str = "auto"  # published, builtin or auto
results: str = "_build/results"  # where runs and models are stored and reused
treebank: str = None
rule: str = None
subtrees: bool = None
train_documents: int = None
dev_documents: int = None
short_documents: int = None
encoder: str = None
fine_tune: bool = None
dropout_search: bool = None
seed: int = None
epochs: int = None

# %% tags=["hide-input"]
import altair as alt
import pandas as pd

from discourse_nlg.analysis import development_runs, document_scores, structuring_caption
from discourse_nlg.plots import (
    block_drawing,
    dependency_drawing,
    labelled_texts,
    length_chart,
    system_colour,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue
from discourse_nlg.structuring import SYSTEMS, Structure, dependents, linearise, metrics
from discourse_nlg.study import Store, system_jobs

check_parameters(globals())
use_book_style()

# %% tags=["hide-input", "nbval-ignore-output"]
jobs = system_jobs(
    profile,
    corpus,
    treebank=treebank,
    rule=rule,
    subtrees=subtrees,
    train_documents=train_documents,
    dev_documents=dev_documents,
    short_documents=short_documents,
    encoder=encoder,
    fine_tune=fine_tune,
    dropout_search=dropout_search,
    seed=seed,
    epochs=epochs,
)
store = Store(results)
runs = [jobs[name].run(store) for name in ("depstructurer", "pointer")]
held_out, documents = next(iter(jobs["depstructurer"].held_out.items()))
live = document_scores(runs, held_out)
print(structuring_caption(runs, held_out))

# %% [markdown]
# ## One document, closely
#
# We take a short document in which DepStructurer gives some unit the wrong head, and falls behind
# the pointer network. In a block diagram each row is an order, and each colour a run of units that
# follow one another in the true text. Above DepStructurer's row are those arcs of its tree that lie
# inside a block. Hover over a unit to read it.

# %% tags=["hide-input", "helpers"]
_TREE, _POINTER = SYSTEMS["depstructurer"], SYSTEMS["pointer"]


def rival_answers(rows, document_id):
    """The two main models' answers for one document, under the lowest seed."""
    found = rows[rows["id"] == document_id].sort_values("seed").drop_duplicates("system")
    tree, pointer = (found.set_index("system").loc[name] for name in (_TREE, _POINTER))
    return {
        _TREE: Structure(tuple(tree["order"]), tuple(tree["heads"])),
        _POINTER: Structure(tuple(pointer["order"])),
    }


def telling_documents(rows):
    """DepStructurer's best, median and worst documents, relative to the pointer network.

    By Blocked τ under the lowest seed, among the longer half of the documents.
    """
    rows = rows[(rows["seed"] == rows["seed"].min()) & (rows["units"] >= rows["units"].median())]
    scores = rows.pivot(index="id", columns="system", values="blocked_tau")
    difference = (scores[_TREE] - scores[_POINTER]).dropna()
    ranked = difference.sort_values(kind="stable").index
    return {"best": ranked[-1], "median": ranked[len(ranked) // 2], "worst": ranked[0]}


# %% tags=["nbval-ignore-output"]
misparsed = live[live["id"].isin(live.query("uas < 100")["id"])]
shorter = live if misparsed.empty else misparsed  # The model may have made no such mistake.
shorter = shorter[shorter["units"] <= shorter["units"].median()]
worst = telling_documents(shorter)["worst"]
document = next(document for document in documents if document.id == worst)
answers = rival_answers(live, worst)
block_drawing(answers, document.id, document.edus)

# %% [markdown]
# Now read the three orders as texts, as the paper's Figures 5 and 6 invite you to. Some mistakes
# will be nonsense, and others an order that the author might as well have chosen. The measures
# cannot tell these apart.

# %% tags=["nbval-ignore-output"]
orders = {name: answer.order for name, answer in answers.items()}
orders["True order"] = range(1, len(document) + 1)
labelled_texts(
    {
        name: " ".join(f"[{unit}] {document.edus[unit - 1]}" for unit in order)
        for name, order in orders.items()
    }
)

# %% [markdown]
# DepStructurer can go wrong in three ways: a wrong head, a wrong side, or a wrong order of
# siblings. Set its tree beside the true one to see which happened. A unit with the wrong head takes
# its whole subtree along, so one bad arc can move many units.

# %% tags=["nbval-ignore-output"]
dependency_drawing(document.edus, document.heads, "The true tree")

# %% tags=["nbval-ignore-output"]
predicted = answers["DepStructurer"]
for unit, (true, head) in enumerate(zip(document.heads, predicted.heads, strict=True), 1):
    if head != true:
        print(f"Unit {unit} has the head {head}, and should have {true}.")
dependency_drawing(document.edus, predicted.heads, "DepStructurer's tree", predicted.order)

# %% [markdown]
# Which arcs are hard? The model sees no positions, so a nearby head is not easier in itself.
# A short arc is easy if its two ends fit together in wording or grammar. A long one is easy if it
# comes from the root, which a model can learn to recognise and to give many dependents.


# %% tags=["hide-input", "helpers"]
def attachment_table(documents, answers):
    """How often a unit gets its true head, by the distance to that head."""
    kinds = ["The root", "Head is next to it", "Head is 2 or 3 away", "Head is further"]
    units = pd.DataFrame(
        {
            "kind": kinds[0 if not true else 1 + (abs(true - unit) > 1) + (abs(true - unit) > 3)],
            "right": 100 * (head == true),
        }
        for document, answer in zip(documents, answers, strict=True)
        for unit, (true, head) in enumerate(zip(document.heads, answer.heads or (), strict=True), 1)
    )
    table = units.groupby("kind")["right"].agg(["size", "mean"]).round(1)
    table = table.loc[[kind for kind in kinds if kind in table.index]]
    return table.set_axis(["Units", "Right head (%)"], axis=1).rename_axis(None)


# %% tags=["nbval-ignore-output"]
attachment_table(documents, jobs["depstructurer"].decode(store)[held_out])

# %% [markdown]
# ## Choosing examples by rule
#
# The paper shows two documents, and both favour DepStructurer. Any two systems that are level on
# average will offer such documents, and as many of the opposite kind. So we rank the longer half of
# the documents by the models' difference in Blocked τ, and show the top, the middle and the bottom.

# %%
stored = development_runs()
print(structuring_caption(stored, "dev_short"))
rows = document_scores(stored, "dev_short")
ids = telling_documents(rows)
block_drawing(rival_answers(rows, ids["best"]), "DepStructurer's largest advantage, seed 1")

# %%
block_drawing(rival_answers(rows, ids["median"]), "The median document, seed 1")

# %%
block_drawing(rival_answers(rows, ids["worst"]), "The pointer's largest advantage, seed 1")

# %% [markdown]
# ## Testing the explanation
#
# The paper's account is that a tree keeps related units together, while the pointer network gets
# the rough order right and the neighbours wrong. That can be counted over all documents: of the
# pairs of units that are neighbours in the text, how many does a system put side by side, the right
# way round?


# %% tags=["hide-input", "helpers"]
def neighbour_table(rows):
    """What each system gets right locally, in percent of its chances."""
    orders = rows["order"]
    counts = pd.DataFrame(
        {
            "kept": rows["units"] - orders.map(lambda order: len(metrics.blocks(order))),
            "pairs": rows["units"] - 1,
            "first": orders.map(lambda order: order[0] == 1),
            "last": orders.map(lambda order: order[-1] == len(order)),
            "documents": 1,
        }
    )
    totals = counts.groupby(rows["system"], observed=True).sum()
    shares = {
        "Neighbours kept together": totals["kept"] / totals["pairs"],
        "Right first unit": totals["first"] / totals["documents"],
        "Right last unit": totals["last"] / totals["documents"],
    }
    return (100 * pd.DataFrame(shares)).round(1).rename_axis(None)


# %%
neighbours = neighbour_table(rows)
neighbours

# %% tags=["remove-cell"]
kept = neighbours["Neighbours kept together"]
for key, name in {
    "tree": "DepStructurer",
    "pointer": "Pointer network",
    "chance": "Chance",
}.items():
    glue(f"neighbours_{key}", float(kept[name]))

# %% [markdown]
# DepStructurer keeps {glue:text}`neighbours_tree`% of them, the pointer network
# {glue:text}`neighbours_pointer`%, and chance {glue:text}`neighbours_chance`%. So on this treebank
# the tree buys no advantage among neighbours.
#
# The same question can be put document by document. A dot's height above the diagonal is what that
# answer gains from its blocks. Dots at the upper left are texts made of sound passages in the wrong
# places.


# %% tags=["hide-input", "helpers"]
def metric_scatter(rows, title):
    """Blocked τ against τ, with a dot for each answer."""
    points = rows[["system", "id", "units", "tau", "blocked_tau"]].round(1)
    scale = alt.Scale(domain=[-100, 100])
    axes = (
        alt.X("tau:Q", title=metrics.METRICS["tau"], scale=scale),
        alt.Y("blocked_tau:Q", title=metrics.METRICS["blocked_tau"], scale=scale),
    )
    ends = pd.DataFrame({"tau": [-100, 100], "blocked_tau": [-100, 100]})
    diagonal = alt.Chart(ends).mark_line(color="#bbbbbb", strokeWidth=1).encode(*axes)
    dots = alt.Chart(points).mark_circle(size=35, opacity=0.6)
    return (diagonal + dots.encode(*axes, system_colour(rows), tooltip=list(points))).properties(
        title=title, description=f"{title}: Blocked τ against Kendall's τ.", width=340, height=340
    )


# %%
main_models = rows[rows["system"].isin(["Pointer network", "DepStructurer"])]
metric_scatter(main_models.query("seed == 1"), "SciDTB development set, first seed")

# %% [markdown]
# ## Length
#
# The paper finds that every score falls on long documents. Part of any fall in Blocked τ is only
# the fall of chance, so look at each line's height above the grey one. The tooltips say how many
# documents stand behind each point.

# %%
length_chart(
    rows[rows["system"].isin(["Chance", "Pointer network", "DepStructurer"])],
    "SciDTB development set, frozen ALBERT, means over seeds",
)

# %% [markdown]
# ## Summary
#
# - DepStructurer can have a wrong head, a wrong side or a wrong order of siblings, and one wrong
#   arc moves a whole subtree.
# - Examples can favour any system, so choose them by a rule and count over all documents.
# - On SciDTB, the tree does not keep neighbours together better than the pointer network does.
#
# ## Exercises
#
# **1.** Look at the `"best"` document of `shorter` in place of the worst. Would you have drawn
# another conclusion from it alone?

# %% [markdown] tags=["solution"]
# Probably the opposite one, and with as little right. A single document shows what *kind* of thing
# can go wrong. How often it does is a matter for a table.

# %% [markdown]
# **2.** How much of the lost order is the fault of the heads? Write `with_true_sides`, which keeps
# a predicted tree's heads, but takes the sides and the order of siblings from the true text. The
# chapter on treebanks has the two functions that you need. Then take the rows of `live` whose
# `system` is DepStructurer, apply it to their `heads`, and compare the mean Blocked τ of your
# orders with the column `blocked_tau`.


# %% tags=["solution"]
def with_true_sides(heads):
    """The order read out of these heads, when each unit's number is its true position."""
    return linearise(dependents(heads))


# %% tags=["check"]
with_true_sides = expect(with_true_sides, list)
assert tuple(with_true_sides((2, 0, 2))) == (1, 2, 3), (
    "Return the order that `linearise` reads from the lists that `dependents` makes."
)
assert tuple(with_true_sides((3, 0, 2))) == (2, 1, 3), (
    "Unit 1 hangs from unit 3, so it must move with that subtree, and stay on its left."
)
assert tuple(with_true_sides((3, 3, 0, 3, 3))) == (1, 2, 3, 4, 5), (
    "Siblings on the same side of their head keep their true order."
)
print("Passed.")

# %% [markdown]
# **3.** Pivot `main_models` to one row a document and one column for each system and seed, and
# correlate the columns. What would it mean if two seeds of one model agreed no more than the two
# models do?

# %% [markdown] tags=["solution"]
# That what looks like a difference of character between the models, on this or that document, is
# mostly the noise of training. Examples chosen to favour one system would then tell you about a
# seed, and not about a method.
