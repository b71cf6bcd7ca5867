# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # DepStructurer
#
# In this chapter you will learn:
#
# - how to encode a set of clauses without giving away their order;
# - how one determinant sums over every possible tree, and how to find the best one;
# - how a pointer network orders a set, and where DepStructurer uses it;
# - how the model compares with its four rivals.
#
# To run the chapter with other settings, give any of these parameters to
# `discourse-nlg book structurer -p NAME VALUE`. One left as `None` takes the profile's value.

# %% tags=["parameters"]
profile: str = "demo"  # demo, cpu or paper
corpus: str = "auto"  # published, builtin or auto
results: str = "_build/results"  # where runs and models are stored and reused
treebank: str = None  # scidtb, gum, builtin, or a folder of your own trees
rule: str = None  # hirao or li
subtrees: bool = None  # true cuts a folder's long constituency trees into subtrees
train_documents: int = None  # at most this many; "none" means no limit
dev_documents: int = None  # at most this many decide when training stops
short_documents: int = None  # score only this many of the short held-out set
encoder: str = None  # a masked language model, as a Hugging Face name or a folder
fine_tune: bool = None  # true trains the encoder too
dropout_search: bool = None  # true chooses the dropout as the paper did
seed: int = None
epochs: int = None
rivals: bool = True  # false skips the three slow systems that use the language model

# %% tags=["hide-input"]
import itertools

import altair as alt
import pandas as pd
import torch
from IPython.display import display

