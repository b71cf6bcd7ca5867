"""The assignments: jupytext scripts in `assignments/`, as a course folder for nbgrader."""

from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing.course.handouts import write_new_files

#: No wheel and no site has this folder, since it holds the solutions.
ASSIGNMENTS = PROJECT_ROOT / "assignments"


def write_assignments(folder: Path) -> list[Path]:
    """Write each assignment to `folder` where nbgrader looks for it, and return their paths."""
    if not (scripts := sorted(ASSIGNMENTS.glob("*.py"))):
        raise UserError("the assignments are only in a checkout of the project's repository")
    texts = {
        folder / "source" / path.stem / f"{path.stem}.ipynb": nbformat.writes(_for_nbgrader(path))
        for path in scripts
    }
    write_new_files(texts)
    return list(texts)


def _for_nbgrader(path: Path) -> NotebookNode:
    """A cell with `points` is marked, one with a solution is the student's, and the rest locked."""
    notebook = jupytext.read(path, fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": notebook.metadata.kernelspec})
    for number, cell in enumerate(notebook.cells, 1):
        points, is_answer = cell.metadata.get("points"), "BEGIN SOLUTION" in cell.source
        cell.id = f"cell-{number}"
        marking = {"schema_version": 3, "grade_id": cell.metadata.get("name", cell.id)}
        marking |= {"grade": bool(points), "solution": is_answer, "locked": not is_answer}
        cell.metadata = nbformat.from_dict({"nbgrader": marking | {"task": False}})
        if points:
            cell.metadata.nbgrader["points"] = points
    return notebook
