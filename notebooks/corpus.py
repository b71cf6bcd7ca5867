# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The corpus, and four ways to present a plan
#
# In this chapter you will learn:
#
# - what a row of the Methodius corpus holds;
# - how a training set can be rebuilt from a release that has placeholders for its words;
# - how one plan becomes the four inputs that the paper compares;
# - how portions and shots make the task harder in controlled ways.

# %% tags=["parameters"]
corpus: str = "auto"  # published, builtin, auto, weather, or the folder of your own corpus

# %% tags=["hide-input"]
from dataclasses import replace

import altair as alt
import pandas as pd
from IPython.display import display

from discourse_nlg.analysis import corpus_figures, describe_corpus, paper_figures
from discourse_nlg.plots import labelled_texts, plan_tree, use_book_style
from discourse_nlg.publishing import check_parameters, expect, glue
from discourse_nlg.realisation import (
    VARIANTS,
    RealisationConfig,
    Value,
    aligned_rows,
    draw_sample,
    learn_relexicaliser,
    load_corpus,
    model_input,
    walk,
)

check_parameters(globals())
use_book_style()

# %% [markdown]
# ## Two corpora
#
# The **published** corpus is the output of Methodius, as released by {cite:t}`stevensguille2020`
# and {cite:t}`maskharashvili2021`. It states no licence, so the book downloads it and keeps no
# copy. The **built-in** corpus has the same format and splits. It describes an imaginary museum of
# crafts, and the package generates it from a seed. The parameter `corpus` may also name
# [a corpus of your own](reference/experiment.md), which this page then counts and converts.

# %%
data = load_corpus(corpus)
print(f"The live cells of this page use the {data.name} corpus.")
museum = data if data.challenge else load_corpus("builtin")
if museum is not data:
    print("Its examples of museum plans come from the built-in corpus.")

# %% [markdown]
# A row is a plan and a text. Here is a short one with a contrast.

# %%
item = next(
    item
    for item in museum.challenge
    if [relation.name for relation in item.plan.comparisons] == ["contrast"]
    and len(item.plan.facts) == 5
    and not item.plan.opens_with_comparison
)
print(item.text)
plan_tree(item.plan)

# %% [markdown]
# `entity0` is the exhibit in view. `entity1` is one that the visitor saw earlier, and
# `entityplural` is several. The plan settles what is said and in which order, but not every word:
# the same plan can occur with several texts.
#
# ## Putting the words back
#
# The 2020 release is **delexicalised**. Names and stock phrases are replaced by placeholders
# called terminals, which suited networks that learned their vocabulary from scratch. T5 already
# knows English, so the 2021 paper put real words back. We rebuild its training set from the 2020
# one. The test sets exist in both forms, row for row:

# %%
old, new = aligned_rows(museum)
labelled_texts({"delexicalised": old[1].text, "with words": new[1].text})

# %% [markdown]
# Walking through both forms of a plan in step pairs each terminal with its phrase. The texts then
# show how the phrase is capitalised, and whether it takes "the".

# %%
relexicaliser = learn_relexicaliser(old, new)
in_example = [fact.value for fact in old[1].plan.facts if fact.value in relexicaliser.phrases]
pd.DataFrame({terminal: vars(relexicaliser.phrases[terminal]) for terminal in in_example}).T

# %% [markdown]
# Does this recover what the authors had? For the published corpus we can count the rows of the 2021
# files that come out exactly. Validation is the best test, because we learn the phrases from the
# other two sets. It supplies only those of two rare terminals. These counts, like all that this
# page gives for the published corpus, are read from the stored results.

# %%
published = corpus_figures()
pd.DataFrame(published["relexicalisation"]).T

# %% [markdown]
# One Challenge text differs, by a single word. It has "they are spherical", where we follow the
# authors' other rows and write "they is".
#
# ## Table 1, recomputed
#
# There are two test sets. The **Standard** test was drawn independently of training. The
# **Challenge** test has short plans, as many contrasts as similarities, and one construction that
# training lacks.
#
# The paper's Table 1 gives each split's size, the mean number of tokens in a row, and the number
# of rows with each comparison. Here it is beside our own count of the published corpus.

# %% tags=["hide-input", "helpers"]
_SPLIT_TITLES = {"train": "Training"}
# Counts of `describe_corpus` that the paper's table does not have.
_NOT_IN_TABLE_1 = ("distinct_plans", "open_with_comparison", "plan_in_training")


