"""Reading discourse trees from a file or a folder, whose suffixes give the formats."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.progress import progress
from discourse_nlg.structuring.config import Rule
from discourse_nlg.structuring.constituency import ConstituencyTree, clean_text, to_dependencies
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.readers.dependencies import read_jsonl, read_rsd, read_scidtb
from discourse_nlg.structuring.readers.dis import read_dis
from discourse_nlg.structuring.readers.rstweb import read_rstweb

SPLITS = ("train", "dev", "test")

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
    """Yield each tree in the file or folder `path`, with the file that holds it.

    Splits may number their documents alike, so a second text of one id gets its split as a prefix.
    """
    first_seen: dict[str, Path] = {}
    contents: set[tuple[str, int]] = set()
    for file in progress(_tree_files(path), "Reading trees", delay=2):
        for tree in read_file(file):
            texts = tree.edus if isinstance(tree, Document) else tree.texts
            content = tree.id, hash(tuple(map(clean_text, texts)))
            first = first_seen.setdefault(tree.id, file)
            # The same text in two splits would leak from training into a test.
            if first != file and content not in contents:
                split, other = named_split(file, path), named_split(first, path)
                if split and other and split != other:
                    tree = replace(tree, id=f"{split}/{tree.id}")
                    first = first_seen.setdefault(tree.id, file)
            if first != file:
                raise UserError(f"{file}: the id {tree.id!r} is also that of {first}")
            contents.add(content)
            yield file, tree


def named_split(file: Path, folder: Path) -> str | None:
    """Return the split that `file` is in, by its name or its top subfolder's in `folder`."""
    top = file.relative_to(folder).parts[:1]
    return name if top and (name := Path(top[0]).stem.lower()) in SPLITS else None


def read_file(path: Path) -> Sequence[Tree]:
    """Return the trees in the file `path`, whose suffix gives its format."""
    return READERS[path.suffix.lower()](path)


def as_document(tree: Tree, rule: Rule) -> Document:
    """Return `tree` as a dependency tree, converting it by `rule` if it is not one."""
    return tree if isinstance(tree, Document) else to_dependencies(tree, rule)


def visible_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Return the files in `folder` and its subfolders that have one of these `suffixes`."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in suffixes
        and file.is_file()
        # Editors, notebooks and archives made on a Mac leave hidden copies about.
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def _tree_files(path: Path) -> list[Path]:
    known = ", ".join(READERS)
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    if not path.is_dir():
        if path.suffix.lower() not in READERS:
            raise UserError(f"{path}: the name of a tree file must end in one of {known}")
        return [path]
    files = visible_files(path, READERS)
    if not files:
        raise UserError(f"{path}: holds no tree file ({known})")
    return files
