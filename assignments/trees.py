# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 2: trees and orders
#
# This follows classes 4 to 6, and is marked out of 20. It needs the book's package, but no model
# and no download. Finish each function, and keep its name and arguments. The cell after it has a
# test that you can see. It is marked with further tests of what the question says.
#
# Units are numbered from 1. `heads[i]` is the head of unit i + 1, and the root's head is 0.

# %%
import math
from itertools import pairwise, permutations, product

import torch

from discourse_nlg.structuring import all_trees, laplacian, metrics

# %% [markdown]
# ## 1. Is it a tree? (5 marks)
#
# Heads form a tree if there is exactly one root, and every unit leads to it. Do not call
# `all_trees`, which would never finish on a real document.


# %%
def is_tree(heads):
    """True or False."""
    ### BEGIN SOLUTION
    reached = {0}
    for _ in heads:
        reached |= {unit for unit, head in enumerate(heads, 1) if head in reached}
    return list(heads).count(0) == 1 and len(reached) == len(heads) + 1
    ### END SOLUTION


# %% name="is_tree" points=5
assert is_tree((2, 0, 2)) and not is_tree((0, 3, 2))
### BEGIN HIDDEN TESTS
assert [heads for heads in product(range(5), repeat=4) if is_tree(heads)] == all_trees(4)
assert is_tree((*range(2, 41), 0))
### END HIDDEN TESTS

# %% [markdown]
# ## 2. Neighbours kept together (4 marks)
#
# An order lists each unit's true position. Of the pairs that are neighbours in the true text,
# return the share that it has side by side and the right way round. It has at least two units.


# %%
def neighbours_kept(order):
    """A number from 0 to 1."""
    ### BEGIN SOLUTION
    return sum(b == a + 1 for a, b in pairwise(order)) / (len(order) - 1)
    ### END SOLUTION


# %% name="neighbours_kept" points=4
assert math.isclose(neighbours_kept((3, 4, 5, 1, 2)), 0.75)
### BEGIN HIDDEN TESTS
for order in permutations(range(1, 6)):
    assert math.isclose(neighbours_kept(order), (5 - len(metrics.blocks(order))) / 4)
### END HIDDEN TESTS

# %% [markdown]
# ## 3. The probability of each root (6 marks)
#
# `arcs[h, d]` and `roots[d]` are scores, indexed from 0. Return, for each unit, the probability
# that it is the root. Use the matrix-tree theorem, through `laplacian(arcs, roots)`. The last two
# marks are for a document of 20 units, whose trees are too many to list.


# %%
def root_probabilities(arcs, roots):
    """A tensor with a probability for each unit."""
    ### BEGIN SOLUTION
    roots = roots.clone().requires_grad_()
    return torch.autograd.grad(laplacian(arcs, roots).logdet(), roots)[0]
    ### END SOLUTION


# %% name="root_probabilities" points=4
assert torch.allclose(root_probabilities(torch.zeros(4, 4), torch.zeros(4)), torch.tensor(0.25))
### BEGIN HIDDEN TESTS
torch.manual_seed(0)
arcs, roots, trees = torch.randn(4, 4), torch.randn(4), torch.tensor(all_trees(4))
chances = torch.vstack([roots, arcs])[trees, range(4)].sum(dim=1).softmax(dim=0)
assert torch.allclose(root_probabilities(arcs, roots), chances @ (trees == 0).float(), atol=1e-4)
### END HIDDEN TESTS

# %% name="root_probabilities_long" points=2
assert root_probabilities(torch.zeros(2, 2), torch.zeros(2)).shape == (2,)
### BEGIN HIDDEN TESTS
arcs, roots = torch.zeros(20, 20, dtype=torch.double), torch.linspace(-1, 1, 20, dtype=torch.double)
assert torch.allclose(root_probabilities(arcs, roots).double(), roots.softmax(dim=0), atol=1e-4)
arcs[0] = 12  # A tree in which the first unit has a head loses one such arc.
assert root_probabilities(arcs, roots)[0] > 0.99
### END HIDDEN TESTS

# %% [markdown]
# ## 4. A verdict (5 marks)
#
# A system is claimed to beat its rival. You have its lead under each seed, for at most six seeds.
# Apply the scoreboard's rule with its first interval alone, which for six seeds runs from the
# lowest lead to the highest. Return "holds", "does not hold" or "undecided".


# %%
def judge(leads, margin):
    """The verdict on a claim that one system is better."""
    ### BEGIN SOLUTION
    if len(leads) < 6:
        return "undecided"
    return "holds" if min(leads) > 0 else "does not hold" if max(leads) < margin else "undecided"
    ### END SOLUTION


# %% name="judge" points=5
assert judge([3, 4, 2.5, 6, 3, 5], margin=2) == "holds"
### BEGIN HIDDEN TESTS
assert judge([9, 9, 9, 9, 9], margin=2) == "undecided"
assert judge([-1, 1, 0.5, 1.5, -3, 1], margin=2) == "does not hold"
assert judge([-1, 1, 0.5, 2.5, -3, 1], margin=2) == "undecided"
assert judge([0, 4, 5, 6, 7, 8], margin=2) == "undecided"
### END HIDDEN TESTS
