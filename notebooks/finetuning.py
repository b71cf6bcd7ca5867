# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Fine-tuning T5
#
# In this chapter you will learn:
#
# - what T5 is, how a plan becomes its tokens, and why its brackets need tokens of their own;
# - what fine-tuning minimises, and when it stops;
# - how beam search turns the model's probabilities into a text;
# - how to read a model's mistakes, and how little one small run can prove.
#
# This page trains a model when the book is built. To run it with other settings, give
# any of these parameters to `discourse-nlg book finetuning -p NAME VALUE`. One left as `None`
# takes the value that the *profile* gives it. A profile is a set of defaults: `demo` for a quick
# run, `cpu` for our stored results, and `paper` for the authors' settings.

# %% tags=["parameters"]
profile: str = "demo"  # demo, cpu or paper
corpus: str = "auto"  # published, builtin, auto, or the folder of your own corpus
results: str = "_build/results"  # where runs and models are stored and reused
variant: str = None  # rststruct, factstruct, rstt2t, factt2t or all; the demo trains rstt2t
portion: float = None  # percent of the training set
shots: str = None  # zero, few or ten
seed: int = None
model: str = None  # a sequence-to-sequence or causal model: a Hugging Face name or a folder
epochs: int = None
learning_rate: float = None
train_file: str = None  # a corpus TSV of your own
erase: str = None  # what factstruct loses: comparisons or all
max_facts: int = None  # use only plans this short; "none" means no limit
max_test_rows: int = None
max_input_tokens: int = None

# %% tags=["hide-input"]
import difflib
import html
import math
import re
from dataclasses import replace

import altair as alt
import pandas as pd
import torch

from discourse_nlg.analysis import realisation_results
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.plots import (
    architecture_diagram,
    choices_diagram,
    html_rows,
    labelled_texts,
    use_book_style,
    variant_colour,
)
from discourse_nlg.publishing import check_parameters, expect, listing
from discourse_nlg.realisation import (
    VALUE_METRICS,
    VARIANTS,
    RealisationConfig,
    Realiser,
    beam_search,
    load_corpus,
    load_tokenizer,
    parse_plan,
    realise,
    t5_loss,
    training_step,
)
from discourse_nlg.study import RealisationJob, Store, keep_best_model
from discourse_nlg.study.grids import variant_configs

check_parameters(globals())
use_book_style()

# %% [markdown]
# ## The settings and the data
#
# A *job* is one variant with its settings. The table sets this page's beside the paper's, wherever
# they differ. The `demo` profile is meant to finish in minutes on a laptop, so it has a much
# smaller model, a few short plans and a higher learning rate. It trains one variant, unless you set
# `variant` to `all`. [The reference](reference/realisation.md#parameters) explains each setting.

# %% tags=["nbval-ignore-output"]
data, store = load_corpus(corpus), Store(results)
configs = variant_configs(
    profile,
    variant or ("rstt2t" if profile.lower() == "demo" else "all"),
    portion=portion,
    shots=shots or data.defaults.get("shots"),
    seed=seed,
    model=model,
    epochs=epochs,
    learning_rate=learning_rate,
    train_file=train_file,
    erase=erase,
    max_facts=max_facts,
    max_test_rows=max_test_rows,
    max_input_tokens=max_input_tokens,
)
jobs = {config.variant: RealisationJob(profile, data, config) for config in configs}

config = configs[0]
settings = pd.DataFrame({"here": vars(config), "paper": vars(RealisationConfig())}, dtype=str)
settings.drop("variant").fillna("not set").query("here != paper")

# %% [markdown]
# Every variant gets the same rows.

# %% tags=["nbval-ignore-output"]
sample = jobs[config.variant].sample
caption = f"{config.model}, {data.name} corpus, {len(sample.train)} training rows, one seed"
print(caption)
print(len(sample.validation), "validation rows")
for name, rows in sample.tests.items():
    print(len(rows), name, "test rows")

