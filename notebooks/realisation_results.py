# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Do the first paper's results hold?
#
# In this chapter you will learn:
#
# - what the paper reports at each size of training set, and how to hold stored runs against it;
# - how to read a chart of single runs, intervals and marks of significance;
# - why a count of errors can favour the model that attempts less.
#
# Nothing is trained here. The page draws the runs that `discourse-nlg study` stored: under `demo`,
# those of the `cpu` profile that ship with the book, and otherwise those in `results`. Runs that
# you made in other chapters are [near the end](#your-own-runs).

# %% tags=["parameters", "remove-cell"]
profile: str = "demo"  # demo, cpu or paper
results: str = "_build/results"

# %% tags=["remove-cell"]
from collections import Counter
from dataclasses import replace
from itertools import product
from statistics import fmean, stdev

import altair as alt
import pandas as pd
from IPython.display import Markdown, display

from discourse_nlg.analysis import (
    BOTH,
    CHALLENGE,
    CLAIMS,
    FOLLOW_UPS,
    LARGE_CLAIM,
    LEVEL,
    METRIC_NAMES,
    REALISATION_MARGIN,
    WITH,
    WITHOUT,
    WITHOUT_RELATIONS,
    Place,
    answer_by_form,
    by_name,
    corpus_figures,
    differences_nearest_to_all_data,
    error_rate,
    errors,
    findings_by_form,
    machine,
    own_runs,
    paper_figures,
    realisation_findings,
    realisation_results,
    released_systems,
    seeds_for_level,
    tally,
)
from discourse_nlg.plots import (
    MUTED,
    condition_chart,
    findings_table,
    paired_table,
    use_book_style,
    variant_colour,
)
from discourse_nlg.publishing import check_parameters, expect, glue, study_to_show
from discourse_nlg.realisation import OUTCOMES, VARIANTS
from discourse_nlg.scoring import holm, mean_interval, p_items
from discourse_nlg.study import outside_rivals
from discourse_nlg.study.grids import OTHER_MODELS, T5_LARGE

check_parameters(globals())
use_book_style()

profile, store = study_to_show(profile, results)
stored = realisation_results(store, profile)
findings = realisation_findings(stored)

PORTIONS, SHOTS = (1, 3, 5, 10, 20, 50), ("zero", "few", "ten")
few_shot = [("few", portion) for portion in PORTIONS]
zero_shot = [("zero", portion) for portion in PORTIONS]
all_data = [(shots, 100) for shots in SHOTS]

# %% tags=["remove-cell"]
left_out = f"; {stored.left_out} with other settings are left out" if stored.left_out else ""
glue("texts_runs", stored.share_of_grid)
glue("texts_setting", stored.caption + left_out)
glue("texts_tally", tally(findings))
named = by_name(findings + realisation_findings(stored, FOLLOW_UPS))
for question, name in {
    "relations": "relations_help",
    "content": "relations_help_content",
    "level": "level_with_all_data",
    "flat": "flat_beats_trees",
    "data": "more_data_helps",
    "shots": "three_shots_beat_none",
    "ten": "ten_shots_beat_three",
    "short": "shots_beat_short_rows",
    "controls": "flat_beats_longer_trees",
    "ten_flat": "ten_shots_help_flat",
}.items():
    glue(f"texts_{question}", named[name].answer)
glue("texts_basis", named["relations_help"].basis or "no variant yet")
glue("texts_data_basis", named["more_data_helps"].basis or "no variant yet")
novelty = corpus_figures()["novelty"]
for kind in ("sentences", "values"):
    share = novelty["standard"][f"{kind}_in_training"] / novelty["standard"][kind]
    glue(f"texts_seen_{kind}", "all" if share == 1 else f"{share:.0%}")
glue("texts_new_items", sum(len(test["lines_with_a_new_sentence"]) for test in novelty.values()))
glue("texts_margin", f"{REALISATION_MARGIN:g}")
openings = corpus_figures()["splits"]["challenge"]["open_with_comparison"]
glue("texts_openings", openings)
gaps = differences_nearest_to_all_data(stored)
glue("texts_spread", f"{stdev(gaps):.1f} over {len(gaps)} seeds" if gaps else "not yet known")
glue("texts_needed", seeds_for_level(stdev(gaps), REALISATION_MARGIN) if gaps else "six or more")

