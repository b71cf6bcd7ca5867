# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Treebanks, and two kinds of tree
#
# Part I handed the model a plan. Part II asks where a plan could come from. {cite:t}`guz2020` pose
# that as a task: given a text's clauses as an unordered set, put them in order, and say which
# clause supports which. In this chapter you will learn:
#
# - how a treebank records the structure of a text;
# - two rules that turn its constituency trees into dependency trees, and where they disagree;
# - how to read an order off a tree, and when that cannot work;
# - which treebanks this book uses in place of the paper's.

# %% tags=["parameters"]
corpus: str = "auto"  # published, builtin, or auto for the first if it can be had
treebank: str = None  # scidtb, gum, builtin, or a folder of your own trees
rule: str = None  # hirao or li
subtrees: bool = None  # true cuts a folder's long constituency trees into subtrees

# %% tags=["hide-input"]
import pandas as pd

from discourse_nlg.analysis import treebank_figures
from discourse_nlg.plots import (
    constituency_drawing,
    dependency_drawing,
    treebank_table,
    use_book_style,
)
from discourse_nlg.publishing import check_parameters, expect, glue, listing
from discourse_nlg.structuring import (
    Document,
    all_trees,
    dependents,
    is_projective,
    linearise,
    parse_dis,
    to_dependencies,
)
from discourse_nlg.study import choose_treebank, load_treebank
from discourse_nlg.study.grids import structuring_config

check_parameters(globals())
use_book_style()

# %% [markdown]
# ## Constituency trees
#
# As in Part I, Rhetorical Structure Theory {cite:p}`mann1988` cuts a text into **elementary
# discourse units** (EDUs), which are roughly its clauses. Neighbouring spans join into larger ones.
# In most joins one side is the **nucleus**, the point being made, and the other a **satellite**
# that could go without losing that point. In a list or a contrast, all sides are nuclei.
#
# Treebanks write this in brackets. Here is a small review, in the `.dis` format.

# %%
review = """
( Root (span 1 6)
  ( Nucleus (span 1 2) (rel2par span)
    ( Satellite (leaf 1) (rel2par concession) (text _!Although the queue was long,_!) )
    ( Nucleus (leaf 2) (rel2par span) (text _!the museum is worth a visit._!) ) )
  ( Satellite (span 3 6) (rel2par evidence)
    ( Nucleus (leaf 3) (rel2par list) (text _!The masks are superb._!) )
    ( Nucleus (span 4 5) (rel2par list)
      ( Nucleus (leaf 4) (rel2par span) (text _!The guide let us try a drum_!) )
      ( Satellite (leaf 5) (rel2par elaboration) (text _!that is six centuries old._!) ) )
    ( Nucleus (leaf 6) (rel2par list) (text _!Even the cafe is good._!) ) ) )
"""
tree = parse_dis(review, "review")
constituency_drawing(tree, "The review as a constituency tree")

# %% [markdown]
# A branch is labelled with its relation. A solid one leads to a nucleus, and a dashed one to a
# satellite. Follow solid branches from the left edge and you arrive
# at unit 2, which is the review in one clause.
#
# ## From constituents to dependencies
#
# A constituency tree is built over neighbours, so it presupposes the order that we want to find. A
# **dependency tree** has no nodes but the units: each has one **head**, except the root. Such a
# tree makes sense even for units that are not yet in order.
#
# Both rules of conversion start from the head of a span, found by following first nuclei:
#
# $$
# \operatorname{head}(s) =
# \begin{cases}
# s & \text{if $s$ is a unit} \\
# \operatorname{head}(\text{first nucleus of } s) & \text{otherwise.}
# \end{cases}
# $$
#
# Under the rule of {cite:t}`li2014`, the head of each remaining child of $s$ depends on
# $\operatorname{head}(s)$. We number units from 1, and give the root the head 0.

# %%
by_li = to_dependencies(tree, "li")
print(by_li.heads)
dependency_drawing(by_li.edus, by_li.heads, "Under the rule li")

# %% [markdown]
# This makes the drum and the cafe depend on the masks, only because the masks came first. The rule
# of {cite:t}`hirao2013` avoids that. From each unit it climbs to the nearest satellite, and
# attaches the unit to the head of that satellite's parent, so the members of a list share a head.
# A last step, after {cite:t}`hayashi2016`, lets only one unit of a sentence attach outside it. The
# paper uses this rule, and it is our default.

