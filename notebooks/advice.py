# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What to use
#
# If you are building a system that writes from data, start with `discourse-nlg train realiser`. It
# fine-tunes a small model on plain sentences, writes a sentence at a time, and checks what it
# wrote. This page gives the reason for each choice. Its figures are from our stored runs.

# %% tags=["remove-cell"]
from statistics import fmean

from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    FOLLOW_UPS,
    STRUCTURING_FOLLOW_UPS,
    by_name,
    planner_runs,
    realisation_findings,
    realisation_results,
    structuring_findings,
)
from discourse_nlg.publishing import glue, study_to_show
from discourse_nlg.study import study_runs

profile, store = study_to_show("demo", "")
stored, by_treebank = realisation_results(store, profile), study_runs(store, profile)
texts = by_name(realisation_findings(stored) + realisation_findings(stored, FOLLOW_UPS))
relations, flat = texts["relations_help"], texts["flat_beats_trees"]
longer = texts["flat_beats_longer_trees"]
orders = by_name(
    structuring_findings(by_treebank["SciDTB"], STRUCTURING_FOLLOW_UPS + FINE_TUNED_CLAIMS)
)
pairs, tree = orders["minilm_pairwise_beats_pointer"], orders["tree_helps_pairwise"]
cited = {"relations": relations, "flat": flat, "longer": longer, "pairs": pairs, "tree": tree}
for name, found in cited.items():
    glue(f"advice_{name}", f"{found.favoured_score:.1f} against {found.rival_score:.1f}")


def minutes(runs):
    return f"{fmean(run.timings['training'] for run in runs) / 60:.0f}"


ours, whole = (
    stored.control(name).seeds("rstt2t", "few", 5).values() for name in ("sentences", "new values")
)
for name, runs in (("ours", ours), ("whole", whole)):
    new = [run.scores["new_values"] for run in runs]
    glue(
        f"advice_{name}", f"{fmean(100 * each['faulty_items'] / each['items'] for each in new):.0f}"
    )
pairwise = [run for run in by_treebank["SciDTB"] if run.key.config["system"] == "pairwise"]
glue("advice_minutes", minutes(ours))
glue("advice_pairs_minutes", minutes(pairwise))
planners = study_runs(store, profile, benchmarks=True)["WebNLG"]
for system in ("counts", "pairwise"):
    (run,) = (run for run in planners if run.key.config["system"] == system)
    glue(f"advice_order_{system}", f"{run.scores['test_short']['order']:.0f}%")
planned = planner_runs(realiser="sentences")
glue("advice_rule", f"{planned['rule'][0].scores['predicted']['tau']:.0f}")
glue("advice_neural", f"{fmean(r.scores['predicted']['tau'] for r in planned['pointer']):.0f}")

# %% [markdown]
# ## The input: plain sentences, with their relations
#
# Word each fact with a simple template, and put "however" or "likewise" between facts that should
# be compared. This costs one template for each kind of fact.
#
# - With little data, relations give [fewer wrong comparisons](realisation_results.ipynb):
#   {glue:text}`advice_relations` in 100 texts. They also help plain input when
#   [people wrote the texts](weather.ipynb). We cannot say whether they still matter with plenty of
#   data.
# - After a short training, plain sentences give far fewer faulty texts than a bracketed tree:
#   {glue:text}`advice_flat` in 100. If you need a tree, train for longer and set `label_init` to
#   `words`. That [leaves little of the gap](labels.ipynb): {glue:text}`advice_longer`.
#
# ## The realiser: a sentence at a time, with placeholders
#
# Let a program keep its place in the plan and copy the names, and let the model word one sentence.
# On names that training lacks, [this method](sentences.ipynb) has a fault in {glue:text}`advice_ours`%
# of its texts, and a model of whole texts in {glue:text}`advice_whole`%. It trains in about
# {glue:text}`advice_minutes` minutes on one core.
#
# That evidence is from museum texts, which a program wrote. People reword their values and merge
# their sentences. For such texts, [write the whole text at once](webnlg.ipynb#writing), and hide only
# the words that the model cannot spell. `--corpus webnlg` does so, on the evidence of one small
# trial.
#
# Whichever you choose, read a sample. Outside museums, our check can only find a missing value, and
# cannot tell whether a text is true.
#
# ## The planner: it depends on your input
#
# | You have | Use | Why |
# |---|---|---|
# | Triples, on any subject | The [counting planner](webnlg.ipynb#planning) | It learns in seconds, and finds a human order for {glue:text}`advice_order_counts` of WebNLG's test entries. The pairwise model reached {glue:text}`advice_order_pairwise` with one seed, but was worse at dividing the triples into sentences. |
# | Facts, and many plans of your own | A [pointer network](pipeline.ipynb#with-a-realiser-of-sentences), with one fact in each sentence. For longer sentences and a few more faults, DepStructurer. | On museum texts its order has a τ of {glue:text}`advice_neural`, against {glue:text}`advice_rule` for a simple rule. It trains in minutes. |
# | Clauses or sentences in free words | `discourse-nlg train structurer`, which [scores pairs](pairwise.ipynb) | On SciDTB it beats a pointer network with the same encoder, by {glue:text}`advice_pairs` in Blocked τ. It trains in about {glue:text}`advice_pairs_minutes` minutes on one core. |
#
# You can do without discourse trees. Reading the order off a tree
# [did not help](structuring_results.ipynb) on SciDTB, GUM or [WebNLG](webnlg.ipynb#does-the-tree-help),
# though it did in the paper, with far more data. If you have trees, let the pairwise model learn
# them as well. On SciDTB, that gives {glue:text}`advice_tree` in Blocked τ.
#
# ## How far the evidence goes
#
# All of it is for English, and for models small enough to train on a CPU. A large model may need
# less help, though [prompting a small chat model](sentences.ipynb#why-not-prompt-a-chat-model) did
# much worse than fine-tuning. The [scoreboard](scoreboard.ipynb) says which of these findings have
# the six seeds that a verdict needs.
