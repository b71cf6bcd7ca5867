# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Auditing the metrics
#
# In this chapter you will learn:
#
# - how a fact checker reads a text back into facts, with no reference text;
# - how to measure a metric, by planting errors and by reading a sample;
# - what T5-large really gets wrong;
# - why a test that shuffles items finds differences that are not there, and what to use instead.
#
# The live examples use the built-in corpus. The figures come from stored results on the published
# corpus, and on the authors' ten T5-large outputs that the [last chapter](evaluation) introduced:
# five runs with relations and five without, of a variant and portion that the release leaves
# unstated.

# %% tags=["parameters"]
seed: int = 0  # Of the errors planted in the live example.

# %% tags=["hide-input"]
from collections import Counter
from itertools import combinations, product

import altair as alt
import numpy as np
import pandas as pd
from IPython.display import HTML, display
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from discourse_nlg.analysis import (
    DETECTORS,
    LEVEL,
    PAPER_ALARMS,
    WITH,
    WITHOUT,
    audit_figures,
    free_wording_verdicts,
    paper_flags,
    real_verdicts,
    released_systems,
    run_totals,
)
from discourse_nlg.common import convert
from discourse_nlg.plots import BLUE, GREY, INK, ORANGE, highlighted, null_chart, use_book_style
from discourse_nlg.publishing import check_parameters, expect, glue
from discourse_nlg.realisation import FORESEEN_ERRORS, apply_edit, check, judge, load_corpus, read
from discourse_nlg.scoring import compare_scores, p_items, p_runs

check_parameters(globals())
seed = convert("seed", seed, int)
use_book_style()

# %% [markdown]
# ## Reading a text back into facts
#
# The paper's metrics ask whether the right words are present. A better question is whether the
# text *says* what the plan says. In a domain this small, a grammar can answer it. The checker
# knows a few wordings of each predicate, and follows "it", "this jug", "which" and "the other
# vessels" to what they refer to. It takes names from the plan, and ignores letter case. From the
# corpus's plans it knows that a kylix is a vessel, and so may follow "the other vessel".


# %% tags=["hide-input", "helpers"]
def claims_table(text, reading):
    """A row for each claim that the fact checker reads in a text."""
    return pd.DataFrame(
        {
            "words": text[slice(*claim.span)],
            "subject": claim.subjects[0],
            "predicate": " or ".join(sorted(claim.predicates)) or "(a stock phrase)",
            "value": " ".join(claim.value),
            "part of": claim.comparison.kind if claim.comparison else "",
        }
        for claim in reading.claims
    )


# %%
rows = load_corpus("builtin").challenge
contrasts = (item for item in rows if " Unlike" in item.text and "other" not in item.text)
item = next(item for item in contrasts if len(item.plan.facts) == 5)
print(item.text)
claims_table(item.text, read(item.plan, item.text))

# %% [markdown]
# Let $C$ be these claims and $F$ the plan's facts, each a triple of subject, predicate and value.
# A text passes when $C = F$, when it compares just what the plan compares, and when no word is
# left over. Order and grouping are free.
#
# Otherwise $F \setminus C$ is omitted, and $C \setminus F$ is repeated or unsupported. Where a
# false claim and a missing fact agree in two places of the three, they are reported as one fault:
# a wrong value, predicate or entity. Here is our item with four errors planted in turn.

# %%
for kind in (
    "two types swapped",
    "contrasted values swapped",
    "comparison dropped",
    "fact negated",
):
    [(_, text)] = apply_edit(FORESEEN_ERRORS[kind], [item], seed)
    display(HTML(highlighted(text, check(item.plan, text))))

# %% [markdown]
# Every word must be accounted for. That makes the checker hard to fool, at a price: a faithful
# paraphrase that it does not know is flagged too.

# %%
paraphrase = "Let us turn to " + item.text.partition(" is ")[2]
faults, verdict = judge(item.plan, paraphrase)
print("verdict:", verdict)
HTML(highlighted(paraphrase, faults))

# %% [markdown]
# So there are three verdicts. A text with no fault is *clean*. It is *wrong* if the checker has
# read something false in it, or has read all of it and something is missing. Otherwise it is
# *unjudged*. The book's counts of faulty texts include the unjudged ones, which for T5 are mostly
# garbled. The [manual](reference/scoring.md#what-the-fact-checker-cannot-judge) lists the checker's
# limits.
#
# Try it yourself. Can you write a false text that all the paper's metrics pass? Can you write one
# that the fact checker passes?
#
# <div class="playground" data-kind="text">The book's website has a playground here.</div>
#
# ## Does it pass good texts?
#
# A metric is a classifier, and needs testing like one. First, the published references should
# pass.


