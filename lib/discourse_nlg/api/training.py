"""Training one model, for somebody who wants to use it."""

import shutil
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.jobs.structuring import StructuringJob
from discourse_nlg.study.store import Store

#: Each kind's recommended system, as changes to the settings of the cpu profile.
RECOMMENDED: dict[str, dict[str, Any]] = {
    # One pass over so many rows takes about ten minutes on two cores.
    "realiser": {"system": "sentences", "max_train_rows": 1000, "max_validation_rows": 100},
    "structurer": {"system": "pairwise"},
}


def train(
    kind: str,
    folder: PathLike,
    *,
    corpus: PathLike | None = None,
    treebank: PathLike | None = None,
    **parameters: object,
) -> pd.DataFrame:
    """Train the recommended system, save it, and score it. An interrupted call resumes.

    Args:
        kind: "realiser" or "structurer".
        folder: Where to save it, for `realise` or `structure`. It must be new or empty.
        corpus: For a realiser: "published" (the default), "builtin", "weather", "webnlg" or your
            own folder.
        treebank: For a structurer: "scidtb" (the default), "gum", "neurips", "webnlg", "builtin"
            or your own folder.
        parameters: Settings in place of the recommended ones, such as `model` or `epochs`.

    Returns:
        The scores, with a row for each test set.

    >>> import discourse_nlg as dn
    >>> dn.train("realiser", "mine", corpus="builtin", system="template").index.tolist()
    ['standard', 'challenge']
    """
    target = Path(folder).resolve()
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise UserError(f"{folder}: is not empty; choose another folder, or remove this one")
    job = _job(convert("kind", kind, Literal[tuple(RECOMMENDED)]), corpus, treebank, parameters)
    # Beside the target, so that the model arrives whole, in one rename.
    work = Store(target.with_name(f".{target.name}.training"))
    try:
        run = job.run(work)
        if isinstance(job, RealisationJob) and not job.trains:
            job.load(work).save(work.model_folder(job.key))
        work.model_folder(job.key).replace(target)
    finally:
        if not any(work.root.rglob("*.safetensors")):  # Which an interrupted call resumes from.
            shutil.rmtree(work.root, ignore_errors=True)
    return pd.DataFrame.from_dict(run.scores, orient="index").dropna(axis="columns", how="all")


def _job(
    kind: str, corpus: PathLike | None, treebank: PathLike | None, parameters: dict[str, object]
) -> Job:
    if (treebank if kind == "realiser" else corpus) is not None:
        raise UserError("a realiser learns from a corpus, and a structurer from a treebank")
    if kind == "realiser":
        loaded = load_corpus(str(corpus or "published"))
        settings = RECOMMENDED[kind] | loaded.defaults | parameters
        if "portion" in parameters and "max_train_rows" not in parameters:
            del settings["max_train_rows"]
        realiser = RealisationJob("cpu", loaded, realisation_config("cpu", **settings))
        if (limit := realiser.config.max_train_rows) and limit < len(loaded.train):
            notice(
                f"training on {limit:,} of the {len(loaded.train):,} training rows; "
                "set the parameter 'portion' to 100 to use them all"
            )
        return realiser
    config = structuring_config("cpu", **RECOMMENDED[kind] | {"treebank": treebank} | parameters)
    job = StructuringJob("cpu", config)
    if not job.trains:
        raise UserError(f"the system {config.system} has no weights, so there is nothing to save")
    return job