# %% [markdown]
# The evidence is {glue:text}`texts_runs` planned runs ({glue:text}`texts_setting`). Of the
# paper's claims, {glue:text}`texts_tally`. Each section below asks one question, answers it by the
# [scoreboard's rule](scoreboard.ipynb#the-rule), and shows the runs. To read their texts, open the
# [explorer](explorer.md).
#
# ## How to read the charts
#
# Each row is one combination of settings, or *cell*, of the paper's grid.
#
# | Mark | Meaning |
# |---|---|
# | A dot | One run. Point at it for its details. |
# | A tick and a line | The mean over seeds, and its 95% bootstrap interval over runs and items |
# | A ring | A cell's only run. Another seed could land far from it. |
# | \* | Fewer errors than its twin, by the paper's test over items. This is [easy to get](audit.ipynb#a-test-over-runs). |
#
# A variant's *twin* is the same form of input with the relations added or removed. The test asks
# for p < 0.05, after Holm's correction for all the pairs in the chart. It pairs only runs that
# were trained in the same [precision](reference/building.md#precision), though the charts show
# every run.
#
# ## Do relations help when data is scarce?
#
# **{glue:text}`texts_relations`**
#
# This is the main finding of {cite:t}`maskharashvili2021`: on a small portion of the training set,
# relations reduce errors, clearly with flat input and less surely with trees. If that holds here,
# each dark dot lies to the left of its light twin. The answer above rests on
# {glue:text}`texts_basis`, each run against its twin.

# %% tags=["hide-input", "helpers"]
EACH_TEST = {"Standard test": ("standard",), "Challenge test": CHALLENGE}


def cell_name(cell):
    """A cell of the grid in words, such as "few-shot, 5%"."""
    return "{}-shot, {:g}%".format(*cell)


def error_chart(results, metric, cells, panels=EACH_TEST, figures=""):
    """Each run as a dot, and each mean with its interval, beside the paper's `figures`.

    `panels` gives each column's title, and the test sets that it adds up.
    """
    title = METRIC_NAMES[metric]
    title = title[0].upper() + title[1:]
    rows = chart_rows(results, metric, cells, panels)
    if set(rows["shown"]) == {"absent"}:
        return Markdown(f"*{title}: not run.*")

    def layer(shown: str) -> alt.Chart:
        return base.transform_filter(alt.datum.shown == shown)

    names = [cell_name(cell) for cell in cells]
    band = alt.Y("cell:N", title=None).scale(domain=names, paddingInner=0.25)
    band = band.axis(grid=True, tickBand="extent")  # Lines between the cells.
    base = alt.Chart(width=500 / len(panels) - 30, height=76 * len(cells)).encode(band)
    place = alt.YOffset("variant:N").scale(domain=list(VARIANTS))
    # Counts fall a hundredfold as data grows. A root scale shows both ends, and zero too.
    rate = alt.X("rate:Q", title="Errors per 100 items (root scale)").scale(type="sqrt")
    rate = rate.axis(tickCount=5, labelSeparation=4)
    colour = variant_colour().legend(orient="bottom")
    summary = ["cell", "variant", "seeds", "rate", "low", "high"]
    single = ["cell:N", "variant:N", "seed:Q", "precision:N", "rate:Q"]
    # One run has no mean or interval over seeds, and is drawn as a ring.
    means = layer("mean").transform_filter(alt.datum.seeds > 1)
    marks = [
        means.mark_rule().encode(place, colour, x="low:Q", x2="high:Q"),
        layer("run")
        .transform_filter(alt.datum.seeds > 1)
        .mark_circle(size=45, opacity=0.7)
        .encode(place, colour, rate, tooltip=single),
        layer("run")
        .transform_filter(alt.datum.seeds == 1)
        .mark_point(size=40, strokeWidth=1.5, opacity=1)
        .encode(place, colour, rate, tooltip=single),
        means.mark_tick(thickness=2, size=11, opacity=1).encode(
            place, colour, rate, tooltip=[f"{name}:N" for name in summary]
        ),
        layer("comparison")
        .mark_text(align="left", dx=5, dy=3, fontSize=16)
        .encode(place, rate, text="note:N", tooltip=["variant:N", "p items:Q"]),
        layer("absent")
        .mark_text(align="left", dx=5, color=MUTED)
        .encode(place, rate, text="note:N"),
    ]
    return (
        alt.layer(*marks, data=rows)
        .facet(column=alt.Column("panel:N", title=None, sort=list(panels)))
        .properties(
            title=alt.Title(
                f"{title} (compare the paper's {figures})" if figures else title,
                subtitle=[results.caption, "One dot per seed; a ring is a cell's only seed"],
            ),
            description=f"{title}, per 100 items, for each variant and each training set from "
            f"{names[0]} to {names[-1]}.",
        )
    )


