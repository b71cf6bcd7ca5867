# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Describing any records
#
# In this chapter you will learn:
#
# - why a model that is left to itself writes false texts from true records;
# - how to let it choose the wording, while a program copies every value;
# - what that gains in truth and speed, and what it costs in style.
#
# `discourse-nlg describe` writes a text for each row of a table, with no training. It applies the
# lesson of [writing a sentence at a time](sentences.ipynb) to any subject, with
# [the last chapter's checker](checking.ipynb). The model's outputs here are stored, so the chapter
# loads no model.

# %% tags=["hide-input"]
import tempfile
from collections import Counter
from pathlib import Path

import altair as alt
import pandas as pd
from scipy.stats import binomtest

import discourse_nlg as dn
from discourse_nlg.analysis import benchmark, describing_figures, machine
from discourse_nlg.plots import BLUE, GREY, use_book_style
from discourse_nlg.publishing import expect, glue
from discourse_nlg.realisation import pattern_of

use_book_style()

# %% tags=["hide-input", "helpers"]
OURS = ("describe", "Flan-T5 alone")


def faults_table(labels):
    """The texts that are not labelled true, each with the reason."""
    rows = [each for each in labels.values() if each["label"] != "true"]
    frame = pd.DataFrame(rows).sort_values("label", kind="stable").rename(columns=str.capitalize)
    return frame.set_index("Label").rename_axis(None)


def challenge_chart(systems):
    """Each system's BLEU against its flagged texts, with a line for people's texts."""
    rows = [
        {"system": name, "BLEU": round(each["bleu"], 1), "flagged": len(each["faulty"])}
        for name, each in systems.items()
        if each["bleu"] is not None
    ]
    frame, title = pd.DataFrame(rows), "Flagged texts in 100 (lower is better)"
    frame["whose"] = ["Ours" if name in OURS else "Entrants" for name in frame["system"]]
    points = alt.Chart(frame).encode(
        alt.X("BLEU:Q", scale=alt.Scale(zero=False, padding=20)),
        alt.Y("flagged:Q", title=title),
        tooltip=["system", "BLEU", "flagged"],
    )
    colours = alt.Scale(domain=["Ours", "Entrants"], range=[BLUE, GREY])
    people = alt.Chart(pd.DataFrame({"flagged": [len(systems["references"]["faulty"])]}))
    people = people.encode(alt.Y("flagged:Q", title=title), tooltip=["flagged"])
    return alt.layer(
        people.mark_rule(strokeDash=[4, 4]),
        people.mark_text(align="left", x=4, dy=10, text="People's texts"),
        points.mark_circle(size=70).encode(alt.Color("whose:N", scale=colours, title=None)),
        points.mark_text(dy=-12).encode(text="system").transform_filter("datum.whose == 'Ours'"),
    ).properties(
        width=420,
        height=260,
        title="WebNLG 2020, unseen categories",
        description="BLEU against flagged texts, for each entrant and for our two systems.",
    )


# %% tags=["remove-cell"]
example, labels = describing_figures("example"), describing_figures("labels")["labels"]
texts, challenge = describing_figures("texts")["texts"], describing_figures("webnlg")
speed, systems = benchmark("describing"), challenge["systems"]
counts = Counter(each["label"] for each in labels.values())
fields = [field for text in texts.values() for field in text["fields"].values()]
worded = [field for field in fields if field["shape"] not in ("yes", "no")]
entrants = [each for name, each in systems.items() if name not in (*OURS, "references")]
plain_seconds = speed["unshared_transformers"]["seconds"]
row_by_row = speed["each_row"]["seconds"] / speed["each_row"]["rows"] * speed["table"]["rows"]
for name, value in {
    "records": len(labels),
    "false": counts["false"],
    "at_most": f"{binomtest(counts['false'], len(labels)).proportion_ci().high:.0%}",
    "unclear": counts["unclear"],
    "changed": sum(not field["has_value"] for field in worded),
    "reversed": counts["reversed"],
    "by_model": f"{sum(field['source'] == 'model' for field in worded) / len(worded):.0%}",
    "entries": challenge["entries"],
    "sample": challenge["sample"],
    **{f"bleu_{n}": f"{systems[name]['bleu']:.1f}" for n, name in enumerate(OURS)},
    **{f"flagged_{n}": len(systems[name]["faulty"]) for n, name in enumerate(OURS)},
    "bleu_rules": f"{systems['Baseline-FORGE2020']['bleu']:.1f}",
    "flagged_people": len(systems["references"]["faulty"]),
    "fewer": sum(len(each["faulty"]) < len(systems["describe"]["faulty"]) for each in entrants),
    "entrants": len(entrants),
    "rows": f"{speed['table']['rows']:,}",
    "seconds": f"{speed['table']['seconds']:.0f}",
    "hours": f"{row_by_row / 3600:.1f}",
    "saved": f"{speed['saved_wording']['seconds']:.1f}",
    "unshared": speed["unshared_describe"]["rows"],
    "writer": f"{plain_seconds / speed['unshared_ctranslate2']['seconds']:.1f}",
    "whole": f"{plain_seconds / speed['unshared_describe']['seconds']:.1f}",
    "machine": machine(speed["provenance"]).rpartition(",")[0],
}.items():
    glue(f"describing_{name}", value)

