import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import papermill
import pytest
from jupyter_client.kernelspec import get_kernel_spec

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.plots.plans import plan_layout
from discourse_nlg.publishing import building, chapters, study_to_show
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.study.store import Store


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-p", "portoin", 5], "unknown parameter 'portoin'. Did you mean 'portion'?"),
        (["-p", "seed", "one"], "parameter 'seed' must be a whole number"),
        (["-p", "variant", "rst"], "parameter 'variant' must be one of rststruct"),
        (["-p", "corpus", "builtin"], "with --corpus"),
        (["corpus", "-p", "seed", 2], "unknown parameter 'seed'"),
        (["prologue"], "unknown chapter 'prologue'"),
    ],
)
def test_a_mistake_stops_the_build_before_any_chapter_runs(cli, tmp_path, words, cause):
    result = cli("book", "--out", tmp_path, *words)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: ")
    assert cause in result.stderr


def test_somebodys_own_sphinx_site_is_not_replaced(cli, tmp_path):
    (tmp_path / "html").mkdir()
    for name in (".buildinfo", "index.html"):
        (tmp_path / "html" / name).write_text("mine")
    assert "not a built book" in cli("book", "--no-execute", "--out", tmp_path).stderr
    assert [path.read_text() for path in (tmp_path / "html").iterdir()] == ["mine", "mine"]


@pytest.mark.slow
def test_a_chapter_runs_in_our_interpreter_whatever_the_users_kernel(tmp_path, monkeypatch):
    kernel = tmp_path / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    theirs = {"argv": [str(tmp_path / "python")], "display_name": "Mine", "language": "python"}
    kernel.write_text(json.dumps(theirs))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert get_kernel_spec("python3").display_name == "Mine"

    notebook = chapters.read_script("corpus")
    notebook.cells = [nbformat.v4.new_code_cell("import sys; print(sys.executable)")]
    executed = chapters.execute("corpus", notebook, {}, tmp_path)
    assert executed.cells[0].outputs[0].text.strip() == sys.executable


@pytest.mark.slow
def test_a_chapters_kernel_is_spared_the_work_that_it_does_not_need(tmp_path):
    code = "import gc, jsonschema as j; gc.get_threshold()[0], 'iri' in j.FormatChecker.checkers"
    notebook = chapters.read_script("corpus")
    notebook.cells = [nbformat.v4.new_code_cell(code)]
    executed = chapters.execute("corpus", notebook, {}, tmp_path)
    assert executed.cells[0].outputs[0].data["text/plain"] == "(200000, False)"


@pytest.mark.slow
def test_updating_needs_no_symbolic_link_and_leaves_no_local_path(tmp_path, monkeypatch):
    (tmp_path / "corpus.py").write_text('# %% tags=["parameters"]\nresults = ""\n# %%\nresults\n')
    monkeypatch.setattr(chapters, "SCRIPTS", tmp_path)
    monkeypatch.setattr(building, "PAGES", tmp_path)
    monkeypatch.setattr(building, "render_site", lambda *_: None)
    monkeypatch.delattr(os, "symlink")
    building.update_notebooks(["corpus"], tmp_path / "out")
    updated = nbformat.read(tmp_path / "corpus.ipynb", 4)
    assert updated.cells[-1].outputs[0].data["text/plain"] == "'_build/results'"


@pytest.mark.slow
def test_plain_papermill_puts_the_new_runs_numbers_in_the_prose(tmp_path):
    def prose(notebook):
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        return " ".join(output.get("data", {}).get("text/markdown", "") for output in outputs)

    source, empty = (
        chapters.PAGES / "scoreboard.ipynb",
        {"profile": "cpu", "results": str(tmp_path)},
    )
    executed = papermill.execute_notebook(source, tmp_path / "out.ipynb", empty, progress_bar=False)
    assert "The evidence is 0 of the" in prose(executed)
    assert "The evidence is 0 of the" not in prose(nbformat.read(source, 4))


def test_a_page_of_results_names_a_folder_that_is_missing_or_empty(tmp_path, capsys):
    with pytest.raises(UserError, match="reslts: no such results folder"):
        study_to_show("cpu", str(tmp_path / "reslts"))
    study_to_show("cpu", str(tmp_path))
    assert "holds no stored runs" in capsys.readouterr().err


def test_a_slow_chapter_is_announced_with_its_measured_times():
    both = r"about \d+ (s|min) in bf16, \d+ (s|min) in fp32"
    assert re.search(both, building._estimate("finetuning"))
    assert building._estimate("scoreboard") == ""


def test_a_chapters_times_are_given_in_minutes_unless_they_are_short(monkeypatch):
    figures = {
        precision: {"book": {"chapters": {"finetuning": {"seconds": seconds}}}}
        for precision, seconds in {"bf16": 240, "fp32": 65}.items()
    }
    monkeypatch.setattr(building, "benchmarks_by_precision", lambda _: figures)
    said = building._estimate("finetuning")
    assert said == " (the first time, on one core: about 4 min in bf16, 65 s in fp32)"


@pytest.mark.slow
def test_a_failing_cell_fails_the_build(cli, tmp_path, monkeypatch):
    (tmp_path / "introduction.py").write_text("# %%\n1 / 0\n")
    monkeypatch.setattr(chapters, "SCRIPTS", tmp_path)
    result = cli("book", "--out", tmp_path)
    assert result.exit_code == 1
    assert "chapter introduction failed in cell 1: ZeroDivisionError" in result.stderr
    assert not (tmp_path / "html").exists()