def chart_rows(results, metric, cells, panels):
    """A row for each mark of the chart: a run, a mean, a comparison or an absent cell."""
    rows = []
    comparisons = []
    for panel, sets in panels.items():
        for cell in cells:
            where = {"panel": panel, "cell": cell_name(cell)}
            found = _variant_rows(results, metric, cell, sets)
            rows += [where | row for row in found]
            comparisons += [where | row for row in _comparisons(results, metric, cell, sets, found)]
    for row, p in zip(comparisons, holm([row["p items"] for row in comparisons]), strict=True):
        row |= {"p items": round(p, 3), "note": "*" if p < LEVEL else ""}
    return pd.DataFrame(rows + comparisons).round(dict.fromkeys(("rate", "low", "high"), 2))


def _variant_rows(results, metric, cell, sets):
    by_variant = {variant: results.seeds(variant, *cell) for variant in VARIANTS}
    absent = {"shown": "absent", "rate": 0, "note": "not run"}
    if not any(by_variant.values()):
        return [absent | {"variant": VARIANTS[1]}]  # Once, near the middle of the band.
    rows = []
    for variant, runs in by_variant.items():
        if not runs:
            rows.append(absent | {"variant": variant})
            continue
        counts = errors(list(runs.values()), metric, sets)
        low, high = (100 * end / counts.shape[1] for end in mean_interval(counts))
        mean = {"shown": "mean", "seeds": len(runs), "rate": 100 * counts.mean()}
        rows.append(mean | {"variant": variant, "low": low, "high": high})
        rows += [
            {"shown": "run", "variant": variant, "seed": seed, "seeds": len(runs)}
            | {"precision": run.precision, "rate": error_rate(run, metric, sets)}
            for seed, run in runs.items()
        ]
    return rows


def _comparisons(results, metric, cell, sets, drawn):
    """Each variant against its twin, on the seeds that form pairs, placed after the better one."""
    rows = []
    for twins in WITHOUT_RELATIONS.items():
        pairs = [
            (run, twin)
            for seed, run in results.seeds(twins[0], *cell).items()
            if (twin := results.partner(run, Place(twins[1], *cell, seed)))
        ]
        if pairs:
            a, b = (errors(runs, metric, sets) for runs in zip(*pairs, strict=True))
            better = twins[int(b.sum() < a.sum())]
            own = [row for row in drawn if row["variant"] == better]
            ends = ("rate", "high") if own[0]["seeds"] > 1 else ("rate",)  # A ring has no interval.
            end = max(row[name] for row in own for name in ends if name in row)
            rows.append(
                {"shown": "comparison", "variant": better, "rate": end} | {"p items": p_items(a, b)}
            )
    return rows


# %% tags=["hide-input"]
error_chart(stored, "relation_errors", few_shot, figures="Figures 3 and 5")

# %% [markdown]
# ## Do they help with the content too?
#
# **{glue:text}`texts_content`**
#
# An explicit "likewise" or "however" bears directly on relation errors. The stronger claim is that
# it also helps with content, which both twins are given in full. The paper makes it for flat input,
# the orange dots.

# %% tags=["hide-input"]
error_chart(stored, "rho", few_shot, figures="Figures 4 and 6")

# %% [markdown]
# ## Is flat input better than a tree?
#
# **{glue:text}`texts_flat`**
#
# If it is, the orange dots lie to the left of the blue. We count with the fact checker, which asks
# what a museum would ask: is anything at all wrong with this text? The comparison is not quite
# fair to trees, since their labels are [new tokens](finetuning.ipynb#from-brackets-to-tokens) that
# a short run has little time to learn. [The next chapter](labels.ipynb) gives those labels a better
# start, and both inputs four times the training. Does flat input still win then?
#
# **{glue:text}`texts_controls`**
#
# The chart shows the short runs, without those controls.