# %%
by_hirao = to_dependencies(tree, "hirao")
print(by_hirao.heads)
dependency_drawing(by_hirao.edus, by_hirao.heads, "Under the rule hirao")

# %% [markdown]
# ## From a tree to an order
#
# The relations' names are now dropped. An arc keeps one label: **L** if the dependent comes before
# its head, and **R** if after. Given also the order of the siblings on each side, the paper's
# Algorithm 1 reads out a text:
#
# $$
# \operatorname{order}(u) = \operatorname{order}(l_1) \cdots \operatorname{order}(l_j) \;\; u \;\;
# \operatorname{order}(r_1) \cdots \operatorname{order}(r_k)
# $$
#
# Here $l_1, \dots, l_j$ are the left dependents of unit $u$, and $r_1, \dots, r_k$ its right ones.
# `dependents` makes these two lists for every head. `linearise` is the algorithm, with a stack in
# place of recursion so that a deep tree cannot overflow Python's.

# %% tags=["remove-input"]
listing(dependents, linearise)

# %%
groups = dependents(by_hirao.heads)
left, right = groups[2]
print("left of unit 2:", left, " right of it:", right)
linearise(groups)

# %% [markdown]
# Suppose that a model gets the siblings backwards. Unit 5 still follows unit 4, because a subtree
# always moves whole. This is the paper's reason for building a tree at all.

# %%
right.reverse()
dependency_drawing(by_hirao.edus, by_hirao.heads, "Siblings reversed", linearise(groups))

# %% [markdown]
# The same property is a limit. If a subtree is *not* an unbroken stretch of the text, some arcs
# cross, the tree is **not projective**, and Algorithm 1 cannot return the true order even from the
# true tree. Under `hirao` it takes only a list with a comment on the whole of it.

# %%
comment = """
( Root (span 1 4)
  ( Nucleus (leaf 1) (rel2par span) (text _!Go to the museum._!) )
  ( Satellite (span 2 4) (rel2par motivation)
    ( Nucleus (span 2 3) (rel2par span)
      ( Nucleus (leaf 2) (rel2par list) (text _!It has masks._!) )
      ( Nucleus (leaf 3) (rel2par list) (text _!It has drums._!) ) )
    ( Satellite (leaf 4) (rel2par evaluation) (text _!Both collections are superb._!) ) ) )
"""
crossed = to_dependencies(parse_dis(comment, "comment"), "hirao")
print("projective:", is_projective(crossed))
print("read out as:", linearise(dependents(crossed.heads)))
dependency_drawing(crossed.edus, crossed.heads, "Crossing arcs")

# %% [markdown]
# ## The treebanks
#
# The paper trains on MEGA-DT {cite:p}`huber2020`: about 250,000 customer reviews with trees that
# were induced automatically. Its makers give it out on request, so this book uses two open
# treebanks, annotated by people. They are far smaller and from other domains, and our scores
# therefore stand beside the paper's, never in their place.
#
# - **SciDTB** {cite:p}`yang2018` has dependency trees for abstracts of papers. Some training
#   abstracts were annotated more than once, and each annotation counts as a document.
# - **GUM** {cite:p}`zeldes2017` has constituency trees for long texts of many genres. We cut each
#   into its largest subtrees of 4 to 34 units, for training and for the *short* held-out sets, and
#   of 35 to 100 units for the *long* ones. All parts of a text stay in its split.
#
# These counts are read from the stored results. "Several roots" counts the documents in which more
# than one unit has no head. For training, we attach those units to the first of them.

# %%
published = treebank_table(treebank_figures())
published.query("Rule != 'li'").droplevel("Rule")[["Documents", "Units", "Several roots"]]

# %% [markdown]
# How much does projectivity cost? The next table scores the *true* trees, read out by Algorithm 1.
# The next chapter defines the measures; 100 is perfect, and PMR is the share of documents that come
# out exactly right.

# %%
ceilings = published.query("Set in ['train', 'dev_short', 'dev_long', 'whole']")
ceilings.drop(columns=["Units", "Several roots"])

