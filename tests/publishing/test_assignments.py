"""The assignments, through the nbgrader commands that the instructors' page gives."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import jupytext
import pytest

from discourse_nlg.publishing.course.assignments import ASSIGNMENTS

#: By assignment, a mistake that the visible tests pass, and the marks that it loses.
MISTAKES = {
    "texts": ("re.escape(v)", "v", 3),
    "trees": ("len(leads) < 6", "len(leads) < 2", 5),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_a_solution_gets_full_marks_a_blank_none_and_a_mistake_loses_its_part(
    name, cli, tmp_path, monkeypatch
):
    # As in an active environment, since nbgrader looks for alembic on the path.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def nbgrader(*words):
        subprocess.run(["nbgrader", *words], cwd=tmp_path, check=True, capture_output=True)

    assert cli("assignments", tmp_path).exit_code == 0
    nbgrader("generate_assignment", name)
    source, blank = (
        (tmp_path / f"{k}/{name}/{name}.ipynb").read_text() for k in ("source", "release")
    )
    right, wrong, lost = MISTAKES[name]
    assert right not in blank and "HIDDEN TESTS" not in blank
    for student, text in {
        "all": source,
        "none": blank,
        "most": source.replace(right, wrong),
    }.items():
        (folder := tmp_path / "submitted" / student / name).mkdir(parents=True)
        (folder / f"{name}.ipynb").write_text(text)
    nbgrader("autograde", name)
    nbgrader("export")
    with (tmp_path / "grades.csv").open() as file:
        marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert marks == {"all": 20, "none": 0, "most": 20 - lost}


def test_an_answer_that_ignores_the_arcs_gets_no_marks_for_the_roots():
    cells = jupytext.read(ASSIGNMENTS / "trees.py").cells
    marked = [cell for cell in cells if cell.metadata.get("name", "").startswith("root_prob")]
    imports = next(cell.source for cell in cells if cell.cell_type == "code")
    assert len(marked) == 2
    for cell in marked:
        with pytest.raises(AssertionError):
            exec(f"{imports}\nroot_probabilities = lambda _, r: r.softmax(0)\n{cell.source}", {})