# %% tags=["hide-input"]
error_chart(stored, "faulty_items", few_shot)

# %% [markdown]
# ## Does more data help?
#
# **{glue:text}`texts_data`**
#
# That rests on {glue:text}`texts_data_basis`. To see every variant and portion, read the last
# chart from top to bottom. Under the `cpu` profile, portions up to 20% train for about the same
# number of steps, so only their data differs. Larger ones also train for longer.
#
# The paper also finds that a model with little data falls back on words that the corpus never uses,
# more so from trees than from flat input, and all but stops at 100%.

# %% tags=["hide-input"]
cells = [*few_shot, ("few", 100)]
error_chart(stored, "lexical_hallucinations", cells, {"Both tests": BOTH}, "Figure 9")

# %% [markdown]
# ## Does the benefit fade with all the data?
#
# **{glue:text}`texts_level`**
#
# Similarity and contrast can be worked out from the facts, by comparing two values. Given enough
# examples a model should learn to do so, and the paper finds its four variants about level at 100%.

# %% tags=["hide-input"]
error_chart(stored, "relation_errors", all_data, figures="Figure 7")

# %% tags=["hide-input"]
error_chart(stored, "rho", all_data, figures="Figure 8")

# %% tags=["hide-input"]
error_chart(stored, "faulty_items", all_data)

# %% [markdown]
# To show that two systems are level is harder than to show that they differ, since the whole
# interval must fit inside the *margin*, the smallest difference that we think matters. It would
# take about {glue:text}`texts_needed` seeds to have an 80% chance of showing it here. That estimate
# assumes that the seeds vary as much as they do at the largest portion that has several, where the
# standard deviation of the difference is {glue:text}`texts_spread`.
#
# ## Do three examples teach a new construction?
#
# **{glue:text}`texts_shots`**
#
# No text of the zero-shot training set opens with Like or Unlike, but {glue:text}`texts_openings`
# of the published Challenge test do. Compare this chart with the first, whose models saw three
# examples of each.

# %% tags=["hide-input"]
error_chart(stored, "relation_errors", zero_shot, figures="Figures 13 to 16")

# %% [markdown]
# Those items deserve a closer look than a count of errors gives. The fact checker reads each text
# and sorts it by what became of the comparison. The examples are our own.
#
# | Outcome | The text | For example |
# |---|---|---|
# | realised | opens with the right comparison | Like the jug you recently saw, this bowl is made of tin. |
# | reworded | makes it rightly, but later | This is a bowl. Like the jug you recently saw, it is made of tin. |
# | skipped | compares nothing | This bowl is made of tin. |
# | roles swapped | exchanges the two exhibits | Like the bowl you recently saw, this jug is made of tin. |
# | garbled | gets it wrong in another way | Unlike the jug you recently saw, this bowl is made of tin. |
#
# In the corpus a Like covers its whole sentence. So a text that opens rightly, and runs on with
# "and it originates from Norvik", says so of the jug too. It counts as garbled, though a lenient
# reader might pass it.
#
# The paper's Examples 1 and 2 suggest that zero-shot models reword or skip, while few-shot models
# attempt the construction and sometimes swap the roles. The paper says this of models that had all
# the data. The table shows our largest portion and our most repeated one. It pools seeds, so a row
# with more texts has more runs behind it.


# %% tags=["hide-input", "helpers"]
def opening_table(results):
    """What became of the opening comparisons, by shots and variant.

    Rows are only comparable on the same training rows, so it takes the portions at which the most
    kinds of shots were run. Of those it shows the one with the most runs, and the largest.
    """
    if not results.runs:
        return Markdown("*Opening comparisons: not run.*")
    kinds = ("zero", "few", "ten")
    runs_at = Counter(place.portion for place in results.runs)
    cells = {(place.shots, place.portion) for place in results.runs}
    kinds_at = {size: sum((shots, size) in cells for shots in kinds) for size in runs_at}
    largest = max(runs_at, key=lambda size: (kinds_at[size], size))
    most_run = max(runs_at, key=lambda size: (kinds_at[size], runs_at[size], size))
    table = {}
    for portion, shots, variant in product(sorted({most_run, largest}), kinds, VARIANTS):
        runs = results.seeds(variant, shots, portion).values()
        ends = Counter(row["opening"] for run in runs for row in run.items["challenge"])
        del ends[None]
        shares = {end: f"{ends[end] / ends.total():.0%}" for end in OUTCOMES if ends}
        counts = {"texts": str(ends.total()) if runs else "not run"}
        table[cell_name((shots, portion)), variant] = counts | shares
    columns = ["texts", *OUTCOMES]
    return pd.DataFrame(list(table.values()), pd.MultiIndex.from_tuples(table), columns).fillna("")


