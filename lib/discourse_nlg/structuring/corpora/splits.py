"""Finding the splits that a user gave a folder, by lists of ids or by the names in it."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.tables import read_table
from discourse_nlg.common.textfiles import read_lines

_SPLIT_OF_WORD = {
    **dict.fromkeys(("train", "training", "trains", "trn"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing", "tests", "tst"), "test"),
    **dict.fromkeys(("eval", "evaluation", "heldout", "holdout"), "dev or test"),
}
_FILLER = re.compile(r"(dataset|set|data|split|files|docs|ids|list)$")  # As in testset, dev_ids.
_LIKE_AN_ID = re.compile(r"[\w./\\-]+")
_LIST_SUFFIXES = ("", ".txt", ".lst", ".list", ".ids", ".csv", ".tsv")
_TABLE_SUFFIXES = (*_LIST_SUFFIXES, ".json", ".md", ".yaml", ".yml")
_REMEDY = (
    "Put each document in a folder named train, dev or test, or list their ids in train.txt, "
    "dev.txt and test.txt"
)


def named_split(file: Path, folder: Path) -> str | None:
    """Return the split of the innermost subfolder of `folder`, or JSON Lines, that holds `file`."""
    found = [split for name in _containers(file, folder) for split in sorted(_splits_in(name))]
    return found[-1] if found else None


def split_lists(files: Sequence[Path], ids: Collection[str]) -> list[Path]:
    """Return those of `files` that list the `ids` of one split, one on each line."""
    known, lists = _by_spelling(ids), []
    for file in files:
        if file.suffix.lower() in _LIST_SUFFIXES and len(_splits_in(file.stem)) == 1:
            entries = list(_entries(file).values())
            wordless = _is_only_a_split(file.stem) and all(map(_LIKE_AN_ID.fullmatch, entries))
            if wordless or 2 * sum(bool(_id_of(each, known)) for each in entries) > len(entries):
                lists.append(file)
    return lists


def listed_splits(lists: Sequence[Path], ids: Collection[str]) -> dict[str, str]:
    """Return the split that `lists`, the result of `split_lists`, give to each of the `ids`."""
    known = _by_spelling(ids)
    split_of: dict[str, str] = {}
    for path in lists:
        split = _one_split(path, _splits_in(path.stem))
        for number, entry in _entries(path).items():
            if not (name := _id_of(entry, known)):
                raise UserError(f"{path}, line {number}: no tree has the id {entry[:80]!r}")
            if split_of.setdefault(name, split) != split:
                raise UserError(f"{path}, line {number}: {name!r} is also in {split_of[name]}")
    return split_of


def refuse_unread_lists(others: Sequence[Path], split_of: Mapping[str, str]) -> None:
    """Refuse any of the `others` that is named for a split which the lists, in `split_of`, lack."""
    for file in others:
        is_list = _is_only_a_split(file.stem) and file.suffix.lower() in _TABLE_SUFFIXES
        if is_list and _splits_in(file.stem).isdisjoint(split_of.values()) and _entries(file):
            raise UserError(f"{file}: seems to list a split, in a form that is not read. {_REMEDY}")


def stated_split(record: Mapping[str, object], where: str) -> str | None:
    """Return the split that a `record` of JSON Lines gives itself, as in {"split": "test"}."""
    keys = [key for key in record if key.lower() in ("split", "partition")]
    if not keys:
        return None
    split = " or ".join(sorted(_splits_in(str(record[keys[0]]))))
    if split not in ("train", "dev", "test"):
        raise UserError(f"{where}: its {keys[0]!r} must be train, dev or test")
    return split


def splits_by_name(files: Sequence[Path], folder: Path) -> dict[Path, str]:
    """Return the split that its name or its subfolder's gives to each of the `files` in `folder`.

    The result is empty if the names give no splits. Names that give them only in part are refused.
    """
    wrapper = Path(os.path.commonpath({file.parent for file in files}))
    contained = {
        file: splits
        for file in files
        if (splits := {split for name in _containers(file, wrapper) for split in _splits_in(name)})
    }
    named = {file: each for file in files if (each := contained.get(file) or _splits_in(file.stem))}
    kinds = {split for splits in named.values() for split in splits}
    if len(named) == len(files):
        # A word that every name has divides nothing.
        named = named if len(kinds) > 1 else {}
    elif _outweigh_the_rest(contained, len(files), wrapper):
        named = contained
    elif _are_titles(named, len(files), wrapper):
        named, contained = {}, {}
    else:
        inside, outside = next(iter(named)), next(file for file in files if file not in named)
        raise UserError(
            f"{folder}: {inside.relative_to(folder)} seems to be in a split, but "
            f"{outside.relative_to(folder)} is in none. {_REMEDY}"
        )
    wrappers = wrapper.relative_to(folder).parts
    around = set().union(*map(_splits_in, filter(_is_only_a_split, wrappers)))
    if not named and around.union(*contained.values()) - {"train"} and (around or len(files) > 1):
        raise UserError(f"{folder}: its documents are held out, and none is in training. {_REMEDY}")
    return {file: _one_split(file, splits) for file, splits in named.items()}


def refuse_unread_splits(documents: Collection[Path], others: Sequence[Path]) -> None:
    """Refuse if the paths of `documents`, or one of the `others`, seem to give the splits."""
    paths = {str(file).lower() for file in documents}
    for path in sorted(paths):  # Such as entrain.jsonl beside entest.jsonl.
        before, train, after = path.rpartition("train")
        if train and f"{before}test{after}" in paths:
            raise UserError(f"{path}: seems to name a split, in a form that is not read. {_REMEDY}")
    for file in others:
        gives_splits = _is_only_a_split(file.stem) or {"split", "splits"} & {*_words(file.stem)}
        if gives_splits and file.suffix.lower() in _TABLE_SUFFIXES:
            raise UserError(f"{file}: seems to give splits, in a form that is not read. {_REMEDY}")


def _entries(path: Path) -> dict[int, str]:
    """By line, what a list names. A table names it in its first column, under an optional "id"."""
    if path.suffix.lower() in (".csv", ".tsv"):
        rows = read_table(path, path.name).rows
        entries = {row.line: row.cells[0] for row in rows if row.cells}
        return {n: entry for n, entry in entries.items() if (n, entry.lower()) != (1, "id")}
    return {n: line.strip() for n, line in enumerate(read_lines(path), 1) if line.strip()}


def _outweigh_the_rest(contained: dict[Path, set[str]], total: int, wrapper: Path) -> bool:
    """Whether folders give training and held-out splits so plainly that the rest is in neither."""
    kinds = {split for splits in contained.values() for split in splits}
    plain = all(any(map(_is_only_a_split, _containers(file, wrapper))) for file in contained)
    return kinds > {"train"} and (plain or 2 * len(contained) > total)


def _are_titles(named: dict[Path, set[str]], total: int, wrapper: Path) -> bool:
    """Whether the few files that are `named` have the word by chance, as train_crash.txt does."""
    if 2 * len(named) >= total or any(_holds_several(file, wrapper) for file in named):
        return False
    # Names that differ only in their split or their number, as en_test_1 and en_train_2 do.
    pattern = {
        file: tuple("" if word in _SPLIT_OF_WORD else word for word in _words(file.stem))
        for file in named
    }
    alike = Counter(pattern.values())
    held_out = [file for file, splits in named.items() if splits != {"train"}]
    sizes = Counter(split for file in held_out for split in named[file])
    as_large_as_a_split = max(sizes.values(), default=0) >= max(3, total / 20)
    return not as_large_as_a_split and all(alike[pattern[file]] == 1 for file in held_out)


def _holds_several(file: Path, wrapper: Path) -> bool:
    """Whether `file` has its split from a folder, or is JSON Lines with several documents."""
    if any(map(_splits_in, file.parent.relative_to(wrapper).parts)):
        return True
    return file.suffix.lower() == ".jsonl" and sum(map(bool, read_lines(file))) > 1


def _one_split(file: Path, splits: set[str]) -> str:
    if (split := " or ".join(sorted(splits))) not in ("train", "dev", "test"):
        raise UserError(f"{file}: by its path, its split could be {split}. {_REMEDY}")
    return split


def _containers(file: Path, folder: Path) -> tuple[str, ...]:
    subfolders = file.relative_to(folder).parts[:-1]
    return (*subfolders, file.stem) if file.suffix.lower() == ".jsonl" else subfolders


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=h[eo]ld)[\W_](?=out)", "", spaced))


def _splits_in(name: str) -> set[str]:
    words = (_FILLER.sub("", word) for word in _words(name))
    return {_SPLIT_OF_WORD[word] for word in words if word in _SPLIT_OF_WORD}


def _is_only_a_split(name: str) -> bool:
    return _FILLER.sub("", "".join(_words(name))) in _SPLIT_OF_WORD


def _by_spelling(ids: Collection[str]) -> dict[str, str]:
    """A list may leave out the folder of an id that has one, where that is not ambiguous."""
    counts = Counter(name.rpartition("/")[2] for name in ids)
    short = {last: name for name in ids if counts[last := name.rpartition("/")[2]] == 1}
    return short | {name: name for name in ids}


def _id_of(entry: str, known: dict[str, str]) -> str | None:
    path = PurePosixPath(entry.replace("\\", "/"))
    spellings = (entry, str(path.parent / path.stem), path.name, path.stem)
    return next((known[spelling] for spelling in spellings if spelling in known), None)
