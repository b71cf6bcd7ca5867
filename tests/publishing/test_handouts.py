import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.plots.style import VEGA_LITE
from discourse_nlg.publishing.chapters import chapter_names, read_committed
from discourse_nlg.publishing.course import handouts
from discourse_nlg.publishing.repository import set_up_cell

NOT_LESSONS = ("index", "advice", "scoreboard", "reproducing", "instructors")
TEACHING = [name for name in chapter_names() if name not in NOT_LESSONS]


@pytest.mark.parametrize("name", TEACHING)
def test_a_chapter_opens_with_its_aims_and_ends_with_a_summary_and_solved_exercises(name):
    cells = read_committed(name).cells
    assert "you will learn" in cells[0].source
    (start,) = (index for index, cell in enumerate(cells) if "## Exercises" in cell.source)
    questions = [cell for cell in cells[start:] if re.search(r"^\*\*\d\.\*\*", cell.source, re.M)]
    assert len(questions) == sum(map(handouts.is_solution, cells)) >= 3
    assert any("## Summary" in cell.source for cell in cells[: start + 1])
    checks = [cell for cell in cells if "check" in cell.metadata.get("tags", ())]
    assert checks and all(check.outputs[-1].text.endswith("Passed.\n") for check in checks)


def test_students_get_no_solution_and_lose_no_work(cli, tmp_path):
    paths = cli("student", tmp_path).stdout.split()
    assert len(paths) == len(TEACHING)
    for name, path in zip(TEACHING, paths, strict=True):
        cells = nbformat.read(path, 4).cells
        nbformat.validate(nbformat.read(path, 4))
        text = "\n".join(cell.source for cell in cells)
        for solution in filter(handouts.is_solution, read_committed(name).cells):
            assert solution.source.splitlines()[-1] not in text
        assert text.count("raise NotImplementedError") == text.count('print("Passed.")') > 0
        assert not any(cell.get("outputs") for cell in cells)
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert not re.findall(r"\{glue|\{cite|```\{|\.(?:ipynb|md)\b[\w#-]*\)", prose)

    with zipfile.ZipFile(*tmp_path.glob("discourse_nlg-*.whl")) as wheel:
        names = wheel.namelist()
    assert not [name for name in names if re.search("/(notebooks|book|assignments)/", name)]
    assert "discourse_nlg/project/results/paper_figures.json" in names
    assert cli("student", tmp_path).exit_code == 0
    (tmp_path / "02-corpus.ipynb").write_text("my answers")
    assert "02-corpus.ipynb: differs" in cli("student", tmp_path).stderr
    assert (tmp_path / "02-corpus.ipynb").read_text() == "my answers"


def test_a_download_has_its_numbers_and_citations_written_out():
    text = " ".join(c.source for c in handouts.for_jupyter(read_committed("corpus")).cells)
    assert "the paper reports 4,222" in text
    assert "Maskharashvili et al. (2021)" in text


@pytest.mark.parametrize("name", TEACHING)
def test_a_downloaded_chart_is_a_picture_that_needs_no_script(name):
    cells = handouts.for_jupyter(read_committed(name)).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", ())]
    assert all("image/png" in forms for forms in outputs if VEGA_LITE in forms)
    assert not any("<script" in forms.get("text/html", "") for forms in outputs)


def test_a_travelling_notebook_installs_the_wheel_beside_it_if_the_package_is_missing(tmp_path):
    spy = "import subprocess; subprocess.run = lambda command, **_: print(*command[1:])\n"
    script = spy + set_up_cell(travelling=True).source

    def run(*flags):
        command = [sys.executable, *flags, "-c", script]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "Download the package's wheel" in run("-I", "-S").stderr  # -S hides the packages.
    (tmp_path / "discourse_nlg-1.whl").touch()
    assert run("-I", "-S").stdout == "-m pip install --quiet discourse_nlg-1.whl\n"
    assert run().stdout == ""
    assert str(PROJECT_ROOT) not in script