def table_1(**sources):
    """The paper's Table 1, with a column for each source under each heading."""
    columns = (column for splits in sources.values() for row in splits.values() for column in row)
    return pd.DataFrame(
        {
            (_title(column), source): {_title(name): row[column] for name, row in splits.items()}
            for column in dict.fromkeys(columns)
            for source, splits in sources.items()
            if column not in _NOT_IN_TABLE_1 and all(column in row for row in splits.values())
        }
    )


def _title(name):
    return _SPLIT_TITLES.get(name, name.replace("_", " ").capitalize())


# %%
paper = paper_figures("methodius")["table_1"]
table_1(paper=paper, ours=published["splits"])

# %% tags=["remove-cell"]
counts = published["splits"]
glue("paper_train", f"{paper['train']['rows']:,}")
glue("our_train", f"{counts['train']['rows']:,}")
glue("distinct", f"{counts['train']['distinct_plans']:,}")
for split in ("validation", "standard", "challenge"):
    glue(f"{split}_rows", counts[split]["rows"])
    glue(f"{split}_seen", counts[split]["plan_in_training"])
    glue(f"{split}_openers", counts[split]["open_with_comparison"])

# %% [markdown]
# Validation and both test sets agree. Training does not: the 2020 release has
# {glue:text}`our_train` rows, the paper reports {glue:text}`paper_train`, and it does not say
# which it dropped. We keep them all.
#
# The table hides how much the corpus repeats itself. The training rows hold only
# {glue:text}`distinct` distinct plans, and {glue:text}`validation_seen` of the
# {glue:text}`validation_rows` validation rows have a plan that is also in training. A low
# validation loss is therefore partly memory. The tests are cleaner: the count is
# {glue:text}`standard_seen` for the Standard test and {glue:text}`challenge_seen` for Challenge.
#
# For comparison, these are the counts of the corpus in use on this page, and the lengths of its
# plans.

# %%
table_1(**{data.name: describe_corpus(data)})


# %% tags=["hide-input", "helpers"]
def plan_sizes(corpus):
    """Histograms of the facts in a plan, or of its nodes if the corpus marks no facts."""
    splits = ("train", *corpus.tests)
    unit = "facts" if any(item.plan.facts for item in corpus.train) else "nodes"
    sizes = pd.DataFrame(
        {"split": _title(name), unit: _size(item.plan, unit)}
        for name in splits
        for item in corpus.splits[name]
    )
    shares = sizes.groupby("split").value_counts(normalize=True).round(3).reset_index(name="share")
    shortest = " Challenge plans are the shortest." if corpus.challenge else ""
    axis = alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4)
    return (
        alt.Chart(shares.sort_values(["split", unit]))
        .mark_bar()
        .encode(
            alt.X(f"{unit}:O", title=f"{unit.capitalize()} in a plan", axis=axis),
            alt.Y("share:Q", title="Rows", axis=alt.Axis(format="%", tickCount=3)),
            alt.Row("split:N", title=None, sort=[_title(name) for name in splits]),
            tooltip=["split", unit, alt.Tooltip("share", format=".1%")],
        )
        .properties(
            height=70,
            width=420,
            title=f"Length of plans in the {corpus.name} corpus",
            description=f"Histograms of the number of {unit} in a plan, for the training set and "
            f"each test set.{shortest}",
        )
    )


def _size(plan, unit):
    nodes = plan.facts if unit == "facts" else walk(plan)
    return sum(not isinstance(node, Value) for node in nodes)


# %%
plan_sizes(data)

# %% [markdown]
# ## Four variants
#
# The experiment crosses two choices about the input. The text to be written stays the same.
#
# | | With relations | Without |
# |---|---|---|
# | **A bracketed tree** | `rststruct` | `factstruct` |
# | **Plain sentences** ("text to text") | `rstt2t` | `factt2t` |
#
# Here is our example in all four, as the model will read it.

# %%
labelled_texts({variant: model_input(item.plan, variant) for variant in VARIANTS})

# %% [markdown]
# Compare them in pairs. `factstruct` has lost the contrast node, but keeps the elaborations and
# joints. `factt2t` has lost one word, "however" (for a similarity it would be "likewise"). So
# "without relations" means without the two *comparisons*: the experiment says nothing about the
# other relations.
#
# The flat inputs come from a template for each predicate. They are clumsy, but they are English,
# and much of the answer can be copied from them. From a tree, the model must also learn what each
# label means.
#
# Try it yourself. Change a value or a relation, and see which of the four inputs change.
#
# <div class="playground" data-kind="plan">The book's website has a playground here.</div>

