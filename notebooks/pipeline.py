# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From loose facts to a text
#
# In this chapter you will learn:
#
# - how a plan of Part I becomes a dependency tree of Part II, and back;
# - how to chain a structurer and a realiser, and judge the result without a reference;
# - how to find out which of two stages causes an error.
#
# {cite:t}`guz2020` leave it as future work to put their model inside a system that writes from
# data. We now have both halves, so we can try. Neither paper ran this experiment.

# %% tags=["parameters"]
profile: str = "demo"  # demo, cpu or paper
corpus: str = "auto"  # published, builtin or auto
results: str = "_build/results"  # where runs and models are stored and reused
seed: int = None
epochs: int = None
# The realiser, as in the fine-tuning chapter.
variant: str = None
portion: float = None
shots: str = None
model: str = None
train_file: str = None
max_facts: int = None
max_test_rows: int = None
# The structurer, as in its chapter.
planner: str = None  # depstructurer, pointer, pairwise or rule
encoder: str = None
train_documents: int = None
dev_documents: int = None

# %% tags=["hide-input"]
import random
from collections import defaultdict
from statistics import fmean

import altair as alt
import pandas as pd
from IPython.display import HTML, display

from discourse_nlg.analysis import planner_runs, texts_by_fault_kind
from discourse_nlg.pipeline import RulePlanner, as_document, as_plan, random_structure
from discourse_nlg.plots import (
    INK,
    PALETTE,
    dependency_drawing,
    highlighted,
    plan_tree,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, listing
from discourse_nlg.realisation import check, load_corpus, parse_plan
from discourse_nlg.scoring import difference_interval, mean_interval
from discourse_nlg.structuring import SYSTEMS, StructuringConfig, kendall_tau, read_out
from discourse_nlg.study import Store, pipeline_job

check_parameters(globals())
use_book_style()

# %% [markdown]
# ## A plan as a tree of facts
#
# The structurer orders clauses, so each fact becomes a clause: its sentence from the flat variants,
# with no "however" or "likewise". The structurer's trees have no named relations, so ours record
# only how the facts are grouped into sentences. A fact depends on the one before it in its
# sentence, and each later sentence depends on the first fact of all.

# %%
plan = parse_plan("""
[__content_plan
  [__rst_elaboration
    [__fact_type [__arg1 entity0 ] [__arg2 goblet ] ]
    [__fact_made_of [__arg1 entity0 ] [__arg2 pewter ] ] ]
  [__rst_contrast
    [__fact_original_location [__arg1 entity1 ] [__arg2 ireland ] ]
    [__fact_original_location [__arg1 entity0 ] [__arg2 norway ] ] ]
  [__rst_elaboration
    [__fact_location_found [__arg1 entity0 ] [__arg2 bergen ] ]
    [__fact_city [__arg1 bergen ] [__arg2 norway ] ] ]
  [__optional_type [__arg1 entity1 ] [__arg2 mask ] ] ]
""")
document = as_document(plan)
dependency_drawing(document.edus, document.heads, "A plan of three sentences")

# %% [markdown]
# ## A tree of facts as a plan
#
# Going back, the relations are worked out from the facts and from where they stand in the tree.
#
# | Relation | Rule |
# |---|---|
# | Similarity, contrast | Two exhibits have one predicate, with equal or unequal values. |
# | Elaboration | A fact is about the value of the one before it, or fills out an exhibit's type. |
# | Joint | Any other facts share a sentence. |
#
# The true tree gives our plan back.

# %%
as_plan(plan, read_out(document)) == plan

# %% [markdown]
# Any other order and tree gives *some* plan of the same facts. Here is a random one. Its comparison
# is still right, but its text would not say what the exhibit is until the very end.

# %%
plan_tree(as_plan(plan, random_structure(len(plan.facts), random.Random(3))))

# %% [markdown]
# ## Four plans for each item
#
# We train DepStructurer on the corpus's training plans, and give it each test item's facts,
# shuffled. To know what its plans are worth, we need others to set them beside.
#
# | Source | The plan | What it tells us |
# |---|---|---|
# | gold | the corpus's own | the realiser's own faults |
# | rebuilt | gold, after a trip through its tree | the cost of the conversion |
# | predicted | from DepStructurer's order and tree | the cost of the structurer |
# | random | from a random order and tree | whether planning matters at all |

# %% tags=["nbval-ignore-output"]
both = {"seed": seed, "epochs": epochs}
writing = {"variant": variant, "portion": portion, "shots": shots, "model": model}
writing |= {"train_file": train_file, "max_facts": max_facts, "max_test_rows": max_test_rows}
planning = {"encoder": encoder, "train_documents": train_documents, "dev_documents": dev_documents}
planning |= {"system": planner}
job = pipeline_job(profile, load_corpus(corpus), both | writing, both | planning)
store = Store(results)

structures = job.structures(store)
plans = job.plans(structures)

longest = max(range(len(job.items)), key=lambda index: len(plans["gold"][index].facts))
gold, answer = plans["gold"][longest], structures["predicted"][longest]
if answer.heads:
    display(
        dependency_drawing(as_document(gold).edus, answer.heads, "A predicted tree", answer.order)
    )
else:
    display(plan_tree(plans["predicted"][longest]))

# %% [markdown]
# One fine-tuned T5 now writes from all four. It was trained on gold plans only. The fact checker
# accepts any order, so it can judge every text against the same facts, where a metric that needs
# a reference would punish a different order as such. Its findings are marked.

# %% tags=["nbval-ignore-output"]
texts = job.decode(store, plans)
for source, written in texts.items():
    display(HTML(f"<b>{source}</b>" + highlighted(written[longest], check(gold, written[longest]))))

# %% [markdown]
# Order is a separate question, and we measure it twice. The *plan's* τ compares its facts with the
# gold plan's. The *text's* τ compares the order in which the checker finds facts in the output with
# that in the reference, over the facts that both state.

# %% tags=["hide-input", "helpers"]
_COLUMNS = {
    "items": "Items",
    "same_plan": "Plans equal to gold",
    "uas": "UAS",
    "plan_tau": "τ of the plan",
    "tau": "τ of the text",
    "blocked_tau": "Blocked τ of the text",
    "faulty_items": "Faulty texts",
}


def pipeline_caption(run):
    """A run's models and corpus, in a line."""
    realiser, planner = run.key.config["realiser"], run.key.config["planner"]
    planning = "a rule"
    if planner["system"] != "rule":
        planning = f"{SYSTEMS[planner['system']]} on {StructuringConfig(**planner).encoder_name}"
    return (
        f"{realiser['model']} ({realiser['variant']}, {realiser['portion']:g}%); "
        f"{planning}; "
        f"{run.key.corpus} corpus, Standard test, one seed"
    )


def source_table(run):
    """A run's totals, with a row for each source of plans."""
    table = pd.DataFrame.from_dict(run.scores, orient="index")[list(_COLUMNS)]
    return table.round(1).rename(columns=_COLUMNS)


# %% tags=["nbval-ignore-output"]
run = job.score(store, structures, texts)
print(pipeline_caption(run))
source_table(run)

# %% [markdown]
# Under `demo` the test has only a handful of short items, so it shows the method and proves
# nothing. Its realiser also reads flat input, which keeps a plan's order and comparisons but not
# its sentences.
#
# ## On the whole Standard test
#
# These results are read from a stored run of the `cpu` profile. Its realiser reads the bracketed
# plan, so every part of the predicted tree reaches it.

# %%
by_planner = planner_runs()
stored = by_planner["depstructurer"][0]
print(pipeline_caption(stored))
source_table(stored)


# %% tags=["hide-input", "helpers"]
def faulty_chart(run):
    """Bars for the share of faulty texts, by the source of the plan."""
    rows = []
    for source, scores in run.scores.items():
        counts = (scores["faulty_items"], *mean_interval([faulty_flags(run, source)]))
        rows.append((source, *(round(count / scores["items"], 3) for count in counts)))
    columns = ["plans", "share", "low", "high"]
    base = alt.Chart(pd.DataFrame(rows, columns=columns), height=alt.Step(32)).encode(
        alt.Y("plans:N", title=None, sort=list(run.scores)), tooltip=columns
    )
    share = alt.X("share:Q", title="Faulty texts, with a 95% interval over items").axis(format="%")
    bars = base.mark_bar(color=PALETTE[1], size=18).encode(share)
    return (bars + base.mark_rule(color=INK).encode(x="low:Q", x2="high:Q")).properties(
        title=alt.Title(
            "Faults by the source of the plan", subtitle=pipeline_caption(run).split("; ")
        ),
        description="Bars for the share of faulty texts from gold, rebuilt, predicted and random "
        "plans.",
    )


def faulty_flags(run, source):
    """1 for each faulty text from one source of plans, and 0 for the rest."""
    return [row["faulty_items"] for row in run.items[source]]


# %%
faulty_chart(stored)


# %% tags=["hide-input", "helpers"]
def more_faulty(run, source="predicted"):
    """How many more texts are faulty from one source of plans than from gold plans."""
    return run.scores[source]["faulty_items"] - run.scores["gold"]["faulty_items"]


def extra_faulty(run, source):
    """That number, and its interval over items."""
    own, gold = ([faulty_flags(run, name)] for name in (source, "gold"))
    return more_faulty(run, source), *difference_interval(own, gold)


# %% tags=["remove-cell"]
for source in ("predicted", "random"):
    glue(f"plans_{source}_tau", f"{stored.scores[source]['tau']:.1f}")
    extra = "{:+.0f} (95% interval {:+.0f} to {:+.0f})".format(*extra_faulty(stored, source))
    glue(f"plans_{source}_extra", extra)
glue("plans_gold_faulty", stored.scores["gold"]["faulty_items"])
glue("plans_items", stored.scores["gold"]["items"])

# %% [markdown]
# From gold plans, {glue:text}`plans_gold_faulty` of the {glue:text}`plans_items` texts are faulty.
# Predicted plans change that by {glue:text}`plans_predicted_extra`, and their texts have a τ of
# {glue:text}`plans_predicted_tau` with the references. Random plans change it by
# {glue:text}`plans_random_extra`, at a τ of {glue:text}`plans_random_tau`.
#
# Random plans hold the same facts and the same comparisons, so why should their texts be less
# *true*? The kinds of fault give a clue.


# %% tags=["hide-input", "helpers"]
def fault_table(run):
    """The texts with each kind of fault, by the source of the plan."""
    counts = {source: texts_by_fault_kind(rows) for source, rows in run.items.items()}
    table = pd.DataFrame(counts).fillna(0).astype(int).sort_index()
    table = table.sort_values("random", ascending=False, kind="stable")
    return table.rename(index=lambda kind: kind.replace("_", " "))


# %%
fault_table(stored)

# %% [markdown]
# Mostly, facts and comparisons go missing. The realiser has learned the usual shape of a plan along
# with the wording, and tends to skip what does not fit. The scores for order show the same habit:
# random plans have a τ near zero, yet their texts are pulled well back towards the references'
# order. Random plans upset both the order and the sentences, which we
# [tell apart below](#order-or-sentences).
#
# ### Other planners
#
# Any trained structurer can plan, and the parameter `planner` chooses it. The pointer network gives
# an order and no tree, so each of its facts becomes a sentence. It reads the facts with frozen
# ALBERT, as DepStructurer does, while the pairwise model fine-tunes MiniLM. All three keep the
# settings chosen in Part II, with at most ten epochs.
#
# The table compares each planner's texts with those from gold plans, seed by seed. A predicted plan
# that equals the gold one gives the same text, so any difference comes from the other plans. Three
# seeds are too few for a verdict.


# %% tags=["hide-input", "helpers"]
def planner_table(by_planner):
    """A row for each planner: means, and faults seed by seed."""
    table = {}
    for system, runs in by_planner.items():
        row = {"Seeds": str(len(runs) or "not\N{NO-BREAK SPACE}run")}
        if runs:
            scores = [run.scores["predicted"] for run in runs]
            for score, digits in (("same_plan", 0), ("plan_tau", 1)):
                row[_COLUMNS[score]] = f"{fmean(each[score] for each in scores):.{digits}f}"
            row["More faulty texts"] = " ".join(f"{more_faulty(run):+}" for run in runs)
            row["More texts that omit"] = " ".join(f"{_extra_omitting(run):+}" for run in runs)
        table[SYSTEMS[system]] = row
    return pd.DataFrame(list(table.values()), list(table)).fillna("")


def _extra_omitting(run):
    own, gold = (texts_by_fault_kind(run.items[source]) for source in ("predicted", "gold"))
    return own["omitted"] - gold["omitted"]


# %% tags=["hide-input"]
planner_table(by_planner)

# %% tags=["remove-cell"]
later = by_planner["pointer"][0]
glue("plans_later_faulty", later.scores["gold"]["faulty_items"])
glue("plans_precision", stored.precision)
glue("plans_later_precision", later.precision)

# %% [markdown]
# DepStructurer's plans add a few faulty texts in every seed. The pairwise model, the best at
# ordering in Part II, recovers fewer of the corpus's plans and adds more faults.
#
# ```{note}
# DepStructurer's first seed, which we examined above, has a realiser that was trained in
# {glue:text}`plans_precision`. The other runs share one that was trained in
# {glue:text}`plans_later_precision`, and writes {glue:text}`plans_later_faulty` faulty texts from
# gold plans. Each run is compared with its own realiser's texts.
# ```
#
# ### Order or sentences?
#
# The pointer network orders the facts about as well as DepStructurer, yet nearly all its texts are
# faulty. A plan can differ from the corpus's in its order, or only in how it groups the facts into
# sentences. This table separates the two, with means over seeds.

# %% tags=["hide-input", "helpers"]
SAME_PLAN, SAME_ORDER, OTHER_ORDER = "gold plan", "same order, other sentences", "other order"


def departure_table(by_planner):
    """Items and faulty texts by how their plans differ from the gold ones, as means over seeds."""
    table = {}
    for system, runs in by_planner.items():
        pairs = [
            pair
            for run in runs
            for pair in zip(run.items["gold"], run.items["predicted"], strict=True)
        ]
        for departure in (SAME_PLAN, SAME_ORDER, OTHER_ORDER) if runs else ():
            some = [pair for pair in pairs if _departure(pair[1]) == departure]
            table[SYSTEMS[system], departure] = {
                "Items": len(some) / len(runs),
                "Faulty from gold": sum(gold["faulty_items"] for gold, _ in some) / len(runs),
                "Faulty from predicted": sum(own["faulty_items"] for _, own in some) / len(runs),
            }
    return pd.DataFrame.from_dict(table, orient="index")


def _departure(row):
    if row["same_plan"]:
        return SAME_PLAN
    return SAME_ORDER if row["order"] == sorted(row["order"]) else OTHER_ORDER


# %% tags=["hide-input"]
departures = departure_table(by_planner).round().astype(int)
departures

# %% tags=["remove-cell"]
in_order = departures.loc["Pointer network", "same order, other sentences"]
for name, count in zip(("items", "gold", "faulty"), in_order, strict=True):
    glue(f"plans_in_order_{name}", int(count))

# %% [markdown]
# For {glue:text}`plans_in_order_items` items on average, the pointer network finds the corpus's
# order and only the sentences differ. Faulty texts among them rise from
# {glue:text}`plans_in_order_gold` to {glue:text}`plans_in_order_faulty`. So unfamiliar sentences
# are enough to break this realiser, and we cannot blame the faults from random plans on their order
# alone.
#
# ## With a realiser of sentences
#
# The realiser that [writes a sentence at a time](sentences.ipynb) should not care how many
# sentences a plan has. We trained it on 5% of the data, and gave it the very same plans.
#
# We also added a planner with no network, to see whether one is needed. It puts each predicate in
# its usual place, and groups the facts by a rule that we fixed before its run.

# %% tags=["hide-cell"]
listing(RulePlanner)


# %% tags=["hide-input", "helpers"]
def sentences_table(by_planner):
    """For each source of plans, the texts' mean τ, and the faulty texts seed by seed."""
    first = by_planner["depstructurer"]
    sources = {"Gold": [first[0].scores["gold"]]}
    for system, runs in by_planner.items():
        sources[SYSTEMS.get(system, "Rule")] = [run.scores["predicted"] for run in runs]
    sources["Random"] = [run.scores["random"] for run in first]
    rows = {
        name: {
            "τ of the text": round(fmean(each["tau"] for each in scores), 1),
            "Faulty texts": ", ".join(str(each["faulty_items"]) for each in scores),
        }
        for name, scores in sources.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


# %% tags=["hide-input"]
by_sentences = planner_runs(realiser="sentences")
sentences_table(by_sentences)

# %% [markdown]
# **This realiser no longer breaks on the pointer network's plans.** They now give the fewest faults
# of all, since a sentence of one fact is the easiest to get right. The price is a choppy text,
# which none of our measures sees.
#
# **Our rule does not replace a network.** Its order is further from the references', and its texts
# are faulty about as often as those from random plans. It joins facts that the corpus never puts in
# one sentence. A better rule may exist, but we did not search for one on the test set.

# %% [markdown]
# ```{warning}
# Each realiser has one seed, and the intervals cover the choice of items alone. The task is
# also far easier than Part II's: Methodius plans by rules, and a structurer need only recover them.
# ```
#
# ## Using both models
#
# We save the structurer beside the realiser that the fine-tuning chapter saved.

# %% tags=["nbval-ignore-output"]
if folder := job.planner and store.copy_model(job.planner.key, "planner"):
    print("Saved in", folder)
else:
    print("This run has no planner's weights, so there is no model to save.")

# %% [markdown]
# `discourse-nlg realise REALISER facts.txt --planner PLANNER` then writes a text for each line of
# [bare facts](reference/realisation.md#bare-facts).

# %% [markdown]
# ## Summary
#
# - A plan can be written as a dependency tree of facts, so DepStructurer can plan for T5.
# - Comparing four sources of plans separates the faults of the realiser, the conversion and the
#   planner.
# - DepStructurer's plans are far better than random ones, and a little worse than the corpus's.
# - A realiser of whole texts breaks on an unfamiliar grouping. One that writes a sentence at a time
#   copes, provided that each sentence is short or familiar.
#
# ## Exercises
#
# **1.** The *rebuilt* row seems to repeat *gold*. What could you wrongly conclude without it?

# %% [markdown] tags=["solution"]
# That every difference between gold and predicted plans is the structurer's fault. The conversion
# loses some of a sentence's inner brackets, so even a perfect structurer cannot return every gold
# plan. The rebuilt row is the ceiling that the predicted one should be held to.

# %% [markdown]
# **2.** Build the first half of the rule planner. Write `usual_places`, which finds where each
# predicate tends to stand, from 0 for a plan's first fact to nearly 1 for its last. The check
# orders held-out facts by that alone, on the built-in corpus. A plan has `facts`, and each has a
# `predicate`. Which facts can such a table never place?


# %% tags=["solution"]
def usual_places(plans):
    """For each predicate, the mean of its facts' positions, each divided by its plan's length."""
    places = defaultdict(list)
    for plan in plans:
        for position, fact in enumerate(plan.facts):
            places[fact.predicate].append(position / len(plan.facts))
    return {predicate: fmean(seen) for predicate, seen in places.items()}


# %% tags=["check"]
usual_places = expect(usual_places, dict)
museum, taus = load_corpus("builtin"), []
places = usual_places([item.plan for item in museum.train])
assert places.get("type") == 0, "Return a dict. A type always stands first, at position 0."
assert 0.5 < max(places.values()) < 1, "Divide each position by its plan's length, then average."
few = [item.plan for item in museum.train[:20]]
for predicate, place in usual_places(few).items():
    seen = [
        n / len(p.facts) for p in few for n, f in enumerate(p.facts) if f.predicate == predicate
    ]
    assert abs(place - fmean(seen)) < 1e-9, (
        f"{predicate} has the mean position {fmean(seen):.3f} in the first 20 plans, and you gave "
        f"{place:.3f}. Every fact counts once, even if its plan has that predicate twice."
    )
for facts in (item.plan.facts for item in museum.validation):
    order = sorted(facts, key=lambda fact: (places[fact.predicate], fact.value))
    taus.append(kendall_tau([facts.index(fact) + 1 for fact in order]))
assert fmean(taus) > 0.3, "That is little better than chance. Does every fact count in its mean?"
print(f"τ = {100 * fmean(taus):.1f}")
print("Passed.")

# %% [markdown]
# **3.** Suppose that the realiser had been trained on random plans, with texts to match. Which of
# our results would you expect to change, and what would that say about "planning helps
# faithfulness"?

# %% [markdown] tags=["solution"]
# Its faults on random plans should fall, since they would no longer be unfamiliar, while their
# order stayed as far from the references as before. Our experiment shows that a realiser needs
# plans like those that it was trained on. It does not show that a good order is easier to put into
# words.
