# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 1: judging a generated text
#
# This follows classes 1 to 3, and is marked out of 20. It needs the book's package, but no model
# and no download. Finish each function, and keep its name and arguments. The cell after it has a
# test that you can see. It is marked with further tests of what the question says.

# %%
import math
import random
import re
from itertools import product

from discourse_nlg.realisation import Plan, load_corpus, parse_plan

corpus = load_corpus("builtin")

# %% [markdown]
# ## 1. Facts by sentence (4 marks)
#
# Each of a plan's `children` that holds a fact becomes one sentence. Return the number of facts in
# each, in order. `Plan((node,)).facts` gives the facts under one node.


# %%
def sentence_sizes(plan):
    """A list with the number of facts in each sentence of the plan."""
    ### BEGIN SOLUTION
    sizes = (len(Plan((node,)).facts) for node in plan.children)
    return [size for size in sizes if size]
    ### END SOLUTION


# %% name="sentence_sizes" points=4
jug = "[__fact_type [__arg1 entity0 ] [__arg2 jug ] ]"
tin = "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ]"
assert sentence_sizes(parse_plan(f"[__content_plan [__rst_joint {jug} {tin} ] {tin} ]")) == [2, 1]
### BEGIN HIDDEN TESTS
for item in corpus.challenge:
    sizes = sentence_sizes(item.plan)
    assert sum(sizes) == len(item.plan.facts) and 0 not in sizes
nested = f"[__content_plan {jug} [__rst_joint {tin} [__rst_joint {tin} {tin} ] ] ]"
assert sentence_sizes(parse_plan(nested)) == [1, 3]
### END HIDDEN TESTS

# %% [markdown]
# ## 2. Missing values (5 marks)
#
# Return the values that a text lacks, in the order given. A value counts as said only if it occurs
# as whole words, in any letter case. A value may contain punctuation, such as a full stop.


# %%
def missing_values(values, text):
    """A list of the values that the text does not have."""
    ### BEGIN SOLUTION
    return [v for v in values if not re.search(rf"(?<!\w){re.escape(v)}(?!\w)", text, re.I)]
    ### END SOLUTION


# %% name="missing_values" points=2
assert missing_values(["jug", "tin", "bergen"], "This jug is from Bergen.") == ["tin"]
### BEGIN HIDDEN TESTS
assert missing_values(["Long Hall", "oak", "ash"], "It is in the long hall.") == ["oak", "ash"]
### END HIDDEN TESTS

# %% name="missing_values_whole_words" points=3
assert missing_values([], "A jug.") == []
### BEGIN HIDDEN TESTS
assert missing_values(["tin", "jug"], "It has a painting of a juggler.") == ["tin", "jug"]
assert missing_values(["480 B.C.", "3.5 cm"], "From 480 B.C. and 315 cm high.") == ["3.5 cm"]
### END HIDDEN TESTS

# %% [markdown]
# ## 3. Testing a metric (5 marks)
#
# A metric that flags texts is a classifier. Given whether each text is really faulty, and whether
# the metric flagged it, return its precision and its recall. Give `None` for either if it would
# divide by zero.


# %%
def precision_and_recall(faulty, flagged):
    """A pair, from two equally long lists of True and False."""
    ### BEGIN SOLUTION
    caught = sum(a and b for a, b in zip(faulty, flagged, strict=True))
    return tuple(caught / sum(each) if any(each) else None for each in (flagged, faulty))
    ### END SOLUTION


# %% name="precision_and_recall" points=5
assert tuple(precision_and_recall([True, False], [True, False])) == (1, 1)
### BEGIN HIDDEN TESTS
truth = [True, True, True, True, False]
assert tuple(precision_and_recall(truth, [True, False, False, False, True])) == (0.5, 0.25)
assert tuple(precision_and_recall(truth, [False] * 5)) == (None, 0)
assert tuple(precision_and_recall([False], [True])) == (0, None)
### END HIDDEN TESTS

# %% [markdown]
# ## 4. Approximate randomisation (6 marks)
#
# Two systems have a count of errors on each item. In each round, swap their counts on every item
# with probability one half, and see whether the totals then differ by at least as much as they
# really do, in either direction. Return (such rounds + 1) / (rounds + 1). Draw from `rng`, which is
# a `random.Random`.


# %%
def randomisation_p(a, b, rounds, rng):
    """The two-sided p-value for the lists of counts a and b."""
    ### BEGIN SOLUTION
    gaps = [x - y for x, y in zip(a, b, strict=True)]
    totals = (sum(gap * rng.choice((1, -1)) for gap in gaps) for _ in range(rounds))
    return (sum(abs(total) >= abs(sum(gaps)) for total in totals) + 1) / (rounds + 1)
    ### END SOLUTION


# %% name="randomisation_p_ends" points=2
assert randomisation_p([1, 0], [1, 0], 99, random.Random(0)) == 1
### BEGIN HIDDEN TESTS
assert math.isclose(randomisation_p([0] * 60, [1] * 60, 99, random.Random(0)), 0.01)
### END HIDDEN TESTS

# %% name="randomisation_p_exact" points=4
assert 0.2 < randomisation_p([1, 1, 1], [0, 0, 0], 5000, random.Random(0)) < 0.3
### BEGIN HIDDEN TESTS
a, b = [0, 1, 0, 2, 5, 0, 1], [2, 1, 1, 1, 7, 1, 3]
flips = [
    sum(s * (x - y) for s, x, y in zip(signs, a, b, strict=True))
    for signs in product((1, -1), repeat=7)
]
exact = sum(abs(total) >= 7 for total in flips) / len(flips)
assert abs(randomisation_p(a, b, 20_000, random.Random(1)) - exact) < 0.012
### END HIDDEN TESTS