# %% tags=["hide-input", "helpers"]
def reference_table(references):
    """How many references of each split pass the fact checker."""
    rows = {
        split["split"]: {
            "references": split["items"],
            "pass": split["items"] - len(split["flagged"]),
            "pass in lower case": split["items"] - split["flagged_lower_cased"],
            "share that pass": f"{1 - len(split['flagged']) / split['items']:.1%}",
        }
        for split in references
    }
    return pd.DataFrame(rows).T


# %% tags=["hide-input"]
references = audit_figures("references")
reference_table(references)

# %% tags=["remove-cell"]
*held_out, train = references
flagged = [f"{split['split']} line {row['line']}" for split in held_out for row in split["flagged"]]
glue("audit_flagged", ", ".join(flagged))
dropped = sum("comparison_dropped" in row["kinds"] for row in train["flagged"])
glue("audit_dropped", dropped)

# %% [markdown]
# Outside training, the exceptions are {glue:text}`audit_flagged`. They share one cause: the plan
# recalls a single jewel, and the text says "the jewels". The same slip occurs in training. But
# there the checker also finds something larger: in {glue:text}`audit_dropped` rows, the reference
# leaves out or garbles a comparison that its plan asks for. A model that drops a comparison has
# seen it done.
#
# ## Does it catch bad ones?
#
# Next we plant one error in each Standard reference that has room for it, and see which metrics
# object. These are the kinds that the checker was designed for.


# %% tags=["hide-input", "helpers"]
def detection_chart(edits, groups, title):
    """The share of edited texts that each metric flags, for the edits in these groups."""
    frame = pd.DataFrame([edit for edit in edits if edit["group"] in groups])
    frame = frame.rename(columns=DETECTORS).melt(
        ["kind", "texts"], list(DETECTORS.values()), "metric", "flagged"
    )
    frame["share"] = (frame["flagged"] / frame["texts"]).round(4)
    # Only all is 100, and only none is 0.
    percent = (100 * frame["share"]).round().clip(1, 99).where(frame["share"] % 1 > 0)
    frame["label"] = percent.fillna(100 * frame["share"]).astype(int)
    two_lines = "split(replace(datum.label, regexp(' (?!of|four)'), '|'), '|')"
    names = alt.Axis(orient="top", labelAngle=0, labelExpr=two_lines, labelPadding=16)
    cells = alt.Chart(frame).encode(
        alt.X("metric:N", sort=list(DETECTORS.values()), title=None, axis=names),
        alt.Y("kind:N", sort=None, title=None),
        tooltip=["kind", "metric", "flagged", "texts"],
    )
    shade = alt.Color(
        "share:Q", scale=alt.Scale(domain=[0, 1], range=["#f4f4f4", BLUE]), legend=None
    )
    ink = alt.condition("datum.share > 0.6", alt.value("white"), alt.value("black"))
    return (
        cells.mark_rect(stroke="white").encode(shade)
        + cells.mark_text().encode(text="label", color=ink)
    ).properties(
        width=alt.Step(76),
        height=alt.Step(24),
        usermeta={"narrowStep": 28},  # On a phone.
        title=alt.Title(title, subtitle="Percent of the edited texts that each metric flags"),
        description=f"{title}: a table of percentages, shaded by size.",
    )


# %% tags=["hide-input"]
edits = audit_figures("edits")
detection_chart(edits, ["foreseen"], "Foreseen errors, planted in the published references")

# %% [markdown]
# Each of the paper's metrics catches what it was made for, and little else. Lexical hallucinations
# catch a negation only because the corpus never uses the word "not".
#
# A checker should do well on its designer's own list. The kinds below were thought up after it was
# written, which makes them the fairer test.

# %% tags=["hide-input"]
detection_chart(edits, ["later"], "Errors thought up after the checker was written")

# %% tags=["remove-cell"]
first_try = pd.DataFrame(audit_figures("first_try"))
glue("audit_later_kinds", len(first_try))
glue("audit_first_caught", f"{first_try['faulty_items'].sum():,}")
glue("audit_first_texts", f"{first_try['texts'].sum():,}")

