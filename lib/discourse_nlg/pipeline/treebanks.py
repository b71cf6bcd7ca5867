"""The list of ready treebanks, some of which are made from Part I's corpora, and loading any."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from discourse_nlg.common.downloads import CorpusChoice
from discourse_nlg.common.errors import DataUnavailableError, UserError, notice
from discourse_nlg.common.settings import convert
from discourse_nlg.pipeline.fact_trees import plan_treebank
from discourse_nlg.pipeline.museum_treebank import museum_treebank
from discourse_nlg.pipeline.triples import webnlg_treebank
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.structuring.config import Rule, StructuringConfig
from discourse_nlg.structuring.corpora import treebanks
from discourse_nlg.structuring.corpora.treebanks import Treebank

#: By name, the function that loads each ready treebank, given the rule of conversion.
TREEBANKS: dict[str, Callable[[Rule], Treebank]] = {
    "scidtb": lambda _: treebanks.scidtb(),
    "gum": treebanks.gum,
    "neurips": lambda _: treebanks.neurips(),
    "webnlg": lambda _: webnlg_treebank(),
    "builtin": lambda _: museum_treebank(),
    "published-plans": lambda _: plan_treebank(load_corpus("published")),
    "builtin-plans": lambda _: plan_treebank(load_corpus("builtin")),
}
#: Those that a study runs on, unless it names another.
OPEN_TREEBANKS = ("scidtb", "gum")


def choose_treebank(config: StructuringConfig, corpus: str = "published") -> StructuringConfig:
    """Return `config` with the treebank that `corpus` chooses: a published or the built-in one.

    `auto` takes the published one if it can be had. A user's own folder is never replaced.
    """
    corpus = convert("corpus", corpus, CorpusChoice)
    if config.treebank.lower() not in OPEN_TREEBANKS:
        return config
    if corpus == "auto":
        try:
            load_treebank(config)
        except DataUnavailableError as error:
            notice(f"using the built-in treebank, as the published one cannot be had: {error}")
            corpus = "builtin"
    return replace(config, treebank="builtin" if corpus == "builtin" else config.treebank.lower())


def load_treebank(config: StructuringConfig) -> Treebank:
    """Return the treebank that `config` names: a ready one, or a folder of trees."""
    if config.treebank.lower() in TREEBANKS:
        return _ready_treebank(config.treebank.lower(), config.rule)
    folder = Path(config.treebank).expanduser().resolve()
    if not config.treebank or not folder.exists():
        raise UserError(
            f"parameter 'treebank' must be {', '.join(TREEBANKS)} or a folder of trees, not "
            f"{config.treebank!r}"
        )
    stamp = hash(
        frozenset((path, path.lstat().st_mtime_ns) for path in (folder, *folder.rglob("*")))
    )
    return _own_treebank(folder, config.rule, config.subtrees, stamp)


def treebank_source(config: StructuringConfig) -> dict[str, str]:
    """Return, for a run's provenance, where its treebank is, if that is a user's own."""
    if config.treebank.lower() in TREEBANKS:
        return {}
    return {"treebank_folder": str(Path(config.treebank).expanduser().resolve())}


@cache
def _ready_treebank(name: str, rule: Rule) -> Treebank:
    return TREEBANKS[name](rule)


@lru_cache(maxsize=1)  # MEGA-DT takes minutes to read. An edit to any file changes the stamp.
def _own_treebank(folder: Path, rule: Rule, subtrees: bool, _stamp: int) -> Treebank:
    return treebanks.from_folder(folder, rule, subtrees)
