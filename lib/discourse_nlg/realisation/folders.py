"""A user's own corpus: a folder of splits, with an optional `corpus.toml`."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from discourse_nlg.common.downloads import CorpusChoice
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import TABLE_SUFFIXES
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.realisation.description import MUSEUM, Description, described
from discourse_nlg.realisation.items import Item, read_items
from discourse_nlg.realisation.lexicon import read_lexicon
from discourse_nlg.realisation.plans import PlanError, parse_plan
from discourse_nlg.realisation.splits import WEATHER, Corpus, DescribedCorpus

_NEEDED, _SHOTS = ("train", "valid", "test"), ("few", "ten")
_MAX_SETTINGS_BYTES = 2**20


@dataclass(frozen=True)
class FolderCorpus(DescribedCorpus):
    """Its `standard` test is the file `test`."""

    folder: Path = Path()


def read_corpus(folder: Path) -> FolderCorpus:
    """Return the corpus in `folder`."""
    others = {path.name.lower(): path for path in folder.iterdir()}
    splits = {stem: _rows(path) for stem, path in _split_files(folder).items()}
    name, description = _read_settings(others.get("corpus.toml"), folder)
    items = [item for split in splits.values() for item in split]
    if description == Description() and _are_about_exhibits(items):
        description = MUSEUM
    else:
        _notice_unmatched_relations(description, items, folder)
    return FolderCorpus(
        name,
        train=splits["train"],
        validation=splits["valid"],
        standard=splits["test"],
        challenge=(),
        few_shot=splits.get("few", ()),
        ten_shot=splits.get("ten", ()),
        lexicon=read_lexicon(others["lexicon.txt"]) if "lexicon.txt" in others else (),
        description=description,
        folder=folder.resolve(),
        test_sets={stem: splits[stem] for stem in sorted(splits) if stem.startswith("test")},
    )


def notice_null_metrics(corpus: Corpus, has_lexicon: bool) -> None:
    """Say which metrics do not apply to a described `corpus`. RHO does if `has_lexicon`."""
    reasons = [] if has_lexicon else ["RHO, which needs a lexicon.txt"]
    if corpus.description != MUSEUM:
        reasons.append("mistaken identity and the fact checker, which know only museums")
        if not any(relation.cues for relation in corpus.description.relations.values()):
            reasons.append("relation errors, which need cues in corpus.toml")
    if reasons:
        notice(f"on the {corpus.name} corpus these are null: {'; '.join(reasons)}")


def _split_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        stem = path.stem.lower()
        is_split = stem in _NEEDED + _SHOTS or stem.startswith("test")
        if is_split and path.suffix.lower() in TABLE_SUFFIXES:
            if stem in files:
                raise UserError(f"{folder}: has both {files[stem].name} and {path.name}; keep one")
            files[stem] = path
    if missing := [f"{stem}.tsv" for stem in _NEEDED if stem not in files]:
        raise UserError(f"{folder}: not a corpus, since it has no {' or '.join(missing)}")
    return files


def _rows(path: Path) -> tuple[Item, ...]:
    items = read_items(path, any_labels=True)
    if items[0].text is None:
        raise UserError(f"{path}: holds plans alone, but a corpus needs a text after each")
    return tuple(items)


def _read_settings(path: Path | None, folder: Path) -> tuple[str, Description]:
    try:
        table = tomllib.loads(read_text(path, _MAX_SETTINGS_BYTES)) if path else {}
        name = table.pop("name", folder.resolve().name)
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise ValueError("name must be one line of text in quotes")
        if name.strip().lower() in (*get_args(CorpusChoice), WEATHER):
            raise ValueError(f"name {name!r} is that of a ready corpus; set another in corpus.toml")
        return name.strip(), described(table)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path or folder}: {error}") from None


def _notice_unmatched_relations(description: Description, items: list[Item], folder: Path) -> None:
    used = {name for item in items for name in item.plan.relation_names}
    for unused in sorted(description.relations.keys() - used):
        notice(f"{folder}: corpus.toml has relations.{unused}, but no plan has [__rst_{unused}")
    if used and used.isdisjoint(description.relations):
        notice(
            f"{folder}: none of the plans' relations ({', '.join(sorted(used))}) is declared in "
            "corpus.toml, so the FACT variants read the same inputs as the RST variants"
        )


def _are_about_exhibits(items: list[Item]) -> bool:
    """Whether every plan is in Methodius's form, with its predicates."""
    predicates = {fact.predicate for item in items for fact in item.plan.facts}
    with suppress(PlanError):
        plans = {item.plan for item in items}
        return predicates <= MUSEUM.templates.keys() and all(parse_plan(str(p)) for p in plans)
    return False
