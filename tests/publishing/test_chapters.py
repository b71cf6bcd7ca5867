"""The committed notebooks: in step with their scripts, and with what the code now computes."""

import os
import re
import subprocess
import sys

import jupytext
import nbformat
import papermill
import pytest

from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing.building import README_CHART
from discourse_nlg.publishing.chapters import (
    PAGES,
    SCRIPTS,
    chapter_names,
    declared_parameters,
    read_committed,
    read_script,
)
from discourse_nlg.publishing.course.handouts import for_jupyter
from discourse_nlg.publishing.markup import glued_values, with_numbers
from discourse_nlg.publishing.readme import README, readme_with_findings
from discourse_nlg.publishing.site import headline_picture

NUMBER = r"\d+(?:[.,]\d+)*"


def content(notebook):
    cells = [(c.cell_type, c.source, c.metadata.get("tags", [])) for c in notebook.cells]
    return [cell for cell in cells if "injected-parameters" not in cell[2]]


def as_committed(name):
    return nbformat.read(PAGES / f"{name}.ipynb", 4)


def nbval(notebook, folder, first_cell=None):
    """Run a notebook against its own outputs, in an empty folder and with no published data."""
    if first_cell:
        notebook.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    nbformat.write(notebook, folder / "chapter.ipynb")
    # Notices and libraries' warnings are not results.
    (folder / "conftest.py").write_text(
        "def pytest_collectstart(collector):\n"
        "    if hasattr(collector, 'skip_compare'):\n"
        "        collector.skip_compare += ('stderr',)\n"
    )
    environment = os.environ | {
        "DISCOURSE_NLG_TOKEN_RUN": "1",
        "DISCOURSE_NLG_DATA": str(folder),
        "DISCOURSE_NLG_CACHE": str(folder / "cache"),
    }
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "chapter.ipynb"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_every_script_is_in_the_book():
    assert {path.stem for path in SCRIPTS.glob("*.py")} == set(chapter_names())


@pytest.mark.parametrize("name", chapter_names())
def test_a_notebook_does_not_lag_its_script(name):
    advice = f"run `discourse-nlg book {name} --update`"
    assert content(read_committed(name)) == content(read_script(name)), advice


@pytest.mark.parametrize("name", chapter_names())
def test_a_notebook_holds_no_local_path(name):
    local = rf"{re.escape(str(PROJECT_ROOT))}/|site-packages|(?<![\w.])/(tmp|home|root|Users)/"
    assert not re.search(local, (PAGES / f"{name}.ipynb").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", chapter_names())
def test_plain_jupyter_meets_no_markup_that_only_the_site_knows(name):
    shown = [cell.source for cell in as_committed(name).cells]
    assert not re.findall(r"\{(?:glue|cite|term|ref|doc)\b.*|```\{.*|:::.*", "\n".join(shown))


@pytest.mark.parametrize("name", chapter_names())
def test_no_cell_overrides_a_readers_parameters(name):
    for notebook in (as_committed(name), for_jupyter(read_committed(name))):
        assert not any("injected-parameters" in c.metadata.get("tags", ()) for c in notebook.cells)


def section(chapter, anchor):
    """All that a chapter shows under the heading of this anchor, or else on its whole page."""
    notebook = read_committed(chapter)
    glued, shown = glued_values(notebook), ""
    for cell in notebook.cells:
        outputs = [output.get("data", {}) for output in cell.get("outputs", ())]
        texts = [each.get("text/html", each.get("text/markdown", "")) for each in outputs]
        texts += [with_numbers(cell.source, glued.get)] if cell.cell_type == "markdown" else []
        shown += "\n" + "\n".join(texts)
    for part in re.split(r"\n(?=## )", shown) if anchor else ():
        headings = re.findall(r"^#{2,3} (.*)", part, re.MULTILINE)
        if anchor in (re.sub(r"[^\w -]", "", each).replace(" ", "-").lower() for each in headings):
            return part
    assert not anchor, f"{chapter} has no section {anchor}"
    return shown


@pytest.mark.parametrize("name", ["index", "advice"])
def test_each_number_is_in_a_section_that_its_paragraph_links_to(name):
    notebook = read_committed(name)
    glued, checked = glued_values(notebook), 0
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    for paragraph in re.split(r"\n\n|\n(?=[-|] )", prose):
        links = re.findall(r"\]\((\w+)\.ipynb#?([\w-]*)\)", paragraph)
        cited = " ".join(glued[each] for each in re.findall(r"\{glue:text\}`(\w+)`", paragraph))
        there = re.findall(NUMBER, " ".join(section(*link) for link in links)) if cited else []
        assert set(re.findall(NUMBER, cited)) <= set(there), paragraph
        checked += bool(cited)
    assert checked >= 4


@pytest.mark.parametrize("name", chapter_names())
def test_a_script_names_its_kernel_and_papermill_knows_its_parameters_types(name):
    assert jupytext.read(SCRIPTS / f"{name}.py").metadata.kernelspec.name == "python3"
    inspected = papermill.inspect_notebook(PAGES / f"{name}.ipynb")
    assert list(inspected) == declared_parameters(read_script(name))
    assert "None" not in [each["inferred_type_name"] for each in inspected.values()]


def test_the_readmes_chart_does_not_lag_the_front_page():
    # Each mark's label holds its values. The layout varies with a machine's fonts.
    pictures = README_CHART.read_text("utf-8"), headline_picture(read_committed("index"))
    kept, drawn = (re.findall(r'aria-label="(.*?)"', picture) for picture in pictures)
    assert kept == drawn
    assert any("50.7" in label for label in kept)  # The mean of the paper's two DepStructurers.


def test_the_readmes_findings_do_not_lag_the_front_page():
    readme = README.read_text("utf-8")
    assert readme == readme_with_findings(read_committed("index"))
    assert "](book/audit.ipynb)" in readme and "{glue" not in readme


@pytest.mark.slow
@pytest.mark.parametrize("name", chapter_names())
def test_nbval(name, tmp_path):
    result = nbval(as_committed(name), tmp_path)
    assert result.returncode == 0, result.stdout


@pytest.mark.slow
def test_nbval_notices_a_changed_metric(tmp_path):
    never_wrong = (
        "from discourse_nlg.realisation.evaluation import paper_metrics\n"
        "paper_metrics.relation_error = lambda *_: False"
    )
    result = nbval(as_committed("evaluation"), tmp_path, never_wrong)
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