# %% tags=["hide-input"]
opening_table(stored)

# %% [markdown]
# ```{warning}
# Up to 20%, the `cpu` profile trains on a fixed number of rows, so a larger portion gets fewer
# epochs. A model on 1% meets each example of the construction many times, and one on 20% or more
# meets it once. If the latter skips the comparison, that may be for want of training, and says
# little about the paper's models, which train until they stop improving.
# ```
#
# The examples are not all that differs between such a pair of runs. Six more rows also change the
# batches and their order, and a short run is sensitive to that. So we need a control: the items
# that do not open with a comparison. A difference on those is luck, or a side effect of the
# examples, and only a larger one on the openings shows that the construction was learnt. The table
# gives relation errors per 100 items, over all pairs of runs that share a seed and a precision. We
# added it after seeing the runs, so no verdict rests on it.


# %% tags=["hide-input", "helpers"]
def shots_table(results):
    """Relation errors per 100 items, by kind of item, for zero-shot and few-shot runs."""
    pairs = [
        pd.DataFrame({"zero": _rates_by_kind(run), "few": _rates_by_kind(twin)})
        for place, run in results.runs.items()
        if place.shots == "zero" and (twin := results.partner(run, place._replace(shots="few")))
    ]
    if not pairs:
        return Markdown("*Zero-shot beside few-shot: not run.*")
    rates = pd.concat(pairs)
    by_kind = rates.assign(ahead=rates["few"] < rates["zero"]).groupby(level=0)
    return pd.DataFrame(
        {
            "zero-shot": by_kind["zero"].mean().round(1),
            "few-shot": by_kind["few"].mean().round(1),
            "Pairs with few-shot ahead": by_kind["ahead"].sum().astype(str) + f" of {len(pairs)}",
        }
    )


def _rates_by_kind(run):
    kinds = ["Standard test"] * len(run.items["standard"]) + [
        "Challenge test, " + ("opening with a comparison" if row["opening"] else "the rest")
        for row in run.items["challenge"]
    ]
    rows = run.items["standard"] + run.items["challenge"]
    return 100 * pd.Series([row["relation_errors"] for row in rows]).groupby(pd.Index(kinds)).mean()


# %% tags=["hide-input"]
shots_table(stored)

# %% [markdown]
# ## Do the examples beat other short rows?
#
# The added rows are also far shorter than most training plans, and so are the Challenge items. So
# they might help only by being short. A control adds six rows that are just as short, but open with
# no comparison.
#
# **{glue:text}`texts_short`**
#
# If being short were enough, the chart's second row would lie as far to the left as its third. The
# chart has every stored seed, while the answer above uses only the seeds that both rows have.

# %% tags=["hide-input", "helpers"]
_ADDED_ROWS = {
    "zero": "no added rows",
    "short": "six other short rows",
    "few": "three examples of each",
    "ten": "ten examples of each",
}


def shot_conditions(results, variant, portion):
    """The runs of one variant and portion, by the rows that were added to them."""
    return {
        name: (variant, list(results.seeds(variant, shots, portion).values()))
        for shots, name in _ADDED_ROWS.items()
    }


# %% tags=["hide-input"]
added = shot_conditions(stored, "rstt2t", 5)
caption = f"{stored.caption}; rstt2t, 5%; Challenge test"
condition_chart(added, "relation_errors", caption, CHALLENGE)

