# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Do the second paper's results hold?
#
# In this chapter you will learn:
#
# - how the paper's Table 1 comes out on two other treebanks;
# - how to turn a paper's prose into claims that can be tested;
# - why "no significant difference" is not "no difference", and what is.
#
# Nothing is trained here. The page reads the runs that `discourse-nlg study` stored: under `demo`,
# the `cpu` profile's runs that ship with the book, and otherwise those in `results`. Runs that you
# made in other chapters are [near the end](#your-own-runs).

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo, cpu or paper
results: str = "_build/results"

# %% tags=["remove-cell"]
from itertools import product

import pandas as pd
from IPython.display import Markdown, display

from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    LEAST_DOCUMENTS,
    LONG,
    STRUCTURING_FOLLOW_UPS,
    STRUCTURING_MARGIN,
    TUNED_SYSTEMS,
    WHOLE,
    best_trial,
    by_name,
    document_scores,
    own_runs,
    paper_figures,
    sign_flip_p,
    structuring_findings,
    tally_by_treebank,
    trial_runs,
)
from discourse_nlg.plots import (
    all_systems_table,
    findings_table,
    headline_chart,
    length_chart,
    paired_table,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, study_to_show
from discourse_nlg.structuring import REGISTRY, SYSTEMS, metrics
from discourse_nlg.study import study_runs
from discourse_nlg.study.grids import structuring_config, structuring_grid

check_parameters(globals())
use_book_style()

profile, store = study_to_show(profile, results)
by_treebank, encoder = study_runs(store, profile), structuring_config(profile).encoder_name
findings = {treebank: structuring_findings(some) for treebank, some in by_treebank.items()}
about_trees = [c for c in STRUCTURING_FOLLOW_UPS if c.section.startswith("structuring_results")]
about_encoders = [claim for claim in FINE_TUNED_CLAIMS if claim.is_papers]
ours = {name: structuring_findings(some, about_trees) for name, some in by_treebank.items()}
tuned = {name: structuring_findings(some, about_encoders) for name, some in by_treebank.items()}


def answers(found, claim):
    """The answer on each treebank that has runs to test the claim of this name."""
    own = {treebank: by_name(some)[claim] for treebank, some in found.items()}
    sentences = (each.answer_on(treebank) for treebank, each in own.items() if each.differences)
    return " ".join(sentences) or "No stored runs test this."


for name, value in {
    "runs": sum(map(len, by_treebank.values())),
    "setting": f"{profile} profile, {encoder} for the paper's systems",
    "margin": f"{STRUCTURING_MARGIN:g}",
    "tally": tally_by_treebank(findings),
    "cited": by_name(structuring_findings([]))["tree_beats_pointer"].paper,
    "main": answers(findings, "tree_beats_pointer"),
    "long": answers(findings, "tree_beats_pointer_on_long"),
    "tuned": answers(tuned, "minilm_tree_beats_pointer"),
    "chains": answers(ours, "trees_beat_chains"),
    "pairwise": answers(ours, "tree_helps_pairwise"),
}.items():
    glue(f"trees_{name}", value)

# %% [markdown]
# The evidence is {glue:text}`trees_runs` stored runs ({glue:text}`trees_setting`). Each section
# asks one question, answers it by the [scoreboard's rule](scoreboard.ipynb#the-rule), and shows the
# runs. To see their orders and trees, open the [explorer](explorer.md).
#
# ## Does a tree help to order clauses?
#
# **{glue:text}`trees_main`**
#
# This claim is the reason that {cite:t}`guz2020` build a tree at all. In their Table 1,
# DepStructurer's Blocked τ minus the pointer network's is {glue:text}`trees_cited` points. Both
# their difference and ours are means over two sizes of training set, and ours is on the short
# documents. The chart shows the same scores.

# %% tags=["hide-input"]
headline_chart(by_treebank, encoder)

# %% [markdown]
# A result that does not transfer need not have been wrong. The paper had over a hundred times as
# many documents, of another genre, and fine-tuned its encoder, which
# [we try below](#is-the-frozen-encoder-to-blame). To tell whether its measurement stands would take
# MEGA-DT.
#
# Here are all the systems together. These scores are not those of the answer above, since each
# system is trained on all of its treebank's training set, and scored on the long documents too.
# Ours are means over seeds, with the 95% interval over seeds where there are six. The
# [pairwise model](pairwise.ipynb) is our own, and fine-tunes a faster encoder, MiniLM.

# %% tags=["hide-input"]
all_systems_table(by_treebank, store=store)

# %% [markdown]
# ## Do the other claims hold?
#
# **{glue:text}`trees_tally`**
#
# A test that finds no difference has not shown that there is none. So a claim fails only if both
# intervals lie below a *margin* of {glue:text}`trees_margin` points, the smallest difference that
# we think matters. We then say that it did not transfer, since the paper made it of another
# treebank.

# %% tags=["hide-input"]
for treebank, found in findings.items():
    display(Markdown(f"**{treebank}**"), findings_table(found))

# %% [markdown]
# These claims come from the paper's Table 1, which is for MEGA-DT, with ALBERT fine-tuned on
# 100,000 or 215,000 documents. The folded tables give it in full, and then ours, with every measure
# and both sizes of training set. A figure after ± is the standard deviation over seeds. Compare the
# *ranking* of the systems, since the scores themselves depend on the genre and length of the
# documents.


# %% tags=["hide-input", "helpers"]
def paper_table(half):
    """`half` is "whole" or "long"."""
    rows = paper_figures("depstructurer")["table_1"][half]
    table = pd.DataFrame.from_dict(rows, orient="index").reindex(columns=list(metrics.METRICS))
    return table.map(lambda value: "–" if pd.isna(value) else f"{value:g}").rename(
        columns=metrics.METRICS
    )


def our_table(profile, runs, sets, shared=False):
    """One treebank's scores, averaged over documents and then over seeds.

    With `shared`, on only the documents that all the runs answered.
    """
    answered = [{row["id"] for name in sets for row in run.items.get(name, ())} for run in runs]
    common = set.intersection(*answered) if shared and runs else None
    cells = dict.fromkeys((c.system, c.train_share) for c in structuring_grid(profile, {}))
    table = {}
    for system, share in cells:
        rows = pd.DataFrame(
            row | {"seed": run.key.config["seed"]}
            for run in runs
            if (run.key.config["system"], run.key.config["train_share"]) == (system, share)
            for name in sets
            for row in run.items.get(name, ())
            if common is None or row["id"] in common
        )
        name = f"{SYSTEMS[system]} ({share:.0%})" if REGISTRY[system].trained else SYSTEMS[system]
        table[name] = {metrics.METRICS["blocked_tau"]: "not run"} if rows.empty else _means(rows)
    columns = [*metrics.METRICS.values(), "Texts", "Seeds"]
    return pd.DataFrame(list(table.values()), list(table), columns).fillna("")


def _means(rows):
    by_seed = rows[list(metrics.METRICS)].astype(float).groupby(rows["seed"]).mean()
    shown = {"Texts": str(rows["id"].nunique()), "Seeds": str(len(by_seed))}
    for metric, name in metrics.METRICS.items():
        mean = by_seed[metric].mean()
        shown[name] = "–" if pd.isna(mean) else f"{mean:z.1f}"
    if len(by_seed) > 1:
        shown[metrics.METRICS["blocked_tau"]] += (
            f"\N{NO-BREAK SPACE}±{by_seed['blocked_tau'].std():.1f}"
        )
    return shown


# %% tags=["hide-cell", "scores"]
display(Markdown("**MEGA-DT (cited)**"), paper_table("whole"))
for treebank, some in by_treebank.items():
    display(Markdown(f"**{treebank}**"), our_table(profile, some, WHOLE))

# %% [markdown]
# Under the `cpu` profile LMD is too slow for a whole test set, and gets a fixed random sample. The
# folded cell shows all the systems on just those documents. Use it only to place LMD: in so small a
# sample, two close systems can change places.

# %% tags=["hide-cell", "scores"]
for treebank, some in by_treebank.items():
    display(Markdown(f"**{treebank}**"), our_table(profile, some, WHOLE, shared=True))

# %% [markdown]
# ## Does it help on long documents?
#
# **{glue:text}`trees_long`**
#
# The lower half of Table 1 is for documents of 35 units or more, longer than any seen in training.
# The paper's figures come first, and then ours. SciDTB has too few such documents to show.

# %% tags=["hide-input"]
paper_table("long")

# %% tags=["hide-input"]
for treebank, some in by_treebank.items():
    if any(len(run.items.get("test_long", ())) >= LEAST_DOCUMENTS for run in some):
        display(Markdown(f"**{treebank}**"), our_table(profile, some, LONG))

# %% [markdown]
# Scores fall steadily with length. The charts show the two main models, on all the training data.
# A length with fewer than three documents is left out.

# %% tags=["hide-input"]
for treebank, some in by_treebank.items():
    main = [
        run
        for run in some
        if run.key.config["system"] in ("chance", "pointer", "depstructurer")
        and run.key.config["train_share"] == 1
    ]
    if main:
        rows = pd.concat(document_scores(main, name) for name in main[0].items)
        display(length_chart(rows, f"{treebank} test set, means over seeds"))

# %% [markdown]
# ## Is the frozen encoder to blame?
#
# The paper fine-tunes its encoder, and the two models above share one set of settings. Either could
# hide an advantage of the tree. So we also give both models all-MiniLM-L6-v2, which is small enough
# to fine-tune on a CPU, and tune each on its own. Does DepStructurer then beat the pointer network
# on the test sets?
#
# **{glue:text}`trees_tuned`**
#
# The two models get the same trials, each with one seed, scored on SciDTB's *development* set. A
# trial fine-tunes for four epochs from the start, or else trains only the new layers for eight
# epochs, with more dropout and weight decay, and then fine-tunes for three. The best Blocked τ
# decides a model's settings on both treebanks.


# %% tags=["hide-input", "helpers"]
def trials_table():
    """Each stored trial's learning rates and development scores, with the best marked."""
    table = {}
    for system in TUNED_SYSTEMS:
        runs = trial_runs(system)
        for number, run in enumerate(runs, 1):
            config, scores = run.key.config, run.scores["dev_short"]
            mark = "\N{NO-BREAK SPACE}(chosen)" if run == best_trial(runs) else ""
            table[SYSTEMS[system], f"{number}{mark}"] = {
                "Frozen epochs": str(config.get("frozen_epochs", 0)),
                "Encoder's rate": f"{config['encoder_learning_rate']:.5f}",
                "Other layers' rate": f"{config['learning_rate']:g}",
                **{
                    metrics.METRICS[metric]: ""
                    if scores[metric] is None
                    else f"{scores[metric]:z.1f}"
                    for metric in ("blocked_tau", "tau", "uas")
                },
            }
    return pd.DataFrame.from_dict(table, orient="index")


# %% tags=["hide-input"]
trials_table()

# %% [markdown]
# Compare the two models trial by trial. The gap between them depends on how they are trained, so
# one shared setting could have misled us. Both do best at the highest encoder rate that we tried,
# and might gain from a higher one. The chosen DepStructurer is ahead in this table, but each chosen
# score is the best of several, from one seed. Only the test sets can give a verdict.
#
# The verdict on GUM is the weaker evidence. In the table of all systems, both models score lower
# there with MiniLM than with frozen ALBERT, so settings chosen on SciDTB may not suit it.

# %% tags=["remove-input"]
for treebank, found in tuned.items():
    if any(finding.differences for finding in found):
        display(Markdown(f"**{treebank}**"), findings_table(found))

# %% [markdown]
# ## What does the tree give?
#
# DepStructurer differs from the pointer network in two ways: it learns the true trees, and it
# scores pairs of units. A control separates them. *DepStructurer on chains* is the same model,
# taught that each unit hangs from the one before it, so it learns nothing that the order does not
# show. Are true trees better than chains?
#
# **{glue:text}`trees_chains`**
#
# The pairwise model allows a cleaner test, since its tree loss can be turned off and nothing else
# changes. Does that loss help it to order?
#
# **{glue:text}`trees_pairwise`**
#
# Where either interval ends near zero, the verdict could easily have been "undecided", so confirm
# it before you build on it.

# %% tags=["hide-input"]
for treebank, found in ours.items():
    display(Markdown(f"**{treebank}**"), findings_table(found))

# %% [markdown]
# ## Your own runs
#
# The chapters on [DepStructurer](structurer.ipynb) and the [pairwise model](pairwise.ipynb) store
# their runs in the folder `results`, whether you run them in Jupyter or with papermill. A run with
# other settings cannot share a table or a verdict with those above, so it is listed here, marked
# "yours". Below it comes the same system on the same treebank, marked "stored", if we ran it there.
# The two compare fairly only on the same documents. On a newly built site, "yours" are the build's
# own runs.


# %% tags=["hide-input", "helpers"]
def own_table(own, by_treebank):
    """Each of a reader's runs, followed by the mean of the page's runs of the same system."""
    rows = []
    for run in own:
        rows.append(_own_row("yours", run.key.name, [run]))
        system = run.key.config["system"]
        alike = [
            each
            for each in by_treebank.get(run.key.corpus, ())
            if (each.key.config["system"], each.key.config["train_share"]) == (system, 1)
        ]
        if alike:
            rows.append(_own_row("stored", SYSTEMS[system], alike))
    if not rows:
        return Markdown("*The folder holds no other runs.*")
    return pd.DataFrame(rows).set_index(["Whose", "Run"]).fillna("")


def _own_row(whose, name, runs):
    answers = pd.DataFrame(
        row | {"seed": run.key.config["seed"]}
        for run in runs
        for rows in run.items.values()
        for row in rows
    )
    sets = ", ".join(name for name, rows in runs[0].items.items() if rows)
    row = {"Whose": whose, "Run": name, "Treebank": runs[0].key.corpus, "Sets": sets}
    means = _means(answers)
    return row | {
        name: means[name] for name in ("Seeds", "Texts", "Blocked τ", "Kendall's τ", "UAS")
    }


# %% tags=["hide-input", "nbval-ignore-output"]
shown = [run for runs in by_treebank.values() for run in runs]
own_table(own_runs(results, "structuring", shown), by_treebank)

# %% [markdown]
# ## Summary
#
# - A claim can be tested once it names two systems, one measure and one test set.
# - "Undecided" is not "no". To show that a gain is absent, rule out every gain large enough to
#   matter.
# - A result that fails on other data did not transfer. Controls can narrow down why.
#
# The folded tables give the scores behind each verdict, and the difference in each seed.

# %% tags=["hide-cell", "scores"]
for treebank in by_treebank:
    found = findings[treebank] + tuned[treebank] + ours[treebank]
    display(Markdown(f"**{treebank}**"), paired_table(found))

# %% [markdown]
# ## Exercises
#
# **1.** TI+LMD is slow, so it has only one seed under the `cpu` profile. Would five have been
# enough for a verdict on it, which needs a one-sided p of at most 0.025 from the test over seeds?

# %% [markdown] tags=["solution"]
# No. Even if all five differences favour one system, that happens by chance one time in $2^5$,
# which is above 0.025. The verdict says that we did not run enough, however plain the table looks.
# Six seeds are the fewest that can decide anything.

# %% [markdown]
# **2.** Write the sign-flip test by enumeration. If two systems are equally good, each seed's
# difference was as likely to have the other sign. Try every way of giving signs to the differences,
# and count those whose sum is at least the observed sum.


# %% tags=["solution"]
def flipped_p(differences):
    """One-sided: the share of all ways of signing the differences whose sum is at least as high."""
    ways = list(product(*([-gap, gap] for gap in differences)))
    return sum(sum(way) >= sum(differences) for way in ways) / len(ways)


# %% tags=["check"]
flipped_p = expect(flipped_p, float)
for gaps in ([1, 2, 3, 4], [3.0, -1.5, 2.0, 0.5, -4.0, 6.0, 7.0], [-2, 1], [1, 1, 0, 0]):
    hint = f"For {gaps}, count the sums above the observed one or equal to it, over all the ways."
    assert abs((flipped_p(gaps) or 0) - sign_flip_p(gaps)) < 1e-9, hint
print("Passed.")

# %% [markdown]
# **3.** Our experiment differs from the paper's in its data and in its encoder. Which single
# further experiment would best tell the two causes apart?

# %% [markdown] tags=["solution"]
# Change one and keep the other. The runs with MiniLM test fine-tuning, but with another encoder and
# our own settings. The `paper` profile on these treebanks fine-tunes ALBERT as the paper did, and
# needs only a GPU. If the verdicts then move towards the paper's, our models were to blame. If not,
# it is the data: its size, its genre, or MEGA-DT's automatically induced trees.