# %% [markdown]
# When these {glue:text}`audit_later_kinds` kinds were first tried, the checker caught
# {glue:text}`audit_first_caught` of {glue:text}`audit_first_texts` errors. But a metric that
# flagged everything would do as well, so we also make edits that keep every fact. Here the right
# score is zero.

# %% tags=["hide-input"]
detection_chart(edits, ["harmless"], "Harmless rewrites of the same references")

# %% [markdown]
# Pooling all the edits gives each metric a confusion matrix, and two summaries of it:
#
# $$
# \text{precision} = \frac{\text{errors flagged}}{\text{texts flagged}}
# $$
#
# $$
# \text{recall} = \frac{\text{errors flagged}}{\text{errors planted}}
# $$


# %% tags=["hide-input", "helpers"]
def verdicts(edits, detector):
    """A row for each edited text: whether it has an error, and whether the detector flags it."""
    rows = [
        (edit["group"] != "harmless", index < edit[detector])
        for edit in edits
        for index in range(edit["texts"])
    ]
    return pd.DataFrame(rows, columns=["error", "flagged"])


# %% tags=["hide-input"]
summary = {}
for metric, name in DETECTORS.items():
    texts = verdicts(edits, metric)
    truth, guess = texts["error"], texts["flagged"]
    cells = confusion_matrix(truth, guess).ravel()
    summary[name] = dict(zip(["passed", "false alarm", "missed", "caught"], cells, strict=True))
    summary[name]["precision"] = f"{precision_score(truth, guess):.3f}"
    summary[name]["recall"] = f"{recall_score(truth, guess):.3f}"
pd.DataFrame(summary).T

# %% [markdown]
# Both numbers depend on the mix of edits, which we chose. For real outputs there is no substitute
# for reading them.
#
# ## Is it right about real outputs?
#
# We drew a random sample of the T5-large outputs that differ from their references, half flagged
# and half passed. The sample is **model-labelled**: a language model read each text against its
# plan without seeing the verdict. No person has checked the labels.


# %% tags=["hide-input", "helpers"]
def sample_verdicts(systems):
    """The model-labelled sample, beside the fact checker's verdicts."""
    runs = {name: scores for runs in systems.values() for name, scores in runs.items()}
    rows = []
    for label in audit_figures("sample")["labels"]:
        row = runs[label["file"]].per_item[label["line"] - 1]
        rows.append(label | {"flagged": bool(row["faulty_items"])})
    return pd.DataFrame(rows)


# %% tags=["hide-input"]
systems = released_systems()
sample = sample_verdicts(systems)
pd.DataFrame(
    confusion_matrix(sample["faulty"], sample["flagged"]),
    index=["labelled faithful", "labelled faulty"],
    columns=["checker passes", "checker flags"],
)

# %% [markdown]
# These are the disagreements.

# %% tags=["hide-input"]
sample[sample["faulty"] != sample["flagged"]].set_index(["file", "line"])

# %% [markdown]
# This agreement is probably optimistic. The same model wrote the checker, so both share one idea of
# a fault. The grammar was developed with these ten files in view, and was widened after the sample
# had been labelled. Another system's wording brings more false alarms, as the next section shows.
#
# ## Does it read everyday English?
#
# A person, or a large model, would write "Found in Perth, this jade flute…". For such texts the
# checker has a second grammar. To measure it, a language model wrote true and false texts in its
# own words, without sight of either grammar. They are model-labelled too. We wrote the second
# grammar from half of them, and scored the other half once, afterwards.

# %% tags=["hide-input"]
halves = {"development": "Development", "held_out": "Held out"}
free = pd.concat({name: pd.DataFrame(free_wording_verdicts(half)) for half, name in halves.items()})
labels = free["true"].map({True: "true texts", False: "false texts"})
counts = free.groupby([free.index.get_level_values(0), labels])["verdict"].value_counts()
counts.unstack(fill_value=0).rename_axis(index=[None, None], columns=None)

# %% tags=["remove-cell"]
for name, label in (("true", "true texts"), ("false", "false texts")):
    found = counts.loc["Held out", label]
    for kind in ("clean", "wrong"):
        glue(f"audit_{name}_{kind}", f"{found.get(kind, 0)} of {found.sum()}")