# %% [markdown]
# ## What T5 is
#
# T5 {cite:p}`raffel2019` is a Transformer that maps one text to another. It reads and writes
# **tokens**, which are words or pieces of words. Its **encoder** turns each token of the input into
# a vector, by layers of *attention*: each vector is updated with a weighted mean of all the others,
# and the network learns the weights. Its **decoder** does the same for the
# text written so far, in which a token may look only backwards, and also attends to the encoder's
# vectors. The last layer gives every token of the vocabulary a probability of coming next.
#
# T5 was *pre-trained* on web text, chiefly by filling in stretches that had been blanked out, so it
# already knows English. *Fine-tuning* goes on training all its weights on our plans and texts.

# %% tags=["remove-input"]
architecture_diagram(
    "T5 writes one token at a time",
    [("The plan", "as tokens", "not learned"), ("The text so far", "as tokens", "not learned")],
    [
        ("Encoder", "a vector per token", "pre-trained"),
        ("Embeddings", "a vector per token", "pre-trained"),
    ],
    ("Decoder", "attends to the text so far, and to the plan", "pre-trained"),
    ("Output layer", "a probability for each possible next token", "pre-trained"),
    ("Beam search", "extends the likeliest texts, and repeats", "not learned"),
)

# %% [markdown]
# ## From brackets to tokens
#
# T5's vocabulary of tokens was learned on web text, so it cuts a plan's labels into many pieces.
# Following the paper, we add each label and the closing bracket as an indivisible token.

# %%
fact = "[__fact_made_of [__arg1 entity0 ] [__arg2 pewter ] ]"
tokenizers = {
    "T5's own": load_tokenizer(config.model),
    "with labels": load_tokenizer(config.model, data.labels),
}
pieces = {name: tokenizer.tokenize(fact) for name, tokenizer in tokenizers.items()}
labelled_texts({f"{name} ({len(row)})": " · ".join(row) for name, row in pieces.items()})

# %% [markdown]
# The input is now far shorter, but at a price. A new token has an untrained embedding, so
# `[__fact_made_of` means nothing to T5 until fine-tuning gives it a meaning. The flat variants say
# "is made of", which it has read many times.
#
# ## Training
#
# Given an input $x$, the model predicts the text $y$ one token at a time. Fine-tuning lowers the
# mean negative log-likelihood of each correct token, given the correct tokens before it:
#
# $$
# \mathcal{L}(\theta) = -\frac{1}{|y|} \sum_{t=1}^{|y|} \log p_\theta(y_t \mid y_{<t}, x)
# $$
#
# Giving the decoder the correct tokens, and not its own, is called *teacher forcing*. It lets one
# pass predict every position at once: the decoder's input is the text shifted one place to the
# right. This is the package's own code. A batch is a list of pairs of token lists, and `padded`
# makes them one length.

# %% tags=["remove-input"]
listing(t5_loss)

# %% [markdown]
# A training step finds the gradient of that loss, and lets the optimiser, Adam, move each weight a
# little against it. For T5, `mean_loss` calls the function above.

# %% tags=["remove-input"]
listing(training_step)

# %% [markdown]
# `job.train` repeats this step for every batch. After each pass over the data, or *epoch*, the same
# loss is measured on the validation rows. Training stops when the epochs run out, or when that loss
# has not improved for ten of them, and the best epoch's weights are kept.

# %% tags=["hide-input", "helpers"]
_MOST_POINTS = 200  # A curve; the paper's runs take tens of thousands of steps.