# %% [markdown]
# ## Do ten examples swap fewer roles?
#
# **{glue:text}`texts_ten`**
#
# The paper counts swapped roles as *mistaken identity*, or mistID, and finds that more data does
# little to remove them. Its explanation is that a model can only swap the roles in a comparison
# that it attempts, and that ten examples teach the construction more safely than three.
#
# The paper shows this for `rststruct` with all the data, so that is where we test it. Much depends
# on how much there is to gain, since ten examples cannot remove more swaps than three leave. A "no"
# rules out a gain as large as the margin, {glue:text}`texts_margin` per 100 items. Where an error
# is about as rare as the margin, a gain that halves it can still go unseen.
#
# Our stored `cpu` runs are a weak test for another reason too. With all the data they meet each
# example only once, and the [table of outcomes](#do-three-examples-teach-a-new-construction) shows
# that `rststruct` then skips most opening comparisons. So it has few chances to swap their roles.
#
# We also ask a question of our own, which is no test of the paper's claim. Do ten examples help
# `rstt2t`, when it has little data? {glue:text}`texts_ten_flat`

# %% tags=["hide-input"]
challenge = {"Challenge test": CHALLENGE}
error_chart(stored, "mistaken_identity", few_shot, challenge, "Figures 10 and 11")

# %% tags=["hide-input"]
by_shots = [(shots, portion) for portion in (5, 100) for shots in SHOTS]
error_chart(stored, "mistaken_identity", by_shots, challenge, "Figure 12")

# %% [markdown]
# Table 2 gives the worst run of each kind. Its rows marked "paper" are cited, and are for T5-large.
# Ours have the number of seeds in brackets, since the worst of more runs tends to be worse.


# %% tags=["hide-input", "helpers"]
def identity_table(results):
    """The paper's Table 2 and ours: the most mistaken identities in any one run."""
    table = {}
    for column in paper_figures("methodius")["table_2"]:
        cell = (column["shots"], column["portion"])
        ours = {}
        for variant in VARIANTS:
            runs = results.seeds(variant, *cell).values()
            counts = [run.scores["challenge"]["mistaken_identity"] for run in runs]
            ours[variant] = f"{max(counts)} ({len(counts)})" if counts else "not run"
        table[cell_name(cell), "paper"] = {name: str(column[name]) for name in VARIANTS}
        table[cell_name(cell), "here"] = ours
    return pd.DataFrame.from_dict(table, orient="index")


# %% tags=["hide-input"]
identity_table(stored)

# %% [markdown]
# ## What can these test sets show?
#
# They show how well a model recombines what it has seen, and little about new content. No plan of
# the published Standard test is in the training set. But {glue:text}`texts_seen_sentences` of its
# plans for single sentences are, word for word, and so are {glue:text}`texts_seen_values` of its
# values. A model that trains on a portion has met fewer of them.
#
# So do relations help only with sentences that a model could have learnt by heart? We ask the first
# question again, on just the {glue:text}`texts_new_items` items of the two tests that have a
# sentence found nowhere in the training set.


# %% tags=["hide-input", "helpers"]
def on_new_sentences(results):
    """The published corpus's runs, on only the items with a sentence that training lacks."""
    novelty = corpus_figures()["novelty"]
    lines = {test: set(novelty[test]["lines_with_a_new_sentence"]) for test in BOTH}
    runs = {}
    for place, run in results.runs.items():
        if run.key.corpus == "published":
            items = {t: [row for row in run.items[t] if row["line"] in lines[t]] for t in BOTH}
            if any(items.values()):
                runs[place] = replace(run, items=items)
    return replace(results, runs=runs)


# %% tags=["hide-input"]
relations_help = by_name(CLAIMS)["relations_help"]
on_new = replace(relations_help, text="Relations help with new sentences", paper="", section="")
by_form = findings_by_form(on_new_sentences(stored), on_new)
display(
    Markdown(f"**{answer_by_form(on_new_sentences(stored), on_new)}**"), findings_table(by_form)
)

# %% [markdown]
# ## Does the model matter?
#
# Everything above uses T5. The same recipe takes any model that writes text, so we also ran one
# seed each of BART-base, which has an encoder and a decoder as T5 does, and of
# SmolLM2-135M-Instruct, which has a decoder alone. Each has over twice the weights of t5-small. The
# table gives errors per 100 items on both tests, for `rstt2t` at few-shot 5%. Where there are
# several seeds, it has their mean and range.


