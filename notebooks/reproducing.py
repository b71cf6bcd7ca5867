# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Reproducing the papers
#
# We estimate that one large GPU can test the first paper's main claim in an hour, every claim of
# both papers in a night, and their whole grids in a weekend. This page gives those three recipes,
# with smaller ones for a CPU, and then the details of running a study on one machine or on many.
# Each figure is marked as measured or estimated.

# %% tags=["remove-cell"]
import pandas as pd

from discourse_nlg.analysis import (
    MIN_SEEDS,
    benchmark,
    benchmarks_by_precision,
    development_runs,
    machine,
    paper_figures,
)
from discourse_nlg.plots import cost_table, use_book_style
from discourse_nlg.publishing import glue
from discourse_nlg.realisation import training_bytes
from discourse_nlg.structuring import REGISTRY
from discourse_nlg.study import ASSUMED_EPOCHS, ASSUMED_GAINS, Estimator, Study
from discourse_nlg.study.grids import (
    realisation_config,
    realisation_grid,
    structuring_config,
)

use_book_style()


# %% tags=["hide-input", "helpers"]
def whole_run(stages):
    """The total time and the peak memory of a run's stages."""
    return {
        "seconds": sum(stage["seconds"] for stage in stages.values()),
        "peak_mb": max(stage["peak_mb"] for stage in stages.values()),
    }


CORES = 8
#: By recipe: its filters, whether it keeps to the claims, and the seeds that the paper's grids get.
RECIPES = {
    "An hour": (["portion=5", "shots=few"], True, None),
    "A night": ([], True, None),
    "A weekend": ([], False, MIN_SEEDS),
}


def recipes_table():
    """The estimated hours of each recipe, on a GPU and on a CPU."""
    gpu = Estimator("published", benchmark("gpu")["provenance"]["hardware"])
    cpu = Estimator("published", {"gpu": None, "threads": CORES})
    rows = {}
    for name, (only, claims, seeds) in RECIPES.items():
        large = Study("paper", "published", {}, only, seeds, claims).configs
        small = Study("cpu", "published", {}, only, None, claims).configs
        rows[name] = {
            "One GPU": gpu.estimate(large, lambda _: max(ASSUMED_GAINS.values())),
            "One GPU, one run at a time": gpu.estimate(large),
            f"{CORES} cores, small models": cpu.estimate(small, lambda _: CORES),
        }
    return pd.DataFrame(rows).T.map(lambda estimate: f"{estimate.hours:.1f} hours")


# %% tags=["remove-cell"]
by_precision = benchmarks_by_precision("realisation")
part_1, part_2, gpu = by_precision["bf16"], benchmark("structuring"), benchmark("gpu")
books = {
    precision: figures["book"] for precision, figures in benchmarks_by_precision("book").items()
}

weights, operators = paper_figures("methodius")["parameters"], benchmark("operators")
structurers = [run for run in development_runs() if run.curve]
document_hours = gpu["structurer"]["seconds"] / gpu["structurer"]["documents"] / 3600
mega_hours = ASSUMED_EPOCHS * structuring_config("paper").train_documents * document_hours
one_treebank = Study(
    "paper", "published", {"treebank": "gum"}, ["part=structuring"], None, True
).configs
mega_shares = [config.train_share for config in one_treebank if REGISTRY[config.system].trained]


def in_each_precision(describe):
    return " and ".join(f"{describe(each)} in {name}" for name, each in by_precision.items())


for name, value in {
    "machines": "; and ".join(machine(each["provenance"]) for each in by_precision.values()),
    "machine_2": machine(part_2["provenance"]),
    "demo_minutes": " and ".join(
        f"{book['seconds'] / 60:.0f} minutes in {precision}" for precision, book in books.items()
    ),
    "demo_gb": f"{max(book['peak_mb'] for book in books.values()) / 1024:.1f}",
    "cpu_runs": len(list(realisation_grid("cpu", {}))),
    "cpu_gb": in_each_precision(
        lambda each: f"{whole_run(each['run']['ours'])['peak_mb'] / 1024:.1f} GB"
    ),
    "structurer_seconds": f"{pd.Series([r.timings['training'] for r in structurers]).mean():.0f}",
    "paper_runs": len(list(realisation_grid("paper", {}))),
    "epochs": ASSUMED_EPOCHS,
    "cores": CORES,
    "gains": "{realisation} times in Part I and {structuring} times in Part II".format(
        **ASSUMED_GAINS
    ),
    "mega_hours": f"{round(mega_hours, -1):.0f}",
    "mega_runs": len(mega_shares),
    "mega_total": f"{round(mega_hours * sum(mega_shares), -2):,.0f}",
    **{
        f"operators_{name}": f"{operators[name]['operators']:,}"
        for name in ("t5_large", "depstructurer")
    },
    "gpu_gb": f"{16 * weights / 2**30:.0f}",
    "gpu_needed": f"{training_bytes(weights, realisation_config('paper').batch_size) / 2**30:.0f}",
    "gpu": gpu["provenance"]["hardware"]["gpu"],
    "gpu_torch": gpu["provenance"]["versions"]["torch"],
    "work": "{model} on {rows} rows of the {corpus} corpus ({variant}) for {epochs} epochs, then "
    "beam search on {test_items:,} test items".format(**part_1["work"]),
    "sample": part_1["work"]["sample"],
    "steps": "{steps} steps of {batch} {treebank} documents".format(**part_2["work"]),
}.items():
    glue(f"cost_{name}", value)

