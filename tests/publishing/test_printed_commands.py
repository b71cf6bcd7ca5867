"""Each page's blocks of commands, given to bash as they are printed.

bash hands each `discourse-nlg` command to this process, which adds the settings of tiny models and
cuts a study down to its first run in each part.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest

from discourse_nlg.cli import main
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.realisation import load_corpus
from discourse_nlg.realisation.checking.registry import CHECKERS
from discourse_nlg.realisation.describing import writers
from discourse_nlg.study.grids import expansion

pytestmark = [pytest.mark.published, pytest.mark.slow]

# These install, serve or take minutes. test_building, test_assignments and the tests of clusters
# run those that are ours to get right.
NOT_RUN = ("make", "pip", "python", "python3", "source", "jupyter", "papermill", "nbgrader", "dask")
ONLY_PARSED = ("book", "fetch")
NEED_A_SERVICE = {"--scheduler", "system=prompted"}  # Such a study is only listed.
SHELL = r"""
exec 3>&1
discourse-nlg() {
  printf '%s\0' "$PWD" "$@" >&3
  echo >&3
  read -r printed
  cat "$printed"
}
"""
SHELL += "".join(f"{program}() {{ :; }}\n" for program in NOT_RUN) + "exec >/dev/null\n"
PLANNER = "_build/results/models/planner"
FACTS = "[__fact_made_of [__arg1 entity0 ] [__arg2 clay ] ] [__fact_type [__arg1 entity0 ] "
FACTS += "[__arg2 jug ] ]"


def printed_commands(path):
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return "".join(re.findall(r"^```(?:bash|sh|shell)\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


BOOK = PROJECT_ROOT / "book"
PAGES = [PROJECT_ROOT / "README.md", *sorted([*BOOK.rglob("*.md"), *BOOK.glob("*.ipynb")])]
PAGES.remove(BOOK / "reference/experiment.md")  # test_own_experiment follows it.
PAGES = list(filter(printed_commands, PAGES))


def write_readers_files(page, museum, documents):
    """The files that the page tells its reader to bring."""
    rows = museum.standard[:4]
    table = [f"{row.plan}\t{row.text}" for row in rows]
    texts, plans = [row.text for row in rows], [str(row.plan) for row in rows]
    trees = [json.dumps(asdict(each), default=list) for each in documents[:10]]
    outputs = [f"{side}-{seed}.txt" for side in ("new", "old") for seed in (1, 2, 3)]
    files = {
        **dict.fromkeys(["test.tsv", "old.tsv"], table),
        **{f"my-corpus/{split}.tsv": table for split in ("train", "valid", "test")},
        **dict.fromkeys(["outputs.txt", "reference0", "reference1"], texts),
        **{name: [*texts[:-1], f"It is {name}."] for name in outputs},
        **dict.fromkeys(["plans.txt", "my-plans.txt"], plans),
        **{f"{folder}/all.jsonl": trees for folder in ("my-documents", "my-trees", "held-out")},
        **{f"my-texts/{number}.txt": [" ".join([*texts, f"Text {number}."])] for number in "12345"},
        "my-clauses.txt": documents[0].edus,
        "paragraph.txt": texts[:1],
        "facts.txt": [FACTS],
        "testset_w_refs.csv": ["mr,ref", '"name[Oak], area[riverside]",Oak is by the river.'],
        "tgen.tsv": ["MR\toutput", "name[Oak], area[riverside]\tOak is on the riverside."],
    }
    answered = {
        "README.md": ("my-outputs.txt", "published", "standard"),
        "benchmarks.md": ("my-outputs.txt", "webnlg", "seen"),
        "realisation.md": ("mine.txt", "weather", "disc_test"),
    }
    if page.name in answered:
        name, corpus, test = answered[page.name]
        files[name] = ["A text."] * len(load_corpus(corpus).tests[test])
    for name, lines in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.fixture
def run_small(cli, tiny_t5, tiny_encoder, tmp_path, monkeypatch):
    """Runs one command's words, and returns what it printed."""
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(CHECKERS, "entailment", CHECKERS["values"])
    monkeypatch.setattr(writers, "load_writer", lambda *_: writers.CheckpointWriter(tiny_t5))
    whole_study = expansion._configs_of

    def first_runs(study):
        return [*{expansion.part_of(each): each for each in whole_study(study)[::-1]}.values()]

    monkeypatch.setattr(expansion, "_configs_of", first_runs)
    rows = dict.fromkeys(("max_train_rows", "max_validation_rows", "max_test_rows"), 2)
    documents = {f"{name}_documents": 2 for name in ("train", "dev", "short", "long")}
    realiser = rows | {"model": tiny_t5, "max_output_tokens": 6, "max_input_tokens": 4096}
    structurer = documents | {"encoder": tiny_encoder, "width": 32, "attention_heads": 2}
    tiny = {
        ("train", "realiser"): realiser,
        ("train", "structurer"): structurer,
        ("study",): realiser | structurer,
    }

    def run(words):
        if words[0] in ONLY_PARSED:
            main.get_command(None, words[0]).make_context(words[0], words[1:])
            return ""
        if settings := tiny.get((*words[:2],)) or tiny.get((words[0],)):
            settings = settings | {"epochs": 1, "beam": 2}
            words += [word for pair in settings.items() for word in ("-p", *pair)]
        if words[0] == "study":
            words += ["--device", "cpu", "--dry-run" if NEED_A_SERVICE & {*words} else "--yes"]
        result = cli(*words)
        assert result.exit_code == 0, (words, result.stderr)
        assert words[0] != "study" or " runs, " in result.stdout
        return result.stdout

    return run


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, run_small, museum, toy_documents, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_readers_files(page, museum, toy_documents)
    if PLANNER in printed_commands(page):  # A chapter would have saved it.
        run_small(["train", "structurer", PLANNER, "--treebank", "builtin-plans"])
    script, printed, pipe = printed_commands(page), tmp_path / ".printed", subprocess.PIPE
    ran = 0
    with subprocess.Popen(["bash", "-ec", SHELL + script], stdin=pipe, stdout=pipe) as bash:
        for request in bash.stdout:
            folder, *words = os.fsdecode(request).split("\0")[:-1]
            monkeypatch.chdir(folder)
            printed.write_text(run_small(words), "utf-8")
            os.write(bash.stdin.fileno(), os.fsencode(f"{printed}\n"))
            ran += 1
    assert bash.returncode == 0
    assert ran == script.count("discourse-nlg ")
