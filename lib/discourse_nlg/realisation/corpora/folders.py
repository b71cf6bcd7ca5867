"""A user's own corpus: a folder of splits, with an optional `corpus.toml`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import TABLE_SUFFIXES
from discourse_nlg.realisation.corpora.corpus_toml import read_corpus_settings
from discourse_nlg.realisation.corpora.splits import FOR_TRIPLES, Corpus, DescribedCorpus
from discourse_nlg.realisation.description import (
    ANY_PREDICATE,
    MUSEUM,
    TRIPLES,
    Description,
)
from discourse_nlg.realisation.items import Item, one_text_each
from discourse_nlg.realisation.planning import shuffled
from discourse_nlg.realisation.plans import BareFacts
from discourse_nlg.realisation.reading.brackets import PlanError, parse_plan
from discourse_nlg.realisation.reading.columns import Layout
from discourse_nlg.realisation.reading.lexicon import read_lexicon
from discourse_nlg.realisation.reading.rows import AS_IT_IS, read_inputs
from discourse_nlg.realisation.reading.webnlg import xml_files

_NEEDED, _SHOTS = ("train", "valid", "test"), ("few", "ten")
#: What E2E and WebNLG call their splits.
_OTHER_NAMES = {"trainset": "train", "dev": "valid", "devset": "valid", "testset_w_refs": "test"}
_WHY_NULL = {
    "rho": "RHO, which needs a lexicon.txt",
    "faulty_items": "mistaken identity and the fact checker, which know only museums",
    "relation_errors": "relation errors, which need cues in corpus.toml",
}


@dataclass(frozen=True)
class FolderCorpus(DescribedCorpus):
    """Its `standard` test is the file `test`."""

    folder: Path = Path()
    layout: Layout = AS_IT_IS


def read_corpus(folder: Path, taken: Collection[str]) -> FolderCorpus:
    """Return the corpus in `folder`, whose name must not be one of those `taken`."""
    others = {path.name.lower(): path for path in folder.iterdir()}
    files = _split_files(folder)
    settings = read_corpus_settings(others.get("corpus.toml"), folder, taken)
    splits = {stem: _rows(path, settings.layout) for stem, path in files.items()}
    tests = {stem: splits[stem] for stem in sorted(splits) if stem.startswith("test")}
    train, valid, few, ten = (
        one_text_each(splits.get(stem, ())) for stem in ("train", "valid", *_SHOTS)
    )
    if unplanned := sum(len(item.texts) for item in splits["train"]) - len(train):
        notice(f"{folder}: leaving out {unplanned} training texts whose plans lack some triple")
    notice_leaks(train + few + ten, {"valid": valid, **tests}, folder)
    items = [item for split in splits.values() for item in split]
    description, has_triples = settings.description, isinstance(items[0].plan, BareFacts)
    if description == Description() and _are_about_exhibits(items):
        description = MUSEUM
    elif description == Description() and has_triples:
        description = TRIPLES
    else:
        _check_description(description, items, folder)
    return FolderCorpus(
        settings.name,
        train=train,
        validation=valid,
        standard=splits["test"],
        challenge=(),
        few_shot=few,
        ten_shot=ten,
        lexicon=read_lexicon(others["lexicon.txt"]) if "lexicon.txt" in others else (),
        description=description,
        tokenize=settings.tokenize,
        lowercase=settings.lowercase,
        settings=(FOR_TRIPLES if has_triples else {}) | settings.of_runs,
        development=splits["valid"],
        folder=folder.resolve(),
        layout=settings.layout,
        test_sets=tests,
    )


def notice_leaks(train: Iterable[Item], held_out: Mapping[str, Sequence[Item]], path: Path) -> None:
    """Say how many rows of each `held_out` set have a plan of `train`, which is at `path`."""
    trained = {item.plan for item in train}
    trained |= {shuffled(plan.facts) for plan in trained}  # As bare triples would have them.
    for name, items in held_out.items():
        if rows := [row for row, item in enumerate(items, 1) if item.plan in trained]:
            notice(
                f"{path}: {len(rows)} of the {len(items)} {name} rows have a plan that is also in "
                f"training, the first being row {rows[0]}"
            )


def notice_null_metrics(corpus: Corpus) -> None:
    """Say which metrics do not apply to a described `corpus`."""
    if reasons := [reason for metric, reason in _WHY_NULL.items() if metric not in corpus.metrics]:
        notice(f"on the {corpus.name} corpus these are null: {'; '.join(reasons)}")


def _split_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        stem = path.stem.lower()
        is_split = stem in (*_NEEDED, *_SHOTS, *_OTHER_NAMES) or stem.startswith("test")
        if is_split and (path.suffix.lower() in TABLE_SUFFIXES or xml_files(path)):
            if stem in files:
                raise UserError(f"{folder}: has both {files[stem].name} and {path.name}; keep one")
            files[stem] = path
    if "testset_w_refs" in files:
        files.pop("testset", None)  # E2E's copy of it without references.
    for other, stem in _OTHER_NAMES.items():
        if other in files and stem not in files:
            files[stem] = files.pop(other)
    files = {s: path for s, path in files.items() if s not in _OTHER_NAMES or s.startswith("test")}
    if missing := [f"{stem}.tsv" for stem in _NEEDED if stem not in files]:
        raise UserError(f"{folder}: not a corpus, since it has no {' or '.join(missing)}")
    return files


def _rows(path: Path, layout: Layout) -> tuple[Item, ...]:
    items = read_inputs(path, Description(), layout).items
    if not (written := tuple(item for item in items if item.texts)):
        raise UserError(f"{path}: holds plans alone, but a corpus needs a text after each")
    if len(written) < len(items):
        notice(f"{path}: leaving out {len(items) - len(written)} entries with no text")
    return written


def _check_description(description: Description, items: list[Item], folder: Path) -> None:
    """Refuse a misspelt relation or template, which would change the inputs without a word."""
    used = {name for item in items for name in item.plan.relation_names}
    predicates = {fact.predicate for item in items for fact in item.plan.facts}
    for table, declared, present, bracket in (
        ("relations", description.relations.keys(), used, "[__rst_"),
        ("templates", description.templates.keys() - {ANY_PREDICATE}, predicates, "[__fact_"),
    ):
        for unused in sorted(declared - present):
            problem = (
                f"{folder}: corpus.toml has {table}.{unused}, but no plan has {bracket}{unused}"
            )
            if meant := get_close_matches(unused, present - declared, n=1):
                raise UserError(f"{problem}; did you mean {meant[0]}?")
            notice(problem)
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