def fine_tuning_curves(curves, subtitle):
    """Each variant's training and validation loss."""
    batches, epochs = [], []
    for variant, curve in curves.items():
        losses = [loss for epoch in curve for loss in epoch["batch_losses"]]
        stride = -(-len(losses) // _MOST_POINTS)
        for start in range(0, len(losses), stride):
            window = losses[start : start + stride]
            done = len(curve) * (start + len(window)) / len(losses)
            batches.append((variant, round(done, 3), round(sum(window) / len(window), 4)))
        epochs += [(variant, e["epoch"], round(e["validation_loss"], 4)) for e in curve]
    columns = ["variant", "epoch", "loss"]
    channels = (
        alt.X("epoch:Q", title="Epochs", axis=alt.Axis(tickMinStep=0.5)),
        alt.Y(
            "loss:Q",
            title="Loss per token (nats, log scale)",
            scale=alt.Scale(type="log", nice=False, padding=10),
        ),
        variant_colour(list(curves)),
        alt.Tooltip(columns),
    )
    training = alt.Chart(pd.DataFrame(batches, columns=columns)).mark_line(strokeWidth=1.5)
    validation = alt.Chart(pd.DataFrame(epochs, columns=columns)).mark_point(
        shape="diamond", size=130, filled=True, opacity=1, stroke="white"
    )
    return (training.encode(*channels) + validation.encode(*channels)).properties(
        title=alt.Title("Training loss (lines) and validation loss (diamonds)", subtitle=subtitle),
        description="The loss of each variant against the epochs trained, on a logarithmic scale.",
    )


# %% tags=["nbval-ignore-output"]
curves = {name: job.train(store) for name, job in jobs.items()}
fine_tuning_curves(curves, caption)

# %% [markdown]
# No curve can reach zero, because the corpus chooses between wordings at random, and nothing in the
# plan says which one it chose.
#
# All variants predict the same texts, so their losses can be compared. Here are all four, from
# stored runs. Look at where each curve starts: that is what the pre-trained model makes of the
# input before any teaching.

# %% tags=["hide-input"]
stored = realisation_results(Store(STORED_RESULTS), "cpu")
first_seeds = [stored.seeds(name, "few", 5)[1] for name in VARIANTS]
stored_curves = {run.key.config["variant"]: run.curve for run in first_seeds}
fine_tuning_curves(stored_curves, f"Stored: {stored.caption}, 5% of the data, one seed")

# %% [markdown]
# ## Decoding
#
# At test time there are no correct tokens to lean on, and the model continues its own text. Always
# taking the likeliest token can lead into a sentence with no good ending. **Beam search** keeps
# the five best beginnings at each step, and of those that finish it returns
#
# $$
# \hat{y} = \arg\max_y \frac{1}{|y|} \sum_{t=1}^{|y|} \log p_\theta(y_t \mid y_{<t}, x).
# $$
#
# Without the division by length, the search would favour texts that stop early and leave facts
# out. The package searches for many items at once, and asks its model for three things: each text's
# likeliest next tokens, to extend the chosen texts, and to forget the items that are done.

# %% tags=["remove-input"]
listing(beam_search)

# %% [markdown]
# Here is a model that is small enough to draw. The next word depends only on the last one, and a
# text has two words. "This" is the likelier start, but no text that starts with it is as likely as
# "it is".

# %%
following = {
    "<s>": {"this": 0.6, "it": 0.4},
    "this": {"jug": 0.4, "mask": 0.3, "drum": 0.3},
    "it": {"is": 0.9, "was": 0.1},
}
choices_diagram(following, "<s>", "Every text, and its probability")

# %% [markdown]
# A beam of one commits to the likeliest first word and misses the best text. A beam of two finds
# it.

# %%
words = ["<s>", "this", "it", "jug", "mask", "drum", "is", "was"]
table = torch.tensor([[following.get(a, {}).get(b, 0.0) for b in words] for a in words]).log()


class ToyModel:
    device = "cpu"

    def __init__(self, beam):
        self.last = torch.zeros(1, beam, dtype=torch.long)  # [items, beam]: all start at <s>

    def likeliest(self, count):
        return table[self.last].topk(count)

    def extend(self, parents, tokens):
        self.last = tokens


for beam in (1, 2):
    (tokens,) = beam_search(ToyModel(beam), items=1, beam=beam, limit=2, end=-1)
    print(f"beam of {beam}:", *(words[token] for token in tokens))

# %% [markdown]
# Now our fine-tuned model, on the first test item.

# %% tags=["hide-input", "helpers"]
# Inline, so that the differences show in Jupyter as well as on the site.
_MISSING = '<del style="background: #d55e0033; text-decoration: none">{}</del>'
_ADDED = '<ins style="background: #56b4e944">{}</ins>'


def word_diff(reference, output):
    """HTML: the output with its own words marked, then what only the reference has."""
    wanted, found = (re.findall(r"\s*(?:\w+|[^\w\s])", text) for text in (reference, output))
    parts, lacking = [], []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, wanted, found, False).get_opcodes():
        missing, added = html.escape("".join(wanted[a:b])), html.escape("".join(found[c:d]))
        parts.append(_ADDED.format(added) if added and kind != "equal" else added)
        if kind != "equal" and re.search(r"\w", missing):
            lacking.append(_MISSING.format(missing))
    if lacking:  # Apart from the output, which can then be read as the model wrote it.
        parts.append(f"<br><i>Only in the reference:</i> {' … '.join(lacking)}")
    return "".join(parts)