# %% [markdown]
# ## Three recipes
#
# First [prepare your GPU](#on-gpus). Each recipe reuses the runs of the one before, and you may
# stop it at any time and resume with the same command.
#
# **An hour.** Do relations help T5-large when it has little data?
#
# ```bash
# discourse-nlg study --profile paper --claims --only portion=5 --only shots=few --results mine
# ```
#
# **A night.** Every claim of both papers gets the six seeds that a verdict needs. The runs come a
# claim at a time, in the [scoreboard's](scoreboard.ipynb) order, so stopping early still decides
# some. Each claim gets only the fewest cells that test it, mostly at 5% of the data or on SciDTB.
#
# ```bash
# discourse-nlg study --profile paper --claims --results mine
# ```
#
# **A weekend.** Both papers' whole grids, with six seeds, and then the weather chapter's runs.
#
# ```bash
# discourse-nlg study --profile paper --seeds 6 --results mine
# discourse-nlg study --profile paper --corpus weather --results mine
# ```
#
# Without a GPU, give `--profile cpu` for small models, drop `--seeds`, and set `--slots` to your
# number of cores, memory permitting. These times are **estimates**, which include decoding and
# leave out the weather runs:

# %% tags=["remove-input"]
recipes_table()

# %% [markdown]
# The GPU's times come from [the speed of one {glue:text}`cost_gpu`](#the-paper-profile-on-a-gpu),
# at {glue:text}`cost_epochs` epochs a run. The first column also assumes that sharing a card of 80
# GB or more among several runs speeds them up {glue:text}`cost_gains`. We have not measured that,
# and have not run these grids. The CPU's times come from the book's stored runs.
#
# Add `--dry-run` to any command for an estimate on your own device. Once some of your runs have
# finished, it uses their speed.
#
# MEGA-DT, the second paper's own treebank, is another matter. One run on it would take about
# {glue:text}`cost_mega_hours` GPU-hours, and the {glue:text}`cost_mega_runs` that the claims need
# about {glue:text}`cost_mega_total`, one at a time. If you have it, add `-p treebank FOLDER`. Keep
# "MEGA" in the folder's name, so that the verdicts treat it as the paper's own data.
#
# To see your verdicts, build the book from your runs:
#
# ```bash
# discourse-nlg results --results mine
# discourse-nlg book --profile paper --results mine
# ```
#
# Your runs are never pooled with those that ship with the book. The scoreboard and the chapters of
# results show yours instead, and the explorer shows both. Our own controls belong to the `cpu`
# profile, so those questions will be "not tested". The other chapters train any of their own runs
# that are missing.
#
# ## The profiles
#
# Everything runs at three sizes, called *profiles*, through the same code.
# Each measurement is of a single run, in one [precision](reference/building.md#precision).
# The machines are named [below](#what-a-run-costs), and the demo's on the
# [instructors' page](instructors.ipynb#what-each-chapter-costs). An old processor may be several
# times slower than these.
#
# `demo`, for `make book` and for a class
# : t5-small on a few short plans, and frozen ALBERT on a slice of SciDTB. **Measured:**
#   {glue:text}`cost_demo_minutes`, on different machines and after installing. It needs
#   {glue:text}`cost_demo_gb` GB.
#
# `cpu`, for a study without a GPU
# : {glue:text}`cost_cpu_runs` runs in Part I, nearly all of t5-small,
#   and frozen ALBERT or fine-tuned MiniLM on whole treebanks. **Measured:**
#   a run of t5-small needs {glue:text}`cost_cpu_gb`. A structurer on frozen ALBERT trains in
#   {glue:text}`cost_structurer_seconds` seconds on one core, once SciDTB is embedded.
#
# `paper`, for GPUs
# : {glue:text}`cost_paper_runs` runs of T5-large, and fine-tuned ALBERT. **Estimated:** the
#   weights, gradients and optimiser take {glue:text}`cost_gpu_gb` GiB, and about
#   {glue:text}`cost_gpu_needed` GiB with the activations. A run checks that this much is free
#   before it trains.
#
# ## Running a study
#
# ```bash
# discourse-nlg study --profile cpu --dry-run  # list the runs, and estimate their time
# discourse-nlg study --profile cpu            # run those not yet stored
# discourse-nlg study --profile cpu --corpus weather
# discourse-nlg study --profile cpu --corpus webnlg
# discourse-nlg study --profile cpu --only treebank=neurips
# ```
#
# | Option | Effect |
# |---|---|
# | `--only KEY=VALUE` | Only such runs: `part=realisation`, `seed=1`, `treebank=gum`. |
# | `--seeds N` | Give every cell of the grids this many seeds. A verdict needs six. |
# | `--claims` | Only the runs that the papers' verdicts need, a claim at a time. |
# | `--slots N` | So many runs at once on each device. The default is as many as a CUDA GPU holds, and otherwise one. |
# | `--dry-run` | Start nothing. It downloads no corpus, unless you name `weather` or `webnlg`. |
# | `-p NAME VALUE` | Change a setting in each part that has it. |
# | `--corpus builtin` | The built-in corpus, to which a study never falls back by itself. Or [your own folder](reference/experiment.md). |
# | `--results DIR` | In place of `results`. |
# | `--keep-models` | Keep each run's weights in `DIR/models`. Free space is checked first. |
# | `--device NAME` | `cpu`, `cuda`, `cuda:N` or `mps`. By default, a GPU if there is one. |
# | `--scheduler ADDRESS` | Run on a dask cluster. |
# | `--worker-wait MINUTES` | Stop once the cluster has had no worker for this long (default 120). |
# | `--yes` | Start `paper` on a CPU without being asked. |
# | `--json` | Print `{"done": N, "pending": N}`, and with `--dry-run` also `hours`. |
#
# Without `--claims`, every cell gets its first seed before any gets a second. A failed run is
# reported at the end, and the others go on.
# You may kill a study at any moment, and the same command resumes it. A run in
# progress restarts from its last checkpoint, which is written about once a minute
# (`DISCOURSE_NLG_CHECKPOINT_SECONDS`), or less often if writing it is slow. A run also keeps each
# batch that it has decoded.
#
# With several slots, each run has a process of its own and an equal share of the threads. Its
# result is the same as with one slot and as many threads. By default, the number of slots is
# limited by the card's free memory, the machine's memory and cores, and the disk. A run with a
# system or a checker that your own program registers always has its device to itself. Several
# studies can also share a folder, and will divide the runs.
#
# ### A stored run
#
# A run is a folder, `runs/TASK/NAME`, that appears whole or not at all. Its name ends in a hash of
# its profile, its settings, its data's checksums and a recipe version, so a change to any of these
# makes a new run. So does an edit to a local model's weights, configuration or tokenizer. Hardware,
# precision and a hub model's revision are recorded, but are not in the hash. A setting that the
# run's system never reads makes no difference, and nor does a newer setting left at its default.
#
# | File | Holds |
# |---|---|
# | `run.json` | The format (1), those settings and checksums, the commit, versions and hardware, timings, the learning curve, and total scores |
# | `items.json.gz` | Each test item's output and scores, so that a new metric needs no training |
#
# A study moves a damaged run or model to the folder `damaged`, says so, and makes it again. If the
# run's weights were kept, it only decodes. A damaged checkpoint is renamed, and its run starts
# again.
#
# ### Scoring stored runs again
#
# ```bash
# discourse-nlg rescore --results results
# ```
#
# This scores every stored output again. It needs the runs' corpora, but no model, and fails if any
# score differs from the stored one. After a change to a metric, add `--update` to store the new
# scores. A metric that a run does not have yet is no difference, and `--update` adds it. Outputs,
# timings and provenance stay as they are.
#
# ### Which runs a page shows
#
# Runs of different models, corpora or settings are never pooled. Part I's results take the largest
# set of the profile's runs that differ only in variant, portion, shots and seed, with their
# controls, and say how many they left out. The weather chapter and Part II take the runs that have
# the profile's own settings, the latter on any treebank.
#
# Every other run in the folder is listed under "Your own runs", in
# [Part I's results](realisation_results.ipynb#your-own-runs) or
# [Part II's](structuring_results.ipynb#your-own-runs). That includes the runs that a chapter makes
# under `demo`, and those on your own corpus.
#
# An [outside system](reference/experiment.md#an-outside-system) in the same folder gets a row in
# Part I's table of models, or in Part II's table of all systems, if it answers every test item of
# the same data.
#
# ## On GPUs
#
# **1. Install.** In a copy of the project, `make setup` installs a torch that is built for CUDA.
# For a V100 or an older card, [install another](reference/building.md#devices). Fetch the corpora
# and T5-large while you have a network.
#
# ```bash
# make setup && source .venv/bin/activate
# discourse-nlg fetch --models --profile paper
# ```
#
# **2. Try one run of each part.** With `--device cuda`, a missing GPU is an error, and not a slow
# run on the CPU. The recipes reuse these runs, and `--dry-run` learns your card's speed from them.
#
# ```bash
# trial="--profile paper --results mine --device cuda --only seed=1"
# discourse-nlg study $trial --only variant=rstt2t --only shots=few --only portion=1
# discourse-nlg study $trial --only system=depstructurer --only treebank=scidtb
# ```
#
# **3. Start one of the [recipes](#three-recipes).**
#
# ### Several GPUs in one machine
#
# Install the extra, `pip install -e ".[cluster]"`, and start a worker for each GPU. `--slots`
# applies to each GPU, and to each worker that has none. Without `--memory-limit 0`, dask kills a
# worker that holds a large model.
#
# ```bash
# dask scheduler --host 127.0.0.1 &
# for gpu in 0 1 2 3; do
#   CUDA_VISIBLE_DEVICES=$gpu dask worker tcp://127.0.0.1:8786 --nthreads 1 --memory-limit 0 &
# done
# discourse-nlg study --profile paper --results mine --scheduler tcp://127.0.0.1:8786
# ```
#
# A run's data goes out with it and its result comes back, so workers need the package and the
# pre-trained models, but no shared disk. They may join and leave at any time. A dask scheduler runs
# whatever it is sent, so keep it on a network that you trust.
#
# A worker keeps its checkpoints in `DISCOURSE_NLG_CACHE`, which is in the home folder by default.
# Each run needs room there for eight copies of its model, and is refused if there is less.
#
# ### SLURM
#
# With `dask-jobqueue` installed, run this on a login node, with your own queue's names. We have
# tested clusters on one machine only, and not this script.
#
# ```python
# import subprocess
#
# from dask_jobqueue import SLURMCluster
#
# with SLURMCluster(
#     queue="gpu",
#     cores=4,
#     processes=1,
#     memory="96GB",
#     walltime="24:00:00",
#     job_extra_directives=["--gres=gpu:1"],
#     job_script_prologue=["export DISCOURSE_NLG_CACHE=/scratch/$USER/discourse-nlg"],
#     worker_extra_args=["--memory-limit", "0", "--lifetime", "23h", "--lifetime-stagger", "20m"],
# ) as cluster:
#     cluster.adapt(minimum_jobs=8, maximum_jobs=8)
#     command = "discourse-nlg study --profile paper --results mine --scheduler"
#     subprocess.run([*command.split(), cluster.scheduler_address], check=True)
# ```
#
# A worker retires before its job's time runs out, and `adapt` submits another in its place. Put the
# cache on a disk that the nodes share, and the new worker resumes the run from its checkpoint.
#
# ## What a run costs
#
# `make bench` measures the figures for a CPU, and `benchmarks/gpu.py` those for a GPU, each in a
# process of its own.
#
# ### Part I
#
# The run is {glue:text}`cost_work`. The baseline is transformers' `Seq2SeqTrainer` and `generate`,
# at the same beam and length and otherwise with their defaults. It is timed on one epoch and
# {glue:text}`cost_sample` items, and scaled up.
#
# We measured on a machine with bf16 and on one without ({glue:text}`cost_machines`). Their
# processors differ in other ways too, so compare times only within a machine, as the column "Speed"
# does. The baseline computes in fp32 on both.