# %% tags=["hide-input", "helpers"]
_MODEL_METRICS = {
    "Relation errors": "relation_errors",
    "RHO errors": "rho",
    "Faulty texts": "faulty_items",
}


def model_table(results, store=None):
    """Each model's errors per 100 items at few-shot 5%, and then the outside systems'."""
    table = {}
    for control in ("", *OTHER_MODELS):
        if runs := list(results.control(control).seeds("rstt2t", "few", 5).values()):
            config = runs[0].key.config
            table[control or config["model"].rpartition("/")[2]] = {
                "Seeds": str(len(runs)),
                "Learning rate": f"{config['learning_rate']:g}",
                **_error_rates(runs),
            }
        elif control:
            table[control] = {"Seeds": "not run"}
    for label, runs in (outside_rivals(store, results.all_runs) if store else {}).items():
        table[label] = {"Seeds": str(len(runs)), **_error_rates(runs)}
    if not any(row["Seeds"].isdigit() for row in table.values()):
        return Markdown("*Other models: not run.*")
    return pd.DataFrame(list(table.values()), list(table)).fillna("")


def _error_rates(runs):
    return {
        title: _mean_and_range([error_rate(run, metric, BOTH) for run in runs])
        for title, metric in _MODEL_METRICS.items()
    }


def _mean_and_range(rates):
    if len(rates) == 1:
        return f"{rates[0]:.1f}"
    return f"{fmean(rates):.1f} ({min(rates):.1f}\xa0to\xa0{max(rates):.1f})"


# %% tags=["hide-input"]
model_table(stored, store)

# %% [markdown]
# One seed gets no verdict, and we did not tune the two other models' learning rates. So this shows
# that the method carries over, and cannot rank the models.
#
# ## Does it hold for T5-large?

# %% tags=["remove-input"]
if profile == "cpu":
    (large,) = realisation_findings(stored, [LARGE_CLAIM])
    display(Markdown(f"**{large.answer}**"), findings_table([large]))

# %% [markdown]
# The paper's own model is T5-large. We gave it flat input at few-shot 5%, and the same budget of
# rows as t5-small, so its training is far shorter than the paper's. The verdict counts both tests.
#
# The next table gives each model's errors in 100 texts, as the mean and range over its runs. Its
# last rows are the outputs that the authors released, whose variant and portion are not stated.
# Those are for the Standard test alone, so the whole table is too.


# %% tags=["hide-input", "helpers"]
def size_table(results):
    """Errors per 100 items on the Standard test, by the model's size and who trained it."""
    totals = {
        (model, relations): [
            run.scores["standard"]
            for run in results.control(control).seeds(variant, "few", 5).values()
        ]
        for model, control in (("t5-small", ""), (T5_LARGE, T5_LARGE))
        for relations, variant in ((WITH, "rstt2t"), (WITHOUT, "factt2t"))
    }
    for relations, runs in released_systems().items():
        totals[f"{T5_LARGE}, the authors'", relations] = [each.totals for each in runs.values()]
    table = {name: {"Runs": str(len(runs) or "not run")} for name, runs in totals.items()}
    for (name, runs), (title, metric) in product(totals.items(), _MODEL_METRICS.items()):
        rates = [100 * each[metric] / each["items"] for each in runs]
        table[name][title] = _mean_and_range(rates) if rates else ""
    return pd.DataFrame.from_dict(table, orient="index")


def large_cost(results):
    """How long our runs of T5-large took on each kind of machine, if there are any."""
    if not (runs := list(results.control(T5_LARGE).runs.values())):
        return Markdown("*T5-large: not run.*")
    minutes = pd.Series(
        [sum(run.timings.values()) / 60 for run in runs], [machine(run.provenance) for run in runs]
    )
    costs = " or ".join(
        f"{usual:.0f} minutes ({name})" for name, usual in minutes.groupby(level=0).median().items()
    )
    return Markdown(
        f"Our {T5_LARGE} has an untuned learning rate of "
        f"{runs[0].key.config['learning_rate']:g}. To train and decode, a run took about {costs}."
    )


# %% tags=["hide-input"]
if profile == "cpu":
    display(size_table(stored), large_cost(stored))
else:
    display(Markdown("*This table is for the `cpu` profile.*"))