# %% [markdown]
# In the held-out half, {glue:text}`audit_true_clean` true texts are clean, and
# {glue:text}`audit_true_wrong` are called wrong. Of the false texts, {glue:text}`audit_false_wrong`
# are called wrong and {glue:text}`audit_false_clean` are clean. So "clean" can be trusted, but a
# count of faulty texts is unfair to a system that writes freely. For such a system,
# {cite:t}`dusek2020` ask an entailment model whether the text and the facts imply each other.
# [A later chapter](checking.ipynb) builds such a checker.
#
# ## What T5-large gets wrong
#
# Here is how the checker and the paper's four metrics divide all the outputs of the ten runs.

# %% tags=["hide-input"]
real = real_verdicts(systems)
overlap = pd.crosstab(real["fact checker"], real["paper's metrics"])
overlap.rename(index={False: "passes", True: "flags"}, columns={False: "pass", True: "flag"})

# %% tags=["remove-cell"]
glue("audit_outputs", f"{len(real):,}")
glue("audit_faulty", f"{overlap.loc[True].sum():,}")
glue("audit_missed", f"{overlap.loc[True, False] / overlap.loc[True].sum():.0%}")
glue("audit_paper_only", int(overlap.loc[False, True]))

# %% [markdown]
# The checker finds a fault in {glue:text}`audit_faulty` of the {glue:text}`audit_outputs` outputs,
# and the paper's metrics pass {glue:text}`audit_missed` of those. The
# {glue:text}`audit_paper_only` that only the paper flags are nearly all RHO errors, raised by
# things such as "he" for a name, or a missing capital.


# %% tags=["hide-input", "helpers"]
def fault_kinds_chart(kinds):
    """Bars for the texts with each kind of fault."""
    labels = {True: "also flagged by the paper's metrics", False: "passed by the paper's metrics"}
    frame = kinds.assign(seen=kinds["seen"].map(labels))
    order = frame.groupby("kind")["texts"].sum().sort_values(ascending=False).index.tolist()
    colours = alt.Scale(domain=list(labels.values()), range=[GREY, ORANGE])
    return (
        alt.Chart(frame, width=240)
        .mark_bar()
        .encode(
            alt.X("texts:Q", title="Texts per run"),
            alt.Y("kind:N", sort=order, title=None),
            alt.Color("seen:N", scale=colours, title=None),
            tooltip=["system", "kind", "seen", "texts"],
        )
        .facet(
            column=alt.Column("system:N", title=None),
            title="What T5-large gets wrong: published Standard test, mean of five runs",
            description="Bars of the texts with each kind of fault, with and without relations.",
        )
    )


def fault_kinds(systems):
    """The texts per run with each kind of fault, by whether the paper's metrics flag them."""
    texts = Counter(
        (system, kind.replace("_", " "), paper_flags(row))
        for system, runs in systems.items()
        for scores in runs.values()
        for row in scores.per_item
        for kind in sorted({fault["kind"] for fault in row["faults"]})
    )
    rows = [(*key, count / len(systems[key[0]])) for key, count in sorted(texts.items())]
    return pd.DataFrame(rows, columns=["system", "kind", "seen", "texts"])


# %% tags=["hide-input"]
fault_kinds_chart(fault_kinds(systems))

# %% [markdown]
# A text with several kinds of fault is counted under each. The commonest faults are additions: the
# model has said all that the plan holds, and goes on. It repeats a fact, or invents one, often out
# of an exhibit's type, as in "decorated with" followed by the name of a vase. The paper's metrics
# miss many such inventions, and most wrong predicates, such as a find spot given for a place of
# origin. Without relations in the input, comparisons are dropped far more often, wholly or in part.
#
# ## A test over runs
#
# The paper's test treats the ten trained models as fixed. But the claim is about a *method*, and
# each run is one draw from it. If relations made no difference, the labels "with" and "without"
# could be dealt to the runs in any way. With five runs on each side there are only $\binom{10}{5}$
# ways, so we can try them all:
#
# $$
# p_\text{runs} = \frac{\#\{\text{ways with } |d'| \ge |d|\}}{\binom{10}{5}}.
# $$

