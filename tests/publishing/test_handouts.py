import re
import subprocess
import sys

import nbformat
import pytest

from discourse_nlg.publishing import handouts
from discourse_nlg.publishing.chapters import chapter_names, read_committed
from discourse_nlg.publishing.repository import set_up_cell

NOT_LESSONS = ("scoreboard", "reproducing", "instructors")
TEACHING = [name for name in chapter_names() if name not in NOT_LESSONS]


@pytest.mark.parametrize("name", TEACHING)
def test_a_chapter_opens_with_its_aims_and_ends_with_solved_exercises(name):
    cells = read_committed(name).cells
    assert "you will learn" in cells[0].source
    (start,) = (index for index, cell in enumerate(cells) if "## Exercises" in cell.source)
    questions = [cell for cell in cells[start:] if re.search(r"^\*\*\d\.\*\*", cell.source, re.M)]
    assert len(questions) == sum(map(handouts.is_solution, cells)) >= 3
    (check,) = (cell for cell in cells if "check" in cell.metadata.get("tags", ()))
    assert check.outputs[-1].text.endswith("Passed.\n")


def test_students_get_no_solution_and_lose_no_work(cli, tmp_path):
    paths = cli("student", tmp_path).stdout.split()
    assert len(paths) == len(TEACHING)
    for name, path in zip(TEACHING, paths, strict=True):
        cells = nbformat.read(path, 4).cells
        nbformat.validate(nbformat.read(path, 4))
        text = "\n".join(cell.source for cell in cells)
        for solution in filter(handouts.is_solution, read_committed(name).cells):
            assert solution.source.splitlines()[-1] not in text
        assert text.count("raise NotImplementedError") == 1
        assert not any(cell.get("outputs") for cell in cells)
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert not re.findall(r"\{glue|\{cite|```\{|\.(?:ipynb|md)\b[\w#-]*\)", prose)

    assert cli("student", tmp_path).exit_code == 0
    (tmp_path / "02-corpus.ipynb").write_text("my answers")
    assert "02-corpus.ipynb: differs" in cli("student", tmp_path).stderr
    assert (tmp_path / "02-corpus.ipynb").read_text() == "my answers"


def test_a_download_has_its_numbers_and_citations_written_out():
    text = " ".join(c.source for c in handouts.for_jupyter(read_committed("corpus")).cells)
    assert "the paper reports 4,222" in text
    assert "Maskharashvili et al. (2021)" in text


def test_a_check_fails_until_its_exercise_is_solved():
    cells = read_committed("finetuning").cells
    (index,) = (i for i, cell in enumerate(cells) if "check" in cell.metadata.get("tags", ()))
    solution, check = cells[index - 1].source, cells[index].source
    exec(f"{solution}\n{check}", {})
    with pytest.raises(NotImplementedError):
        exec(f"{handouts._stub(solution)}\n{check}", {})
    with pytest.raises(AssertionError):
        exec(f"{solution.replace('[:width]', '[:1]')}\n{check}", {})


def test_the_set_up_cell_installs_only_what_is_missing():
    spy = "import subprocess; subprocess.run = lambda command, **_: print(*command[1:5])\n"
    script = spy + set_up_cell(travelling=True).source
    # -S hides the installed packages.
    printed = [
        subprocess.check_output([sys.executable, *flags, "-c", script], text=True).strip()
        for flags in ([], ["-I", "-S"])
    ]
    assert printed == ["", "-m pip install --quiet"]
