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
# Choose by what you have. Each choice below is a whole pipeline that we have run, with its command
# and its rate of faults. Keep its parts together, since a planner that suits one realiser can
# [break another](pipeline.ipynb#order-or-sentences).
#
# | You have | Use |
# |---|---|
# | A table or triples, and no texts | [`describe`](#records-on-any-subject) |
# | Triples, and the texts must read well | [A realiser trained on WebNLG](#triples-for-fluent-texts) |
# | Plans, with texts in a regular style | [A realiser of sentences](#plans-with-texts-of-your-own) |
# | The same, but new facts come with no plan | [That realiser and a pointer network](#facts-with-no-plan) |
# | Clauses or sentences to put in order | [The pairwise model](#clauses-to-put-in-order) |
# | Texts that another system wrote | [The entailment checker](#texts-to-check) |

# %% tags=["remove-cell"]
from statistics import fmean

import pandas as pd

from discourse_nlg.analysis import (
    ALL_DATA,
    FOLLOW_UPS,
    T5_BASE,
    WHOLE,
    by_name,
    checker_figures,
    describing_figures,
    planner_runs,
    realisation_findings,
    realisation_results,
    webnlg_runs,
)
from discourse_nlg.publishing import glue, study_to_show
from discourse_nlg.study import study_runs

profile, store = study_to_show("demo", "")
stored = realisation_results(store, profile)
found = by_name(realisation_findings(stored) + realisation_findings(stored, FOLLOW_UPS))
cited = {"relations": "relations_help", "flat": "flat_beats_trees"}
for name, claim in (cited | {"longer": "flat_beats_longer_trees"}).items():
    scores = found[claim].favoured_score, found[claim].rival_score
    glue(f"advice_{name}", "{:.1f} against {:.1f}".format(*scores))

labels = [each["label"] for each in describing_figures("labels")["labels"].values()]
glue("advice_false", f"{labels.count('false')} of {len(labels)}")
glue("advice_describe_bleu", f"{describing_figures('webnlg')['systems']['describe']['bleu']:.1f}")

for name, control in (("unseen_bleu", ALL_DATA), ("base_bleu", T5_BASE)):
    (on_webnlg,) = webnlg_runs(store, profile)[control].values()
    glue(f"advice_{name}", f"{on_webnlg.scores['unseen']['bleu']:.1f}")
judged = pd.DataFrame(checker_figures("webnlg")["scores"]).query("system == 'ours'")
for test, flagged in judged.groupby("test")["faulty_items"].mean().items():
    glue(f"advice_{test}", f"{100 * flagged:.1f}")

for name, control in (("ours", "sentences"), ("whole", "new values")):
    runs = stored.control(control).seeds("rstt2t", "few", 5).values()
    new = [run.scores["new_values"] for run in runs]
    glue(f"advice_{name}", f"{fmean(100 * n['faulty_items'] / n['items'] for n in new):.1f}")

planned = [run.scores["predicted"] for run in planner_runs(realiser="sentences")["pointer"]]
glue("advice_planned", sum(each["faulty_items"] for each in planned))
glue("advice_planned_tau", f"{fmean(each['tau'] for each in planned):.1f}")

for system in ("pairwise", "pointer_minilm"):
    runs = [r for r in study_runs(store, profile)["SciDTB"] if r.key.config["system"] == system]
    means = (fmean(row["blocked_tau"] for n in WHOLE for row in run.items[n]) for run in runs)
    glue(f"advice_{system}", f"{fmean(means):.1f}")

for name, counts in checker_figures("test")["flags"].items():
    glue(f"advice_{name}", f"{counts['flagged'] / counts['texts']:.1%}")