# %% [markdown]
# ## A model alone
#
# Here is a small table, and what Flan-T5 writes when it is asked to describe each row.

# %%
records = pd.DataFrame(example["records"])
records

# %%
print(*example["alone"], sep="\n")

# %% [markdown]
# The texts are fluent, but the second has two faults. The model's tokenizer has no "Ł" or "ą", so
# a name has lost half its letters. And a price has become a "price range".
#
# ## Step 1: from a draft to a pattern
#
# We give the model only two or three fields at a time, and take four drafts from its beam. In each
# draft, we replace the values by slots. The result is a *pattern*, which a program can fill in. So
# no value that the model writes ever reaches a text.
#
# A draft may still add something, as "range" does. So each field must be stated in one of a few
# safe forms, such as "has a *field* of *value*" or "made by *value*" for a maker. A draft with any
# other words is refused.

# %%
group = (("maker", "text"), ("price", "text"))
values = {"{subject}": "Oat Bar", "{maker}": "Field & Fork", "{price}": "£1.20"}
for draft in example["drafts"]:
    pattern = pattern_of(draft, group, values)
    print(draft, "\n   ", pattern.text if pattern else "Refused.")

# %% [markdown]
# ## Step 2: check it on other rows
#
# The first pattern that remains is filled in for up to four rows, and the entailment checker reads
# each sentence. If it flags any, we try the next pattern. If none is left, we ask the model about
# each field alone. The last resort is a plain sentence made by rule, so no fact is lost.
#
# A yes/no field always gets a rule's sentence, because models often drop a "no".
#
# ## Step 3: fill in the rest
#
# The rows of a table share their columns, so they can share their patterns. These are saved as a
# *wording*, which a person can read and edit.

# %%
print(example["wording"])

# %% [markdown]
# With the wording, no model is needed. A repeated name becomes "it" where that is safe.

# %%
with tempfile.TemporaryDirectory() as folder:
    wording = Path(folder, "wording.toml")
    wording.write_text(example["wording"], "utf-8")
    print(*dn.describe(records, wording=wording)["text"], sep="\n")

# %% [markdown]
# That also makes it fast. A table of {glue:text}`describing_rows` rows took
# {glue:text}`describing_seconds` seconds, or {glue:text}`describing_saved` from a saved wording
# ({glue:text}`describing_machine`). Asking the same model for each row would take about
# {glue:text}`describing_hours` hours, by an estimate from a few rows.
#
# Records that share no columns gain much less. The model runs in CTranslate2, which is
# {glue:text}`describing_writer` times as fast as plain transformers. But `describe` also has to
# start and to check its drafts, so on {glue:text}`describing_unshared` such records it was
# {glue:text}`describing_whole` times as fast.
#
# ## How often is a text false?
#
# **Of {glue:text}`describing_records` texts for new records, {glue:text}`describing_false` were
# false, and {glue:text}`describing_unclear` more could be misread.** There were
# {glue:text}`describing_changed` changed values and {glue:text}`describing_reversed` reversed
# yes/no fields. The records are model-written, of ten kinds, and the texts are model-labelled.
#
# The true rate may be higher. The sample is small, so its 95% interval reaches
# {glue:text}`describing_at_most`. Two earlier sets of 100 records also gave more false texts, and
# we changed the method after each. We described this third set once, and stopped there.