@pytest.mark.slow
def test_a_users_mistake_inside_a_chapter_is_one_message(tmp_path):
    with pytest.raises(UserError, match=r"^chapter corpus: parameter 'corpus' must be one of"):
        chapters.execute("corpus", chapters.read_script("corpus"), {"corpus": "x"}, tmp_path)


@pytest.mark.slow
def test_plain_papermill_refuses_an_unknown_parameter(tmp_path):
    source, output = chapters.PAGES / "corpus.ipynb", tmp_path / "out.ipynb"
    with pytest.raises(papermill.PapermillExecutionError, match="unknown parameter 'corpsu'"):
        papermill.execute_notebook(source, output, {"corpsu": "builtin"}, progress_bar=False)


@pytest.mark.slow
def test_progress_reaches_only_the_log_and_a_notice_the_notebook_too(tmp_path, capfd, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # Under which a kernel captures less than usual.
    source = """
import time
from discourse_nlg.common.errors import notice
from discourse_nlg.common.progress import progress

with progress(None, "Decoding", total=100) as bar:
    time.sleep(1)
    bar.update()
    notice("a plan is long")
"""
    notebook = chapters.read_script("corpus")
    notebook.cells = [nbformat.v4.new_code_cell(source)]
    (cell,) = chapters.execute("corpus", notebook, {}, tmp_path).cells
    assert "".join(output.text for output in cell.outputs) == "Notice: a plan is long\n"
    log = capfd.readouterr().err
    assert log.count("Decoding: 1 of 100, about") == log.count("Notice: a plan is long\n") == 1


def test_a_diff_marks_words_and_keeps_text_as_text(helpers):
    diff = helpers("finetuning").word_diff("It is a jug.", "It is a <b>.")
    assert "> jug</del>" in diff
    assert "> &lt;b&gt;</ins>." in diff
    assert (
        "<script"
        not in helpers("finetuning").output_diffs("<script>", {"<script>": "<script>"}).data
    )


def test_a_drawn_plan_lists_its_facts_in_order(museum):
    plan = museum.standard[0].plan
    leaves = sorted(
        (node["y"], node["label"]) for node in plan_layout(plan)[0] if node["kind"] == "fact"
    )
    expected = [f"{fact.predicate}({fact.subject}, {fact.value})" for fact in plan.facts]
    assert leaves == list(enumerate(expected))


@pytest.mark.slow
def test_the_paper_profile_trains_through_papermill_and_then_reuses_its_runs(
    cli, tmp_path, tiny_t5, tiny
):
    words = ["book", "finetuning", "structurer", "pipeline", "--profile", "paper"]
    words += ["--corpus", "builtin", "--results", tmp_path / "kept", "--out", tmp_path]
    small = {"model": tiny_t5, "portion": 1, "max_facts": 3, "max_test_rows": 2, "epochs": 1}
    small |= {"encoder": tiny().encoder, "train_documents": 4, "dev_documents": 2}
    for name, value in (small | {"short_documents": 2}).items():
        words += ["-p", name, value]

    def stored_files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("kept/runs/*/*/*")}

    result = cli(*words)
    assert result.exit_code == 0, result.stderr
    store = Store(tmp_path / "kept")
    *realisers, baseline = (run.key for run in store.runs("realisation"))  # In order of name.
    assert baseline.config["system"] == "template"
    assert sorted(key.config["variant"] for key in realisers) == sorted(VARIANTS)
    assert {(key.profile, key.config["learning_rate"]) for key in realisers} == {("paper", 2e-5)}
    (tree,) = (r for r in store.runs("structuring") if r.key.config["system"] == "depstructurer")
    assert tree.key.config["fine_tune"] and tree.curve

    # With no weights and a mark in a stored text, the page can only have come from the store.
    shutil.rmtree(store.root / "models")
    marked = store.get(realisers[0])
    marked.items["standard"][0]["output"] = "Zymurgy"
    shutil.rmtree(store.run_folder(marked.key))
    store.put(marked)
    first = stored_files()
    assert cli(*words).exit_code == 0
    assert stored_files() == first
    assert not (store.root / "models").exists()
    assert "Zymurgy" in (tmp_path / "html" / "finetuning.html").read_text("utf-8")


@pytest.mark.slow
def test_a_wheel_builds_the_book_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT_ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        weights = [name for name in wheel.namelist() if name.endswith(".safetensors")]
        assert weights == ["discourse_nlg/realisation/checking/entailment/adapter.safetensors"]
        wheel.extractall(tmp_path / "installed")
    script = (
        "from discourse_nlg.common.locations import PROJECT_ROOT; print(PROJECT_ROOT); "
        "from discourse_nlg.cli import main; main(['book', 'evaluation'])"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    built = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert built.returncode == 0, built.stderr
    assert built.stdout.startswith(str(tmp_path / "installed"))
    assert (tmp_path / "_build" / "html" / "pipeline.html").is_file()
    with zipfile.ZipFile(*tmp_path.glob("_build/html/*.whl")) as offered:
        assert sorted(offered.namelist()) == sorted(wheel.namelist())