# %% tags=["remove-input"]
def on_each_machine(table):
    names = {"bf16": "With bf16", "fp32": "Without bf16"}
    return pd.concat({names[name]: table(figures) for name, figures in by_precision.items()})


def stage_costs(figures):
    run = {path: stages | {"both": whole_run(stages)} for path, stages in figures["run"].items()}
    return pd.concat(
        {
            stage.capitalize(): cost_table({path: run[path][stage] for path in run}, "baseline")
            for stage in ("training", "decoding", "both")
        }
    )


on_each_machine(stage_costs)

# %% [markdown]
# Training gains from batches of like length, no dropout, and an output layer that skips padding.
# Decoding gains from sharing one cache among a beam's texts, and from dropping an item as soon as
# it is done. Both gain from bf16 where the processor has it, but training in bf16 takes more
# memory. Our figures in bf16 include the commands' [settings for
# memory](reference/building.md#memory), which the baseline does not get. If memory is short, try
# `DISCOURSE_NLG_PRECISION=fp32`.
#
# The next table adds CTranslate2, a library made for fast decoding, on the same sample and in fp32.
# It can be faster than our decoder, but some of its texts differ from those of `generate`.


# %% tags=["remove-input"]
def decoder_costs(figures):
    precision = figures["provenance"]["hardware"]["precision"]
    names = {"ours": f"ours in {precision}", "ours_fp32": "ours in fp32"}
    names |= {"ctranslate2": "CTranslate2"}
    decoders = {names.get(name, name): each for name, each in figures["decoders"].items()}
    table = cost_table(decoders, against="generate")
    table["Texts equal to generate's"] = [each["same_as_generate"] for each in decoders.values()]
    return table


