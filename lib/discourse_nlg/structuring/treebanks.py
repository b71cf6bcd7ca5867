"""Training, development and test documents: SciDTB's, GUM's, or those of a user's folder."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.textfiles import read_lines, read_text
from discourse_nlg.structuring.config import MAX_UNITS_TO_STRUCTURE, Rule, StructuringConfig
from discourse_nlg.structuring.constituency import ConstituencyTree, maximal_subtrees
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.readers import (
    READERS,
    SPLITS,
    Tree,
    as_document,
    named_split,
    read_file,
    read_trees,
    visible_files,
)
from discourse_nlg.structuring.readers.plain import read_passages

# In units. The paper trains below 35 (section 4.1); the outer bounds are for cutting subtrees.
SHORT = (4, 34)
LONG = (35, 100)
# The paper's numbers of short and of long held-out documents.
PAPER_SIZES = {"dev": (5_000, 2_500), "test": (10_000, 5_000)}


@dataclass(frozen=True)
class Treebank:
    """`sets` has train, dev_short, dev_long, test_short and test_long. A long set may be empty."""

    name: str
    sets: dict[str, list[Document]]
    has_trees: bool = True  # Plain texts have chains in their place.

    @classmethod
    def of(cls, name: str, splits: Iterable[tuple[str, Document]]) -> "Treebank":
        """Return the treebank `name` from `splits`, which are (split, document) pairs.

        They are sorted into sets by length. Long training documents are not used.
        """
        sets: dict[str, list[Document]] = {"train": []}
        sets |= {f"{split}_{length}": [] for split in SPLITS[1:] for length in ("short", "long")}
        for split, document in splits:
            is_long = len(document) >= LONG[0]
            if split != "train":
                sets[f"{split}_{'long' if is_long else 'short'}"].append(document)
            elif not is_long:
                sets["train"].append(document)
        return cls(name, sets)

    @cached_property
    def checksums(self) -> dict[str, str]:
        """Each set's checksum, by name."""
        digests = {name: hashlib.sha256() for name in self.sets}
        for name, documents in self.sets.items():
            for document in documents:
                digests[name].update(ascii((document.id, document.edus, document.heads)).encode())
        return {name: digest.hexdigest() for name, digest in digests.items()}

    def training(self, config: StructuringConfig) -> list[Document]:
        """Return the training sample of `config`, which is the same for every system."""
        documents = _in_random_order(self.sets["train"], config.seed)[: config.train_documents]
        return documents[: max(1, round(config.train_share * len(documents)))]

    def development(self, config: StructuringConfig) -> list[Document]:
        """Return the documents whose loss ends training under `config`."""
        return _in_random_order(self.sets["dev_short"])[: config.dev_documents]

    def held_out(self, config: StructuringConfig) -> dict[str, list[Document]]:
        """Return the sets that a run of `config` is scored on, the same for every seed."""
        sizes = {
            f"{config.held_out}_short": config.short_documents,
            f"{config.held_out}_long": config.long_documents,
        }
        return {
            name: _in_random_order(self.sets[name])[:size]
            for name, size in sizes.items()
            if self.sets[name]
        }


def scidtb() -> Treebank:
    """Abstracts of papers. Each annotation of an abstract in the training set is one document."""
    names = published_names("scidtb/dataset/")
    return Treebank.of(
        "SciDTB",
        (
            (name.split("/")[2], as_document(read_file(path)[0], "li"))
            for name, path in zip(names, published_files(names), strict=True)
        ),
    )


def gum_trees() -> list[tuple[str, Tree]]:
    """GUM's whole trees, each with its split."""
    listing, *paths = published_files(["gum/splits.md", *published_names("gum/rst/lisp_nary/")])
    split_of: dict[str, str] = {}
    for section in read_text(listing).split("\n## ")[1:]:
        split_of |= dict.fromkeys(re.findall(r"\* (\S+)", section), section.split()[0])
    return [(split_of[path.stem], read_file(path)[0]) for path in paths]


def gum(rule: Rule) -> Treebank:
    """Return GUM, converted by `rule`. Its documents are long, so its sets are subtrees of them."""
    return Treebank.of(
        "GUM", ((split, part) for split, tree in gum_trees() for part in _subtrees(tree, rule))
    )


