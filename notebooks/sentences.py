# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Writing a sentence at a time
#
# In this chapter you will learn:
#
# - why a model that writes a whole text omits facts and misspells new names;
# - how to train on single sentences, with placeholders for the values;
# - how far that takes t5-small, and which part of the method does the work.
#
# This method is our own, and it is what `discourse-nlg train realiser` trains. Nothing is trained
# here. The live examples use the built-in corpus, and the figures come from stored runs.

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo, cpu or paper
results: str = "_build/results"

# %% tags=["hide-input"]
import re
from collections import Counter
from statistics import fmean

import pandas as pd
from IPython.display import Markdown, display

from discourse_nlg.analysis import (
    BOTH,
    FOLLOW_UPS,
    WITH,
    by_name,
    conditions,
    corpus_figures,
    realisation_findings,
    realisation_results,
    released_systems,
    selection_figures,
    texts_by_fault_kind,
)
from discourse_nlg.plots import (
    condition_chart,
    findings_table,
    labelled_texts,
    paired_table,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, listing, study_to_show
from discourse_nlg.realisation import (
    RealisationConfig,
    Sentences,
    filled,
    load_corpus,
    load_tokenizer,
    verdict_of,
    with_placeholders,
)

check_parameters(globals())
use_book_style()


# %% tags=["hide-input", "helpers"]
def per_100(totals, metric):
    """The mean over runs of a metric per 100 texts, from each run's totals on one test set."""
    counted = [each for each in totals if each.get(metric) is not None]
    if not counted:
        return "not run"
    return f"{fmean(100 * each[metric] / each['items'] for each in counted):.1f}"


def on(test, runs):
    """The totals of those runs that were scored on a test set."""
    return [run.scores[test] for run in runs if test in run.scores]


def verdict_counts(rows):
    """How many texts got each verdict, and how many wrong ones have two sorts of fault."""
    counts = Counter(map(verdict_of, rows))
    wrong = [{f["kind"] for f in row["faults"]} for row in rows if verdict_of(row) == "wrong"]
    comparisons = {"comparison_dropped", "comparison_added", "comparison_flipped"}
    return {verdict: counts[verdict] for verdict in ("clean", "unjudged", "wrong")} | {
        "a fact added or left out": sum(bool(k & {"unsupported", "omitted"}) for k in wrong),
        "a wrong comparison": sum(bool(kinds & comparisons) for kinds in wrong),
    }


def with_verdict(row):
    """A stored text, followed by the fact checker's verdict on it."""
    return f"{row['output']} [{verdict_of(row)}]"


# %% tags=["remove-cell"]
profile, store = study_to_show(profile, results)
stored, cell = realisation_results(store, profile), ("few", 5)
whole, ours, whole_on_new = (
    list(stored.control(name).seeds("rstt2t", *cell).values())
    for name in ("", "sentences", "new values")
)
on_all_data = stored.control("sentences").seeds("rstt2t", "few", 100).values()
plain, plain_on_new = (
    stored.control(name).seeds("factt2t", *cell).values() for name in ("", "new values")
)
large = [scores.totals for scores in released_systems()[WITH].values()]
claim = by_name(realisation_findings(stored, FOLLOW_UPS))["sentences_beat_whole_texts"]
kinds = texts_by_fault_kind(row for run in whole for test in BOTH for row in run.items[test])
novelty = corpus_figures()["novelty"]["standard"]
for name, value in {
    "whole": per_100(on("standard", whole), "faulty_items"),
    "ours": per_100(on("standard", ours), "faulty_items"),
    "large": per_100(large, "faulty_items"),
    "kinds": " and ".join(f"“{kind.replace('_', ' ')}”" for kind, _ in kinds.most_common(2)),
    "seen_values": f"{novelty['values_in_training'] / novelty['values']:.0%}",
    "seen_sentences": f"{novelty['sentences_in_training'] / novelty['sentences']:.0%}",
}.items():
    glue(f"sentences_{name}", value)

# %% [markdown]
# ## Two faults of whole texts
#
# **The model loses its place.** With 5% of the training data, the paper's best variant, `rstt2t`,
# writes {glue:text}`sentences_whole` faulty texts in 100 on the Standard test. The commonest kinds
# of fault are {glue:text}`sentences_kinds`. Nothing in the model keeps count of the facts that it
# has already stated.
#
# **It cannot spell new names.** The Standard test cannot show this, since
# {glue:text}`sentences_seen_values` of its values also occur in the full
# training set. But the plans are in lower case, so the model must guess a new name's capitals. T5's
# vocabulary also lacks many letters, and a letter that it lacks becomes the token `<unk>`:

# %%
tokenizer = load_tokenizer("google-t5/t5-small")
for name in ("Kyoto", "Łódź", "Αθήνα"):
    print(name, "→", tokenizer.decode(tokenizer(name, add_special_tokens=False).input_ids))

# %% [markdown]
# No amount of training can bring those letters back.
#
# ## One sentence for each node
#
# In the museum corpus, each top-level node of a plan is one sentence of its text. So a loop can
# keep the place, and the model need only word one node. Each training row becomes several short
# pairs of an input and a sentence:

# %%
corpus = load_corpus("builtin")
item = next(row for row in corpus.challenge if " Unlike" in row.text and len(row.plan.facts) == 5)
system = Sentences(RealisationConfig(system="sentences"), corpus.description)
print(item.text)
for source, sentence in system.pairs(item):
    print(f"\nInput:    {source}\nSentence: {sentence}")

# %% [markdown]
# Each input has the facts of one node, in their templates. A colon marks an elaboration, and
# "likewise" or "however" a comparison. It begins with the first word of the sentence before, so
# that the model can choose between "It" and "This bell".
#
# If a row's sentences do not match its nodes, the whole text is learned as one pair.

# %% tags=["remove-input"]
listing(Sentences.pairs)

# %% [markdown]
# ## Placeholders for the values
#
# In those pairs, each value has become a *placeholder* such as `X1`. This is known as
# delexicalisation. The model learns where a value goes, and never reads or writes the value
# itself.

# %%
slots = {"X1": "bell", "X2": "Bruges"}
sentence = with_placeholders("This is a bell from Bruges.", slots)
sentence

# %% [markdown]
# Afterwards we put the plan's own values back, and correct "a" or "an". So a name comes out as it
# was given, in any script.

# %%
filled(sentence, {"X1": "inkwell", "X2": "Łódź"})

# %% [markdown]
# There is a price. The model cannot choose its words to suit a value that it does not see. So a
# value that the training texts reword, such as "no" in "not for children", gets no placeholder.
#
# ## How many texts are still faulty?
#
# **With 5% of the training data, t5-small writes {glue:text}`sentences_ours` faulty texts in 100
# on the Standard test, against {glue:text}`sentences_whole` for whole texts.** The authors'
# T5-large outputs with relations have {glue:text}`sentences_large`, though we do not know how much
# data those models saw.
#
# The table gives faulty texts per 100, as means over the runs. The test set of [new
# values](reference/realisation.md#the-test-set-of-new-values) is the Standard test with dates,
# places, makers, materials and types that training lacks. The last column counts the names that
# are missing or not spelt as given, per 100 of its texts.

# %% tags=["hide-input"]
compared = {
    "t5-small, sentences": [on(test, ours) for test in (*BOTH, "new_values")],
    "The same, on all the data": [on(test, on_all_data) for test in (*BOTH, "new_values")],
    "t5-small, whole texts": [*(on(test, whole) for test in BOTH), on("new_values", whole_on_new)],
    "The same, with no relations": [
        *(on(test, plain) for test in BOTH),
        on("new_values", plain_on_new),
    ],
    "T5-large, released": [large, [], []],
}
pd.DataFrame.from_dict(
    {
        name: {
            "Runs": len(standard),
            "Standard": per_100(standard, "faulty_items"),
            "Challenge": per_100(challenge, "faulty_items"),
            "Runs on new values": len(new),
            "New values": per_100(new, "faulty_items"),
            "Misspelt names": per_100(new, "misspelt_names"),
        }
        for name, (standard, challenge, new) in compared.items()
    },
    orient="index",
)

# %% [markdown]
# We used the fact checker on validation plans while we designed the method, so it is not an
# independent judge. We chose nothing by the paper's own metrics. Here they are on the
# Standard test, again per 100 texts.

# %% tags=["hide-input"]
paper_metrics = {
    "Relation errors": "relation_errors",
    "RHO": "rho",
    "Lexical hallucinations": "lexical_hallucinations",
    "Mistaken identity": "mistaken_identity",
}
pd.DataFrame.from_dict(
    {
        name: {title: per_100(standard, metric) for title, metric in paper_metrics.items()}
        for name, (standard, _, _) in compared.items()
    },
    orient="index",
)

# %% [markdown]
# Our [rule for a verdict](scoreboard.ipynb) needs six pairs of runs that share a seed and a
# precision. It counts both tests together. Its whole-text runs are those that were also tested on
# new values, so its figures differ a little from those above.

# %% tags=["remove-input"]
display(findings_table([claim]), paired_table([claim]))

# %% [markdown]
# ### The same plans, side by side
#
# These are the first items of the Standard test on which most of the authors' five T5-large runs
# with relations go wrong. Their texts are not ours to pass on, so the table gives the faults in
# them. Our texts are from the first seed.

# %% tags=["hide-input"]
theirs = zip(*(scores.per_item for scores in released_systems()[WITH].values()), strict=True)
hard = [(n, rows) for n, rows in enumerate(theirs) if sum(row["faulty_items"] for row in rows) > 2]
for index, rows in hard[:3] if ours and whole else ():
    faults = ", ".join(kind.replace("_", " ") for kind in sorted(texts_by_fault_kind(rows)))
    texts = {"Whole texts": whole[0], "Sentences": ours[0]}
    shown = {name: with_verdict(run.items["standard"][index]) for name, run in texts.items()}
    display(labelled_texts({"T5-large": f"Item {index + 1}. Faults: {faults}.", **shown}))

# %% [markdown]
# ## Choosing among the beam's texts
#
# So far, each text is as the model first wrote it. The command `realise` goes further. It [checks
# each text](reference/realisation.md#how-realise-checks-a-text), and replaces a faulty one with
# another from the beam if it can. The checker is bound to like its own choices, so we judge them by
# the paper's metrics. These counts are for one seed, on a sample of both test sets.

# %% tags=["hide-input"]
pd.DataFrame.from_dict(
    {
        name: {"Texts": figures["first"]["items"], "Replaced": figures["replaced"]}
        | {
            title: f"{figures['first'][metric]} → {figures['chosen'][metric]}"
            for title, metric in paper_metrics.items()
        }
        for name, system in (("Sentences", "sentences"), ("Whole texts", "finetuned"))
        for figures in [selection_figures()[system]]
    },
    orient="index",
)

# %% [markdown]
# Choosing removes many of the whole texts' omissions. It has little to do for the sentences.
#
# ## Which part does the work?
#
# The method changes three things at once: the unit that the model writes, the placeholders, and an
# input that shows how the facts are grouped. Each control below takes one thing away. The `factt2t`
# row takes away the relations instead, which asks the paper's question again. The top row is the
# whole method, and the bottom row is the paper's. The controls have too few seeds for a verdict.

# %% tags=["hide-input"]
controls = conditions(
    stored,
    *cell,
    ("rstt2t", "sentences"),
    ("rstt2t", "sentences, whole texts"),
    ("rstt2t", "sentences, no placeholders"),
    ("factt2t", "sentences"),
    ("rstt2t", ""),
)
caption = f"{stored.caption}; few-shot, 5%; both test sets"
condition_chart(controls, "faulty_items", caption) if ours else Markdown("*Not run.*")

# %% tags=["remove-cell"]
for name, (control, variant, test) in {
    "on_new": ("sentences", "rstt2t", "new_values"),
    "unsplit": ("sentences, whole texts", "rstt2t", "standard"),
    "copied": ("sentences, no placeholders", "rstt2t", "new_values"),
    "unrelated": ("sentences", "factt2t", "standard"),
}.items():
    runs = stored.control(control).seeds(variant, *cell).values()
    glue(f"sentences_{name}", per_100(on(test, runs), "faulty_items"))

# %% [markdown]
# Each part seems to do a job of its own. These figures are faulty texts per 100.
#
# - **Placeholders copy new names.** Without them, the set of new values has
#   {glue:text}`sentences_copied`, against {glue:text}`sentences_on_new`.
# - **Single sentences make fewer faults.** Whole texts from the same input have
#   {glue:text}`sentences_unsplit` on the Standard test, against {glue:text}`sentences_ours`, and
#   vary much more from seed to seed.
# - **Relations still matter.** Without them, the Standard test has
#   {glue:text}`sentences_unrelated`, against {glue:text}`sentences_ours`. The model must then
#   notice for itself whether two facts share a value.
#
# ## Why not prompt a chat model?
#
# **A small chat model is much less faithful than our fine-tuned t5-small.** The system `prompted`
# trains nothing. It gives SmolLM2-1.7B-Instruct some instructions, three examples and the flat
# input. The paper's metrics do not suit its free wording, since they count "whereas" as an error.
# So the table gives the fact checker's three verdicts on the Challenge test, from one run of each
# system.

# %% tags=["hide-input"]
asked = {
    "Prompted, with relations": ("prompted", "rstt2t"),
    "Prompted, without": ("prompted", "factt2t"),
    "t5-small, sentences": ("sentences", "rstt2t"),
}
verdicts = {}
for name, (control, variant) in asked.items():
    run = stored.control(control).seeds(variant, *cell).get(1)
    verdicts[name] = verdict_counts(run.items["challenge"]) if run else {"clean": "not run"}
pd.DataFrame.from_dict(verdicts, orient="index").fillna("")

# %% [markdown]
# The checker is too strict with free wording. An unjudged text may well be true, and so may a wrong
# one that only rewords a stock phrase, with "features" for "has". The last two columns count the
# wrong texts with faults that such rewording is less likely to cause. The comparison also favours
# our system, whose input shows how the facts are grouped and when to write "other". A larger chat
# model may do better, and you can [try one at an
# endpoint](reference/realisation.md#prompting-a-chat-model).

# %% [markdown]
# ```{warning}
# This corpus suits the method unusually well. A program wrote its texts from a small grammar, and
# {glue:text}`sentences_seen_sentences` of the Standard test's sentences occur word for word in the
# full training set. People reword their values and merge their sentences, so expect a smaller gain
# on texts that people wrote.
# ```
#
# ## Summary
#
# - Leave to a program what a program can do exactly: keeping the place in a plan, and copying a
#   name. The model is left with the wording of one sentence.
# - A test set whose values all occur in training cannot show whether a model copies new ones.
# - A metric that guided a design should not be its only judge.
#
# ## Exercises
#
# **1.** `realise` chooses among the beam's texts with the fact checker. Why do the stored runs not?

# %% [markdown] tags=["solution"]
# The same checker scores the runs. A text that was chosen because the checker passes it will pass
# again, whether it is right or merely has a fault that the checker cannot see. The score would
# measure the choice and not the model. The gain from choosing needs a judge that took no part in
# it, such as the paper's metrics or a reader.

# %% [markdown]
# **2.** The Standard test has no value that training lacks. Which scores in the first table would
# stay just as good if a model had only memorised the values, and which would not?

# %% [markdown] tags=["solution"]
# Standard and Challenge would stay as good, since recalling a value does as well there as copying
# it. The set of new values would expose such a model. Its texts would have a familiar value in
# place of the new one, which is a fault, or the new one with the wrong letters, which counts as a
# misspelt name.

# %% [markdown]
# **3.** Write a plain version of `filled`, with the module `re`. It takes a sentence and a
# dictionary of slots, and need not correct the articles. Take care: a value may itself look like a
# placeholder.


# %% tags=["solution"]
def fill(sentence, slots):
    """The sentence with the value of each placeholder in its place."""
    return re.sub(r"\bX\d+\b", lambda match: slots[match[0]], sentence)


# %% tags=["check"]
fill = expect(fill, str)
assert fill("This X1 is from X2.", {"X1": "jug", "X2": "Łódź"}) == "This jug is from Łódź.", (
    "Return the sentence with each placeholder replaced by its value."
)
assert fill("X1 and X10", {"X1": "a", "X10": "b"}) == "a and b", (
    "X10 is not X1 followed by 0. Match each placeholder as a whole word."
)
assert fill("The X1 is by X2.", {"X1": "X2 camera", "X2": "Leica"}) == (
    "The X2 camera is by Leica."
), "Replace all the placeholders in one pass, so that no value is searched again."
print("Passed.")