from discourse_nlg.analysis import (
    development_runs,
    document_scores,
    paper_figures,
    structuring_caption,
)
from discourse_nlg.common import convert
from discourse_nlg.plots import (
    arc_probability_drawing,
    architecture_diagram,
    dependency_drawing,
    learning_curves,
    probability_grid,
    score_table,
    system_colour,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, listing
from discourse_nlg.structuring import (
    SYSTEMS,
    DepStructurer,
    Embedder,
    Pointer,
    SetEncoder,
    TreeScorer,
    all_trees,
    arrange_trees,
    best_tree,
    laplacian,
    load_model,
    log_partition,
    metrics,
    new_model,
    outline,
    sibling_groups,
    tree_loss,
)
from discourse_nlg.study import Store, system_jobs
from discourse_nlg.study.grids import structuring_config

check_parameters(globals())
use_book_style()

# %% [markdown]
# ## The model in outline
#
# DepStructurer is given a set of units in no order. It finds a dependency tree over them, with each
# arc labelled L or R, orders each head's dependents, and reads the text off the tree by
# [Algorithm 1](treebanks.ipynb#from-a-tree-to-an-order). The sections below take the parts in turn.

# %% tags=["remove-input"]
architecture_diagram(
    "DepStructurer",
    ("ALBERT", "a vector for each unit, read alone", "pre-trained"),
    ("Transformer with no positions", "a vector for each unit, given the others", "trained here"),
    [
        ("Biaffine scorer", "arc scores, L and R", "trained here"),
        ("Root scorer", "root scores", "trained here"),
    ],
    ("Chu-Liu-Edmonds", "the best tree", "not learned"),
    ("Pointer network", "an order for each group of siblings", "trained here"),
    ("Algorithm 1", "the order of the text", "not learned"),
)

# %% [markdown]
# A *job* is one system with its settings. The folded cell makes this page's jobs, and sets their
# settings beside the paper's wherever they differ.

# %% tags=["nbval-ignore-output", "hide-cell"]
jobs = system_jobs(
    profile,
    corpus,
    treebank=treebank,
    rule=rule,
    subtrees=subtrees,
    train_documents=train_documents,
    dev_documents=dev_documents,
    short_documents=short_documents,
    encoder=encoder,
    fine_tune=fine_tune,
    dropout_search=dropout_search,
    seed=seed,
    epochs=epochs,
)
config, store = jobs["depstructurer"].config, Store(results)
settings = {"here": vars(config), "paper": vars(structuring_config("paper"))}
pd.DataFrame(settings, dtype=object).drop("treebank").map(str).query("here != paper")

# %% [markdown]
# ## Encoding a set
#
# ALBERT {cite:p}`lan2020`, a pre-trained Transformer encoder, reads each unit alone. The unit's
# embedding is the mean of the vectors of its $m_i$ tokens. A Transformer {cite:p}`vaswani2017` then
# lets the units see one another:
#
# $$
# b_i = \frac{1}{m_i} \sum_{j=1}^{m_i} w_{ij}
# $$
#
# $$
# v_1, \dots, v_n = \operatorname{Transformer}(b_1, \dots, b_n)
# $$
#
# This Transformer has no position embeddings, because the positions are the answer. In the code,
# documents of different lengths share a batch, and a *mask* is false for the padding after each.

# %% tags=["remove-input"]
listing(Embedder.pool)

# %% tags=["remove-input"]
listing(SetEncoder.__init__, SetEncoder.forward)

# %% [markdown]
# Reverse its input, and the same vectors come out in reverse.

# %%
clauses = [
    "This is a goblet,",
    "which is made of pewter.",
    "It was found in Bergen,",
    "which is in Norway.",
    "It is now in the Long Hall.",
]
with torch.no_grad():
    (forwards, backwards), _ = new_model(config)([clauses, clauses[::-1]])
torch.allclose(forwards, backwards.flip(0), atol=1e-4)

# %% [markdown]
# The paper fine-tunes ALBERT along with the rest. Our `demo` and `cpu` profiles freeze it and keep
# each $b_i$ on disk, so that an epoch takes seconds.
#
# ## A distribution over trees
#
# A *biaffine* layer scores unit $i$ as the head of unit $j$, once for each label $l$, L or R. A
# small network gives each unit a score $\rho_j$ for being the root.
#
# $$
# M_{ijl} = v_i^\top W_l\, v_j + a_l^\top v_i + c_l^\top v_j + d_l
# $$
#
# The first term asks whether these two units fit together. The next two ask whether $i$ makes a
# good head for anything, and whether $j$ tends to have this label. One `einsum` scores all pairs.

# %% tags=["remove-input"]
listing(TreeScorer)

# %% [markdown]
# A tree's *weight* is the exponential of the sum of its scores. Its probability is its share of the
# total weight $Z$ of all trees:
#
# $$
# P(y) = \frac{1}{Z} \exp\Big(\rho_{\operatorname{root}(y)} + \sum_{(i,j,l) \in y} M_{ijl}\Big)
# $$
#
# Take three units, and weights $A_{ij} = \sum_l e^{M_{ijl}}$ and $r_j = e^{\rho_j}$ that are small
# enough to multiply in your head. There are nine trees, so we can list them.

# %%
A = torch.tensor([[0.0, 4, 1], [1, 0, 6], [1, 5, 0]])  # A[i, j]: i is the head of j
r = torch.tensor([3.0, 1, 1])

by_head = torch.vstack([r, A])  # row 0 is "no head"
weights = {heads: by_head[heads, range(3)].prod().item() for heads in all_trees(3)}
print("Z =", sum(weights.values()))
pd.DataFrame({"heads of units 1, 2, 3": list(weights), "weight": weights.values()})

# %% [markdown]
# But $n$ units have $n^{n-1}$ trees, and no computer can list them for twenty. The **matrix-tree
# theorem** gives the sum without the list {cite:p}`koo2007`. Form the *Laplacian*, which has
# $-A_{ij}$ off its diagonal and each unit's total incoming weight on it, and replace its first row
# by $r$. Then
#
# $$
# Z = \det \begin{pmatrix}
# r_1 & r_2 & r_3 \\
# -A_{21} & A_{12} + A_{32} & -A_{23} \\
# -A_{31} & -A_{32} & A_{13} + A_{23}
# \end{pmatrix}.
# $$

# %% tags=["remove-input"]
listing(laplacian)

# %%
arcs, roots = A.log(), r.log()
matrix = laplacian(arcs, roots)
print(matrix.round())
print("determinant =", round(matrix.det().item(), 2))

# %% [markdown]
# Why does it work? The product of the diagonal counts every way for units 2 and 3 to choose a head,
# with unit 1 as the root. That includes choosing each other, a cycle of weight $A_{23} A_{32}$,
# which is just the term that the determinant subtracts. The rest of the first row does the same for
# the other roots.
#
# That subtraction is also a numerical hazard. If the cycle outweighs all the trees, we take the
# difference of two huge numbers that are equal in floating point. `log_partition` finds $\log Z$ by
# an elimination that only ever adds, and so can work with logarithms throughout. You can take its
# folded source on trust at a first reading.

# %% tags=["hide-cell"]
listing(log_partition)

# %%
mask = torch.ones(1, 3, dtype=torch.bool)
sure = arcs + 50 * torch.tensor([[0, 0, 0], [0, 0, 1], [0, 1, 0]])  # a heavy cycle
exact = torch.vstack([roots, sure])[all_trees(3), range(3)].sum(dim=1).logsumexp(dim=0)
stable = log_partition(sure[None], roots[None], mask)[0]
naive = laplacian(sure, roots).logdet()
print(f"log Z from the list: {exact:.3f}, and from log_partition: {stable:.3f}")
print("the determinant agrees:", torch.isclose(naive, exact).item())

# %% [markdown]
# The tree loss is $-\log P(y)$, which is $\log Z$ minus the true tree's score. An arc may
# have either label, so its two weights are added before they enter $Z$.

# %% tags=["remove-input"]
listing(tree_loss)

# %% [markdown]
# The gradient of this loss has a plain meaning, because the derivative of $\log Z$ by an arc's
# score is the probability that the tree contains that arc. Training raises the true arcs, and
# lowers each arc by as much as the model believes in it.

# %%
scores = arcs[None].requires_grad_(), roots[None].requires_grad_()
arc_beliefs, root_beliefs = torch.autograd.grad(log_partition(*scores, mask), scores)
arc_probability_drawing(arc_beliefs[0], root_beliefs[0], "The probability of each arc")

# %% [markdown]
# Each column sums to 1, since each unit has one head. So does the top row: there is one root.
#
# ## The best tree
#
# Letting each unit take its best-scoring head need not give a tree. Here units 2 and 3 take each
# other, and no arc leads to them from the root.

# %%
units_by_name, greedy = ["first", "second", "third"], by_head.argmax(dim=0).tolist()
dependency_drawing(units_by_name, greedy, "Each unit takes its best head")

# %% [markdown]
# The **Chu-Liu-Edmonds** algorithm {cite:p}`edmonds1967` repairs that:
#
# 1. Give each unit its best head, counting "no head" as one. If there is no cycle, stop.
# 2. Otherwise merge the units of a cycle into one node. An arc that enters the cycle at unit $j$
#    would replace $j$'s arc inside it, so its new score is its own minus that arc's. An arc that
#    leaves the cycle keeps its score.
# 3. Solve this smaller problem in the same way.
# 4. Unpack the node. Keep the arc chosen to enter it, and all its own arcs but the one replaced.
#
# Here are those steps in code. `score[head, unit]` is an arc's score, and the head 0 means none.


# %%
def chu_liu_edmonds(score):
    """The best head of each unit."""
    chosen = {unit: head for head, unit in sorted(score, key=score.get)}  # 1. The best comes last.
    for start in chosen:
        unit, path = start, []
        while unit != 0 and unit not in path:
            unit, path = chosen[unit], [*path, unit]
        if unit != 0:
            break
    else:
        return chosen  # Every unit leads to the root.
    cycle = tuple(path[path.index(unit) :])

    def gain(arc):
        return score[arc] - (score[chosen[arc[1]], arc[1]] if arc[1] in cycle else 0)

    best = {}  # 2. By an arc of the smaller problem, the real arc that it stands for.
    for arc in sorted(score, key=gain):
        head, unit = (cycle if each in cycle else each for each in arc)
        if head != unit:
            best[head, unit] = arc
    smaller = chu_liu_edmonds({merged: gain(arc) for merged, arc in best.items()})  # 3.
    for unit, head in smaller.items():  # 4. The arc that enters the cycle replaces one inside it.
        head, unit = best[head, unit]
        chosen[unit] = head
    return chosen


score = {(h, u): by_head[h, u - 1].log().item() for h in range(4) for u in (1, 2, 3) if h != u}
repaired = [head for _, head in sorted(chu_liu_edmonds(score).items())]
dependency_drawing(units_by_name, repaired, "The cycle is broken at the least cost")

# %% [markdown]
# Scores are logarithms, so in weights step 2 divides. The arc from 1 to 2 would replace the one
# from 3 to 2, and is worth $4/5$. That from 1 to 3 is worth $1/6$. So the cycle is entered at unit
# 2, and the arc from 2 to 3 stays.

# %%
print("the code above:       ", repaired)
print("the package's:        ", best_tree(arcs.numpy(), roots.numpy()))
print("heaviest in the list: ", list(max(weights, key=weights.get)))

# %% [markdown]
# Left alone, the algorithm may choose several roots. The paper runs it once under each of the five
# best roots. One run is enough, and exact, if every root arc is first made so costly that no best
# tree would pay for two {cite:p}`stanojevic2021`. The setting `roots` chooses between these.

# %% tags=["remove-input"]
listing(best_tree)

# %% [markdown]
# ## Pointing
#
# A **pointer network** {cite:p}`vinyals2015` orders a set. An LSTM reads the units chosen so far,
# and its state $h_t$ is compared with each unit not yet chosen:
#
# $$
# P(o_t = i \mid o_1, \dots, o_{t-1}) \propto \exp\big(k^\top \tanh(W_1 v_i + W_2 h_t)\big)
# $$
#
# An LSTM is a recurrent network: it updates one state vector with each input in turn. Here that
# state starts as the mean of the units. In training the LSTM is given the true order, so the right
# choice at step $t$ is unit $t$, and the likelihood is read off a diagonal.

# %% tags=["remove-input"]
listing(Pointer.__init__, Pointer.forward, Pointer.choices, Pointer._first_state, Pointer._point)

# %% [markdown]
# This defines a distribution over the $n!$ orders. Beam search looks for its peak by keeping the
# best few beginnings at each step. With four units we can try all 24. We draw random weights
# until a beam of one misses the likeliest order by far, and a wider beam finds it.

# %%
orders = torch.tensor(list(itertools.permutations(range(4))))
everything = torch.ones(24, 4, dtype=torch.bool)
for draw in itertools.count():
    torch.manual_seed(draw)
    pointer, units = Pointer(width=8), torch.randn(4, 8)
    for parameter in pointer.parameters():  # The usual small weights make all orders nearly alike.
        torch.nn.init.normal_(parameter)
    probabilities = pointer(units[orders], everything).exp()
    found = {beam: pointer.search(units[None], everything[:1], beam)[0] for beam in (1, 4)}
    chances = {beam: probabilities[orders.tolist().index(found[beam])] for beam in found}
    if 1.5 * chances[1] < chances[4] == probabilities.max():
        break
print(f"the probabilities sum to {probabilities.sum():.3f}; the highest is {chances[4]:.3f}")
for beam, order in found.items():
    print(f"beam of {beam}: {order}, with probability {chances[beam]:.3f}")

# %% [markdown]
# The folded source runs that search for a batch of sets at once. Each beginning carries its own
# LSTM state, its total log probability, and the units that it has not yet chosen.

# %% tags=["hide-cell"]
listing(Pointer.search)

# %% [markdown]
# To see it learn, we take a few steps towards one order. At each step the units already chosen have
# no probability, and the right one, on the diagonal, gains on the rest.

# %% tags=["nbval-ignore-output"]
optimiser = torch.optim.Adam(pointer.parameters(), lr=0.02)
for _ in range(8):
    optimiser.zero_grad()
    (-pointer(units[None], everything[:1])).backward()
    optimiser.step()
steps = dict(
    zip("1234", pointer.choices(units[None], everything[:1])[0].exp().tolist(), strict=True)
)
probability_grid(steps, "1234", ("Step", "Unit"), "The pointer's choices after a little training")

# %% [markdown]
# Applied to a whole document, this is the paper's main rival.

# %% tags=["remove-input"]
architecture_diagram(
    "The pointer network",
    ("ALBERT", "a vector for each unit, read alone", "pre-trained"),
    ("Transformer with no positions", "a vector for each unit, given the others", "trained here"),
    ("LSTM and attention", "a probability for each unit not yet chosen", "trained here"),
    ("Beam search", "the order of the text", "not learned"),
)

# %% [markdown]
# ## Putting the parts together
#
# **DepStructurer** gives the pointer a smaller job. It first finds the tree and its labels, lets
# the pointer order each group of siblings on one side of a head, and reads the text out with
# Algorithm 1. Both steps train one encoder:
#
# $$
# \mathcal{L} = 0.25\, \mathcal{L}_{\text{tree}} + 0.75\, \mathcal{L}_{\text{siblings}}
# $$
#
# The siblings' loss is the pointer's negative log-likelihood of each group's true order. A group
# $g = (g_1, \dots, g_{|g|})$ is the left or the right dependents of one head in the true tree:
#
# $$
# \mathcal{L}_{\text{siblings}} = -\sum_{g} \sum_{t=1}^{|g|} \log P(g_t \mid g_1, \dots, g_{t-1})
# $$
#
# The paper does not give the two weights; they are from its released code. In the code, `self(...)`
# runs the encoder, and groups of one are left out, since they cost nothing.
# `_gather` takes their vectors as a padded batch, and `with_one_root` attaches any
# further root of a document to its first. `TreeModel` is the part that DepStructurer inherits, and
# shares with a rival below.

# %% tags=["remove-input"]
listing(DepStructurer.loss)

# %% tags=["remove-input"]
listing(DepStructurer.tree_loss)

# %% [markdown]
# To decode, each arc takes the better of its two labels, and `best_tree` runs Chu-Liu-Edmonds.
# `arrange_trees` has the pointer order every group of siblings, and then calls Algorithm 1.

# %% tags=["remove-input"]
listing(DepStructurer.decode)

# %% tags=["remove-input"]
listing(arrange_trees, sibling_groups)

# %% [markdown]
# ## Training
#
# The optimiser is AdamW, with clipped gradients. Its learning rate rises during a warm-up, and then
# falls with the square root of the step. The [reference](reference/structuring.md) lists the
# settings. Training stops when the development loss has not fallen for three epochs, and the best
# epoch's weights are kept. The two losses are of different things, so compare their shapes only.

# %% tags=["nbval-ignore-output"]
curves = {SYSTEMS[name]: jobs[name].train(store) for name in ("pointer", "depstructurer")}
corpus_name = jobs["pointer"].treebank.name
learning_curves(curves, f"{config.encoder}, {corpus_name} treebank, one seed")

# %% [markdown]
# ## Decoding
#
# A treebank lists units in their true order, and a search that breaks ties by position would get
# credit for that. So every system receives its units shuffled. Here is DepStructurer's answer for
# one held-out document. The numbers are the true positions, which the model never saw.

# %% tags=["nbval-ignore-output"]
main = ("chance", "pointer", "depstructurer", "gold_tree")
answers = {name: jobs[name].decode(store) for name in main}

held_out, documents = next(iter(jobs["depstructurer"].held_out.items()))
index = min(range(len(documents)), key=lambda index: abs(len(documents[index]) - 10))
answer = answers["depstructurer"][held_out][index]
dependency_drawing(documents[index].edus, answer.heads, "DepStructurer", answer.order)

# %% tags=["nbval-ignore-output"]
runs = [jobs[name].score(store, answers[name]) for name in main]
print(structuring_caption(runs, held_out))
score_table(document_scores(runs, held_out))

# %% [markdown]
# The caption names the treebank. The built-in one comes from a few rules, and is far easier to
# learn than real text such as SciDTB's.
#
# ## Three more rivals
#
# Each of the other systems takes something away from DepStructurer.
#
# | System | Tree | Order |
# |---|---|---|
# | TI+LMD, tree induction | learned, as above | siblings by LMD |
# | UTI, unsupervised tree induction | by cosine of the $b_i$; random labels | siblings by LMD |
# | LMD, language model decoding | none | greedily, the unit that best continues the text |
#
# ALBERT fills gaps and does not continue texts, so "best continues" needs a definition. We append a
# candidate to the text so far, mask its tokens a few at a time, and take their mean log
# probability, after {cite:t}`salazar2020`. That runs ALBERT for every candidate at every step, and
# is slow. Under `demo` these three systems therefore answer four documents, too few to rank
# anything, and `make book` skips them by setting `rivals` to false. If they are run, a table here
# compares all the systems on those documents. The next section has their stored scores.

# %% tags=["nbval-ignore-output"]
if convert("rivals", rivals, bool):
    runs += [jobs[name].run(store) for name in ("lmd", "uti", "ti_lmd")]
    display(score_table(document_scores(runs, held_out, shared=True)))

# %% [markdown]
# ## On the whole of SciDTB
#
# The next results are read from stored runs of the `cpu` profile. They are scores on the
# development set, which also chose the settings and stopped each run, so they are a little
# optimistic. Both main models had the same tuning, and have the same settings.

# %%
stored = development_runs()
print(structuring_caption(stored, "dev_short"))
rows = document_scores(stored, "dev_short")
score_table(rows)


# %% tags=["hide-input", "helpers"]
def seed_chart(rows, title):
    """A dot for each system and seed."""
    means = rows.groupby(["system", "seed"], observed=True)[["blocked_tau", "tau"]].mean().round(1)
    points = (
        means.rename(columns=metrics.METRICS)
        .reset_index()
        .melt(["system", "seed"], var_name="metric")
    )
    dots = alt.Chart(points, width=230, height=alt.Step(36)).mark_circle(size=90, opacity=0.75)
    shown = [label for label in SYSTEMS.values() if label in set(points["system"])]
    dots = dots.encode(
        alt.X("value:Q", title="Percent").scale(zero=False, padding=12),
        alt.Y("system:N", title=None, sort=shown),
        system_colour(rows).legend(None),
        tooltip=["system", "seed", "metric", "value"],
    )
    return (
        dots.facet(column=alt.Column("metric:N", title=None))
        .resolve_scale(x="independent")
        .properties(title=title, description=f"{title}: one dot for each system and seed.")
    )


# %%
main_models = rows[rows["system"].isin(["Pointer network", "DepStructurer"])]
seed_chart(main_models, "SciDTB development set, frozen ALBERT: one dot per seed")

# %% tags=["remove-cell"]
ours = main_models.groupby("system", observed=True)[["blocked_tau", "tau"]].mean()
cited = paper_figures("depstructurer")["table_1"]["whole"]
for metric in ours:
    pair = ("depstructurer", "pointer")
    here = " against ".join(f"{ours.loc[SYSTEMS[name], metric]:.1f}" for name in pair)
    there = " against ".join(str(cited[f"{SYSTEMS[name]} (215k)"][metric]) for name in pair)
    glue(f"our_{metric}", here)
    glue(f"cited_{metric}", there)

# %% [markdown]
# On MEGA-DT, the paper's Table 1 has DepStructurer far ahead of the pointer network on Blocked τ
# ({glue:text}`cited_blocked_tau`) and about level on τ ({glue:text}`cited_tau`). Here the figures
# are {glue:text}`our_blocked_tau` and {glue:text}`our_tau`, and the gaps are smaller than the
# spread of one model's seeds. The paper's result does not appear. The
# [chapter of results](structuring_results.ipynb) puts it to the test sets of both treebanks.
#
# The paper's own recipe, which trains ALBERT too, needs a GPU for a whole treebank. This stored run
# follows it on a small slice, with the warm-up shortened to fit.

# %%
slices = development_runs("paper")
learning_curves({"DepStructurer": slices[0].curve}, structuring_caption(slices, "dev_short"))

# %% [markdown]
# ## Using the model
#
# We save the DepStructurer trained above under a name that is easy to type, and give it the clauses
# from the top of this page in alphabetical order.

# %% tags=["nbval-ignore-output"]
if folder := store.copy_model(jobs["depstructurer"].key, "structurer"):
    print("Saved in", folder)
    (answer,) = load_model(folder).structure([sorted(clauses)])
    print(outline(sorted(clauses), answer))
else:
    print("This run was stored without its weights, so there is no model to try.")

# %% [markdown]
# From a terminal, `discourse-nlg structure FOLDER clauses.txt` does the same for a file with one
# clause on each line.

# %% [markdown]
# ## Summary
#
# - An encoder with no positions turns a set of units into vectors.
# - A biaffine layer scores every arc. The matrix-tree theorem turns those scores into a
#   distribution over trees, and Chu-Liu-Edmonds finds the best one.
# - A pointer network orders each group of siblings, and Algorithm 1 reads out the text.
# - On SciDTB's development set, this does no better than a pointer network on the whole document.
#
# ## Exercises
#
# **1.** Use the matrix-tree theorem to count. Write `count_trees`, which gives every arc and every
# root a weight of 1 and calls `laplacian`. The answers should be $n^{n-1}$.


# %% tags=["solution"]
def count_trees(units):
    """The number of trees with one root, from a determinant."""
    scores = torch.zeros(units, units, dtype=torch.double)  # the logarithm of 1
    return round(laplacian(scores, scores[0]).det().item())


# %% tags=["check"]
count_trees = expect(count_trees, float)
assert [count_trees(n) for n in range(1, 6)] == [len(all_trees(n)) for n in range(1, 6)], (
    "`laplacian` takes scores, which are the logarithms of the weights. Round its determinant."
)
assert count_trees(12) == 12**11, "Twelve units need more digits: use dtype=torch.double."
print("Passed.")

# %% [markdown]
# **2.** Write the biaffine layer for one label and one document, from its equation.


# %% tags=["solution"]
def biaffine(v, W, a, c, d):
    """M[i, j] scores i as the head of j. v is [n, width], W [width, width], a and c [width]."""
    return v @ W @ v.T + (v @ a)[:, None] + (v @ c)[None, :] + d


# %% tags=["check"]
biaffine = expect(biaffine, torch.Tensor)
v, W, (a, c) = torch.randn(3, 4), torch.randn(4, 4), torch.randn(2, 4)
M = biaffine(v, W, a, c, 0.5)
assert M.shape == (3, 3), "Return a tensor with a score for each pair of units."
for i, j in itertools.product(range(3), repeat=2):
    assert abs(M[i, j] - (v[i] @ W @ v[j] + a @ v[i] + c @ v[j] + 0.5)) < 1e-3, (
        "The head is the row, stands to the left of W, and goes with a. The dependent goes with c."
    )
print("Passed.")

# %% [markdown]
# **3.** Write the tree loss for one document with no labels. Use `laplacian` for $Z$.


# %% tags=["solution"]
def one_tree_loss(arcs, roots, heads):
    """-log P(tree). arcs[h, d] and roots[d] count from 0; heads counts from 1, with 0 for none."""
    score = sum(arcs[head - 1, unit] if head else roots[unit] for unit, head in enumerate(heads))
    return laplacian(arcs, roots).logdet() - score


# %% tags=["check"]
one_tree_loss = expect(one_tree_loss, float)
given = torch.tensor([[0.0, 4, 1], [1, 0, 6], [1, 5, 0]]).log(), torch.tensor([3.0, 1, 1]).log()
losses = {heads: one_tree_loss(*given, heads) for heads in all_trees(3)}
assert all(loss > 0 for loss in losses.values()), (
    "A loss is log Z minus the tree's score, and so is above zero. The determinant is Z itself."
)
assert abs(sum(torch.e**-loss for loss in losses.values()) - 1) < 1e-4, (
    "The nine probabilities must sum to 1. Is the root's score counted? Is the head the row?"
)
assert min(losses, key=losses.get) == (0, 1, 2), "The heaviest tree must have the least loss."
print("Passed.")

# %% [markdown]
# **4.** Find weights for which the best tree does not have the unit with the largest $r_j$ as its
# root. What does that mean for a decoder that picks the root first?

# %% [markdown] tags=["solution"]
# Take two units, with $r = (2, 1)$, $A_{12} = 1$ and $A_{21} = 10$. The tree rooted in unit 1
# weighs 2, and the other 10. Choosing a root also chooses which unit goes without an arc, so the
# root cannot be settled alone. Trying five roots makes a miss rarer, and does not rule it out.

# %% [markdown]
# **5.** Strip the punctuation from `clauses`, and structure them again. How much of the model's
# skill was in the commas?

# %% [markdown] tags=["solution"]
# Expect it to do worse. A final comma says that a clause does not end its sentence, and a full stop
# that it does. That settles much of the local order with no grasp of discourse. The task leaves
# these cues in, so part of every system's Blocked τ is the repair of sentences.
