# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does a generator need to be told how facts relate?
#
# In this chapter you will learn:
#
# - what separates a text from a list of facts;
# - how Rhetorical Structure Theory describes the difference as a tree;
# - the question that Part I asks, and why its answer is not obvious.

# %% tags=["hide-input"]
from discourse_nlg.plots import labelled_texts, plan_tree, use_book_style
from discourse_nlg.publishing import expect
from discourse_nlg.realisation import Plan, load_corpus, model_input, parse_plan

use_book_style()

# %% [markdown]
# ## Two ways to say four facts
#
# You are in a museum. You have just looked at a mask, and now you stand before a goblet. An audio
# guide could say:
#
# > This is a goblet. The goblet is made of pewter. The mask comes from Ireland. The goblet comes
# > from Norway.
#
# Every sentence is true, and you are left wondering why the mask has come up. A better guide says:
#
# > This is a goblet and it is made of pewter. Unlike the mask you saw earlier, which comes from
# > Ireland, this goblet comes from Norway.
#
# The facts are the same. What the second version adds is *why each fact is there*: the pewter
# fills out the introduction, and the mask is mentioned to set off the goblet. Links of this sort
# are called **discourse relations**.
#
# ## Rhetorical Structure Theory
#
# Rhetorical Structure Theory, or RST {cite:p}`mann1988`, holds that a coherent text can be
# analysed as one tree. Its leaves are **elementary discourse units**, roughly clauses. Each inner
# node joins neighbouring stretches of text by a named relation.
#
# In many relations one side matters more. That side is the **nucleus** and the other is its
# **satellite**: delete a satellite and the text still makes its point, while a satellite left
# without its nucleus is a stray remark. Other relations join equals, and are called
# **multinuclear**. Part I needs only four:
#
# | Relation | What it does | Typical wording |
# |---|---|---|
# | Elaboration | Adds detail to a nucleus | …, *which* lies in Norway |
# | Joint | Lists facts of equal standing | … *and* … |
# | Similarity | Shows that two things share a property | *Like* the mask, … |
# | Contrast | Shows that two things differ in a property | *Unlike* the mask, … |
#
# A linguist starts from a text and finds its tree. A generator works the other way: it first
# builds a tree over *facts*, called a **content plan**, and then puts the plan into words, a step
# called **realisation**.
#
# Here is a plan for the better guide's text. Each fact has a **predicate**, such as `made_of`, that
# links a subject to a value. The subject `entity0` is the exhibit in view, and `entity1` is the one
# seen before.

# %%
plan = parse_plan("""
[__content_plan
  [__rst_elaboration
    [__fact_type [__arg1 entity0 ] [__arg2 goblet ] ]
    [__fact_made_of [__arg1 entity0 ] [__arg2 pewter ] ] ]
  [__rst_contrast
    [__fact_original_location [__arg1 entity1 ] [__arg2 ireland ] ]
    [__fact_original_location [__arg1 entity0 ] [__arg2 norway ] ] ]
  [__optional_type [__arg1 entity1 ] [__arg2 mask ] ] ]
""")
plan_tree(plan)

# %% [markdown]
# Read the leaves from top to bottom and you have the facts in the order of the text. The last leaf
# is not a fact to state. It only tells the realiser what to call `entity1`.
#
# ## The question
#
# Methodius {cite:p}`isard2016` is a rule-based system that builds such plans for ancient Greek
# exhibits and words them. {cite:t}`stevensguille2020` trained recurrent networks to imitate its
# wording, and asked whether they did better for seeing the relations.
#
# Today's models are **pre-trained**: they have learned English from a great deal of text before
# they see a plan. There is reason to doubt that such a model needs the relations. Look at the
# contrast above. Its two facts have the same predicate and different values, so nothing else could
# hold between them. The label `contrast` carries no information that the facts lack. Here is the
# plan as plain sentences, with the relation and without it:

# %%
labelled_texts({"with": model_input(plan, "rstt2t"), "without": model_input(plan, "factt2t")})

# %% [markdown]
# They differ by one word. A model that has read a great deal of English might supply that word
# unaided. Or it might need many examples to learn that it must compare the two values, where
# copying a cue takes few.
#
# {cite:t}`maskharashvili2021` put this to the test with T5 {cite:p}`raffel2019`. They varied three
# things: whether the input shows the relations, whether it is a bracketed tree or plain sentences,
# and how much training data there is. They report that relations help markedly when data is
# scarce, that the benefit fades as data grows, and that plain sentences are learned faster than
# brackets.
#
# A tree in the input can also steer the output. {cite:t}`balakrishnan2019` use it to limit what
# a model may write, in replies about the weather. We [return to their corpus](weather.ipynb) later.
#
# ## What follows
#
# The next chapter [builds the museum data](corpus.ipynb), and the one after it
# [fine-tunes T5](finetuning.ipynb) on each form of input. Then we turn to how the resulting texts
# are judged. Throughout Part I the plan is given. Part II asks whether a model can make one,
# and Part III joins the two.

# %% [markdown]
# ## Summary
#
# - Discourse relations say why each fact is in a text, and RST arranges them in one tree.
# - A generator first builds such a tree over facts, the content plan, and then realises it in
#   words.
# - Similarity and contrast follow from the facts, so Part I asks whether a model still gains from
#   being told them.
#
# ## Exercises
#
# **1.** Delete "it is made of pewter" from the better guide's text, then delete "This is a goblet"
# instead. Which is the nucleus, and how can you tell?

# %% [markdown] tags=["solution"]
# The introduction is the nucleus. Without the pewter, the text still presents a goblet and compares
# it. Without the introduction, "it" refers to nothing, and the pewter is a detail of nothing.

# %% [markdown]
# **2.** We claimed that a comparison's label adds nothing to its facts. Prove it: write `label`,
# which takes the two facts and returns `"similarity"` or `"contrast"`. A fact has a `predicate`, a
# `subject` and a `value`. The check tries it on a whole test set.


# %% tags=["solution"]
def label(before, now):
    """The name of the relation between two facts of one predicate."""
    return "similarity" if before.value == now.value else "contrast"


# %% tags=["check"]
label = expect(label, str)
for item in load_corpus("builtin").challenge:
    for relation in item.plan.comparisons:
        before, now = (Plan((side,)).facts[0] for side in relation.children)
        assert label(before, now) == relation.name, (
            f"{before.value!r} and {now.value!r} make a {relation.name}, and you gave "
            f"{label(before, now)!r}. Which part of the two facts can be the same or differ?"
        )
print("Passed.")

# %% [markdown]
# **3.** Think of a relation that could *not* be worked out from its facts alone. What would the
# experiment show if the corpus were built on that one?

# %% [markdown] tags=["solution"]
# Cause is one. "The town burned" and "the goblet was buried" may be cause and effect, either way
# round, or mere sequence. A model denied that label could only guess, so the label would win at
# every size of training set. The experiment is interesting because its labels are redundant: it
# measures how hard an inference is to learn, and not whether information is missing.