def output_diffs(reference, outputs):
    """A table of named outputs, each with its differences from the reference marked."""
    rows = {"reference": html.escape(reference)}
    rows |= {name: word_diff(reference, output) for name, output in outputs.items()}
    return html_rows(rows)


# %% tags=["nbval-ignore-output"]
outputs = {name: job.decode(store) for name, job in jobs.items()}

first, last = next(iter(sample.tests)), next(reversed(sample.tests))  # Standard and Challenge
example = next(iter(sample.tests[first].values()))
output_diffs(example.text, {name: texts[first][0] for name, texts in outputs.items()})

# %% [markdown]
# The *reference* is the corpus's own text for a plan. Words that only the output has are
# underlined, and those that only the reference has are listed below it.
# A difference need not be a mistake: a synonym, or "and" for a semicolon, changes nothing. That is
# why the paper counts particular errors and not overlap with the reference.
#
# ## Scoring
#
# The next chapter explains the metrics. For now, a *relation error* is a wrong, missing or
# needless "like" or "unlike", and *RHO errors* are pieces of content that were repeated,
# hallucinated or omitted. We call an item clean if it has neither.

# %% tags=["hide-input", "helpers"]
_ERRORS = {
    "relation_errors": "Relation errors",
    "rho": "RHO errors",
    "lexical_hallucinations": "Unseen words",
    "mistaken_identity": "Mistaken identity",
    **{metric: metric.replace("_", " ").capitalize() for metric in VALUE_METRICS},
    "bleu": "BLEU",
}


def error_table(runs):
    """The errors on each test set. A clean item has no error of relation, RHO or value."""
    rows = [
        {
            "Test": name,
            "Variant": run.key.config["variant"] if run.curve else run.key.config["system"],
            "Items": len(items),
            "Clean": sum(not _error_count(item) for item in items),
            **{
                _ERRORS[m]: n for m, n in run.scores[name].items() if m in _ERRORS and n is not None
            },
        }
        for name in runs[0].items
        for run in runs
        for items in [run.items[name]]
    ]
    return pd.DataFrame(rows).set_index(["Test", "Variant"])


def _error_count(item):
    return sum(item.get(metric) or 0 for metric in ("relation_errors", "rho", *VALUE_METRICS))


# %% tags=["nbval-ignore-output"]
runs = [job.score(store, outputs[name]) for name, job in jobs.items()]
error_table(runs)


