# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Checking a text on any subject
#
# In this chapter you will learn:
#
# - how an entailment model checks a text against its facts, with no reference text;
# - how to train such a checker without labelling anything;
# - how to test it against people's ratings, and what still fools it.
#
# The [audit's](audit.ipynb) grammar knows only museums. An *entailment* model says whether one text
# follows from another, on any subject. So we can ask it two questions: does the text state each
# fact, and do the facts support each sentence {cite:p}`dusek2020`? Everything here comes from
# stored results, so the chapter loads no model.

# %% tags=["hide-input"]
import altair as alt
import pandas as pd
from IPython.display import HTML, display

from discourse_nlg.analysis import benchmark, checker_figures
from discourse_nlg.plots import BLUE, highlighted, use_book_style
from discourse_nlg.publishing import expect, glue, listing
from discourse_nlg.realisation import Fault, checker_loss, soft_minimum

use_book_style()

# %% tags=["hide-input", "helpers"]
CRITERIA = ["Correctness", "Coverage", "Relevance"]
METRICS = {
    "faithfulness": "Our checker",
    "value_words": "Share of the values' words found",
    "bleu": "BLEU, with references",
    "chrf++": "chrF++, with references",
}
# Pearson's r over texts, and then with correctness over systems.
CITED = {
    "BERTScore, with references (cited)": (0.50, 0.44, 0.46, 0.84),
    "BLEURT, with references (cited)": (0.60, 0.54, 0.52, 0.94),
    "FactSpotter (cited)": (0.44, 0.46, 0.40, 0.96),
}
JUDGES = {"paper": "The paper's metrics", "grammar": "Grammar", "entailment": "Entailment"}
MUSEUM_SETS = {
    "real_outputs": "T5-large's outputs",
    "planted_edits": "Edited references",
    "free_wording": "Freely worded texts",
}
WRITERS = {
    "ours": "Ours, from t5-small",
    "t5-small": "Published t5-small",
    "t5-large": "Published T5-large",
}


def show(probe):
    """A stored text under its name, with what the checker found in it."""
    faults = [Fault(**fault) for fault in probe["faults"]]
    heading = f"<p><b>{probe['name'].capitalize()}</b></p>"
    display(HTML(heading + highlighted(probe["text"], faults)))


def agreement_table(figures):
    """Each metric's correlation with people's ratings."""
    rows = {
        name: (*figures["over_texts"][metric], figures["over_systems"][metric][0])
        for metric, name in METRICS.items()
    }
    columns = [*CRITERIA, "Correctness, over systems"]
    return pd.DataFrame.from_dict(rows | CITED, orient="index", columns=columns).map(
        "{:.2f}".format
    )


def systems_chart(figures):
    """Each entrant's mean score against its mean rating."""
    frame = pd.DataFrame(figures["systems"]).T.round(1).reset_index(names="system")
    free = alt.Scale(zero=False, padding=12)
    return (
        alt.Chart(frame)
        .mark_circle(size=70, color=BLUE, opacity=0.8)
        .encode(
            alt.X("faithfulness:Q", scale=free, title="The checker's mean faithfulness"),
            alt.Y("correctness:Q", scale=free, title="People's mean rating of correctness"),
            tooltip=["system", "faithfulness", "correctness"],
        )
        .properties(
            width=420,
            height=260,
            title="The challenge's entrants, as the checker and people score them",
            description="A point for each entrant. Those that score low are also rated low.",
        )
    )


def museum_table(sets):
    """How many of the faulty and the true texts of each set each judge flags."""
    frame = pd.concat({MUSEUM_SETS[name]: pd.DataFrame(rows) for name, rows in sets.items()})
    labels = frame["faulty"].map({True: "faulty", False: "true"}).to_numpy()
    groups = frame.groupby([frame.index.get_level_values(0), labels])[list(JUDGES)]
    cells = groups.agg(lambda flags: f"{flags.sum()} of {flags.count()}" if flags.count() else "")
    return cells.rename(columns=JUDGES).loc[list(MUSEUM_SETS.values())]


def writers_table(scores):
    """For each test set and system, its faults in 100 texts and its mean faithfulness."""
    means = pd.DataFrame(scores).groupby(["test", "system"], sort=False).mean()
    counts = {
        "faulty_items": "Flagged texts",
        "omitted_facts": "Omitted facts",
        "unsupported_sentences": "Unsupported sentences",
    }
    table = 100 * means[list(counts)].rename(columns=counts)
    table["Faithfulness"] = means["faithfulness"]
    return table.rename(index=WRITERS).rename_axis([None, None]).round(1)