on_each_machine(decoder_costs)

# %% [markdown]
# In bf16 a close choice between two wordings can go the other way. To see whether that does harm,
# the same model wrote the validation set in both precisions.

# %% tags=["remove-input"]
counts = {"items": "Items", "faulty_items": "Faulty texts"}
counts |= {"relation_errors": "Relation errors", "rho": "RHO errors"}
pd.DataFrame(part_1["validation"]).reindex(list(counts)).rename(index=counts).T

# %% [markdown]
# Precision matters more in training. Nearly all of t5-small's pre-trained weights are exact bf16
# values, so under bf16 the first small updates are lost to rounding in the forward pass, and the
# run takes another course. Part III has a realiser that was
# [trained in each precision](pipeline.ipynb#other-planners), and the two differ widely in their
# number of faulty texts. One pair cannot show which precision is better, but it is a reason to
# pair Part I's runs only if they share one.
#
# ### Part II
#
# These are {glue:text}`cost_steps`, with ALBERT fine-tuned ({glue:text}`cost_machine_2`). The
# baseline has the same weights and loss, written plainly: units padded to 50 tokens, a bilinear
# layer over copied pairs, one document at a time, in fp32.

# %% tags=["remove-input"]
cost_table(part_2["training"], against="baseline")

# %% [markdown]
# Two more measurements show how far it stretches: one very long document under the paper's
# settings, and a generated treebank of MEGA-DT's size.

