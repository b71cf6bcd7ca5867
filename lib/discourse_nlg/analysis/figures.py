"""The figures that ship with the book. Reading them needs no corpus and no model."""

from discourse_nlg.common.locations import STORED_RESULTS, stored_figures
from discourse_nlg.experiments.corpus import describe_corpus as describe_corpus
from discourse_nlg.experiments.runs.planners import PLANNERS
from discourse_nlg.experiments.runs.tuning import TUNED_SYSTEMS as TUNED_SYSTEMS
from discourse_nlg.experiments.runs.tuning import best_trial as best_trial
from discourse_nlg.experiments.runs.tuning import trial_runs as trial_runs
from discourse_nlg.experiments.storage import DEVELOPMENT, TUNING
from discourse_nlg.realisation.corpora.splits import WEBNLG, WEBNLG_DEV
from discourse_nlg.study.store import Record, Run, Store


def paper_figures(paper: str) -> Record:
    """Return the figures that a `paper` prints: "methodius" or "depstructurer"."""
    return stored_figures("paper_figures")[paper]


def corpus_figures() -> Record:
    """Return the counts of the published corpus."""
    return stored_figures("methodius_corpus")


def weather_figures() -> Record:
    """Return the counts of the weather corpus."""
    return stored_figures("weather_corpus")


def webnlg_figures() -> Record:
    """Return the counts of WebNLG, and our scores of its published outputs."""
    return stored_figures("webnlg")


def webnlg_output_figures() -> Record:
    """Return, for outputs on WebNLG, BLEU on all of it and the copied disambiguators."""
    return stored_figures("webnlg_outputs")


def webnlg_fault_figures() -> Record:
    """Return which of each system's texts for WebNLG's unseen categories a judge flags."""
    return stored_figures("webnlg_faults")


def checker_figures(name: str) -> Record:
    """Return what an experiment on the entailment checker stored, such as "test" or "museum"."""
    return stored_figures(f"checker/{name}")


def writing_trials() -> list[Run]:
    """Return the formats of input that were tried on WebNLG's development set."""
    return list(TUNING.runs("realisation", lambda key: key.corpus == WEBNLG))


def recipe_trials() -> list[Run]:
    """Return the ways of training that were tried with some of WebNLG's categories held out."""
    return list(TUNING.runs("realisation", lambda key: key.corpus == WEBNLG_DEV))


def several_plans_figures() -> Record:
    """Return the development scores of each way to choose among texts from several plans."""
    return stored_figures("several_plans")


def averaged_seeds_figures(split: str) -> Record:
    """Return the scores of pairwise models, apart and together, on "development" or "test"."""
    return stored_figures(f"averaged_seeds/{split}")


def structurer_trials(treebank: str) -> list[Run]:
    """Return the structurers that were tried on the development set of a `treebank`."""
    return list(TUNING.runs("structuring", lambda key: key.config["treebank"] == treebank))


def selection_figures() -> dict[str, Record]:
    """Return, by system, the totals before and after the fact checker chooses among its texts."""
    return stored_figures("selection")["systems"]


def label_figures() -> Record:
    """Return how alike the labels' embeddings are before training."""
    return stored_figures("label_similarity")


def treebank_figures() -> list[Record]:
    """Return the counts of SciDTB and GUM, a record for each treebank, rule and set."""
    return stored_figures("treebanks")


def spoiled_order_figures() -> dict[str, dict[str, Record]]:
    """Return the scores of spoiled orders, by treebank and way of spoiling."""
    return stored_figures("spoiled_orders")


def precedence_trials() -> list[Record]:
    """Return the pairwise model's development scores under each `precedence_weight`."""
    return stored_figures("precedence_weights")["trials"]


def development_runs(profile: str = "cpu") -> list[Run]:
    """Return the runs of `profile` that were scored on SciDTB's development set."""
    return list(DEVELOPMENT.runs("structuring", lambda key: key.profile == profile))


def planner_runs(store: Store | None = None, realiser: str = "finetuned") -> dict[str, list[Run]]:
    """Return each planner's runs with the system `realiser`, in order of seed.

    They are from `store`, or else from the book's results.
    """
    by_planner: dict[str, list[Run]] = {system: [] for system in PLANNERS}
    stored = (store or Store(STORED_RESULTS)).runs("pipeline", lambda key: key.profile == "cpu")
    for run in sorted(stored, key=lambda run: run.key.config["planner"]["seed"]):
        writing, planning = run.key.config["realiser"], run.key.config["planner"]
        if writing.get("system", "finetuned") == realiser:
            by_planner.setdefault(planning["system"], []).append(run)
    return by_planner


def describing_figures(name: str) -> Record:
    """Return what is stored about `describe`: "example", "texts", "labels" or "webnlg"."""
    return stored_figures(f"describing/{name}")


def benchmark(name: str) -> Record:
    """Return a benchmark's stored figures."""
    return stored_figures(f"benchmarks/{name}")


def benchmarks_by_precision(name: str) -> dict[str, Record]:
    """Return a benchmark's stored figures, by the precision that it ran in."""
    paths = sorted(STORED_RESULTS.glob(f"benchmarks/{name}*.json"))
    stored = [benchmark(path.stem) for path in paths]
    return {figures["provenance"]["hardware"]["precision"]: figures for figures in stored}


def machine(provenance: Record) -> str:
    """Return the hardware and precision that the `provenance` of a run or a benchmark names."""
    hardware = provenance["hardware"]
    threads = "one thread" if hardware["threads"] == 1 else f"{hardware['threads']} threads"
    device = hardware["gpu"] or f"{hardware['processor']}, {threads}"
    return f"{device}, {hardware['precision']}"
