"""Training one model, for somebody who wants to use it. Only its own part is imported."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pandas as pd

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common.curves import Curve
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.files import write_files
from discourse_nlg.common.resuming.decoded_batches import DecodedBatches
from discourse_nlg.common.resuming.work_folder import work_folder
from discourse_nlg.common.settings import convert
from discourse_nlg.study.keys import realisation_key, structuring_key

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint

#: Each kind's recommended system, as changes to the settings of the cpu profile.
RECOMMENDED: dict[str, dict[str, Any]] = {
    "realiser": {
        "system": "sentences",
        "max_train_rows": 1000,  # One pass over so many takes about ten minutes on two cores.
        "max_validation_rows": 100,
        "keep_case": True,  # For the user who chooses "prompted".
    },
    "structurer": {"system": "pairwise"},
}
SAMPLE_SIZE = 100  # Of each test set, unless all of it is asked for.
OUTPUTS_FILE = "test_outputs.jsonl"
_UNSCORED_FILE = ".unscored"  # In a saved model until it is scored: the name of its training.


class _Training(NamedTuple):
    """The two steps, for one system with its settings and data."""

    name: str  # It changes with the settings and the data.
    fit_and_save: Callable[[Path, "Checkpoint"], Curve]
    score: Callable[[Path, DecodedBatches], dict[str, dict[str, Any]]]
    is_sampled: bool


def train(
    kind: str,
    folder: PathLike,
    *,
    corpus: PathLike | None = None,
    treebank: PathLike | None = None,
    all_tests: bool = False,
    **parameters: object,
) -> pd.DataFrame:
    """Train the recommended system, save it, and then score it. An interrupted call resumes.

    Args:
        kind: "realiser" or "structurer".
        folder: Where to save it, for `realise` or `structure`. It must be new or empty.
        corpus: For a realiser: "published" (the default), "builtin", "weather", "webnlg" or your
            own folder.
        treebank: For a structurer: "scidtb" (the default), "gum", "neurips", "webnlg", "builtin"
            or your own folder.
        all_tests: Score the whole of each test set, and not a sample of 100.
        parameters: Settings in place of the recommended ones, such as `model` or `epochs`.

    Returns:
        The scores, with a row for each test set.

    >>> import discourse_nlg as dn
    >>> dn.train("realiser", "mine", corpus="builtin", system="template").index.tolist()
    ['standard', 'challenge']
    """
    kind = convert("kind", kind, Literal[tuple(RECOMMENDED)])
    if (treebank if kind == "realiser" else corpus) is not None:
        raise UserError("a realiser learns from a corpus, and a structurer from a treebank")
    target = Path(folder).resolve()
    unscored = target / _UNSCORED_FILE
    with work_folder(target) as work:
        if target.is_file() or (any(target.glob("*")) and not unscored.exists()):
            raise UserError(f"{folder}: is not empty; choose another folder, or remove this one")
        limit = None if convert("all_tests", all_tests, bool) else SAMPLE_SIZE
        if kind == "realiser":
            training = _realiser(corpus, parameters, limit)
        else:
            training = _structurer(treebank, parameters, limit)
        own = work / ".work" / training.name  # As in a results folder.
        if not unscored.exists():
            _fit(training, own, target)
        elif unscored.read_text() != training.name:
            raise UserError(
                f"{folder}: holds a model with other settings or data; choose another folder, or "
                "remove this one"
            )
        scope = f"a sample of up to {limit} from each test set; --all-tests scores all of them"
        notice(f"saved in {folder}. Scoring it on {scope if training.is_sampled else 'its tests'}")
        scores = training.score(target, DecodedBatches(own / "decoded"))
        unscored.unlink()
    return pd.DataFrame.from_dict(scores, orient="index").dropna(axis="columns", how="all")


def _fit(training: _Training, work: Path, target: Path) -> None:
    """Train in the folder `work`, and move the finished model to `target` in one rename."""
    from discourse_nlg.common.resuming.checkpoints import Checkpoint

    draft, checkpoint = work / "draft", Checkpoint(work / "checkpoint.safetensors")
    shutil.rmtree(draft, ignore_errors=True)  # Left by a kill.
    draft.mkdir(parents=True)
    try:
        curve = training.fit_and_save(draft, checkpoint)
        (draft / "curve.json").write_text(json.dumps(curve))
        (draft / _UNSCORED_FILE).write_text(training.name)
        draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    checkpoint.path.unlink(missing_ok=True)


def _realiser(name: PathLike | None, parameters: dict[str, object], limit: int | None) -> _Training:
    from discourse_nlg.realisation.corpora.registry import load_corpus
    from discourse_nlg.realisation.corpora.sampling import draw_sample
    from discourse_nlg.realisation.corpora.splits import WEBNLG
    from discourse_nlg.realisation.evaluation.test_sets import scored_tests
    from discourse_nlg.realisation.presets import preset, webnlg_recipe
    from discourse_nlg.realisation.systems.fitting import fit_and_save, write_tests
    from discourse_nlg.realisation.systems.saving import load_system

    corpus = load_corpus(str(name or "published"))
    settings = RECOMMENDED["realiser"] | corpus.defaults | parameters
    if "portion" in parameters and "max_train_rows" not in parameters:
        del settings["max_train_rows"]
    config = preset("cpu", settings)
    if corpus.name == WEBNLG:
        config = preset("cpu", webnlg_recipe(config, len(corpus.train)) | settings)
    if config.max_train_rows and config.max_train_rows < len(corpus.train):
        notice(
            f"training on {config.max_train_rows:,} of the {len(corpus.train):,} training rows; "
            "set the parameter 'portion' to 100 to use them all"
        )
    limits = _limits(["max_test_rows"], parameters, limit)
    sample = draw_sample(corpus, replace(config, **limits))

    def score(folder: Path, kept: DecodedBatches) -> dict[str, dict[str, Any]]:
        system = load_system(folder)
        system.kept = kept
        outputs = write_tests(system, sample)
        # They may have been paid for.
        rows = (
            json.dumps({"test_set": test, "line": line, "output": text}, ensure_ascii=False) + "\n"
            for test, texts in outputs.items()
            for line, text in zip(sample.tests[test], texts, strict=True)
        )
        write_files({folder / OUTPUTS_FILE: "".join(rows)})
        return scored_tests(corpus, sample.tests, outputs, config.choose_with)[0]

    return _Training(
        realisation_key("cpu", corpus, config, sample.train).name,
        partial(fit_and_save, corpus, config, sample),
        score,
        is_sampled=any(len(rows) in limits.values() for rows in sample.tests.values()),
    )


def _structurer(
    name: PathLike | None, parameters: dict[str, object], limit: int | None
) -> _Training:
    from discourse_nlg.pipeline.treebanks import load_treebank
    from discourse_nlg.structuring.presets import preset
    from discourse_nlg.structuring.systems.fitting import fit_and_save, held_out_sets, predict_tests
    from discourse_nlg.structuring.systems.registry import REGISTRY

    config = preset("cpu", RECOMMENDED["structurer"] | {"treebank": name} | parameters)
    if not REGISTRY[config.system].trained:
        raise UserError(f"the system {config.system} has no weights, so there is nothing to save")
    treebank = load_treebank(config)
    limits = _limits(["short_documents", "long_documents"], parameters, limit)
    tested = replace(config, **limits)
    sets = held_out_sets(treebank, tested)

    def score(folder: Path, kept: DecodedBatches) -> dict[str, dict[str, Any]]:
        from discourse_nlg.structuring.systems.saving import load_model

        answers = predict_tests(load_model(folder), treebank, tested, kept)
        return {
            test: treebank.totals(
                [
                    {"id": document.id} | treebank.score(document, answer)
                    for document, answer in zip(documents, answers[test], strict=True)
                ]
            )
            for test, documents in sets.items()
        }

    return _Training(
        structuring_key("cpu", treebank, config).name,
        partial(fit_and_save, treebank, config),
        score,
        is_sampled=any(len(documents) in limits.values() for documents in sets.values()),
    )


def _limits(names: list[str], parameters: dict[str, object], limit: int | None) -> dict[str, Any]:
    """The `limit` for each of these settings that the user has left alone."""
    return {name: limit for name in names if limit and parameters.get(name) is None}