# %%
totals = run_totals(systems)["relation_errors"].tolist()
ways = np.array(list(combinations(totals, 5)))  # The first is the real one.
gaps = 2 * ways.sum(axis=1) - sum(totals)
extreme = abs(gaps) >= abs(gaps[0])
print(f"p = {extreme.sum()}/{len(gaps)} = {extreme.mean():.3f}")

# %% tags=["hide-input"]
null_chart(gaps / 5, gaps[0] / 5, "Relation errors, with whole runs dealt at random")

# %% [markdown]
# Compare this with the last chapter's histogram. The real difference is the same, but chance now
# reaches it. Where two systems' runs share seeds, the test is *paired* instead, and swaps only
# within each pair.
#
# Which test should we believe? Give both a case with no difference to find: two runs of a system
# against two other runs of the *same* system.


# %% tags=["hide-input", "helpers"]
def false_alarm_chart(tests, title):
    """How often each test finds a difference where there is none."""
    by_test = tests.assign(different=tests["p"] < LEVEL).groupby(["metric", "test"], sort=False)
    frame = by_test["different"].agg(splits="size", different="sum").reset_index()
    frame["share"] = (frame["different"] / frame["splits"]).round(4)
    frame["label"] = frame["different"].astype(str) + " of " + frame["splits"].astype(str)
    x = alt.X("share:Q", title="Splits called different", scale=alt.Scale(domain=[0, 1]))
    bars = alt.Chart(frame).encode(
        x.axis(format="%", tickCount=5),
        alt.Y("metric:N", sort=None, title=None),
        yOffset="test:N",
        tooltip=["metric", "test", "different", "splits"],
    )
    colour = alt.Color("test:N", scale=alt.Scale(range=[ORANGE, BLUE]), title="Test")
    promised = alt.Chart(pd.DataFrame({"share": [LEVEL]})).encode(x)
    promised = promised.mark_rule(strokeDash=[4, 3], color=INK)
    # A label stands inside a long bar, or else clear of both its bar and the dashed line.
    labels = bars.encode(text="label")
    inside = labels.mark_text(align="right", dx=-4, color="black").transform_filter(
        "datum.share >= 0.4"
    )
    beside = labels.mark_text(align="left", dx=6).transform_filter("datum.share < 0.4")
    beside = beside.transform_calculate(share=f"max(datum.share, {LEVEL})")
    return (bars.mark_bar().encode(colour) + inside + beside + promised).properties(
        width=420,
        height=190,
        title=alt.Title(
            title, subtitle=f"The dashed line is the {LEVEL:.0%} that a test promises."
        ),
        description=f"{title}: bars of how often each test reports a difference.",
    )


def split_tests(groups, size):
    """Both tests' p-values, for every two disjoint sets of `size` runs of one system."""
    rows = []
    for runs in groups:
        sets = combinations(range(len(runs)), size)
        splits = [(a, b) for a, b in combinations(sets, 2) if set(a).isdisjoint(b)]
        for metric in ("relation_errors", "rho", "faulty_items"):
            errors = pd.DataFrame([run.column(metric) for run in runs]).to_numpy()
            for a, b in splits:
                for name, test in (("over items", p_items), ("over runs", p_runs)):
                    rows.append((DETECTORS[metric], name, test(errors[[*a]], errors[[*b]])))
    return pd.DataFrame(rows, columns=["metric", "test", "p"])


# %%
with_relations, without = (list(runs.values()) for runs in systems.values())
halves = split_tests([with_relations, without], size=2)
false_alarm_chart(halves, "Two runs against two others of the same system")

# %% [markdown]
# The test over items finds a difference again and again. That is not quite a fair contest, since
# with two runs on each side $p_\text{runs}$ cannot fall below one third. So we also deal all ten
# runs into two teams of five, in every possible way. The teams then differ by chance alone.

# %%
teams = split_tests([with_relations + without], size=5)
false_alarm_chart(teams, "All ten runs dealt into two teams of five")

# %% [markdown]
# The test over runs gives no more false positives than its level allows, as an exact test must. The
# test over items answers its own question correctly, for these models do differ. It is the wrong
# question for comparing methods.
#
# ## Do relations still help?
#
# Two more tools complete the comparison. A **bootstrap interval** redraws both the runs and the
# items with replacement, and keeps the middle 95% of the differences. **Holm's correction** allows
# for testing $m$ metrics at once: it multiplies the smallest p-value by $m$, the next by $m - 1$,
# and so on, never letting one fall below the one before.


