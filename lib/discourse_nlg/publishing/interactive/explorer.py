"""The data of the explorer page: a file for each run and test set, so that it loads one at a time.

The files are scripts, since a page that is opened from disk may load nothing else.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from discourse_nlg.common.downloads import published_files, published_names, without_downloads
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.pipeline.treebanks import load_treebank
from discourse_nlg.publishing.interactive.choices import Choice, menu_choice
from discourse_nlg.realisation.corpora.published import CORPUS_FILES
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.splits import WEATHER, WEBNLG
from discourse_nlg.realisation.corpora.weather.corpus import WEATHER_FILES
from discourse_nlg.realisation.evaluation.findings import (
    checks_made,
    findable,
    findings,
    stored_checkers,
)
from discourse_nlg.realisation.evaluation.scoring import verdict_of
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.reading.notations import triple_text
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.identity import digest
from discourse_nlg.study.store import TASKS, Record, Run, Store

#: By corpus, in lower case, the published files that it is read from.
_FILES_OF = {
    "published": [*CORPUS_FILES],
    "builtin": [],
    WEATHER: [*WEATHER_FILES.values()],
    "neurips": published_names("nseg/"),
    **{name: published_names(f"{name}/") for name in (WEBNLG, "scidtb", "gum")},
}
#: By corpus, the credit and terms of those whose licence lets any site show their test sets.
_OPEN = {
    WEBNLG: "The inputs and references are from WebNLG, by Gardent, Shimorina, Narayan and "
    "Perez-Beltrachini, enriched by Castro Ferreira and colleagues, and their annotators. Its "
    "licence is CC BY-NC-SA 4.0. We have changed its notation.",
    WEATHER: "The inputs and references are from TreeNLG, by Balakrishnan, Rao, Upasani, White, "
    "Subba and their annotators. Its licence is CC BY-NC 4.0. We have changed its notation.",
    "gum": "The true trees are converted from GUM, by Zeldes and its annotators, under CC BY 4.0. "
    "Its texts keep the terms of their sources, some of which are non-commercial. Both the sources "
    "and the annotators are listed in its repository, amir-zeldes/gum.",
}
_CORPUS_NAMES = {"published": "Methodius", "builtin": "built-in", WEBNLG: "WebNLG"}
_HOW_TREES_ARE_DRAWN = (
    "Units are numbered by their true position, and an arrow runs from a head to its dependent. "
    "Under each unit is its head's number. An orange unit does not follow the one that it should, "
    "and a dashed arrow has the wrong head."
)
_NO_TREEBANK = (
    "This site lacks the words and true trees of this treebank, so wrong heads are counted but not "
    "marked."
)


class _Test(NamedTuple):
    """A test set, on which any two runs can be compared."""

    kind: str  # "texts" or "trees"
    corpus: str
    name: str
    checksum: str = ""  # Of a treebank, whose heads depend on the rule of conversion.


class _Outputs(NamedTuple):
    name: str  # In the address of a view.
    choice: Choice
    rows: list[Record]
    sample: Record | None = None  # A text's scores, which show what was checked.


def write_explorer_data(stores: Sequence[Store], folder: Path, with_test_sets: bool) -> None:
    """Write to `folder` the outputs of the runs in `stores`, and an index of them.

    Built-in plans, references and trees come too. So do published ones that are at hand without a
    download, if their licence allows it or `with_test_sets`.
    """
    tests: dict[_Test, dict[str, _Outputs]] = {}
    for run in (run for store in stores for task in TASKS for run in store.runs(task)):
        for test, outputs in _outputs_of(run):
            tests.setdefault(test, {})[outputs.name] = outputs
    folder.mkdir()
    index: list[Record] = []
    for test in sorted(tests, key=lambda test: (test.kind, -len(tests[test]))):
        runs = list(tests[test].values())
        credit = _OPEN.get(test.corpus.lower())
        sources = _sources(test) if with_test_sets or credit or test.corpus == "builtin" else None
        samples = [run.sample for run in runs if run.sample]
        fullest = max(samples, key=len, default=None)
        checkers = stored_checkers(fullest) if fullest else []
        notes = checks_made(fullest, checkers) if fullest else []
        if test.kind == "trees":
            notes = [_HOW_TREES_ARE_DRAWN, *([] if sources else [_NO_TREEBANK])]
        notes += [credit] if sources and credit else []
        corpus = _CORPUS_NAMES.get(test.corpus, test.corpus)
        index.append(
            {
                "id": "-".join(filter(None, [*test[:3], test.checksum[:6]])),
                "name": test.name,
                "kind": test.kind,
                "label": f"{test.kind.capitalize()}: {corpus}, {test.name.replace('_', ' ')}",
                "notes": notes,
                "faults": {
                    k: text for row in samples for k, text in findable(row, checkers).items()
                },
                "sources": sources and _write(folder, sources),
                "runs": _menu(runs, folder),
            }
        )
    _write(folder, {"tests": index}, "index")


def _menu(runs: Sequence[_Outputs], folder: Path) -> list[Record]:
    """Best first, among those that answer the most items. No two have the same labels."""
    labels = Counter(run.choice[:3] for run in runs)
    menu = []
    for run in sorted(runs, key=lambda run: (-len(run.rows), run.choice.rank, run.name)):
        system, data, seed, score, _ = run.choice
        if labels[system, data, seed] > 1:
            seed += f", {run.name}"
        entry = {"id": run.name, "system": system, "data": data, "seed": seed, "score": score}
        menu.append(entry | {"file": _write(folder, run.rows)})
    return menu


def _write(folder: Path, value: object, name: str = "") -> str:
    text = json.dumps(value, separators=(",", ":"))
    name = name or digest(text)[:16]
    (folder / f"{name}.js").write_text(f"document.currentScript.value = {text};", encoding="utf-8")
    return name


def _outputs_of(run: Run) -> Iterator[tuple[_Test, _Outputs]]:
    key = run.key
    for name, rows in run.items.items():
        choice = menu_choice(run, name)
        if key.task == "structuring":
            test = _Test("trees", key.corpus, name, key.data.get(name, ""))
            yield test, _Outputs(key.name, choice, _trees(rows))
        elif key.task == "realisation":
            yield _Test("texts", key.corpus, name), _texts(key.name, choice, rows)
        else:  # Part III writes the Standard test once from each source of plans.
            yield _Test("texts", key.corpus, "standard"), _texts(f"{key.name}-{name}", choice, rows)


def _texts(name: str, choice: Choice, rows: Sequence[Record]) -> _Outputs:
    shown = [
        {"id": row["line"], "text": text, "verdict": verdict_of(row)}
        | {"faults": [fault.as_record() for fault in findings(row, text)]}
        for row in rows
        for text in [bare_text(row["output"])]
    ]
    return _Outputs(name, choice, shown, rows[0] if rows else None)


def _trees(rows: Iterable[Record]) -> list[Record]:
    return [
        {name: row.get(name) for name in ("id", "order", "heads")}
        | {name: row[name] and round(row[name], 1) for name in ("blocked_tau", "tau", "uas")}
        for row in rows
    ]


def _sources(test: _Test) -> Record | None:
    """By item, what the systems were given and what was wanted, if the corpus is at hand."""
    name = test.corpus.lower()
    if name not in _FILES_OF:
        return None
    try:
        with without_downloads():
            published_files(_FILES_OF[name])
        if test.kind == "texts":
            corpus = load_corpus(name)
            items = corpus.all_tests.get(test.name) or corpus.scored_rows(test.name)
            return {
                str(line): {"plan": _input_of(item, name), "reference": item.text}
                for line, item in enumerate(items, 1)
            }
        treebank = load_treebank(StructuringConfig(treebank=name))
        if treebank.checksums[test.name] == test.checksum:
            return {
                each.id: {"units": each.edus, "heads": each.heads if each.has_tree else None}
                for each in treebank.sets[test.name]
            }
    except UserError as error:
        notice(f"the explorer lacks the {test.name} set of {test.corpus}: {error}")
    return None


def _input_of(item: Item, corpus: str) -> str:
    if corpus != WEBNLG:
        return str(item.plan)
    return "\n".join(map(triple_text, item.plan.facts))