# %% tags=["hide-input", "helpers"]
def clean_shares(runs, subtitle):
    """Bars for the share of clean items."""
    table = error_table(runs).reset_index().rename(columns=str.lower)
    table["share"] = (table["clean"] / table["items"]).round(3)
    return (
        alt.Chart(table[["test", "variant", "items", "clean", "share"]])
        .mark_bar()
        .encode(
            alt.X("share:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")),
            alt.Y("variant:N", title=None, sort=list(VARIANTS)),
            alt.Row("test:N", title=None, sort="descending"),
            variant_colour().legend(None),
            tooltip=["variant", "test", "clean", "items"],
        )
        .properties(
            title=alt.Title("Test items free of errors of relation and content", subtitle=subtitle),
            description="Bars for the share of clean items, by variant and test set.",
        )
    )


# %% [markdown]
# The stored runs show how the four variants compare, on the whole of both test sets.

# %% tags=["hide-input"]
clean_shares(first_seeds, f"Stored: {stored.caption}, 5% of the data, one seed")

# %% [markdown]
# What would no learning at all score? The system `template` returns the flat input as its text. It
# repeats the subject in every sentence, and says "however" where the corpus says "unlike". These
# metrics compare a text with its reference, so they count both habits as errors.

# %% tags=["nbval-ignore-output"]
template = RealisationJob(profile, data, replace(config, system="template", variant="rstt2t"))
error_table([template.run(store)])

# %% [markdown]
# Numbers say how often a model fails, and only reading says how. This is the Challenge item with
# the most errors.


# %% tags=["hide-input", "helpers"]
def hardest_item(runs, test):
    """The position in a test sample at which the runs made the most errors."""
    errors = [
        sum(_error_count(item) for item in items)
        for items in zip(*(run.items[test] for run in runs), strict=True)
    ]
    return errors.index(max(errors))


# %% tags=["nbval-ignore-output"]
worst = hardest_item(runs, last)
hard = list(sample.tests[last].values())[worst]
output_diffs(hard.text, {name: texts[last][worst] for name, texts in outputs.items()})

# %% [markdown]
# ```{warning}
# This page has one seed. Another seed draws other rows and can reorder variants whose bars are
# close. Take it as a demonstration of the method, and not as a test of the paper's claims.
# ```
#
# ## Using the model
#
# We save the model, or the one with the lowest validation loss if you trained several, and give it
# the plan from the introduction. It should say "Unlike". For a model trained on the published
# corpus this is a hard test, since that has no goblet, no pewter and no Norway.

# %% tags=["nbval-ignore-output"]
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
if folder := keep_best_model(runs, store):
    realiser = Realiser.load(folder)
    print(f"Saved {realiser.config.variant} in {folder}")
    print(*realise(realiser, [plan if data.challenge else example.plan]))
else:
    print("These runs were stored without their weights, so there is no model to try.")

# %% [markdown]
# From a terminal, `discourse-nlg realise FOLDER plans.txt` does the same for a file with one plan
# on each line. For a model to use in earnest, `discourse-nlg train realiser FOLDER` trains
# [our own system](reference/realisation.md#writing-a-sentence-at-a-time).

# %% [markdown]
# ## Summary
#
# - T5 encodes the plan and predicts the text token by token. Fine-tuning lowers the negative
#   log-likelihood of the correct tokens.
# - A tree's labels are new tokens with no meaning yet, while flat input uses words that T5 knows.
# - Beam search keeps several beginnings, because the likeliest first word need not start the
#   likeliest text.
# - One small run shows a method, and cannot rank the variants.
#
# ## Exercises
#
# **1.** Replace `contrast` by `similarity` in the plan above, and leave the facts as they are. Does
# the model follow the label or the facts? Which would you want?

# %% [markdown] tags=["solution"]
# A model without relations in its input sees no change. One with them usually follows the label,
# and writes a false "Like". In training the two never disagree, so nothing teaches it to check, and
# the label is the cheaper cue. That suits a realiser whose planner is trusted. It also means that
# the planner's mistakes go straight into the text.

