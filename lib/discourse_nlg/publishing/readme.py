"""The README's findings, which are those of the book's front page."""

import re
import textwrap

from nbformat import NotebookNode

from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing.markup import glued_values, with_numbers

README = PROJECT_ROOT / "README.md"
_BLOCK = re.compile(r"(?<=<!-- findings: from notebooks/index.py -->\n).*(?=<!-- end -->)", re.S)


def readme_with_findings(front_page: NotebookNode) -> str:
    """Return the README, with the list that is tagged "findings" in the executed `front_page`."""
    (cell,) = (cell for cell in front_page.cells if "findings" in cell.metadata.get("tags", ()))
    text = with_numbers(cell.source, glued_values(front_page).__getitem__).replace("](", "](book/")
    items = (
        textwrap.fill(" ".join(item.split()), 100, subsequent_indent="  ", break_on_hyphens=False)
        for item in re.split(r"\n(?=- )", text)
    )
    return _BLOCK.sub(lambda _: "\n".join(items) + "\n", README.read_text("utf-8"))
