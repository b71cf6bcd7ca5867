# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Planning and writing on WebNLG
#
# In this chapter you will learn:
#
# - how a standard benchmark records the plans that its writers followed;
# - how far a planner gets by counting alone;
# - how to set a score beside a published one, and how a benchmark can leak its answers.
#
# In WebNLG {cite:p}`gardent2017`, people wrote short texts from sets of up to seven *triples*, such
# as `Ada | birthPlace | London`. Its enriched release {cite:p}`castroferreira2018` also records how
# each text orders the triples and groups them into sentences. So both papers' questions can be
# asked of plans that people made. The test set has *seen* categories, which training has too, and
# *unseen* ones. The table sets our stored runs beside published results. It scores the texts by
# BLEU, and the plans by how often their order is one that a person chose.

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo shows the cpu profile's runs, which ship with the book.
results: str = "_build/results"

# %% tags=["hide-input"]
from statistics import fmean

import pandas as pd

from discourse_nlg.analysis import (
    ALL_DATA,
    PLAIN,
    REPAIRED,
    T5_BASE,
    T5_BASE_REPAIRED,
    by_name,
    core_minutes,
    recipe_trials,
    several_plans_figures,
    structurer_trials,
    webnlg_fault_figures,
    webnlg_figures,
    webnlg_findings,
    webnlg_output_figures,
    webnlg_runs,
    writing_trials,
)
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.pipeline import triples_document
from discourse_nlg.plots import dependency_drawing, findings_table, use_book_style
from discourse_nlg.publishing import check_parameters, expect, glue, listing, study_to_show
from discourse_nlg.realisation import (
    TRIPLES,
    CountingPlanner,
    Item,
    RealisationConfig,
    Sentences,
    parse_any_notation,
    plan_of,
    sentences_in,
    triple_text,
)
from discourse_nlg.structuring import SYSTEMS
from discourse_nlg.study import Store, study_runs
from discourse_nlg.study.grids import WEBNLG_PORTION

check_parameters(globals())
use_book_style()

# %% tags=["hide-input", "helpers"]
SETS = ("seen", "unseen")
GROUPING = ("counts", "depstructurer", "pairwise")  # The planners that make sentences.
COLUMNS = ["All", "Seen", "Unseen", "Seeds", "Core-minutes"]
CITED = {
    "BLEU": {
        "t5-small": ("56.34", "65.05", "45.37"),
        "t5-base": ("", "64.64", "52.55"),
        "T5-large": ("59.70", "64.71", "53.67"),
    },
    "order": {
        "Random": ("31", "29", "35"),
        "Majority": ("48", "51", "44"),
        "GRU": ("35", "56", "10"),
        "Transformer": ("34", "56", "9"),
    },
    "grouping": {
        "Random": ("29", "29", "30"),
        "Majority": ("27", "45", "6"),
        "GRU": ("39", "63", "13"),
        "Transformer": ("36", "59", "12"),
    },
}
OURS = {
    T5_BASE: "Our t5-base",
    T5_BASE_REPAIRED: "Our t5-base, repaired",
    ALL_DATA: "Our t5-small",
    REPAIRED: "Our t5-small, repaired",
    PLAIN: "Our t5-small, plain training",
    "predicted plan": f"Our t5-small, {WEBNLG_PORTION}% of the data",
}


def mean(values):
    """A mean to one decimal place, or a note that there is nothing to average."""
    values = list(values)
    return f"{fmean(values):.1f}" if values else "not run"


def cited_rows(measure):
    """The published scores, whose seeds and cost we do not know."""
    return {f"{name} (cited)": [*scores, "", ""] for name, scores in CITED[measure].items()}


def planner_rows(runs, measure, systems):
    """The cited percentages of right answers, and then each of our planners'."""
    rows = cited_rows(measure)
    for system in systems:
        own = [run for run in runs if run.key.config["system"] == system]
        names = [measure, *(f"{measure}_{name}" for name in SETS)]
        means = [mean(run.scores["test_short"][name] for run in own) for name in names]
        rows[SYSTEMS[system]] = [*means, str(len(own) or ""), core_minutes(own)]
    return pd.DataFrame.from_dict(rows, orient="index", columns=COLUMNS)


