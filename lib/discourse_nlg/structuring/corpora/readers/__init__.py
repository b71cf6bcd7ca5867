"""Reading discourse trees from a file or a folder, whose suffixes give the formats."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.progress import progress
from discourse_nlg.structuring.config import Rule
from discourse_nlg.structuring.corpora.constituency import ConstituencyTree, to_dependencies
from discourse_nlg.structuring.corpora.readers.dependencies import read_jsonl, read_rsd, read_scidtb
from discourse_nlg.structuring.corpora.readers.dis import read_dis
from discourse_nlg.structuring.corpora.readers.folders import document_files, visible_files
from discourse_nlg.structuring.corpora.readers.masking import refuse_masked
from discourse_nlg.structuring.corpora.readers.rstweb import read_rstweb
from discourse_nlg.structuring.corpora.splits import named_split
from discourse_nlg.structuring.documents import Document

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


def read_trees(path: Path, files: Sequence[Path] = ()) -> Iterator[tuple[Path, Tree]]:
    """Yield each tree in the file or folder `path`, or in those `files` of it, with its file.

    Splits may number their documents alike, so a second text of one id gets its split as a prefix.
    """
    first_seen: dict[str, Path] = {}
    contents: set[tuple[str, int]] = set()
    for file in progress(files or _tree_files(path), "Reading trees", delay=2):
        for tree in read_file(file):
            content = tree.id, hash(tree.edus)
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


def read_file(path: Path) -> Sequence[Tree]:
    """Return the trees in the file `path`, whose suffix gives its format."""
    trees = READERS[path.suffix.lower()](path)
    for tree in trees:
        refuse_masked(path, tree.id, tree.edus)
    return trees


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
    files = document_files(visible_files(path), READERS)
    if not files:
        raise UserError(f"{path}: holds no tree file ({known})")
    return files
