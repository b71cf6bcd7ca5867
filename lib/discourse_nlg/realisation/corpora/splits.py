"""The shape that all corpora share."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal

from discourse_nlg.realisation.corpora.new_values import NEW_VALUES, with_new_values
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.lexicon import Lexicon
from discourse_nlg.realisation.planning import CountingPlanner
from discourse_nlg.realisation.plans import BareFacts, labels_of
from discourse_nlg.realisation.words import words_of

#: The ready corpora that are not about a museum.
WEATHER: Final = "weather"
WEBNLG: Final = "webnlg"
WEBNLG_DEV: Final = "webnlg_dev"
DESCRIPTION_CHECKSUM = "description"  # The entry that only a `DescribedCorpus` has.
#: The tokeniser of WebNLG's published scores, and those of sacreBLEU that download no model.
Tokenize = Literal["webnlg", "13a", "intl", "zh", "char", "none", "ja-mecab", "ko-mecab"]
# Chosen on WebNLG's development set, by `experiments.runs.benchmark_trials`.
FOR_TRIPLES = {"by_sentence": "false", "placeholders_for": "unwritable"}


def checksum(items: Iterable[Item]) -> str:
    """Return the SHA-256 of `items`, whatever encoding and spacing their file had."""
    return hashlib.sha256("\n".join(map(str, items)).encode()).hexdigest()


@dataclass(frozen=True)
class Corpus:
    """A corpus's splits, and the lexicon of its metrics."""

    name: str
    train: tuple[Item, ...]  # Zero-shot: no text opens with Like or Unlike.
    validation: tuple[Item, ...]
    standard: tuple[Item, ...]
    challenge: tuple[Item, ...]
    few_shot: tuple[Item, ...]  # Three texts that open with Like, and three with Unlike.
    ten_shot: tuple[Item, ...]  # Ten of each.
    lexicon: Lexicon  # Empty if it has none.
    description: Description = field(default=MUSEUM, compare=False)
    tokenize: Tokenize | None = None  # For BLEU, in place of sacreBLEU's default.
    #: The validation rows with all their references, as a test set has them, if that differs.
    development: tuple[Item, ...] = ()
    #: Settings that its runs take in place of a profile's, such as `by_sentence`.
    settings: Mapping[str, str] = field(default_factory=dict, compare=False, kw_only=True)
    #: Whether BLEU and chrF ignore letter case.
    lowercase: bool = field(default=False, kw_only=True)

    @property
    def tests(self) -> dict[str, tuple[Item, ...]]:
        """The test sets, by name."""
        return {"standard": self.standard, "challenge": self.challenge}

    @property
    def metrics(self) -> set[str]:
        """The metrics that its runs are scored by. "rho" includes its three parts."""
        return self.description.metrics | {
            "lexical_hallucinations",
            *(["rho"] if self.lexicon else []),
        }

    @property
    def defaults(self) -> dict[str, str]:
        """The settings that it needs in place of a profile's."""
        return {**self.settings, **({} if self.few_shot else {"shots": "zero"})}

    @property
    def splits(self) -> dict[str, tuple[Item, ...]]:
        """Every split, by name."""
        return {
            "train": self.train,
            "validation": self.validation,
            **self.tests,
            "few_shot": self.few_shot,
            "ten_shot": self.ten_shot,
        }

    @cached_property
    def new_values(self) -> tuple[Item, ...]:
        """The Standard test with values that training lacks. Only a museum's corpus has it."""
        return with_new_values(self.standard) if self.description.about_exhibits else ()

    @property
    def all_tests(self) -> dict[str, tuple[Item, ...]]:
        """The test sets and `new_values`, which only the runs that ask for it are scored on."""
        return self.tests | ({NEW_VALUES: self.new_values} if self.new_values else {})

    def scored_rows(self, name: str) -> tuple[Item, ...]:
        """Return the rows of the test set `name`, which may also be "validation"."""
        return (self.development or self.validation) if name == "validation" else self.tests[name]

    @cached_property
    def planner(self) -> CountingPlanner | None:
        """What arranges its test rows, if those are bare facts and training has plans."""
        plans = [item.plan for item in self.train if not isinstance(item.plan, BareFacts)]
        is_bare = isinstance(self.standard[0].plan, BareFacts)
        return CountingPlanner.learned(plans) if is_bare and plans else None

    def checksums_for(self, tests: Iterable[str]) -> dict[str, str]:
        """Return the checksums that identify a run on these `tests`."""
        extra = {NEW_VALUES: checksum(self.new_values)} if NEW_VALUES in tests else {}
        return self.checksums | extra

    @cached_property
    def items(self) -> list[Item]:
        """The rows of every split."""
        return [item for split in self.splits.values() for item in split]

    @cached_property
    def labels(self) -> frozenset[str]:
        """Every opening bracket that its plans need."""
        return labels_of(item.plan for item in self.items)

    @cached_property
    def checksums(self) -> dict[str, str]:
        """Each split's checksum, by name."""
        return {name: checksum(split) for name, split in self.splits.items()}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word of every text, as `words_of` splits them."""
        texts = (text for item in self.items for text in item.texts)
        return frozenset(words_of(" ".join({word for text in texts for word in text.split()})))


@dataclass(frozen=True)
class DescribedCorpus(Corpus):
    """A corpus with its own description and test sets. It has no `challenge`."""

    test_sets: dict[str, tuple[Item, ...]] = field(default_factory=dict, compare=False)

    @property
    def tests(self) -> dict[str, tuple[Item, ...]]:
        """The test sets, by the stems of their files."""
        return self.test_sets

    @property
    def metrics(self) -> set[str]:
        """As for any corpus, with the check of values, BLEU and chrF."""
        return super().metrics | {"values"}

    @cached_property
    def checksums(self) -> dict[str, str]:
        """Each split's checksum, and that of all else which changes its inputs or scores."""
        wording = json.dumps([self.description.as_table(), self.lexicon], sort_keys=True)
        sums = {name: checksum(split) for name, split in self.splits.items()}
        return sums | {DESCRIPTION_CHECKSUM: hashlib.sha256(wording.encode()).hexdigest()}
