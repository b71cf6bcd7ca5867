# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ordering by pairs
#
# In this chapter you will learn:
#
# - how to order a set by asking simple questions about each pair of its members;
# - why "comes next" and "comes before" are different questions, and why both are needed;
# - how beam search finds an order that fits the answers;
# - how to train a structurer on your own texts, with or without trees.
#
# The pointer network decides one step at a time, and DepStructurer commits to a tree before it
# orders anything. This model, which is not in the paper, first scores every pair of units and only
# then looks for the order that agrees with the most scores. The idea is from work on ordering
# sentences, such as that of {cite:t}`prabhumoye2020`.

# %% tags=["parameters"]
profile: str = "demo"  # demo, cpu or paper
corpus: str = "auto"  # published, builtin or auto
results: str = "_build/results"  # where runs and models are stored and reused
treebank: str = None  # scidtb, gum, neurips, builtin, or a folder of trees or plain texts
subtrees: bool = None  # true cuts a folder's long constituency trees into subtrees
train_documents: int = None  # at most this many; "none" means no limit
dev_documents: int = None  # at most this many give the development loss
short_documents: int = None  # score only this many of the short held-out set
encoder: str = None  # a masked language model, as a Hugging Face name or a folder
tree_weight: float = None  # 0 learns no tree
seed: int = None
epochs: int = None

# %% tags=["hide-input"]
from itertools import combinations, pairwise, permutations
from statistics import fmean

import altair as alt
import numpy as np
import pandas as pd
import torch
from IPython.display import Markdown, display

