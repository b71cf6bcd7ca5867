"""Corpus rows written out for other systems."""

from collections.abc import Iterable
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.config import RealisationConfig, Variant
from discourse_nlg.realisation.corpus import relexicaliser_for
from discourse_nlg.realisation.items import corpus_row, read_numbered_items
from discourse_nlg.realisation.lexicon import format_lexicon
from discourse_nlg.realisation.sampling import as_pairs, draw_sample
from discourse_nlg.realisation.splits import Corpus
from discourse_nlg.realisation.variants import model_input


def export(folder: Path, corpus: Corpus, config: RealisationConfig) -> dict[str, int]:
    """Write to `folder` the inputs, texts and plans of `corpus` that a run of `config` sees.

    Returns the number of rows in each split.
    """
    sample = draw_sample(corpus, config)
    splits = {"train": sample.train, "valid": sample.validation}
    splits |= {name: list(rows.values()) for name, rows in sample.tests.items()}
    files = {folder / "lexicon.txt": format_lexicon(corpus.lexicon)}
    for name, items in splits.items():
        files[folder / f"{name}.tsv"] = _lines(map("\t".join, as_pairs(items, config)))
        files[folder / "plans" / f"{name}.tsv"] = _lines(map(str, items))
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content.encode():
            raise UserError(f"{path}: exists with other content; export to another folder")
    (folder / "plans").mkdir(parents=True, exist_ok=True)
    write_files(files)
    return {name: len(items) for name, items in splits.items()}


def converted_rows(path: Path, form: str, erase: str = "comparisons") -> list[str]:
    """Return the rows at `path` in this `form`: "relexicalised", or a variant with `erase`."""
    items = read_numbered_items(path)
    if form != "relexicalised":
        variant = convert("form", form, Variant)
        return [corpus_row(model_input(i.plan, variant, erase), i.text) for i in items.values()]
    relexicaliser = relexicaliser_for([item.plan for item in items.values()])
    rows = []
    for line, item in items.items():
        try:
            rows.append(str(relexicaliser.item(item)))
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from None
    return rows


def _lines(rows: Iterable[str]) -> str:
    return "".join(f"{row}\n" for row in rows)