# %% tags=["remove-cell"]
test, development, training, museum, webnlg = map(
    checker_figures, ("test", "development", "training", "museum", "webnlg")
)
probes = {probe["name"]: probe for probe in checker_figures("probes")["texts"]}
speed, flags = benchmark("checker"), test["flags"]
mistakes = [probe for probe in probes.values() if bool(probe["faults"]) == probe["true"]]
outputs = pd.DataFrame(museum["sets"]["real_outputs"])
repeats = outputs[outputs["kind"] == "says a fact twice"]
for name, value in {
    "examples": f"{sum(training['examples'].values()):,}",
    "parameters": f"{training['parameters'] / 1e6:.1f} million",
    "speed": f"{speed['usual']['seconds'] / speed['ours']['seconds']:.0f}",
    "test_set": "{texts} texts in {seconds_with_start:.0f} seconds".format(**speed["test_set"]),
    "machine": speed["provenance"]["hardware"]["processor"],
    "texts": f"{test['texts']:,}",
    "development": development["texts"],
    "r": f"{test['over_texts']['faithfulness'][0]:.2f}",
    "interval": "{:.2f} to {:.2f}".format(*test["intervals"][0]),
    "bleu": f"{test['over_texts']['bleu'][0]:.2f}",
    "bad": f"{flags['bad']['flagged'] / flags['bad']['texts']:.1%}",
    "good": f"{flags['good']['flagged'] / flags['good']['texts']:.1%}",
    "mistakes": f"{len(mistakes)} of the {len(probes)}",
    "repeats": f"{repeats['entailment'].sum()} of the {len(repeats)}",
    "entries": len(set(zip(webnlg["scores"]["test"], webnlg["scores"]["line"], strict=True))),
}.items():
    glue(f"checking_{name}", value)

# %% [markdown]
# ## One pass for each text
#
# Here are four facts, and what the checker finds in a text about them.

# %%
example = probes["an invented place, and a fact left out"]
show(example)
pd.DataFrame({"Probability that it is stated": example["stated"]}, example["facts"].split(" && "))

# %% [markdown]
# The usual method runs a large model once for each fact. Ours reads the text and all its facts
# together, in one pass through a smaller model, DeBERTa. That is
# {glue:text}`checking_speed` times as fast, and checks a test set of {glue:text}`checking_test_set`
# on one core ({glue:text}`checking_machine`). A linear layer then gives each token a score $z$. A
# fact's score is the mean over its tokens. But one wrong word makes a sentence wrong, so a sentence
# takes a *soft minimum*:
#
# $$
# P(\text{supported}) = \sigma\Big(-\log \sum_{i \in \text{sentence}} e^{-z_i}\Big).
# $$
#
# The words with the lowest scores are the ones that get marked. A text's *faithfulness* is the mean
# probability of its facts and sentences, from 0 to 100.
#
# Models are poor at comparing digits, so rules check dates, numbers and yes/no fields. A rule can
# only find a fault. The model still decides whether a right number belongs to the right subject.
#
# ## Training without labels
#
# Take a true text, and spoil its facts. If we add a fact, the text now omits it. If we remove one,
# the words that stated it are unsupported. If we change a fact's subject, predicate or value, both
# things happen. Since we made the fault, we know where it is, and the text is still fluent.

# %% tags=["remove-input"]
listing(soft_minimum, checker_loss)

# %% [markdown]
# We made {glue:text}`checking_examples` such examples from WebNLG's training texts, from invented
# records, and from the built-in museum. The model had already been trained for entailment, so we
# froze it and trained only an *adapter*: a small change to its upper layers, with
# {glue:text}`checking_parameters` parameters.
#
# ## Does it agree with people?
#
# **Yes, better than BLEU does, and a little better than the published learned metrics.** Its
# correlation with people's ratings of correctness is {glue:text}`checking_r`, against
# {glue:text}`checking_bleu` for BLEU.
#
# Crowd workers rated the entrants' texts in the WebNLG 2020 challenge {cite:p}`castroferreira2020`.
# We made every choice on the {glue:text}`checking_development` texts for a third of the inputs,
# and then scored the other {glue:text}`checking_texts` once. The table gives Pearson's $r$ between
# each metric and each rating, over those texts.

# %% tags=["remove-input"]
agreement_table(test)

# %% [markdown]
# The cited rows are correlations of the scores that {cite:t}`zhang2023` released, and cover the
# development inputs too, so they compare only roughly. The 95% interval of our checker's first
# figure is {glue:text}`checking_interval`. The ratings are noisy, so no metric can come near 1.
#
# Agreement over whole systems is much easier, because the noise averages out.

