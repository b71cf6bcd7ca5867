"""Corpus rows and documents written out for other systems."""

import json
from collections.abc import Iterable
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.config import RealisationConfig, Variant
from discourse_nlg.realisation.corpora.registry import relexicaliser_for
from discourse_nlg.realisation.corpora.sampling import as_pairs, draw_sample
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.items import Item, corpus_row
from discourse_nlg.realisation.lexicon import format_lexicon
from discourse_nlg.realisation.plans import BareFacts
from discourse_nlg.realisation.reading.rows import Inputs
from discourse_nlg.realisation.variants import model_input
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora.readers.dependencies import to_json_line
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import shuffle


def export(folder: Path, corpus: Corpus, config: RealisationConfig) -> dict[str, int]:
    """Write to `folder` the inputs, texts and plans of `corpus` that a run of `config` sees.

    Returns the number of rows in each split.
    """
    sample = draw_sample(corpus, config)
    splits = {"train": sample.train, "valid": sample.validation}
    splits |= {name: list(rows.values()) for name, rows in sample.tests.items()}
    files = {folder / "lexicon.txt": format_lexicon(corpus.lexicon)} if corpus.lexicon else {}
    for name, items in splits.items():
        files[folder / f"{name}.tsv"] = _lines(
            map("\t".join, as_pairs(items, config, corpus.description))
        )
        if corpus.planner and name in sample.tests and not config.human_plans:
            items = [corpus.scored_rows(name)[line - 1] for line in sample.tests[name]]
        files[folder / "plans" / f"{name}.tsv"] = _lines(map(_row, items))
    _write_new(files)
    return {name: len(items) for name, items in splits.items()}


def export_trees(folder: Path, treebank: Treebank, config: StructuringConfig) -> dict[str, int]:
    """Write to `folder` the documents of `treebank` that a run of `config` sees.

    Each held-out set is also written as the systems get it, shuffled. Returns each set's size.
    """
    held_out = treebank.held_out(config)
    sets = {"train": treebank.training(config), "valid": treebank.development(config), **held_out}
    files = {folder / f"{name}.jsonl": _lines(map(to_json_line, sets[name])) for name in sets}
    for name, documents in held_out.items():
        records = (
            {"id": each.id, "edus": [each.edus[unit - 1] for unit in units], "positions": units}
            for each in documents
            for units in [shuffle(each.edus, config.seed)]
        )
        files[folder / "shuffled" / f"{name}.jsonl"] = _lines(map(json.dumps, records))
    _write_new(files)
    return {name: len(documents) for name, documents in sets.items()}


def _row(item: Item) -> str:
    is_bare = isinstance(item.plan, BareFacts)
    return corpus_row(" ".join(map(str, item.plan.children)), item.texts) if is_bare else str(item)


def _write_new(files: dict[Path, str]) -> None:
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content.encode():
            raise UserError(f"{path}: exists with other content; export to another folder")
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_files(files)


def converted_rows(inputs: Inputs, form: str, erase: str = "comparisons") -> list[str]:
    """Return `inputs` in this `form`: "relexicalised", or a variant with `erase`."""
    items, description = inputs.by_line, inputs.description
    if form != "relexicalised":
        variant = convert("form", form, Variant)
        return [
            corpus_row(model_input(item.plan, variant, erase, description), item.texts)
            for item in items.values()
        ]
    relexicaliser = relexicaliser_for([item.plan for item in items.values()])
    rows = []
    for line, item in items.items():
        try:
            rows.append(str(relexicaliser.item(item)))
        except UserError as error:
            raise UserError(f"{inputs.table.where(line)}: {error}") from None
    return rows


def _lines(rows: Iterable[str]) -> str:
    return "".join(f"{row}\n" for row in rows)