# %% tags=["remove-input"]
long, treebank = part_2["long_document"], part_2["large_treebank"]
stretches = {f"Decoding {long[name]['units']} units, {name}": long[name] for name in long}
cost_table(stretches | {f"Reading and batching {treebank['documents']:,} documents": treebank})

# %% [markdown]
# ### The paper profile on a GPU
#
# These were measured on one {glue:text}`cost_gpu`, with torch {glue:text}`cost_gpu_torch`. The
# models have their full size but random weights. Training is timed on its second epoch. T5-large
# reads trees, the longest ones among them. A random T5 hardly ever ends a text, so its decoding is
# timed at its worst.
#
# The card spent most of that time waiting for Python to launch its operators, which is why bf16
# was the slower. `benchmarks/operators.py` counts them on a CPU: a step now takes
# {glue:text}`cost_operators_t5_large` for T5-large, and {glue:text}`cost_operators_depstructurer`
# for DepStructurer. The code that we timed launched more, so its times should err on the slow side.

# %% tags=["remove-input"]
writing, tree_model = gpu["decoding"]["ours"], gpu["structurer"]
measured = {
    **{
        f"Training T5-large on {each['rows']} rows, in {precision}": each
        for precision, each in gpu["training"].items()
    },
    f"Writing {writing['texts']} texts with T5-large": writing,
    f"Training DepStructurer on {tree_model['documents']} documents": tree_model,
}
on_gpu = {name: each | {"peak_mb": each["gpu_mb"]} for name, each in measured.items()}
cost_table(on_gpu).rename(columns={"Peak memory (GB)": "GPU memory (GiB)"})