from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    STRUCTURING_FOLLOW_UPS,
    averaged_seeds_figures,
    benchmark,
    core_minutes,
    document_scores,
    machine,
    precedence_trials,
    structurer_trials,
    structuring_caption,
    structuring_findings,
)
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.plots import (
    all_systems_table,
    architecture_diagram,
    findings_table,
    learning_curves,
    score_table,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, listing
from discourse_nlg.structuring import (
    SYSTEMS,
    PairScorer,
    StructuringConfig,
    best_order,
    load_model,
    metrics,
    order_loss,
    outline,
    scored_orders,
)
from discourse_nlg.study import Store, StructuringJob, choose_treebank, study_runs
from discourse_nlg.study.grids import structuring_config

check_parameters(globals())
use_book_style()

# %% tags=["remove-input"]
architecture_diagram(
    "The pairwise model",
    ("MiniLM, fine-tuned", "a vector for each unit, read alone", "pre-trained"),
    ("Transformer with no positions", "a vector for each unit, given the others", "trained here"),
    ("Pair scorer", "comes next, comes before, is the head of", "trained here"),
    [("Beam search", "the order", "not learned"), ("Chu-Liu-Edmonds", "the tree", "not learned")],
)

# %% [markdown]
# ## Three questions about a pair
#
# A small pre-trained encoder, all-MiniLM-L6-v2, reads each unit once and is fine-tuned. A unit's
# vector is the mean of its tokens, with its first and last token beside it, since that is where
# "because" and a full stop stand. As in [DepStructurer](structurer.ipynb#encoding-a-set), a
# Transformer without positions then gives vectors $v_1, \dots, v_n$. One more learned vector,
# $v_0$, stands for the start of the text, its end, and the root of its tree.
#
# For a pair $(i, j)$, one hidden layer sees both vectors, their element-wise product, and two plain
# measures $f_{ij}$ of likeness: the cosine of the units' means, and their shared rare words.
#
# $$
# (s_{ij},\, b_{ij},\, h_{ij})
# = W \operatorname{GELU}\big(A v_i + B v_j + C (v_i \odot v_j) + D f_{ij}\big)
# $$
#
# | Score | The question | Becomes a probability by |
# |---|---|---|
# | $s_{ij}$ | Does $j$ come straight after $i$? | a softmax over $j$, and another over $i$ |
# | $b_{ij}$ | Does $i$ come anywhere before $j$? | $\sigma(b_{ij} - b_{ji})$ |
# | $h_{ij}$ | Is $j$ the head of $i$? | a softmax over $j$ |
#
# Note that the head is the column here, whereas in DepStructurer's $M_{ij}$ it is the row.

# %% tags=["remove-input"]
listing(PairScorer)

# %% [markdown]
# ## The loss
#
# In training the units arrive in their true order, which no layer can see. So unit $i + 1$ is the
# successor of unit $i$, and every pair above the diagonal is in the right order. The loss is the
# negative log-likelihood of those answers. The pairs' part is divided by the length of the text, or
# it would outweigh all else in a long one. The model then adds the negative log-likelihood of the
# true heads, multiplied by `tree_weight`; the listing shows the order's part alone.

# %% tags=["remove-input"]
listing(order_loss)

# %% [markdown]
# ## The search
#
# An order $o$, which starts and ends at 0, is scored by its neighbours and by all its pairs:
#
# $$
# \sum_{t=0}^{n} \log P(o_{t+1} \text{ follows } o_t)
# + \frac{\lambda}{n} \sum_{1 \le t < u \le n} \log P(o_t \text{ precedes } o_u)
# $$
#
# The first sum keeps neighbours together, which is what Blocked τ rewards. The second gets distant
# pairs the right way round, which is what Kendall's τ rewards. The first alone is a travelling
# salesman's problem, so we search with a beam. Placing a unit settles its pairs with all the units
# still unplaced, and so each step can count them at once.

# %% tags=["remove-input"]
listing(best_order, scored_orders)

# %% [markdown]
# Take four units that make two sentences, 1 2 and 3 4. The scores for "comes next" know both
# sentences, and slightly prefer to start with the wrong one. Those for "comes before" are vague,
# but lean the right way. Together they find the order.

# %%
follows = np.full((5, 5), 0.01)
follows[1, 2] = follows[3, 4] = 0.9
follows[0, 1] = follows[2, 3] = follows[4, 0] = 0.4
follows[0, 3] = follows[4, 1] = follows[2, 0] = 0.5
precedes = np.where(np.triu(np.ones((5, 5))), 0.6, 0.4)
for weight in (0, 4):
    print(f"λ = {weight}:", best_order(np.log(follows), weight / 4 * np.log(precedes), beam=8))

# %% [markdown]
# The tree is found separately, by the [Chu-Liu-Edmonds](structurer.ipynb#the-best-tree) algorithm
# on the heads' scores.
#
# ### Choosing the weight
#
# Only the search reads $\lambda$, so one trained model can be tried with many values. These stored
# scores are for GUM's *development* documents, short and long.


# %% tags=["hide-input", "helpers"]
def precedence_chart(trials, title):
    """Both kinds of τ at each weight that was tried."""
    scores = pd.DataFrame(trials)[["weight", "blocked_tau", "tau"]].round(1)
    points = scores.rename(columns=metrics.METRICS).melt("weight", var_name="metric")
    lines = alt.Chart(points, width=250, height=180).mark_line(point=True)
    lines = lines.encode(
        alt.X("weight:O", title="λ").axis(labelAngle=0),
        alt.Y("value:Q", title="Percent"),
        tooltip=["weight", "metric", "value"],
    )
    return lines.facet(column=alt.Column("metric:N", title=None)).properties(
        title=title, description=f"{title}: Blocked τ and Kendall's τ at each weight λ."
    )


# %% tags=["hide-input"]
trials = precedence_trials()
scored = f"{trials[0]['documents']} development documents of GUM"
precedence_chart(trials, f"Pairwise on fine-tuned MiniLM, {scored}, one seed")

# %% tags=["remove-cell"]
chosen = structuring_config("cpu", system="pairwise").precedence_weight
(usual,) = (trial for trial in trials if trial["weight"] == chosen)
glue("pairs_weight", f"{chosen:g}")
glue("pairs_highest", trials[-1]["weight"])
glue("pairs_first_gain", f"{usual['tau'] - trials[0]['tau']:.1f}")
glue("pairs_further_gain", f"{trials[-1]['tau'] - usual['tau']:.1f}")
glue("pairs_further_loss", f"{usual['blocked_tau'] - trials[-1]['blocked_tau']:.1f}")

# %% [markdown]
# The first steps cost almost nothing: from 0 to {glue:text}`pairs_weight`, Kendall's τ gains
# {glue:text}`pairs_first_gain` points. Going on to {glue:text}`pairs_highest` gains
# {glue:text}`pairs_further_gain` more, and loses {glue:text}`pairs_further_loss` of Blocked τ. We
# use {glue:text}`pairs_weight` on both treebanks. A much higher τ would take better scores of
# pairs, and not another weight.
#
# ## Training
#
# Under `demo` the model sees a small slice of the treebank, which is too little to fine-tune an
# encoder on. So it takes the same documents and the same frozen ALBERT vectors as the models of
# [the DepStructurer chapter](structurer.ipynb#decoding), and its scores can be set beside theirs.

# %% tags=["nbval-ignore-output"]
settings = {"treebank": treebank, "subtrees": subtrees, "encoder": encoder, "seed": seed}
settings |= {"train_documents": train_documents, "dev_documents": dev_documents, "epochs": epochs}
settings |= {"short_documents": short_documents, "tree_weight": tree_weight}
config = choose_treebank(structuring_config(profile, system="pairwise", **settings), corpus)
job, store = StructuringJob(profile, config), Store(results)
learning_curves({"Pairwise": job.train(store)}, f"{job.treebank.name} treebank, one seed")

# %% tags=["nbval-ignore-output"]
run, held_out = job.run(store), next(iter(job.held_out))
print(structuring_caption([run], held_out))
score_table(document_scores([run], held_out))

# %% [markdown]
# ## Using the model
#
# We save the model under a name that is easy to type, and look at its answers for five clauses.
# They are numbered here in their true order, so a good model darkens the line above the diagonal in
# the first grid, and the whole upper triangle in the second.


# %% tags=["hide-input", "helpers"]
def pair_chart(matrices, title):
    """A heat map for each named matrix of probabilities."""
    cells = pd.DataFrame(
        {"panel": name, "i": i, "j": j, "probability": round(value, 2)}
        for name, matrix in matrices.items()
        for i, row in enumerate(matrix)
        for j, value in enumerate(row)
        if i != j
    )
    squares = alt.Chart(cells, width=alt.Step(26), height=alt.Step(26)).mark_rect()
    squares = squares.encode(
        alt.X("j:O").axis(labelAngle=0),
        alt.Y("i:O").axis(titleAngle=0),
        alt.Color("probability:Q", title="Probability")
        .scale(domain=[0, 1], scheme="blues")
        .legend(orient="bottom"),
        tooltip=["i", "j", "probability"],
    )
    return squares.facet(column=alt.Column("panel:N", title=None, sort=list(matrices))).properties(
        title=title, description=f"{title}: a grid of probabilities for each pair of units."
    )


# %% tags=["nbval-ignore-output"]
clauses = [
    "This is a goblet,",
    "which is made of pewter.",
    "It was found in Bergen,",
    "which is in Norway.",
    "It is now in the Long Hall.",
]
if folder := store.copy_model(job.key, "pairwise"):
    model = load_model(folder)
    with torch.no_grad():
        scores = model.pair_scores([clauses])
    panels = {"j follows i": scores.successor, "i precedes j": scores.precedes}
    panels["j is the head of i"] = scores.head
    grids = {name: matrix[0].exp().tolist() for name, matrix in panels.items()}
    display(pair_chart(grids, "The model's answers; 0 is the start, the end and the root"))
    print("Saved in", folder)
    print(outline(clauses, *model.structure([clauses])))
else:
    print("This run was stored without its weights, so there is no model to try.")

# %% [markdown]
# From a terminal, `discourse-nlg structure FOLDER clauses.txt` does the same for a file of clauses,
# or for a paragraph. The model needs no trees, so `treebank` may also be a
# [folder of plain texts](reference/structuring.md#plain-texts).
#
# ## On the test sets
#
# **The pairwise model orders clauses better than either of the paper's models, on both treebanks.**
# The table is from stored runs of the `cpu` profile, with the [95%
# interval](scoreboard.ipynb#the-rule) over seeds where there are six. It covers each whole test
# set, while the verdicts below it use only the short documents. The next chapter asks [whether
# learning the tree helps](structuring_results.ipynb#what-does-the-tree-give).

# %% tags=["hide-input"]
stored = study_runs(Store(STORED_RESULTS), "cpu")
rivals = ["chance", "pointer", "depstructurer", "pointer_minilm", "depstructurer_minilm"]
all_systems_table(stored, [*rivals, "pairwise", "pairwise_no_tree"])

# %% tags=["hide-input"]
claims = [c for c in STRUCTURING_FOLLOW_UPS + FINE_TUNED_CLAIMS if c.section.startswith("pairwise")]
findings = {name: structuring_findings(runs, claims) for name, runs in stored.items()}
for name, found in findings.items():
    display(Markdown(f"**{name}**"), findings_table(found))

# %% tags=["remove-cell"]
for name, found in findings.items():
    leads = {(c.systems[1], c.metric): f.differences for c, f in zip(claims, found, strict=True)}
    for metric in ("blocked_tau", "tau"):
        frozen, tuned = (fmean(leads[rival, metric]) for rival in ("pointer", "pointer_minilm"))
        glue(f"pairs_{name.lower()}_{metric}", f"from {frozen:.1f} to {tuned:.1f} points")
measured = benchmark("pairwise")
for name, figures in measured["decoding"].items():
    glue(f"pairs_{name}", f"{figures['seconds']:.2f} s for {figures['units']} units")
glue("pairs_machine", machine(measured["provenance"]))

# %% [markdown]
# ### The method or the encoder?
#
# The pairwise model fine-tunes MiniLM, and the paper's two models have frozen ALBERT unless their
# names say otherwise. The claims "with MiniLM" give the pointer network [that encoder and settings
# of its own](structuring_results.ipynb#is-the-frozen-encoder-to-blame), so the lead that remains is
# the method's. The figures are means over six seeds.
#
# On SciDTB, the lead in Blocked τ falls {glue:text}`pairs_scidtb_blocked_tau`, and that in
# Kendall's τ {glue:text}`pairs_scidtb_tau`. So there, scoring pairs chiefly keeps neighbours
# together, and most of the gain in the overall order comes with the fine-tuned encoder.
#
# On GUM, the lead in Blocked τ grows {glue:text}`pairs_gum_blocked_tau`, and that in Kendall's τ
# {glue:text}`pairs_gum_tau`, because the pointer network does worse with MiniLM than with frozen
# ALBERT. Its settings were chosen on SciDTB, and seem not to suit GUM: its loss there hardly falls
# until the last three epochs, when fine-tuning starts. So the smaller leads are the fairer ones.
#
# ### Speed
#
# Decoding one document takes {glue:text}`pairs_short`, and {glue:text}`pairs_long`
# ({glue:text}`pairs_machine`).
#
# ## Beside published results: NeurIPS abstracts
#
# **The pairwise model is level with one published system, B-TSort, and well behind another,
# BERSON.** The usual benchmark for ordering sentences is a set of abstracts from the conference
# NeurIPS, which have no trees. The table also gives what one of our runs cost to train and
# test, in bf16.


# %% tags=["hide-input", "helpers"]
ENCODERS = {
    "albert/albert-base-v2": "frozen ALBERT",
    "sentence-transformers/all-MiniLM-L6-v2": "MiniLM",
    "google-bert/bert-base-uncased": "BERT-base",
}


def shown_scores(scores):
    """The three scores that papers on ordering sentences give."""
    return {metrics.METRICS[name]: f"{scores[name]:.1f}" for name in ("tau", "pos", "pmr")}


def scores_and_cost(runs, held_out):
    """The means of these runs' scores on one set, and of their cost."""
    means = pd.DataFrame(run.scores[held_out] for run in runs).mean(numeric_only=True)
    return shown_scores(means) | {"Seeds": str(len(runs)), "Core-minutes": core_minutes(runs)}


def neurips_table(runs, together):
    """The cited scores, the means of our runs, and the scores of the pairwise seeds `together`."""
    table = {
        "B-TSort, BERT-base (cited)": {"Kendall's τ": "81", "POS": "61.5", "PMR": "32.6"},
        "BERSON, BERT-base (cited)": {"Kendall's τ": "85", "PMR": "48.0"},
    }
    for system in ("chance", "pointer", "pairwise"):
        own = [run for run in runs if run.key.config["system"] == system]
        encoder = "" if system == "chance" else f", {ENCODERS[own[0].key.config['encoder']]}"
        table[SYSTEMS[system] + encoder] = scores_and_cost(own, "test_short")
    cost = {"Seeds": f"{len(own)} as one", "Core-minutes": f"{len(own)} × {core_minutes(own)}"}
    table["The same, with its seeds averaged"] = shown_scores(together) | cost
    return pd.DataFrame(table.values(), index=list(table)).fillna("")


def neurips_trials_table(trials):
    """Each trial's scores on the development set, by its encoder and its other settings."""
    rows = {}
    for run in trials:
        config = StructuringConfig(**run.key.config)
        settings = f"{config.epochs} epochs, {config.unit_tokens} tokens"
        if config.system == "pairwise_rescored":
            settings += f", rescored with μ = {config.rescoring_weight:g}"
        rows[ENCODERS[config.encoder], settings] = scores_and_cost([run], "dev_short")
    table = pd.DataFrame.from_dict(rows, orient="index").sort_index()
    return table.drop(columns="Seeds").rename_axis(["Encoder", "Settings"])


# %% tags=["remove-cell"]
averaged = averaged_seeds_figures("development")
glue("pairs_apart", " and ".join(f"{each['tau']:.1f}" for each in averaged["apart"]))
glue("pairs_together", f"{averaged['together']['tau']:.1f}")

# %% tags=["remove-input"]
on_neurips = study_runs(Store(STORED_RESULTS), "cpu", benchmarks=True)["NeurIPS"]
neurips_table(on_neurips, averaged_seeds_figures("test")["together"])

# %% [markdown]
# The comparison is not exact. B-TSort {cite:p}`prabhumoye2020` was tested on another split, of 402
# abstracts. It runs BERT-base on every pair of sentences, while our model reads each sentence once.
# We train for two epochs on one core. The last row is an ensemble, and the cited models are not.
# The cited figures are second-hand, from a [reproduction of B-TSort][b-tsort] and from
# [a project that compares with BERSON](https://github.com/zhuobinggang/bert-sentence-ordering).
#
# [b-tsort]: https://github.com/Vaishakh-K/11711-Reproduce-Results-Topological-Sort-For-Sentence-Ordering
#
# Here the pairwise model fine-tunes BERT-base, as both published systems do, while the pointer
# network keeps frozen ALBERT. The pointer network's cost leaves out the few minutes in which ALBERT
# reads the sentences, once for all seeds.
#
# ### What might close the gap?
#
# **Of the changes that we tried, a larger encoder gained most, and none comes near BERSON.** These
# trials are on the development set, each with one seed, so a difference of a few tenths is noise.

# %% tags=["remove-input"]
neurips_trials_table(structurer_trials("neurips"))

# %% [markdown]
# - **Whole sentences.** The model uses each unit's last token, which is lost when a sentence is
#   cut. Reading up to 128 tokens helps both encoders a little, so the test runs do that.
# - **Averaging seeds.** Two seeds of that MiniLM have a τ of {glue:text}`pairs_apart`. One search
#   on the mean of their log probabilities has {glue:text}`pairs_together`, at twice the cost.
#   That gain did not carry over to BERT-base on the test set, as the last row of the table before
#   this one shows. So the package does not average.
# - **Rescoring.** The system `pairwise_rescored` trains a second encoder to read two sentences
#   together, and say whether they are neighbours. It adds that log probability, times μ, to the
#   scores of the search's eight best orders. This gains almost nothing over μ = 0, which turns it
#   off. Our reader sees few pairs, far fewer than B-TSort's, which may be why.
#
# ## Summary
#
# - Scoring pairs turns ordering into a search, in which local and global evidence can be weighed.
# - The weight $\lambda$ trades Blocked τ against Kendall's τ, so report both.
# - Give two methods the same encoder before crediting either with a gain.
# - The same scorer gives a tree, and needs none to learn an order.
#
# ## Exercises
#
# **1.** Write the score that the search maximises. Its two tables already hold log probabilities,
# and `precedes` has been multiplied by $\lambda / n$, so only adding is left. The check tries all
# orders of five units with it, and compares the winner with the beam's.


# %% tags=["solution"]
def order_score(order, follows, precedes):
    """Add up `follows` over neighbours, from 0 to 0, and `precedes` over all pairs of units."""
    neighbours = sum(follows[i, j] for i, j in pairwise([0, *order, 0]))
    return neighbours + sum(precedes[i, j] for i, j in combinations(order, 2))


# %% tags=["check"]
order_score = expect(order_score, float)
ones, zeros = np.ones((4, 4)), np.zeros((4, 4))
assert order_score((2, 1, 3), ones, zeros) == 4, "Three units make four steps, from 0 back to 0."
assert order_score((2, 1, 3), zeros, ones) == 3, "Count each pair of units once, and leave 0 out."
for draw in range(5):
    tables = np.random.default_rng(draw).normal(size=(2, 6, 6))
    totals = {order: order_score(order, *tables) for order in permutations(range(1, 6))}
    winner = list(max(totals, key=totals.get))
    assert winner == best_order(*tables, beam=64), (
        "The earlier unit is the row, and the later the column."
    )
print("Passed.")

# %% [markdown]
# **2.** Why is the second sum divided by $n$?

# %% [markdown] tags=["solution"]
# It has about $n^2/2$ terms, and the first has $n + 1$. Undivided, it would decide nearly
# everything in a long document, and no one value of $\lambda$ would suit both short and long ones.

# %% [markdown]
# **3.** Two hypotheses in the beam have placed the same units, and end with the same one. Why may
# the search drop the worse of them? Could the pointer network do so?

# %% [markdown] tags=["solution"]
# Every later step scores only the last unit and those still unplaced, so both have the same future,
# and the worse can never overtake. The pointer network's LSTM remembers the whole order so far, so
# its two hypotheses have different futures.
