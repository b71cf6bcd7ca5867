# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # When people wrote the texts
#
# In this chapter you will learn:
#
# - why a finding on a generated corpus need not carry over to human writing;
# - how another corpus's plans become the same four inputs;
# - how to measure relation errors when writers are free to leave a relation unsaid.
#
# Nothing is trained here. The page draws the runs that `discourse-nlg study --corpus weather`
# stored.

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo, cpu or paper
results: str = "_build/results"

# %% tags=["remove-cell"]
import re
from statistics import fmean

import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis import (
    WEATHER_CLAIM,
    answer_by_form,
    conditions,
    error_rate,
    findings_by_form,
    realisation_findings,
    weather_figures,
    weather_results,
)
from discourse_nlg.plots import (
    condition_chart,
    findings_table,
    labelled_texts,
    paired_table,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, study_to_show
from discourse_nlg.realisation import (
    VALUE_METRICS,
    VARIANTS,
    WEATHER_DESCRIPTION,
    WEATHER_TEST,
    cued_relations,
    model_input,
    portion_size,
    read_weather_row,
)
from discourse_nlg.study.grids import WEATHER_PORTION, weather_grid

check_parameters(globals())
use_book_style()


# %% tags=["hide-input", "helpers"]
def cue_table(figures, rows):
    """The share of test texts that cue each relation, where the plan has it and where not."""
    cued = {name: set(lines) for name, lines in figures["cued"].items()}
    texts = {
        "References": [
            (line, [name for name in cued if line in cued[name]])
            for line in range(1, figures["rows"]["test"] + 1)
        ]
    }
    for name, (_, runs) in rows.items():
        items = (item for run in runs for item in run.items[WEATHER_TEST])
        texts[name] = [(i["line"], cued_relations(i["output"], WEATHER_DESCRIPTION)) for i in items]
    return pd.DataFrame(
        {
            (relation.capitalize(), heading): {
                writer: _share([relation in cues for n, cues in some if (n in lines) == planned])
                for writer, some in texts.items()
            }
            for relation, lines in figures["planned"].items()
            for heading, planned in (("in the plan", True), ("not in the plan", False))
        }
    )


def _share(found):
    return f"{fmean(found):.0%}" if found else "not run"


# %% tags=["remove-cell"]
profile, store = study_to_show(profile, results)
stored, corpus = weather_results(store, profile), weather_figures()
variants = conditions(stored, "zero", WEATHER_PORTION)
(finding,) = realisation_findings(stored, [WEATHER_CLAIM])
shares = cue_table(corpus, variants)
rows, fillings = corpus["rows"], corpus["fillings"]
omitting = [
    bool(item["omitted_values"]) for run in stored.runs.values() for item in run.items[WEATHER_TEST]
]

for name, value in {
    "answer": answer_by_form(stored, WEATHER_CLAIM),
    "runs": f"{len(stored.runs)} of the {len(list(weather_grid(profile, {})))}",
    "setting": stored.caption,
    "basis": finding.basis or "no variant yet",
    "source": f"{sum(fillings['source'].values()):,}",
    "pool": f"{rows['train']:,}",
    "held_out": rows["validation"],
    "portion": WEATHER_PORTION,
    "trained": portion_size(rows["train"], WEATHER_PORTION),
    "test": rows["test"],
    "ambiguous": fillings["source"]["ambiguous"],
    "damaged": fillings["source"]["damaged"],
    "omitting": f"{sum(omitting) / len(omitting):.0%}" if omitting else "an unknown share",
    "unsure": rows["test"] - fillings["test"]["certain"],
    **{
        f"{relation.lower()}_{variant}": shares.at[variant, (relation, "in the plan")]
        for relation in ("Contrast", "Justify")
        for variant in VARIANTS
    },
    **{relation: len(lines) for relation, lines in corpus["planned"].items()},
    **{
        f"{relation}_cues": ", ".join(f"“{cue}”" for cue in wording.cues)
        for relation, wording in WEATHER_DESCRIPTION.relations.items()
    },
}.items():
    glue(f"weather_{name}", value)

# %% [markdown]
# ## Another corpus
#
# A program wrote the museum's texts, and it turns every contrast into "Unlike". A model that is
# told of a contrast has only to learn that one rule. People are less regular. They write "but" or
# "however", or leave the contrast for the reader to see. Do relations in the input still help?
#
# The weather corpus of {cite:t}`balakrishnan2019` lets us ask. Its annotators were given a question
# about the weather and a plan, and wrote an assistant's reply. A plan is made of *dialogue acts*,
# such as informing or recommending, each with its arguments. Two relations concern us: a
# *contrast*, and a *justification*, which gives the reason for some advice.
#
# Here is a row of our own in the corpus's form. The reply carries the plan's brackets, and has a
# placeholder where its writer gave a number.

# %%
plan = """[__DS_CONTRAST__
  [__DG_INFORM__ [__ARG_CONDITION_NOT__ frost ] ]
  [__DG_INFORM__ [__ARG_TEMP_LOW__ 3 ] ] ]"""
reply = """[__DS_CONTRAST__
  [__DG_INFORM__ You will be spared any [__ARG_CONDITION_NOT__ frost ] ] , though
  [__DG_INFORM__ it dips to [__ARG_TEMP_LOW__ __ARG_TEMP_LOW__ ] ] . ]"""
item = read_weather_row("\t".join(["1", "Shall I cover the tomatoes?", plan, reply])).item

inputs = {name: model_input(item.plan, name, description=WEATHER_DESCRIPTION) for name in VARIANTS}
labelled_texts(inputs | {"text": item.text})

# %% [markdown]
# These are the four variants of the earlier chapters: a tree (`struct`) or flat text (`t2t`), with
# relations (`rst`) or without (`fact`). The same code makes them for [a corpus of your
# own](reference/experiment.md). The model does not see the question. The flat variants are not
# fluent, since we wrote no templates for them, but they use only words that T5 knows. To be fair to
# the trees, we [start their labels from words](labels.ipynb).
#
# ## The data
#
# Training and validation
# : We draw these from the publishers' validation file, which has {glue:text}`weather_source` rows,
#   so our scores do not compare with theirs. We fill each placeholder from the plan, and leave out
#   {glue:text}`weather_ambiguous` rows where that is ambiguous and {glue:text}`weather_damaged`
#   where it fails. We also leave out every plan that their test set has. Of the rest,
#   {glue:text}`weather_held_out` are for validation and {glue:text}`weather_pool` for training. A
#   run takes {glue:text}`weather_portion`% of each, which is {glue:text}`weather_trained` training
#   rows: about as many as 5% of the museum's.
#
# Test
# : The publishers' `disc_test.tsv`, with {glue:text}`weather_test` rows. Of their plans,
#   {glue:text}`weather_contrast` have a contrast and {glue:text}`weather_justify` a justification.
#   We keep the {glue:text}`weather_unsure` references whose placeholders are ambiguous or cannot be
#   filled.
#
# ## Do relations help?
#
# **{glue:text}`weather_answer`**
#
# A *cue* is a word that signals a relation. For a contrast we take
# {glue:text}`weather_contrast_cues`, and for a justification {glue:text}`weather_justify_cues`. A
# text has a relation error if its cues signal other relations than the reference's do. We chose the
# cues on the training data. We fixed them before any run.
#
# The evidence is {glue:text}`weather_runs` planned runs ({glue:text}`weather_setting`). The answer
# rests on {glue:text}`weather_basis`, each run paired with its twin that has no relations.

# %% tags=["hide-input"]
condition_chart(variants, "relation_errors", stored.caption, [WEATHER_TEST])

# %% [markdown]
# The first table gives the same errors per 100 items, for both forms of input together and then
# for each. The claim favours the runs with relations, and their rivals are those without. The
# advantage is the rivals' errors minus the favoured runs'. The second table has the verdicts, by
# [the scoreboard's rule](scoreboard.ipynb#the-rule).

# %% tags=["hide-input"]
findings = [finding, *findings_by_form(stored, WEATHER_CLAIM)]
paired_table(findings)

# %% tags=["hide-input"]
findings_table(findings)

# %% [markdown]
# ## Which relation makes the difference?
#
# Errors are counted against the references, whose writers did not always follow the plan. A model
# cannot know when a writer will depart from it, so no model can reach zero errors. The first row of
# the table shows how closely the writers kept to it. Each figure is the share of test texts that
# have a cue for the relation, pooled over seeds.

# %% tags=["hide-input"]
shares

# %% [markdown]
# From flat input, a planned contrast gets its cue in {glue:text}`weather_contrast_rstt2t` of the
# texts with relations and {glue:text}`weather_contrast_factt2t` without. For a justification the
# figures are {glue:text}`weather_justify_rstt2t` and {glue:text}`weather_justify_factt2t`. From a
# tree, the contrast's figures are {glue:text}`weather_contrast_rststruct` and
# {glue:text}`weather_contrast_factstruct`, and the justification's are
# {glue:text}`weather_justify_rststruct` and {glue:text}`weather_justify_factstruct`.
#
# One might expect only the contrast to matter. It follows from a pattern across acts, such as two
# days with different weather. A justification is trivial to infer, since advice in this corpus
# always comes with its reason. So a gap for justifications is not for want of information. Probably
# the word "because", which only `rstt2t` has in its input, is easier to copy than a rule is to
# learn.
#
# ## Does the reply have the plan's values?
#
# The audit's fact checker knows only museums. We can still look for the plan's values in the text:
# its numbers, places, days and conditions. The first three scores are errors per 100 items. A value
# that the reference lacks too is not counted, since it may be reworded. A *foreign* value belongs
# to some other plan. The search reads no grammar, so it cannot tell whether a reply is true: "no
# rain" has the same value as "rain". BLEU and chrF measure the overlap with the references in
# words and in characters, from 0 to 100.


# %% tags=["hide-input", "helpers"]
def content_table(rows):
    """Errors in values per 100 items, BLEU and chrF, as means over seeds."""
    table = {
        name: {"Seeds": len(runs)}
        | {
            metric.replace("_", " ").capitalize(): fmean(
                error_rate(r, metric, [WEATHER_TEST]) for r in runs
            )
            for metric in VALUE_METRICS
        }
        | {
            title: fmean(r.scores[WEATHER_TEST][title.lower()] for r in runs)
            for title in ("BLEU", "chrF")
        }
        for name, (_, runs) in rows.items()
        if runs
    }
    if not table:
        return Markdown("*Values, BLEU and chrF: not run.*")
    return pd.DataFrame.from_dict(table, orient="index").round(1)


# %% tags=["hide-input"]
content_table(variants)

# %% [markdown]
# One text can omit several values. Over all these runs, {glue:text}`weather_omitting` of the texts
# omit at least one that their reference has. A small model trained on a few hundred rows is far
# from a usable assistant, so read the runs as a comparison of inputs only.
#
# ```{warning}
# A cue is only a sign of a relation. "But" in the wrong place counts as right, and "instead" in the
# right place as wrong. To judge the replies themselves, read them in the [explorer](explorer.md).
# ```
#
# ## Summary
#
# - The museum experiment's design carries over to any corpus whose plans mark relations.
# - With human references, some relation errors are the writers' own choices. Show the references'
#   rate beside the models'.
# - That a relation follows from the rest of the plan does not mean that a model will infer it.
#
# ## Exercises
#
# **1.** We count a relation error against the reference. We could count it against the plan: a cue
# where the plan has no relation, or none where it has one. Which variants would that favour, and
# what would the references score?

# %% [markdown] tags=["solution"]
# It would favour those with relations, which could score zero by always writing the cue that their
# input gives them. The references would score worse than such a model, since writers leave some
# relations unsaid and add others. The measure would reward obeying the plan, and not writing as
# people do.

# %% [markdown]
# **2.** In the museum corpus, a model without relations can work out every contrast by comparing
# two values, and the paper finds that with enough data it does. Suppose that the weather plans'
# contrasts also follow from their acts. What would you expect more data to do to the gap between
# the variants, and to the errors that remain?

# %% [markdown] tags=["solution"]
# The gap should close, since the label then adds nothing that enough data could not teach. What
# more data cannot remove is the writers' freedom: both kinds of model should level off at about the
# references' own rate of departing from the plan.

# %% [markdown]
# **3.** Write this chapter's relation error. `cues` gives each relation's cues, which are single
# words in lower case. `re.findall(r"\w+", text)` splits a text into words.


# %% tags=["solution"]
def cue_error(output, reference, cues):
    """Whether the two texts signal different sets of relations."""

    def signalled(text):
        words = re.findall(r"\w+", text.lower())
        return {name for name in cues if any(cue in words for cue in cues[name])}

    return signalled(output) != signalled(reference)


# %% tags=["check"]
cue_error = expect(cue_error, bool)
cues = {"contrast": ["but", "however"], "justify": ["because", "so"]}
assert cue_error("Dry and cold.", "Dry, but cold.", cues), (
    'The reference signals a contrast with "but" and the output does not, so return True.'
)
assert cue_error("Cold, so wrap up.", "Cold. Wrap up.", cues), "A needless cue is an error too."
assert not cue_error("Dry. However, it is cold.", "Dry, but cold.", cues), (
    "Any cue of a relation will do, in any letter case and beside any punctuation."
)
assert cue_error("Dry, so go out.", "Dry, but cold.", cues), (
    "Each text has one cue, but for different relations. Compare which relations they signal."
)
assert not cue_error("Dry but cold, but clear.", "Dry, but cold.", cues), (
    "A relation that is signalled twice counts once. Compare sets."
)
assert cue_error("Dry but cold.", "Dry but cold, so wrap up.", cues), (
    "The reference signals two relations, and the output only one. Look for every relation."
)
assert not cue_error("Some rain is also due.", "Rain is due.", cues), (
    'A cue must be a whole word. There is no "so" in "also".'
)
print("Passed.")
