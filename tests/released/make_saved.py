"""Write `stored/COMMIT/`: tiny models that a later release saved, and the outputs that it gave.

Run it after `make_stored.py`, with that commit's code on the path:

    git worktree add ../released 0f066d0
    PYTHONPATH=../released/lib python tests/released/make_saved.py 0f066d0
"""

import json
import os
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

from click.testing import CliRunner

from discourse_nlg.cli import main

REALISER = (
    "-p model t5 -p shots zero -p portion 100 -p max_train_rows 40 -p max_validation_rows 8 "
    "-p max_test_rows 1 -p max_output_tokens 30 -p learning_rate 0.01 -p batch_size 10 "
    "-p epochs 100 -p patience 100"
)
STRUCTURER = (
    "-p encoder encoder -p width 8 -p layers 1 -p attention_heads 2 -p train_documents 16 "
    "-p dev_documents 4 -p short_documents 1 -p long_documents 1 -p epochs 2"
)
PEOPLE = {"Ada_King": "Bath", "Bo": "Łódź", "Cy": "Oslo", "Di_Lu": "Ely"}
FIELDS = ("law", "art")


def printed(command):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def write_corpus(folder, suffix, content):
    folder.mkdir()
    for split in ("train", "valid", "test"):
        (folder / f"{split}.{suffix}").write_text(content, "utf-8")


def make_greetings(folder):
    """A corpus with labels of its own, which a saved model must describe."""
    rows = [
        (f"[greet [name {name} ] [city {city} ] ]", f"Hello {name} of {city}.")
        for name, city in product(("Ada", "Bo", "Cy"), ("Bath", "Ely"))
    ]
    write_corpus(folder, "tsv", "".join(f"{plan}\t{text}\n" for plan, text in rows))
    return "".join(f"{plan}\n" for plan, _ in rows[::2])


def make_triples(folder):
    """A corpus in WebNLG's form, whose texts have plans for the planner to count."""
    entries, lines = [], []
    for (name, city), field in product(PEOPLE.items(), FIELDS):
        triples = [f"{name} | birthPlace | {city}", f'{name} | field | "{field}"']
        facts = "".join(f"<mtriple>{each}</mtriple>" for each in triples)
        plan = "".join(f"<sentence><striple>{each}</striple></sentence>" for each in triples)
        text = f"{name.replace('_', ' ')} is from {city}. It is {field}."
        entries.append(
            f"<entry><modifiedtripleset>{facts}</modifiedtripleset>"
            f"<lex><sortedtripleset>{plan}</sortedtripleset><text>{text}</text></lex></entry>"
        )
        lines.append(" && ".join(reversed(triples)) + "\n")
    write_corpus(folder, "xml", f"<benchmark><entries>{''.join(entries)}</entries></benchmark>")
    return "".join(lines[::3]) + "Cy | birthPlace | Århus\n"


def studied(options, folder, scratch):
    """Before `train`, a model came from a study that kept its weights."""
    printed(f"study --results {scratch / folder.name} --keep-models {options}")
    (model,) = (scratch / folder.name / "models").iterdir()
    shutil.move(model, folder)


def save_at_65373ec(out, scratch):
    (out / "greetings.txt").write_text(make_greetings(scratch / "greetings"))
    realiser = f"--corpus {scratch}/greetings --only variant=rststruct {REALISER}"
    studied(realiser, out / "greetings", scratch)
    structurer = f"--corpus builtin --only system=depstructurer {STRUCTURER}"
    studied(structurer, out / "depstructurer", scratch)
    return [
        f"realise {out}/greetings {out}/greetings.txt",
        f"structure {out}/depstructurer clauses.txt --json",
    ]


def save_at_0f066d0(out, scratch):
    (out / "triples.txt").write_text(make_triples(scratch / "people"), "utf-8")
    museum = f"--corpus builtin -p max_facts 2 {REALISER}"
    printed(f"train realiser {out}/finetuned {museum} -p system finetuned")
    printed(f"train realiser {out}/sentences {museum}")
    printed(f"train realiser {out}/triples --corpus {scratch}/people {REALISER} -p epochs 300")
    printed(f"train structurer {out}/pairwise --treebank builtin {STRUCTURER}")
    return [
        f"realise {out}/finetuned plans.txt",
        f"realise {out}/sentences plans.txt",
        f"realise {out}/triples {out}/triples.txt",
        f"structure {out}/pairwise clauses.txt --json",
    ]


if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().with_name("stored"))
    out = Path(sys.argv[1])
    save = {"65373ec": save_at_65373ec, "0f066d0": save_at_0f066d0}[out.name]
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"DISCOURSE_NLG_PRECISION": "fp32", "DISCOURSE_NLG_CACHE": scratch}
        uses = save(out, Path(scratch))
        for record in (*out.glob("*/curve.json"), *out.glob("*/trained_by.json")):
            record.unlink()  # Only a study reads them, and the curve is as large as the weights.
        outputs = {use: printed(use) for use in uses}
    (out / "outputs.json").write_text(json.dumps(outputs, indent=1) + "\n")
