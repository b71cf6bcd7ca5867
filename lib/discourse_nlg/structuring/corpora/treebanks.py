"""Training, development and test documents: a published set's, or those of a user's folder."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.textfiles import read_lines, read_text
from discourse_nlg.structuring.config import MAX_UNITS_TO_STRUCTURE, Rule, StructuringConfig
from discourse_nlg.structuring.corpora.constituency import ConstituencyTree, maximal_subtrees
from discourse_nlg.structuring.corpora.readers import (
    READERS,
    Tree,
    as_document,
    read_file,
    read_trees,
)
from discourse_nlg.structuring.corpora.readers.dependencies import json_records
from discourse_nlg.structuring.corpora.readers.folders import document_files, visible_files
from discourse_nlg.structuring.corpora.readers.plain import read_passages
from discourse_nlg.structuring.corpora.splits import (
    listed_splits,
    refuse_unread_lists,
    refuse_unread_splits,
    split_lists,
    splits_by_name,
    stated_split,
)
from discourse_nlg.structuring.documents import Document, Structure, as_chain
from discourse_nlg.structuring.evaluation import metrics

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
    is_own: bool = field(default=False, kw_only=True)  # Whether it is a user's folder.

    @classmethod
    def of(cls, name: str, splits: Iterable[tuple[str, Document]]) -> "Treebank":
        """Sort (split, document) pairs into sets by length. Long training documents are unused."""
        sets: dict[str, list[Document]] = {"train": []}
        sets |= {f"{split}_{length}": [] for split in PAPER_SIZES for length in ("short", "long")}
        for split, document in splits:
            is_long = len(document) >= LONG[0]
            if split != "train":
                sets[f"{split}_{'long' if is_long else 'short'}"].append(document)
            elif not is_long:
                sets["train"].append(document)
        return cls(name, sets)

    @cached_property
    def has_trees(self) -> bool:
        """Whether its documents have trees, which plain texts do not."""
        return all(document.has_tree for some in self.sets.values() for document in some)

    @cached_property
    def checksums(self) -> dict[str, str]:
        """Each set's checksum, by name."""
        digests = {name: hashlib.sha256() for name in self.sets}
        for name, documents in self.sets.items():
            for document in documents:
                digests[name].update(ascii((document.id, document.edus, document.heads)).encode())
        return {name: digest.hexdigest() for name, digest in digests.items()}

    def score(self, document: Document, answer: Structure) -> dict[str, Any]:
        """Return every measure of `answer` for one of its documents."""
        return metrics.score(document, answer)

    def totals(self, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Return the measures of a set, from its documents' `rows`."""
        return {"documents": len(rows), **metrics.average(rows)}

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


def neurips() -> Treebank:
    """Abstracts of papers, in lower case. Their units are sentences, and they have no trees."""
    files = published_files([f"nseg/nips/{name}.lower" for name in ("train", "val", "test")])
    return Treebank.of(
        "NeurIPS",
        (
            (split, as_chain(f"{split}-{number}", [unit.strip() for unit in line.split("<eos>")]))
            for split, path in zip(("train", "dev", "test"), files, strict=True)
            for number, line in enumerate(read_lines(path), 1)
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
    """Return the trees in `folder`, split by their lists, else by their names, else at random.

    Constituency trees are converted by `rule`, and first cut into `subtrees` if that is set. A
    folder with no tree file is read for its plain texts.
    """
    files = visible_files(folder)
    tree_files = document_files(files, READERS)
    parts: dict[str, list[Document]] = {}
    file_of: dict[str, Path] = {}
    if not tree_files and (texts := document_files(files, [".txt"])):
        names = {file: file.relative_to(folder).with_suffix("").as_posix() for file in texts}
        lists = split_lists(files, names.values())
        file_of = {name: file for file, name in names.items() if file not in lists}
        parts = {name: read_passages(file, name, SHORT[1]) for name, file in file_of.items()}
        others = sorted(set(files) - set(texts))
    else:
        for file, tree in read_trees(folder, tree_files):
            file_of[tree.id] = file
            parts[tree.id] = _subtrees(tree, rule) if subtrees else [as_document(tree, rule)]
        # A tree's source text is often kept beside it, under its name.
        others = [file for file in sorted(set(files) - set(tree_files)) if file.stem not in parts]
        lists = split_lists(others, parts)
    usable = {
        name: documents
        for name, documents in parts.items()
        if documents and all(2 <= len(part) <= MAX_UNITS_TO_STRUCTURE for part in documents)
    }
    if split_of := listed_splits(lists, parts):
        refuse_unread_lists(others, split_of)
    if parts and not split_of:
        by_file = splits_by_name(list(dict.fromkeys(file_of.values())), folder)
        split_of = {name: by_file[file] for name, file in file_of.items() if file in by_file}
    split_of = split_of or _stated_splits(tree_files)
    if not split_of:
        refuse_unread_splits(set(file_of.values()), others)
        notice(f"{folder}: names no splits, so its documents are split at random")
        split_of = _random_splits(usable)
    elif "dev" not in split_of.values():
        notice(f"{folder}: has no dev split, so one is drawn from the training documents")
        drawn = _random_splits({k: v for k, v in usable.items() if split_of.get(k) == "train"})
        split_of |= {name: split for name, split in drawn.items() if split == "dev"}
    kept = {name: documents for name, documents in usable.items() if name in split_of}
    pairs = ((split_of[name], part) for name in kept for part in kept[name])
    treebank = replace(Treebank.of(folder.resolve().name, pairs), is_own=True)
    _notice_left_out(folder, parts, usable, split_of, "trees" if tree_files else "texts")
    for split, name in (("train", "train"), ("dev", "dev_short")):
        if not treebank.sets[name]:
            raise UserError(
                f"{folder}: the {split} split has no document of 2 to {SHORT[1]} units. Add some, "
                "or set the parameter 'subtrees' to cut long constituency trees"
            )
    _notice_overlap(folder, treebank)
    return treebank


def _stated_splits(files: Sequence[Path]) -> dict[str, str]:
    """By id, the splits that the lines of JSON Lines `files` give."""
    lines = (
        (name, f"{file}, line {number}", record)
        for file in files
        if file.suffix.lower() == ".jsonl"
        for number, name, record in json_records(file)
    )
    return {name: split for name, where, record in lines if (split := stated_split(record, where))}


def _notice_left_out(
    folder: Path,
    parts: dict[str, list[Document]],
    usable: dict[str, list[Document]],
    split_of: dict[str, str],
    kind: str,
) -> None:
    causes = {
        f"too small to order, or over {MAX_UNITS_TO_STRUCTURE:,} units": [
            name for name in parts if name not in usable
        ],
        "in no split": [name for name in usable if name not in split_of],
        f"too long to train on, at over {SHORT[1]} units ('subtrees' cuts constituency trees)": [
            name
            for name, documents in usable.items()
            if split_of.get(name) == "train" and min(map(len, documents)) > SHORT[1]
        ],
    }
    for cause, names in causes.items():
        if names:
            notice(
                f"{folder}: {len(names):,} of {len(parts):,} {kind} are left out, such as "
                f"{names[0]!r}: they are {cause}"
            )


def _notice_overlap(folder: Path, treebank: Treebank) -> None:
    def wording(document: Document) -> int:
        """The same for two annotations of one text, however they divide it."""
        return hash("".join(document.edus).replace(" ", "").casefold())

    trained = {wording(document): document.id for document in treebank.sets["train"]}
    for split in PAPER_SIZES:
        held_out = treebank.sets[f"{split}_short"] + treebank.sets[f"{split}_long"]
        if seen := [document for document in held_out if wording(document) in trained]:
            notice(
                f"{folder}: {len(seen):,} of {len(held_out):,} {split} documents are also in "
                f"training, which inflates their scores; {seen[0].id!r} has the text of "
                f"{trained[wording(seen[0])]!r}"
            )


def _subtrees(tree: Tree, rule: Rule) -> list[Document]:
    if not isinstance(tree, ConstituencyTree):
        return [tree]
    parts = [*maximal_subtrees(tree, *SHORT), *maximal_subtrees(tree, *LONG)]
    return [as_document(part, rule) for part in parts]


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