# %% [markdown]
# **2.** Write a beam search for a toy model, in which `following[word]` gives the probability of
# each word after that one. Texts start after `"<s>"`, and all have the same length. In the check,
# the likeliest first word does not begin the likeliest text.


# %% tags=["solution"]
def search(following, width, length):
    """The likeliest text that a beam of this width finds, as a list of words."""
    beam = [(1.0, ["<s>"])]
    for _ in range(length):
        longer = [
            (probability * step, [*words, word])
            for probability, words in beam
            for word, step in following[words[-1]].items()
        ]
        beam = sorted(longer, reverse=True)[:width]
    return beam[0][1][1:]


# %% tags=["check"]
search = expect(search, list)
toy = {
    "<s>": {"it": 0.4, "this": 0.6},
    "this": {"mask": 0.3, "jug": 0.4, "drum": 0.3},
    "it": {"was": 0.1, "is": 0.9},
}
assert search(toy, width=1, length=2) == ["this", "jug"], (
    'A beam of one takes the likeliest word each time. Leave "<s>" out of the result.'
)
assert search(toy, width=2, length=2) == ["it", "is"], (
    "Keep `width` beginnings at each step, and rank them by the probability of the whole text."
)
toy["<s>"] = {"it": 0.29, "this": 0.71}
assert search(toy, width=2, length=2) == ["this", "jug"], (
    "A text's probability is the product of all its words' probabilities, not a sum or the last."
)
toy |= {"jug": {"fell": 0.5, "broke": 0.5}, "mask": {"fell": 1.0}, "drum": {"fell": 0.6, "is": 0.4}}
toy |= {"is": {"old": 0.6, "new": 0.4}, "was": {"old": 1.0}}
assert search(toy, width=9, length=3) == ["this", "mask", "fell"], (
    "Take `length` steps, and carry each beginning's whole probability from one step to the next."
)
assert search(toy, width=2, length=3) == ["it", "is", "old"], (
    "Cut the beam back to `width` after every step, and not only at the end."
)
print("Passed.")

# %% [markdown]
# **3.** Write the loss. `scores[t, v]` is the model's score for token `v` at position `t`, before
# the softmax. `text[t]` is the correct token, and `mask[t]` is false where that is only padding.


# %% tags=["solution"]
def text_loss(scores, text, mask):
    """The mean negative log-likelihood of the real tokens. All three arguments are tensors."""
    log_probabilities = scores.log_softmax(dim=1)[range(len(text)), text]
    return -log_probabilities[mask].mean()


# %% tags=["check"]
text_loss = expect(text_loss, float)
text, mask = torch.tensor([2, 0, 0]), torch.tensor([True, True, False])
assert math.isclose(text_loss(torch.zeros(3, 5), text, mask), math.log(5), rel_tol=1e-4), (
    "With five equal scores, each token costs log 5. Take the softmax over the vocabulary, then "
    "the negative logarithm, then the mean over the real tokens, not over the padded length."
)
scores = torch.tensor([[0.0, 4, 3, 0, 0], [1, 2, 0, 0, 0], [-9, 0, 0, 0, 0]])
for real in (1, 2, 3):
    expected = torch.nn.functional.cross_entropy(scores[:real], text[:real])
    assert math.isclose(text_loss(scores, text, torch.arange(3) < real), expected, rel_tol=1e-4), (
        "Take the probability of the token in `text`, which need not be the likeliest. Only "
        "`mask` says what is padding."
    )
print("Passed.")

# %% [markdown]
# **4.** Run the chapter with the parameter `shots = "zero"`, and then with `seed = 2`. Which change
# moves the Challenge scores more? What would you need in order to be sure?

# %% [markdown] tags=["solution"]
# The shots bear only on items that open with a comparison, and a small test sample holds few of
# those. A new seed redraws all the training rows, and can easily move the scores further. To be
# sure, you need several seeds on each side, and the whole test set, with its opening comparisons
# counted apart.