# %% tags=["remove-input"]
systems_chart(test)

# %% [markdown]
# Call a text *bad* if its correctness or coverage was rated under 60, and *good* if both reached
# 90. The checker flags {glue:text}`checking_bad` of the bad texts and {glue:text}`checking_good` of
# the good ones. We had aimed for at least 80% and at most 10%, so it falls just short on the bad
# ones. That is why its verdicts are *passed* and *flagged*, and never *clean*.
#
# ## What fools it
#
# A language model wrote true and false texts for three records, each with one difficulty. The
# checker is wrong about {glue:text}`checking_mistakes`. These false texts pass:


# %% tags=["hide-input"]
def texts_table(chosen):
    """Each of these texts, by what it tries."""
    rows = {probe["name"].capitalize(): probe["text"] for probe in chosen}
    return HTML(pd.Series(rows).to_frame("Text").to_html())


texts_table(probe for probe in mistakes if not probe["true"])

# %% [markdown]
# And these true texts are flagged:

# %% tags=["hide-input"]
for probe in mistakes:
    if probe["true"]:
        show(probe)

# %% [markdown]
# The passed texts have nearly all the right words, and their faults are of kinds that training
# seldom or never showed. These texts were written to be hard, so they give no rate of errors.
#
# ## Back in the museum
#
# **On the museum's own wording, the grammar is much better.** The entailment checker catches fewer
# faults there than even the paper's metrics do. The table counts the flagged texts in three sets
# from the [audit](audit.ipynb). The first and last are model-labelled.

# %% tags=["remove-input"]
museum_table(museum["sets"])

# %% [markdown]
# T5-large often says a fact twice, and a repeated fact is still true. The entailment checker flags
# only {glue:text}`checking_repeats` such texts. It also misses fine distinctions, such as where a
# vase was made and where it was found. But it seldom objects to a true text in free wording, which
# the grammar often cannot read. Keep the grammar for a system that writes like the corpus.
#
# ## Our WebNLG outputs
#
# **On unseen categories, T5-large is the most faithful, and our model falls between it and the
# published t5-small.** We checked each system on the same {glue:text}`checking_entries` entries of
# [WebNLG's test sets](webnlg.ipynb), half from each. The counts are for 100 texts.

# %% tags=["remove-input"]
writers_table(webnlg["scores"])

# %% [markdown]
# On seen categories, all three are flagged about as seldom as good texts were above, so the checker
# cannot rank them. Each system is one run, and the published texts are in lower case, which may
# cost them some false alarms.
#
# To check your own texts, add `--checker entailment` to `score` or `compare`. The
# [reference](reference/checking.md) gives its limits and its terms of use.
#
# ## Summary
#
# - Entailment in both directions finds what a text omits and what it invents, with no reference.
# - Spoiling the facts of true texts gives training labels for nothing.
# - A checker learns the faults that it was shown. Measure it on people's ratings, and look for the
#   kinds that it misses.
#
# ## Exercises
#
# **1.** A system writes five texts for each input, and keeps the one that this checker scores
# highest. Why must another judge evaluate that system?

# %% [markdown] tags=["solution"]
# The choice removes the faults that this checker can see, and keeps those that it cannot. Its
# score would then be near perfect, however many false texts remained.

# %% [markdown]
# **2.** Suppose that a share `faulty` of a system's texts have a fault. A checker flags a share
# `caught` of those, and a share `false_alarms` of the others. What share of the flagged texts have
# a fault? Try it with the figures above, for a system that is wrong once in twenty texts.


# %% tags=["solution"]
def flag_precision(faulty, caught, false_alarms):
    """The share of flagged texts that have a fault, from 0 to 1."""
    return faulty * caught / (faulty * caught + (1 - faulty) * false_alarms)


# %% tags=["check"]
flag_precision = expect(flag_precision, float)
assert abs(flag_precision(0.5, 0.6, 0.2) - 0.75) < 1e-9, (
    "Of 100 texts, 30 faulty ones and 10 others are flagged. Divide by all the flagged texts."
)
assert abs(flag_precision(0.1, 0.9, 0.1) - 0.5) < 1e-9, (
    "False alarms come only from the texts that have no fault."
)
print("Passed.")

# %% [markdown]
# **3.** The checker passes a text that gives a weight in the wrong unit. How would you make
# training examples for that fault, without labelling any text?

# %% [markdown] tags=["solution"]
# Take a true text that has a unit, and change the unit in its *fact*, from "kg" to "g". The fact is
# then omitted, and the text's unit is unsupported. Add true pairs too, such as "kg" and
# "kilograms", or the model will learn to flag every unit that is not copied letter for letter.
