"""The data of the explorer page: a file for each run and test set, so that it loads one at a time.

The files are scripts, since a page that is opened from disk may load nothing else.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.pipeline.treebanks import load_treebank
from discourse_nlg.realisation.corpora.items import bare_text
from discourse_nlg.realisation.corpora.published import CORPUS_FILES
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.splits import WEATHER
from discourse_nlg.realisation.corpora.weather.corpus import WEATHER_FILES
from discourse_nlg.realisation.evaluation.findings import checks_made, findable, findings
from discourse_nlg.realisation.evaluation.scoring import verdict_of
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.grids.realisation import CONTROLS
from discourse_nlg.study.identity import OUTSIDE, digest
from discourse_nlg.study.store import TASKS, Record, Run, Store

_FILES_OF = {"published": [*CORPUS_FILES], "builtin": [], WEATHER: [*WEATHER_FILES.values()]}


class _Test(NamedTuple):
    """A test set, on which any two runs can be compared."""

    kind: str  # "texts" or "trees"
    corpus: str
    name: str
    checksum: str = ""  # Of a treebank, whose heads depend on the rule of conversion.


class _Outputs(NamedTuple):
    name: str  # In the address of a view.
    label: str
    rows: list[Record]
    sample: Record | None = None  # A text's scores, which show what was checked.


def write_explorer_data(stores: Sequence[Store], folder: Path, with_test_sets: bool) -> None:
    """Write to `folder` the outputs of the runs in `stores`, and an index of them.

    Built-in plans, references and trees come too. So do the published ones, if `with_test_sets`
    and they are at hand without a download.
    """
    tests: dict[_Test, dict[str, _Outputs]] = {}
    for run in (run for store in stores for task in TASKS for run in store.runs(task)):
        for test, outputs in _outputs_of(run):
            tests.setdefault(test, {})[outputs.name] = outputs
    folder.mkdir()
    index: list[Record] = []
    for test, runs in sorted(tests.items(), key=lambda pair: -len(pair[1])):
        sources = _sources(test) if with_test_sets or test.corpus == "builtin" else None
        samples = [run.sample for run in runs.values() if run.sample]
        index.append(
            {
                "id": "-".join(filter(None, [*test[:3], test.checksum[:6]])),
                "kind": test.kind,
                "label": f"Part {'I' if test.kind == 'texts' else 'II'}, {test.corpus}, "
                + test.name.replace("_", " "),
                "checks": checks_made(max(samples, key=len)) if samples else [],
                "faults": {kind: text for row in samples for kind, text in findable(row).items()},
                "sources": sources and _write(folder, sources),
                "runs": [
                    {"id": run.name, "label": run.label, "file": _write(folder, run.rows)}
                    for run in sorted(runs.values(), key=lambda run: run.label)
                ],
            }
        )
    _write(folder, {"tests": sorted(index, key=lambda test: test["kind"])}, "index")


def _write(folder: Path, value: object, name: str = "") -> str:
    text = json.dumps(value, separators=(",", ":"))
    name = name or digest(text)[:16]
    (folder / f"{name}.js").write_text(f"document.currentScript.value = {text};", encoding="utf-8")
    return name


def _outputs_of(run: Run) -> Iterator[tuple[_Test, _Outputs]]:
    key = run.key
    for name, rows in run.items.items():
        if key.task == "structuring":
            test = _Test("trees", key.corpus, name, key.data.get(name, ""))
            yield test, _Outputs(key.name, _label(run), _trees(rows))
        elif key.task == "realisation":
            yield _Test("texts", key.corpus, name), _texts(key.name, _label(run), rows)
        else:  # Part III writes the Standard test once from each source of plans.
            label = f"Part III, from {name} plans ({key.profile})"
            outputs = _texts(f"{key.name}-{name}", label, rows)
            yield _Test("texts", key.corpus, "standard"), outputs


def _label(run: Run) -> str:
    config, profile = run.key.config, run.key.profile
    if profile == OUTSIDE:
        parts = [config["system"]]
    elif run.key.task == "structuring":
        parts = [SYSTEMS.get(config["system"], config["system"]), f"{config['train_share']:.0%}"]
    else:
        parts = [config["variant"], f"{config['shots']}-shot", f"{config['portion']:g}%"]
        controls = [name for name, changes in CONTROLS.items() if changes.items() <= config.items()]
        parts += controls[-1:]
        if "system" in config:  # The default is not recorded.
            parts.insert(0, config["system"])
    return f"{', '.join(parts)}, seed {config['seed']} ({profile})"


def _texts(name: str, label: str, rows: Sequence[Record]) -> _Outputs:
    shown = [
        {"id": row["line"], "text": bare_text(row["output"])}
        | {"verdict": verdict_of(row), "faults": findings(row)}
        for row in rows
    ]
    return _Outputs(name, label, shown, rows[0] if rows else None)


def _trees(rows: Iterable[Record]) -> list[Record]:
    return [
        {name: row.get(name) for name in ("id", "order", "heads")}
        | {name: round(row[name], 1) for name in ("blocked_tau", "tau")}
        for row in rows
    ]


def _sources(test: _Test) -> Record | None:
    """By item, what the systems were given and what was wanted, if the corpus is at hand."""
    name = test.corpus.lower()
    try:
        if test.kind == "texts" and name in _FILES_OF:
            published_files(_FILES_OF[name], download=False)
            items = enumerate(load_corpus(name).all_tests[test.name], 1)
            return {str(n): {"plan": str(item.plan), "reference": item.text} for n, item in items}
        if test.kind == "trees" and name in ("scidtb", "gum", "builtin"):
            published_files(published_names(f"{name}/"), download=False)
            treebank = load_treebank(StructuringConfig(treebank=name))
            if treebank.checksums[test.name] == test.checksum:
                return {d.id: {"units": d.edus, "heads": d.heads} for d in treebank.sets[test.name]}
    except UserError as error:
        notice(f"the explorer lacks the {test.name} set of {test.corpus}: {error}")
    return None