# %% tags=["hide-input", "helpers"]
def comparison_frame(comparison):
    """A comparison of the released systems, with a row for each metric."""
    rows = {
        DETECTORS[metric]: {
            WITH: f"{result['mean_a']:.1f}",
            WITHOUT: f"{result['mean_b']:.1f}",
            "difference, 95% interval": "{:z.0f} to {:z.0f}".format(*result["interval"]),
            "p items": f"{result['p_items']:.3f}",
            "p items, Holm": f"{result['p_items_holm']:.3f}",
            "p runs": f"{result['p_runs']:.3f}",
            "p runs, Holm": f"{result['p_runs_holm']:.3f}",
        }
        for metric, result in comparison.items()
        if result
    }
    return pd.DataFrame(rows).T


# %%
comparison = compare_scores(with_relations, without, metrics=[*PAPER_ALARMS, "faulty_items"])
comparison_frame(comparison)

# %% tags=["remove-cell"]
faulty, relation = comparison["faulty_items"], comparison["relation_errors"]
glue("audit_with", f"{faulty['mean_a']:.0f}")
glue("audit_without", f"{faulty['mean_b']:.0f}")
glue("audit_p_faulty", f"{faulty['p_runs']:.3f}")
glue("audit_p_relation", f"{relation['p_runs']:.3f}")

# %% [markdown]
# The advantage survives the better metric: {glue:text}`audit_with` faulty texts per run with
# relations, and {glue:text}`audit_without` without. It does not quite survive the stricter test,
# which gives p = {glue:text}`audit_p_faulty` for faulty texts and
# p = {glue:text}`audit_p_relation` for relation errors, even before correction. The intervals for
# those two exclude zero, but a bootstrap of five runs tends to be too narrow, so trust the exact
# test.
#
# This is not evidence that relations are useless. These ten runs point the paper's way and are too
# few to settle it, and they are one setting among the many that the paper reports.

# %% [markdown]
# ## Summary
#
# - A metric is a classifier. Test it on good texts, on planted errors and on real outputs.
# - The paper's metrics pass {glue:text}`audit_missed` of the faulty texts that the fact checker
#   finds in T5-large's outputs.
# - To compare methods, shuffle whole runs. A test that shuffles items finds differences between
#   seeds.
#
# ## Exercises
#
# **1.** Write a true text for `item` that the checker flags, and a poor one that it passes. What
# does each show?

# %% [markdown] tags=["solution"]
# Any wording outside the grammar is flagged: try "It consists of" for a material. And a text that
# says the same facts in a bewildering order passes, as does one with "a" for "an". The checker
# measures faithfulness, within the wording that it knows. It says nothing of whether a text is
# good.

# %% [markdown]
# **2.** Write the exact *paired* test. It takes the difference in errors within each pair of runs,
# and tries every way of flipping their signs.


# %% tags=["solution"]
def paired_p(differences):
    """The share of the ways that give a sum at least as far from zero as the real one."""
    signs = product([1, -1], repeat=len(differences))
    return np.mean([abs(np.dot(way, differences)) >= abs(sum(differences)) for way in signs])


# %% tags=["check"]
paired_p = expect(paired_p, float)
assert paired_p([8, 5, 5]) == 2 / 8, (
    "Three pairs have eight ways. The real one counts, and so does its mirror image."
)
assert paired_p([0]) == 1, "A way that is exactly as far from zero as the real sum counts too."
for first, second in [([4, 0, 6, 5, 3], [1, 2, 2, 5, 0]), ([0, 1, 5, 2], [7, 3, 4, 6])]:
    expected = p_runs(np.c_[first], np.c_[second], paired=True)
    assert np.isclose(paired_p(np.subtract(first, second).tolist()), expected), (
        "The differences may have either sign. Compare the absolute values of their sums."
    )
print("Passed.")

# %% [markdown]
# **3.** What is the smallest $p_\text{runs}$ that three runs a side can give, unpaired and paired?
# How many pairs does it take to get below 0.05?

# %% [markdown] tags=["solution"]
# The real arrangement and its mirror image always count. Unpaired, that is 2 of $\binom{6}{3} = 20$
# ways, or 0.1. Paired, it is 2 of $2^3$, or 0.25. It takes six pairs, for $2/2^6 \approx 0.03$. A
# study with three seeds cannot reach significance in any one setting, however large the effect.