# %% tags=["remove-cell"]
glue("gum_documents", int(published.loc[("GUM", "hirao", "whole"), "Documents"]))
for name in ("hirao", "li"):
    crossing = int(published.loc[("GUM", name, "whole"), "Not projective"])
    glue(f"gum_crossing_{name}", crossing)

# %% [markdown]
# Of GUM's {glue:text}`gum_documents` whole trees, {glue:text}`gum_crossing_hirao` are not
# projective under the paper's rule, against {glue:text}`gum_crossing_li` under `li`. A model that
# orders clauses without a tree has no such handicap, so our tables of results have a row for
# the gold tree.
#
# Without the published data, the **built-in** treebank stands in. It has the museum descriptions
# of Part I, whose generator knows each clause's head. Here is a document of the treebank in use.

# %%
config = structuring_config("cpu", treebank=treebank, rule=rule, subtrees=subtrees)
data = load_treebank(choose_treebank(config, corpus))
document = min(data.sets["train"], key=lambda document: abs(len(document) - 9))
dependency_drawing(document.edus, document.heads, f"{data.name} treebank, {document.id}")

# %%
pd.DataFrame({name: len(part) for name, part in data.sets.items()}, ["Documents"])

# %% [markdown]
# To use MEGA-DT or trees of your own, set `treebank` to their folder. The
# [reference](reference/structuring.md) lists the formats.

# %% [markdown]
# ## Summary
#
# - A dependency tree gives each unit one head, and makes sense for units that are not yet in order.
# - With each arc's side and the order of siblings, Algorithm 1 reads a text off the tree. It can
#   give the true order only if the tree is projective.
# - The paper used MEGA-DT. We use SciDTB and GUM, which are open and much smaller.
#
# ## Exercises
#
# **1.** In `review`, make unit 3 a satellite. Write down the heads under both rules, and then
# check.

# %% [markdown] tags=["solution"]
# The first nucleus of the list is now the span of units 4 and 5, so unit 4 heads the evidence, and
# unit 3 depends on it under both rules. They still differ on unit 6, which `li` attaches to unit 4
# and `hirao` to unit 2.

# %% [markdown]
# **2.** Test for projectivity without Algorithm 1. Draw each arc above the line of units, and the
# root's from a position 0 before them. Write `arcs_cross`, which says whether any two must cross.


# %% tags=["solution"]
def arcs_cross(heads):
    """heads[i] is the head of unit i + 1, or 0 for the root."""
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for a, b in arcs for c, d in arcs)


# %% tags=["check"]
arcs_cross = expect(arcs_cross, bool)
for heads in all_trees(5):
    expected = not is_projective(Document("", ("",) * 5, heads))
    assert arcs_cross(heads) == expected, (
        f"For {heads} the answer is {expected}. Two arcs cross if one end of the first lies "
        "strictly inside the second, and its other end strictly outside. An arc may point either "
        "way, and the root's counts too."
    )
print("Passed.")

# %% [markdown]
# **3.** Write Algorithm 1 as the equation has it, by recursion. `groups[unit]` is a pair of lists:
# the unit's left dependents and its right ones, each in the order in which they should be read.


# %% tags=["solution"]
def read_subtree(groups, unit):
    """A list of `unit` and all the units below it, in the order of the text."""
    left, right = (
        [u for child in side for u in read_subtree(groups, child)] for side in groups[unit]
    )
    return [*left, unit, *right]


# %% tags=["check"]
read_subtree = expect(read_subtree, list)
assert read_subtree(dependents((2, 0, 2)), 2) == [1, 2, 3], (
    "A head stands after its left dependents and before its right ones. Return a list."
)
assert read_subtree(dependents((0, 1, 2)), 1) == [1, 2, 3], "A dependent brings its whole subtree."
for heads in all_trees(4):
    backwards = [(left[::-1], right[::-1]) for left, right in dependents(heads)]
    assert read_subtree(backwards, heads.index(0) + 1) == list(linearise(backwards)), (
        "Read siblings in the order of their list, and never sort units by their numbers."
    )
print("Passed.")

# %% [markdown]
# **4.** Show that `li` always gives a projective tree. What does it give up in return?

# %% [markdown] tags=["solution"]
# Under `li` a unit's subtree is exactly the largest span that it heads, and a span is an unbroken
# stretch of text. The price is that equals are made unequal: a list's later members depend on its
# first, as if they elaborated on it.