# %% tags=["remove-input"]
if museum is not data:
    # The shortest row that has a relation to lose, if any has.
    rows = (
        {
            variant: model_input(row.plan, variant, description=data.description)
            for variant in VARIANTS
        }
        | {"text": row.text}
        for row in data.train
    )
    shown = min(rows, key=lambda row: (row["rststruct"] == row["factstruct"], len(row["text"])))
    print(f"A row of the {data.name} corpus, in all four variants:")
    display(labelled_texts(shown))

# %% [markdown]
# ## Portions and shots
#
# Two more settings control how much there is to learn from. The **portion** is a random
# percentage of the training and validation sets.
#
# The **shots** concern one construction. No training text *opens* with "Like" or "Unlike", but
# {glue:text}`challenge_openers` of the {glue:text}`challenge_rows` published Challenge texts do
# (and {glue:text}`standard_openers` Standard text). A zero-shot model has never seen this. A
# few-shot model gets three examples of each word on top of its portion, and a ten-shot model ten.

# %%
print(museum.few_shot[0].text)

# %% [markdown]
# These are the numbers of training rows that result, in the corpus in use.

# %%
added = {"few": data.few_shot, "ten": data.ten_shot}
offered = ["zero", *(shots for shots, rows in added.items() if rows)]
pd.DataFrame(
    {
        f"{portion}%": {
            f"{shots}-shot": len(
                draw_sample(data, RealisationConfig(portion=portion, shots=shots)).train
            )
            for shots in offered
        }
        for portion in (1, 3, 5, 10, 20, 50, 100)
    }
)

# %% [markdown]
# A **seed** is the number that fixes a run's random choices. It decides which rows are drawn, and
# the variant plays no part. All four variants of one seed see the same rows, so a difference
# between them cannot be the luck of the draw.
#
# To train another system on exactly these rows, write them out with
# [`discourse-nlg export`](reference/realisation.md#commands).

# %% [markdown]
# ## Summary
#
# - A row is a plan and a text. The training set repeats its plans, and the test sets hardly share
#   any with it.
# - The four variants cross two choices: a tree or plain sentences, and the comparisons marked or
#   not.
# - The portion sets how much data there is, and the shots how many examples of one rare
#   construction.
#
# ## Exercises
#
# **1.** Find a row whose plan has `entityplural`, and print its four variants. Where does each one
# show that several exhibits are meant?

# %% [markdown] tags=["solution"]
# The bracketed variants show it only in the name `entityplural`, and give the type in the singular.
# The model must learn to inflect the noun and its verbs. The flat variants have done that already:
# "the previously seen vessels were…".

# %% [markdown]
# **2.** The authors' script for `factstruct` removes every relation, though their paper says that
# it removes only the comparisons. Compare `model_input(item.plan, "factstruct", erase="all")` with
# the input above. Which features of the text can no longer be predicted?

# %% [markdown] tags=["solution"]
# Where its sentences end, and which facts are joined by "and" or hang from "which". Joints and
# elaborations carry that. So the script's version differs from `rststruct` in more than the
# comparisons, and an advantage over it is harder to attribute.

# %% [markdown]
# **3.** Write `distinct_plans`, which counts the different plans in the zero-shot training sample
# of a corpus. `draw_sample` and `RealisationConfig` are used just above, and an item has a `plan`.
# Then try it on `data` with portions of 10, 20, 50 and 100: does doubling the rows double what
# there is to learn?


# %% tags=["solution"]
def distinct_plans(corpus, portion, seed):
    """How many different plans a zero-shot run trains on."""
    config = RealisationConfig(portion=portion, shots="zero", seed=seed)
    return len({item.plan for item in draw_sample(corpus, config).train})


# %% tags=["check"]
distinct_plans = expect(distinct_plans, float)
crafts = load_corpus("builtin")
plans = {item.plan: item for item in crafts.train[:50]}
twice = replace(crafts, train=[replace(row, text=text) for row in plans.values() for text in "ab"])
assert distinct_plans(twice, 100, 1) == len(plans), (
    'Count each plan once, however many texts it has, and set shots to "zero".'
)
assert 0 < distinct_plans(twice, 1, 2) < distinct_plans(twice, 20, 2), (
    "A larger portion has more plans. Does the portion reach the settings?"
)
assert len({distinct_plans(twice, 50, seed) for seed in range(8)}) > 1, (
    "Each seed draws other rows. Does the seed reach the settings?"
)
print("Passed.")