# %% [markdown]
# ## Your own runs
#
# The [fine-tuning chapter](finetuning.ipynb) stores its runs in the folder `results`, whether you
# run it in Jupyter or with papermill. A run with other settings or data cannot share a chart or a
# verdict with those above, so it is listed here, marked "yours". Below it comes the same cell of
# the grid, marked "stored". The figures are errors per 100 items, and compare fairly only if the
# corpus and the items are the same. On a newly built site, "yours" are the build's own runs.


# %% tags=["hide-input", "helpers"]
def own_table(own, results):
    """Each of a reader's runs, followed by the mean of the page's runs in the same cell."""
    rows = []
    for run in own:
        rows.append(_own_row("yours", run.key.name, [run]))
        cell = [run.key.config.get(name) for name in ("variant", "shots", "portion")]
        if alike := list(results.seeds(*cell).values()):
            rows.append(_own_row("stored", f"{cell[0]}, {cell_name(cell[1:])}", alike))
    if not rows:
        return Markdown("*The folder holds no other runs.*")
    return pd.DataFrame(rows).set_index(["Whose", "Run"]).fillna("")


def _own_row(whose, name, runs):
    key, tests = runs[0].key, [test for test, rows in runs[0].items.items() if rows]
    row = {"Whose": whose, "Run": name, "Model": key.config.get("model"), "Corpus": key.corpus}
    row |= {"Seeds": len(runs), "Items": sum(len(runs[0].items[test]) for test in tests)}
    for metric in ("relation_errors", "rho", "faulty_items"):
        if tests and all(runs[0].scores[test].get(metric) is not None for test in tests):
            rate = fmean(error_rate(run, metric, tests) for run in runs)
            row[METRIC_NAMES[metric]] = f"{rate:.1f}"
    return row


# %% tags=["hide-input", "nbval-ignore-output"]
own_table(own_runs(results, "realisation", stored.all_runs), stored)

# %% [markdown]
# ## Summary
#
# - Of the paper's claims, {glue:text}`texts_tally`.
# - A count of errors can favour the model that attempts less, so read the texts too.
# - A control, such as the short rows, separates a cause from the things that come with it.
#
# The folded table gives the errors per 100 items behind each verdict, and the difference in each
# seed.

# %% tags=["hide-cell", "scores"]
paired_table(findings)

# %% [markdown]
# ## Exercises
#
# **1.** In the paper's Table 2, zero-shot RSTSTRUCT has fewer mistaken identities than few-shot. Is
# it the better model?

# %% [markdown] tags=["solution"]
# Not on that evidence. The metric needs both exhibits' types in the text, so a text that skips the
# comparison can never be charged. A model that attempts less is safer by this count and worse for
# the visitor. Read the count beside the relation errors, or the table of outcomes.

# %% [markdown]
# **2.** A chart here can hold 24 tests. Write Holm's correction: multiply the smallest of $n$
# p-values by $n$, the next by $n - 1$, and so on. None may exceed 1, or fall below the one before.


# %% tags=["solution"]
def corrected(p_values):
    """Holm's corrected p-values, in the order given."""
    ranked = sorted(p_values)
    scaled = [min(1, p * (len(ranked) - rank)) for rank, p in enumerate(ranked)]
    return [max(scaled[: ranked.index(p) + 1]) for p in p_values]


# %% tags=["check"]
corrected = expect(corrected, list)
for p_values in ([0.01], [0.04, 0.001, 0.03], [0.6, 0.02, 0.02, 0.9]):
    yours = [round(p, 9) for p in corrected(p_values) or []]
    assert yours == [round(p, 9) for p in holm(p_values)], (
        f"For {p_values} you gave {yours}. Keep the order given, cap each value at 1, and raise "
        "it to the corrected value of any smaller p."
    )
print("Passed.")

# %% [markdown]
# **3.** Under the `cpu` profile, a run on 1% of the data takes about as many steps as a run on 20%.
# What does that change about the claim that more data helps?

# %% [markdown] tags=["solution"]
# It holds the amount of training still, so a gain must come from seeing more distinct rows. In the
# paper a run goes on until it stops improving, and a larger portion brings both more rows and more
# steps. Our larger portions are probably undertrained, which works against the claim. The runs on
# 50% and 100% are the exception: each takes one whole epoch, so they have more steps as well.