# %% [markdown]
# ## Records on any subject
#
# ```bash
# printf 'name,maker,price,containsNuts\nOat Bar,Field & Fork,£1.20,no\n' > products.csv
# discourse-nlg describe products.csv --wording words.toml
# ```
#
# This needs no training, and copies every value as you gave it. On new records,
# [{glue:text}`advice_false` texts were false](describing.ipynb#how-often-is-a-text-false). That is
# one model-labelled sample, so read the few patterns in `words.toml` before you publish the texts.
#
# The style is plain. On WebNLG 2020's unseen categories
# [its BLEU is {glue:text}`advice_describe_bleu`](describing.ipynb#beside-the-webnlg-challenge),
# below that of nearly every entrant.
#
# ## Triples, for fluent texts
#
# ```bash
# discourse-nlg train realiser my-writer --corpus webnlg -p portion 100 -p row_budget 85000
# echo "Ada Lovelace | birthPlace | London && London | country | England" > triples.txt
# discourse-nlg realise my-writer triples.txt
# ```
#
# This plans by counting, and writes each text whole. Training takes hours on a CPU, or minutes
# without the two `-p` options. For a new subject, go by WebNLG's unseen categories, where
# [its BLEU is {glue:text}`advice_unseen_bleu`](webnlg.ipynb). There our checker
# [flags {glue:text}`advice_unseen` of 100 texts](checking.ipynb#our-webnlg-outputs), against
# {glue:text}`advice_seen` on the categories that it was trained on. Those figures are for one seed.
# [Training t5-base instead](reference/benchmarks.md#from-your-own-triples-to-a-text) takes about
# half as long again, and [raises that BLEU to {glue:text}`advice_base_bleu`](webnlg.ipynb).
#
# All these figures are for the model's own texts. `realise` writes a text again in the manner of
# `describe` if it is flagged or rewords a value. We have not measured its BLEU or its faults after
# that. Add `--checker values` to keep the model's wording, which then has no such guarantee.
#
# ## Plans, with texts of your own
#
# ```bash
# discourse-nlg train realiser my-realiser
# discourse-nlg export data
# cut -f 1 data/plans/challenge.tsv | head -3 > plans.txt
# discourse-nlg realise my-realiser plans.txt
# ```
#
# These commands use the museum's corpus, and `--corpus` names [your own](reference/experiment.md).
# A program keeps its place in the plan and copies the names, and the model words one sentence at a
# time. On names that training lacks, it writes
# [{glue:text}`advice_ours` faulty texts in 100](sentences.ipynb#how-many-texts-are-still-faulty),
# against {glue:text}`advice_whole` for a model of whole texts.
#
# That is a mean over six seeds, each with 5% of the training set. But a program wrote those texts.
# People reword their values and
# merge their sentences, and on their texts we found
# [no gain from writing by sentences](webnlg.ipynb#writing).
#
# ## Facts with no plan
#
# ```bash
# discourse-nlg train structurer my-planner --treebank published-plans -p system pointer -p epochs 10
# echo "[__fact_made_of [__arg1 entity0 ] [__arg2 clay ] ]" \
#   "[__fact_type [__arg1 entity0 ] [__arg2 jug ] ]" > facts.txt
# discourse-nlg realise my-realiser facts.txt --planner my-planner
# ```
#
# The pointer network orders the facts, and gives each a sentence of its own. With the realiser
# above, its three seeds together gave [{glue:text}`advice_planned` faulty
# texts](pipeline.ipynb#with-a-realiser-of-sentences) on the museum's Standard test, at a τ of
# {glue:text}`advice_planned_tau` with the references' order. The texts are choppy, and `-p system
# depstructurer` gives longer sentences for a few more faults.
#
# **Do not give these plans to a realiser of whole texts.** It then gets
# [nearly every text wrong](pipeline.ipynb#order-or-sentences).
#
# ## Clauses to put in order
#
# ```bash
# discourse-nlg train structurer my-structurer
# printf 'so we trained a parser.\nParsing is hard,\nIt works well.\n' > clauses.txt
# discourse-nlg structure my-structurer clauses.txt
# ```
#
# This scores each pair of clauses. On SciDTB's abstracts it reaches
# [a Blocked τ of {glue:text}`advice_pairwise`](pairwise.ipynb#on-the-test-sets), against
# {glue:text}`advice_pointer_minilm` for a pointer network with the same encoder, over six seeds. It
# also wins on GUM, but [loses on the museum's facts](pipeline.ipynb#other-planners). Give
# `--treebank` a folder of your own texts, with trees or without.
#
# ## Texts to check
#
# ```bash
# echo "Ada Lovelace | birthPlace | London" > triples.txt
# echo "Ada Lovelace was born in Paris." > texts.txt
# discourse-nlg score triples.txt texts.txt --checker entailment --html report.html
# ```
#
# On WebNLG, it [flags {glue:text}`advice_bad` of the
# texts](checking.ipynb#does-it-agree-with-people) that people rated bad, and
# {glue:text}`advice_good` of those that they rated good. It often misses a small change, so read a
# sample too. Like `describe`, it is [not for commercial use](reference/checking.md#terms).
#
# ## If you design your own input
#
# Word each fact with a simple template, and put "however" or "likewise" between facts that should
# be compared. Both comparisons below have six seeds, and a verdict on the
# [scoreboard](scoreboard.ipynb).
#
# - With little data, relations give
#   [fewer wrong comparisons](realisation_results.ipynb#do-relations-help-when-data-is-scarce):
#   {glue:text}`advice_relations` in 100 texts. They also help plain input when
#   [people wrote the texts](weather.ipynb). We cannot say whether they still matter with plenty of
#   data.
# - After a short training, plain sentences give
#   [far fewer faulty texts than a bracketed
#   tree](realisation_results.ipynb#is-flat-input-better-than-a-tree): {glue:text}`advice_flat` in
#   100. If you need a tree, train for longer and set `label_init` to `words`. That leaves little of
#   the gap: {glue:text}`advice_longer`.
#
# All of this evidence is for English, and for models small enough to train on a CPU. A large model
# may need less help, though [prompting a small chat
# model](sentences.ipynb#why-not-prompt-a-chat-model) did much worse than fine-tuning.