def headline_table(realisers, planners, overall):
    """BLEU and right orders, as published and from our runs. `overall` is BLEU on both sets."""
    rows = cited_rows("BLEU")
    for control, label in OURS.items():
        own = realisers[control].values()
        both = f"{overall[control]:.1f}" if overall else ""
        means = [mean(run.scores[name]["bleu"] for run in own) for name in SETS]
        rows[label] = [both, *means, str(len(own) or ""), core_minutes(own)]
    writing = pd.DataFrame.from_dict(rows, orient="index", columns=COLUMNS)
    orders = planner_rows(planners, "order", ("chance", *GROUPING, "pointer"))
    return pd.concat({"BLEU": writing, "Right order (%)": orders})


def development_table(totals):
    """For each row's totals by development set, its BLEU on each and its omissions on both."""
    rows = {
        row: {f"BLEU, {name}": f"{sets[name]['bleu']:.1f}" for name in SETS}
        | {"Omitted values": sum(sets[name]["omitted_values"] for name in SETS)}
        for row, sets in totals.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def recipe_table(trials):
    """The trials in the order in which each adds a change to the one before."""
    steps = ["Plain training", "+ clean texts", "+ other plans", "+ dropout", "+ lower rate"]

    def changes(run):
        config = RealisationConfig(**run.key.config)
        return config.clean_texts, config.other_plans, config.dropout, -config.learning_rate

    scores = [run.scores for run in sorted(trials, key=changes)]
    return development_table(dict(zip(steps, scores, strict=True)))


def faults_table(judged, outputs):
    """The texts in 100 that the judge flags, and those that copy a disambiguator."""
    names = OURS | {"t5-large": "Published T5-large", "references": "People's first references"}
    rows = {
        label: {
            "Flagged": len(judged[name]["flagged"]) if name in judged else None,
            "Copy a disambiguator": outputs["disambiguators"][name],
        }
        for name, label in names.items()
        if name in outputs["disambiguators"]
    }
    shares = 100 * pd.DataFrame.from_dict(rows, orient="index") / outputs["entries"]
    return shares.map("{:.1f}".format, na_action="ignore").fillna("not judged")


def source_table(totals):
    """For each system's runs, given as totals by test set, the means over runs and both sets."""

    def omitted(sets):
        return 100 * sum(s["omitted_values"] for s in sets) / sum(s["items"] for s in sets)

    rows = {
        name: {
            "Runs": len(runs),
            "Omitted values per 100 texts": mean(omitted(each.values()) for each in runs),
            "BLEU, other references": mean(
                each[test]["bleu_other_references"] for each in runs for test in SETS
            ),
        }
        for name, runs in totals.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


# %% tags=["remove-cell"]
profile, store = study_to_show(profile, results)
realisers, figures = webnlg_runs(store, profile), webnlg_figures()
planners = study_runs(store, profile, benchmarks=True).get("WebNLG", [])
outputs, faults, several = webnlg_output_figures(), webnlg_fault_figures(), several_plans_figures()
shipped = webnlg_runs(Store(STORED_RESULTS), "cpu")
recipe, base = RealisationConfig(**shipped[ALL_DATA][1].key.config), shipped[T5_BASE][1]
findings = by_name(webnlg_findings(store, profile))
for name, value in {
    "rescored": " and ".join(str(figures["outputs"]["t5-small"][each]["bleu"]) for each in SETS),
    "leaked": figures["test_entries_in_training"],
    "plans": f"{figures['training_plans']:,} of the {figures['training_texts']:,}",
    "portion": WEBNLG_PORTION,
    "other_plans": f"{recipe.other_plans:.0%}",
    "rate": f"{recipe.learning_rate:g}",
    "base_rate": f"{base.key.config['learning_rate']:g}",
    "base_losses": " to ".join(f"{epoch['validation_loss']:.2f}" for epoch in base.curve),
    "judged": outputs["entries"],
    **{name: f"{n['flagged'] / n['texts']:.0%}" for name, n in faults["agreement"].items()},
    "omissions": findings["plan_helps_omitted_values"].answer,
    "bleu": findings["plan_helps_bleu"].answer,
    "tree": findings["tree_beats_pointer"].answer,
}.items():
    glue(f"webnlg_{name}", value)

# %% tags=["remove-input"]
headline_table(realisers, planners, outputs["bleu"] if store.root == STORED_RESULTS else {})

# %% [markdown]
# **In our stored runs, our t5-small is level with the cited one over all categories, and our
# t5-base is about a point behind the cited T5-large.** Our t5-small is ahead on the unseen
# categories, and a point behind on the seen ones. Our t5-base is level with the larger cited models
# on the seen categories, and behind both on the unseen ones. Each has one seed, so this is no
# verdict. Our best planners find a human order more often than the cited ones.
#
# The cited BLEU scores are from {cite:t}`ribeiro2021`, and the cited planners from
# {cite:t}`castroferreira2019`. The comparison is not exact.
#
# - Our BLEU is computed as theirs is. It gives their t5-small outputs {glue:text}`webnlg_rescored`.
#   But their models trained on a GPU until they stopped improving. Our t5-small made five passes
#   over the data, and our t5-base only two.
# - The cited planners used version 1.4 of the corpus, and we use 1.6. We leave out the texts whose
#   plan lacks a triple, and train on the other {glue:text}`webnlg_plans`.
# - {glue:text}`webnlg_leaked` test entries have the same triples as a training entry. We keep them,
#   as the published results do.
# - Our realiser follows a planner that learned from the enriched release's plans. The cited
#   realisers had no plans to learn from.
# - We shuffle each entry's triples. A system that reads them in the order of the files often gets
#   a reference's order for nothing.
# - Our first trials of the input's format and of the counting planner were scored on test entries.
#   The settings were then chosen on development data, but that look may still favour us.
# - The cost is that of training and testing one seed, on AMD EPYC cores. It leaves out the time in
#   which a frozen encoder reads the triples, once for all seeds.
#
# ## Planning
#
# A triple is a fact, and a plan is a list of sentences. For a structurer we write it as a tree.
# Within a sentence, a triple depends on the one before it. A sentence's first triple depends on
# that of the next sentence.

# %%
born, country, field = parse_any_notation(
    "Ada | birthPlace | London && London | country | England && Ada | field | mathematics"
).facts
plan = plan_of([[born, country], [field]])
document = triples_document(plan)
dependency_drawing(document.edus, document.heads, "A plan of two sentences")

# %% [markdown]
# The order of the triples in WebNLG's files is often that of a reference text. So we shuffle them
# as we read them, before any planner or realiser sees them.
#
# The simplest planner only counts. How often does one predicate come before another? How often does
# it continue the other's sentence? For predicates that it has never seen, it falls back on a
# coarser count: what usually happens to two triples that share a subject, or that form a chain.

# %% tags=["remove-input"]
listing(CountingPlanner.chance, CountingPlanner.grouped)

# %% [markdown]
# Here it has seen only the plan above, and is given triples on another subject.

# %%
new = parse_any_notation("Tyne | flowsInto | North Sea && Swing Bridge | crosses | Tyne").facts
for sentence in sentences_in(CountingPlanner.learned([plan]).plan(new)):
    print(" and ".join(map(triple_text, sentence)))

# %% [markdown]
# The first table scores the order, which is right if its predicates come in the sequence of any
# reference. The next table gives the percentage of right *groupings* into sentences. The cited
# systems were given a reference's order, and only had to divide it. Ours have a harder task, since
# they keep the sentences that they chose without seeing that order. The pointer network makes no
# groups, so it is left out.

# %% tags=["remove-input"]
planner_rows(planners, "grouping", GROUPING)

# %% [markdown]
# The networks keep the settings that they have in Part II, except for the number of epochs. We
# chose that by these trials on the development set, each with one seed. The pairwise model is
# slower, and had only one trial.

# %% tags=["remove-input"]
orders = {
    (SYSTEMS[run.key.config["system"]], run.key.config["epochs"]): run.scores["dev_short"]["order"]
    for run in structurer_trials("webnlg")
}
pd.Series(orders).round(1).sort_index().rename_axis(["", "Epochs"]).to_frame("Right order (%)")

# %% [markdown]
# ### Does the tree help?
#
# **{glue:text}`webnlg_tree`**
#
# This is the second paper's question again. WebNLG has about ten times the documents of SciDTB, but
# they are short, and their trees say only where each sentence ends.

# %% tags=["remove-input"]
findings_table([findings["tree_beats_pointer"]])

# %% [markdown]
# ## Writing
#
# The realiser is that of [an earlier chapter](sentences.ipynb), with two changes. It writes the
# whole text at once, so that it can use a pronoun for something in an earlier sentence. And only
# the words that T5 cannot spell get a placeholder, since people often reword a value.

# %%
settings = RealisationConfig(
    system="sentences", model="google-t5/t5-small", by_sentence=False, placeholders_for="unwritable"
)
realiser = Sentences(settings, TRIPLES)
realiser.prepare((), ())
facts = parse_any_notation("Artur | birthPlace | Łódź && Łódź | country | Poland").facts
print(*realiser.pairs(Item(plan_of([facts]), "Artur was born in Łódź, Poland."))[0], sep="\n")

# %% [markdown]
# We chose those settings by these trials, each with one seed, on a sample of the development set.

# %% tags=["remove-input"]
trials = {
    (
        "sentences" if run.key.config.get("by_sentence", True) else "whole texts",
        run.key.config.get("placeholders_for", "values"),
    ): {"Entries": each["items"], "BLEU": each["bleu"], "Omitted values": each["omitted_values"]}
    for run in writing_trials()
    for each in run.scores.values()
}
pd.DataFrame.from_dict(trials, orient="index").sort_index().rename_axis(["Writes", "Placeholders"])

# %% [markdown]
# We took the best BLEU, though its lead over writing by sentences is too small to trust. The three
# settings omit about as many values.
#
# ### A better recipe
#
# Trained on the texts just as they are, the model has three faults. It follows its plan even when
# that is poor, since it has seen only good ones. It copies the disambiguator in a name such as
# "Fern (band)". And it overfits. We tried a remedy for each:
#
# - **Clean texts.** A training text loses its copied disambiguators and a stray `@` that this
#   release has. It gets its plan's accents, so that "Sao" is taught as the placeholder for "São".
# - **Other plans.** In {glue:text}`webnlg_other_plans` of the rows, the human plan gives way to
#   the counting planner's or to shuffled triples.
# - **Dropout** of 0.1, and then a **lower learning rate**, 0.0003 in place of 0.001.
#
# The development set has no unseen categories, so we held three categories out of training to
# stand for them. Each trial has one seed, trains for three epochs on 15% of the other seven, and
# is scored on 500 entries of each kind.

# %% tags=["remove-input"]
recipe_table(recipe_trials())

# %% [markdown]
# At this size no change gains on both sets, and other plans and dropout add omissions. We
# expected them to pay in longer training, and so kept them for five passes over all
# the data. We set the rate to {glue:text}`webnlg_rate`, between the two that we tried. The first
# table shows that the changes together then gain on both test sets, over plain training of the same
# length. It cannot show how much each one gives.
#
# Our t5-base has the same recipe, with a rate of {glue:text}`webnlg_base_rate` that we did not
# tune. Its second pass took the validation loss from {glue:text}`webnlg_base_losses`, so longer
# training may gain more.
#
# ### Several plans
#
# The model can also write from each of the planner's four best orders, and keep the text whose
# tokens it finds likeliest, given either that plan or the shuffled triples. This table is for the
# trial with dropout, on the same entries. Its first row writes from shuffled triples.

# %% tags=["remove-input"]
development_table({rule.capitalize(): sets for rule, sets in several["rules"].items()})

# %% [markdown]
# Choosing among several plans gains nothing clear in BLEU, and takes about three times the
# decoding. So the realiser writes from one plan.
#
# ### Repair
#
# With `choose_with`, [our checker](checking.ipynb) reads each text, and a faulty one gives way to
# another from the beam that passes. That checker would approve of its own choices, so the judge
# here is another entailment model, RoBERTa-large, which was trained on no data from WebNLG. It
# flags a text that does not imply one of its facts, or that the facts do not imply. The published
# texts are tokenised and in lower case, so every text is put into one plain form first. Of the
# texts that [people rated](checking.ipynb#does-it-agree-with-people) in our development set, the
# judge flags {glue:text}`webnlg_bad` of the bad ones and {glue:text}`webnlg_good` of the good ones.
#
# The counts are for 100 texts, over all {glue:text}`webnlg_judged` entries of the unseen
# categories.

# %% tags=["remove-input"]
faults_table(faults["systems"], outputs)

# %% [markdown]
# **The judge flags fewer of our t5-base's texts than of T5-large's, but we missed our aim of half
# as many.** Repair leaves BLEU as it was, and removes only a few flags. This judge could hardly
# have shown such a gap, since it flags people's own texts about as often as those of either model.
# [Our own checker](checking.ipynb#our-webnlg-outputs) gives a second opinion on our unrepaired
# t5-small. Cleaning has removed most of the copied disambiguators.
#
# ## Does a plan help?
#
# **{glue:text}`webnlg_omissions`** And does it raise BLEU? {glue:text}`webnlg_bleu`
#
# This is the first paper's question again. Two models learn from the same
# {glue:text}`webnlg_portion`% of the texts. One gets shuffled triples. The other gets each text's
# own plan in training, and the counting planner's in the test. That planner has counted all the
# training plans. The BLEU here is the mean of the seen and the unseen categories' scores.

# %% tags=["remove-input"]
findings_table([findings["plan_helps_omitted_values"], findings["plan_helps_bleu"]])

# %% [markdown]
# Both models train only briefly, so this shows that a plan helps a model with little data. With all
# the data and no planner, the published t5-small also omits far less than our model without a plan,
# as the next table shows.
#
# The better recipe does not reverse this finding. Its trial model learns from shuffled triples too,
# and [still writes worse from them](#several-plans) than from a plan. That is one seed, and we have
# not repeated the six-seed test with that recipe.
#
# A human plan shows the most that a planner could give. But a plan gives away much of the text that
# it came from, so that text must not serve as a reference. The BLEU in this table leaves it out for
# every system, and so is lower than the BLEU above. The row for human plans covers only the entries
# that have another reference.

# %% tags=["remove-input"]
ours = {f"Ours, {name}": [run.scores for run in runs.values()] for name, runs in realisers.items()}
ours = {name: runs for name, runs in ours.items() if runs}
source_table({f"Published {name}": [each] for name, each in figures["outputs"].items()} | ours)

# %% [markdown]
# In our stored runs, human plans give almost no more BLEU than the counting planner's, and no fewer
# omissions. So a better planner would do little for this realiser.
#
# The [reference](reference/benchmarks.md) shows how to score your own system on this corpus, and
# how to turn triples of your own into a text.
#
# ## Summary
#
# - WebNLG records the order and the sentences of each text, so planning and writing can be scored
#   apart.
# - With little data, a plan prevents most omissions. A tree does not help to find that plan.
# - Try counting before a network. It also gives a way to plan predicates that are new.
# - A remedy for overfitting may show no gain in a short trial.
# - A benchmark can leak through the order of its files, and a ceiling through its references.
#
# ## Exercises
#
# **1.** The cited GRU beats the majority baseline on seen categories, and collapses on unseen ones.
# Why does the counting planner not collapse?

# %% [markdown] tags=["solution"]
# The GRU writes out a sequence of predicates, and cannot write one that it has never seen. The
# counting planner only ever rearranges the triples that it is given. When it knows nothing of their
# predicates, it still knows how they are linked.

# %% [markdown]
# **2.** Write the measure of order. Each entry has one predicted order, and a list of its
# references' orders. An order is a list of predicates.


# %% tags=["solution"]
def order_accuracy(predicted, references):
    """The percentage of entries whose order is that of any of their references."""
    return 100 * fmean(order in known for order, known in zip(predicted, references, strict=True))


# %% tags=["check"]
order_accuracy = expect(order_accuracy, float)
known = [[["a", "b"]], [["a", "b", "c"], ["c", "a", "b"]]]
assert order_accuracy([["a", "b"], ["c", "a", "b"]], known) == 100, (
    "Any of an entry's references will do, and the result is a percentage."
)
assert order_accuracy([["b", "a"], ["a", "b", "c"]], known) == 50, (
    "The same predicates in another sequence are a wrong order."
)
assert order_accuracy([["a", "b"]] * 2, [[["a", "b"]], [["b", "a"]]]) == 50, (
    "Compare each order with its own entry's references, and not with another's."
)
print("Passed.")

# %% [markdown]
# **3.** A system reads the triples in the order of the files, and has no planner. Why might it
# score better on this benchmark than it would in use?

# %% [markdown] tags=["solution"]
# That order often agrees with a reference, so the system gets part of a human plan for nothing. A
# database would return the same triples in some other order.