def from_folder(folder: Path, rule: Rule, subtrees: bool = False) -> Treebank:
    """Return the trees in `folder`, split by their lists, else by subfolders, else at random.

    Constituency trees are converted by `rule`, and first cut into `subtrees` if that is set. A
    folder with no tree file is read for its plain texts.
    """
    parts: dict[str, list[Document]] = {}
    by_subfolder = {}
    texts = [] if visible_files(folder, READERS) else _plain_texts(folder)
    for file, name, documents in texts or _trees(folder, rule, subtrees):
        parts[name] = documents
        if split := named_split(file, folder):
            by_subfolder[name] = split
    if "train" not in by_subfolder.values():  # A lone test.dis is a tree, and not a split.
        by_subfolder = {}
    usable = {
        name: documents
        for name, documents in parts.items()
        if documents and all(2 <= len(part) <= MAX_UNITS_TO_STRUCTURE for part in documents)
    }
    listed = _listed_splits(folder, parts.keys(), plain=bool(texts))
    split_of = listed or by_subfolder or _random_splits(usable)
    kept = [name for name in usable if name in split_of]
    if len(kept) < len(parts):
        kind = "texts" if texts else "trees"
        notice(
            f"{folder}: {len(parts) - len(kept):,} of {len(parts):,} {kind} are left out: they are "
            f"in no split, too small to order, or over {MAX_UNITS_TO_STRUCTURE:,} units"
        )
    pairs = ((split_of[name], part) for name in kept for part in usable[name])
    treebank = Treebank.of(folder.resolve().name, pairs)
    for split, name in (("train", "train"), ("dev", "dev_short")):
        if not treebank.sets[name]:
            raise UserError(
                f"{folder}: the {split} split has no document of 2 to {SHORT[1]} units. Add some, "
                "or set the parameter 'subtrees' to cut long constituency trees"
            )
    return replace(treebank, has_trees=not texts)


def _trees(folder: Path, rule: Rule, subtrees: bool) -> Iterator[tuple[Path, str, list[Document]]]:
    for file, tree in read_trees(folder):
        yield file, tree.id, _subtrees(tree, rule) if subtrees else [as_document(tree, rule)]


def _plain_texts(folder: Path) -> list[tuple[Path, str, list[Document]]]:
    files = visible_files(folder, [".txt"])
    names = {file: file.relative_to(folder).with_suffix("").as_posix() for file in files}
    # train.txt lists a split's files if there are others, and is otherwise that split's text.
    texts = {file: name for file, name in names.items() if name.lower() not in SPLITS} or names
    return [(file, name, read_passages(file, name, SHORT[1])) for file, name in texts.items()]


def _subtrees(tree: Tree, rule: Rule) -> list[Document]:
    if not isinstance(tree, ConstituencyTree):
        return [tree]
    parts = [*maximal_subtrees(tree, *SHORT), *maximal_subtrees(tree, *LONG)]
    return [as_document(part, rule) for part in parts]


def _listed_splits(folder: Path, ids: Iterable[str], plain: bool) -> dict[str, str]:
    """From train.txt, dev.txt and test.txt, which give one id or file name per line."""
    known = set(ids)
    split_of: dict[str, str] = {}
    for path in sorted(folder.glob("*.[tT][xX][tT]")):
        split = path.stem.lower()
        is_list = split in SPLITS and not (plain and path.stem in known)
        for number, line in enumerate(read_lines(path) if is_list else [], 1):
            if not (entry := line.strip()):
                continue
            name = entry if entry in known else Path(entry.replace("\\", "/")).stem
            if name not in known:
                raise UserError(f"{path}, line {number}: no tree has the id {entry[:80]!r}")
            if split_of.setdefault(name, split) != split:
                raise UserError(f"{path}, line {number}: {name!r} is also in {split_of[name]}")
    return split_of


def _random_splits(parts: dict[str, list[Document]]) -> dict[str, str]:
    """The paper's sizes where there are enough trees. The draw is the same for every run."""
    names = sorted(parts, key=_draw)
    trainable = [name for name in names if min(map(len, parts[name])) <= SHORT[1]]
    long = [name for name in names if min(map(len, parts[name])) > SHORT[1]]
    tenth = max(1, len(trainable) // 10)
    split_of: dict[str, str] = {}
    for split, long_share in (("dev", 1 / 3), ("test", 1)):
        most_short, most_long = PAPER_SIZES[split]
        short_count = min(most_short, tenth)
        long_count = min(most_long, round(long_share * len(long)))
        split_of |= dict.fromkeys(trainable[:short_count] + long[:long_count], split)
        trainable, long = trainable[short_count:], long[long_count:]
    return split_of | dict.fromkeys(trainable + long, "train")


def _in_random_order(documents: Sequence[Document], seed: int = 0) -> list[Document]:
    return sorted(documents, key=lambda document: _draw(f"{seed} {document.id}"))


def _draw(name: str) -> bytes:
    return hashlib.blake2b(ascii(name).encode(), digest_size=8).digest()
