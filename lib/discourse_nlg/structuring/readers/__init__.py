"""Reading discourse trees from a file or a folder, whose suffixes give the formats."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.progress import progress
from discourse_nlg.structuring.config import Rule
from discourse_nlg.structuring.constituency import ConstituencyTree, to_dependencies
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.readers.dependencies import read_jsonl, read_rsd, read_scidtb
from discourse_nlg.structuring.readers.dis import read_dis
from discourse_nlg.structuring.readers.rstweb import read_rstweb

Tree = ConstituencyTree | Document

READERS: dict[str, Callable[[Path], Sequence[Tree]]] = {
    ".dis": read_dis,
    ".rs3": read_rstweb,
    ".rs4": read_rstweb,
    ".rsd": read_rsd,
    ".dep": read_scidtb,
    ".json": read_scidtb,
    ".jsonl": read_jsonl,
}


def read_documents(path: Path, rule: Rule = "hirao") -> list[Document]:
    """Return the trees in the file or folder `path`, with constituents converted by `rule`."""
    return [as_document(tree, rule) for _, tree in read_trees(path)]


def read_trees(path: Path) -> Iterator[tuple[Path, Tree]]:
    """Yield each tree in the file or folder `path`, with the file that holds it."""
    files = _tree_files(path)
    first_seen: dict[str, Path] = {}
    for file in progress(files, "Reading trees", delay=2):
        for tree in read_file(file):
            if first_seen.setdefault(tree.id, file) != file:
                raise UserError(f"{file}: the id {tree.id!r} is also that of {first_seen[tree.id]}")
            yield file, tree


def read_file(path: Path) -> Sequence[Tree]:
    """Return the trees in the file `path`, whose suffix gives its format."""
    return READERS[path.suffix.lower()](path)


def as_document(tree: Tree, rule: Rule) -> Document:
    """Return `tree` as a dependency tree, converting it by `rule` if it is not one."""
    return tree if isinstance(tree, Document) else to_dependencies(tree, rule)


def _tree_files(path: Path) -> list[Path]:
    known = ", ".join(READERS)
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    if not path.is_dir():
        if path.suffix.lower() not in READERS:
            raise UserError(f"{path}: the name of a tree file must end in one of {known}")
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in READERS
        and file.is_file()
        # Editors, notebooks and archives made on a Mac leave hidden copies about.
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise UserError(f"{path}: holds no tree file ({known})")
    return files