# %% tags=["remove-input"]
faults_table(labels)

# %% [markdown]
# Most of these come from a column whose name can be read in two ways. Safety also
# has a cost. The model worded only {glue:text}`describing_by_model` of the fields that it was
# allowed to, where we had aimed for 85%. The rest got a rule's sentence, which is often stiff.
#
# ## Beside the WebNLG challenge
#
# **On WebNLG, `describe` is far behind in BLEU, and we cannot show that it is more faithful than
# the entrants.** We ran it on the {glue:text}`describing_entries` entries of the 2020 challenge's
# unseen categories {cite:p}`castroferreira2020`. Flan-T5 has been trained on the other categories,
# so we leave those out. Our own checker chose the sentences, so a different entailment model,
# MiniLM, judged a sample of {glue:text}`describing_sample` texts from each system.

# %% tags=["remove-input"]
challenge_chart(systems)

# %% [markdown]
# The method cuts Flan-T5's flagged texts from {glue:text}`describing_flagged_1` to
# {glue:text}`describing_flagged_0`, but {glue:text}`describing_fewer` of the
# {glue:text}`describing_entrants` entrants and baselines have fewer. The judge also flags
# {glue:text}`describing_flagged_people` of the texts that people wrote, so it cannot rank systems
# that are near that level.
#
# BLEU falls from {glue:text}`describing_bleu_1` to {glue:text}`describing_bleu_0`, which is below
# the rule-based baseline's {glue:text}`describing_bleu_rules`. People merge their sentences and
# shorten names, while `describe` writes short sentences and copies "Train (band)" as it is. Use it
# where a text must be true, and a [trained realiser](webnlg.ipynb) where it must read well. The
# [reference](reference/describing.md) has its options.
#
# ## Summary
#
# - Let the model choose the words between the values, and let a program copy the values.
# - A table needs only a few patterns, so they can be checked with care, and even read by a person.
# - The texts are seldom false, but they are plainer than a model's own.
#
# ## Exercises
#
# **1.** The pattern "{subject} was a {occupation}" is true of the four rows that it was checked on.
# Why might it be false of a fifth?

# %% [markdown] tags=["solution"]
# "Was" says that the person has died or left the job, which no field states. The four rows may all
# have been of people who have died. A pattern must hold nothing that is true of some rows only.

# %% [markdown]
# **2.** A pattern serves a row only if the row has a value for each of its fields. Given some
# patterns' `fields`, and a `row` in which a gap is "", return those that serve it, largest first.


# %% tags=["solution"]
def serving(fields, row):
    """Those of the tuples in `fields` whose every name has a value in `row`, longest first."""
    return sorted((names for names in fields if all(row[n] for n in names)), key=len, reverse=True)


# %% tags=["check"]
serving = expect(serving, list)
known = [("maker",), ("maker", "price")]
assert serving(known, {"maker": "Tarn Mill", "price": ""}) == [("maker",)], (
    "A pattern needs every one of its fields, and an empty cell is no value."
)
assert serving(known, {"maker": "Łąka", "price": "€0.85"}) == known[::-1], (
    "Both patterns serve a full row. Put the one with more fields first."
)
known = [("price",), ("colour", "maker", "price"), ("maker", "price")]
assert list(map(len, serving(known, dict.fromkeys(known[1], "a value")))) == [3, 2, 1], (
    "Sort the patterns by their number of fields, and not by their names or the order given."
)
print("Passed.")

# %% [markdown]
# **3.** One false text above says "East Germanic is a branch of Gothic". It came from a column
# called `branch`, and the checker passed it. Why could the checker not help, and what could the
# table's owner do?

# %% [markdown] tags=["solution"]
# The checker sees only the same column's name, which does not say whether Gothic has the branch or
# belongs to it. The owner knows, and can rename the column `belongsToBranch`, or edit that one
# pattern in the wording.
