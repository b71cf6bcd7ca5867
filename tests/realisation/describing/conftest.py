import shutil
from pathlib import Path

import pytest

from discourse_nlg.realisation import Checked, Checker, Fault
from discourse_nlg.realisation.checking.registry import CHECKERS
from discourse_nlg.realisation.describing import writers


class Drafter:
    """Words any facts in one way, after any sentences that it is given to try first."""

    def __init__(self):
        self.asked, self.first = [], []

    def stand_in(self, value):
        return value if value.isascii() else None

    def candidates(self, batch):
        self.asked += batch
        clauses = [
            [f"{f.value} as its {f.predicate.replace('_', ' ')}" for f in some] for some in batch
        ]
        return [
            [*self.first, f"{facts[0].subject} has {' and '.join(own)}."]
            for facts, own in zip(batch, clauses, strict=True)
        ]


class Lenient(Checker):
    """Passes any text without the word "wrongly" or "Nowhere"."""

    def check(self, items, texts):
        wrong = Checked("flagged", [Fault("unsupported", 0, 0, "")])
        return [wrong if "wrongly" in t or "Nowhere" in t else Checked("passed") for t in texts]


@pytest.fixture(autouse=True)
def cases(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("cases"), tmp_path / "cases"))


@pytest.fixture
def drafter(monkeypatch):
    """Takes the place of both models."""
    drafter = Drafter()
    monkeypatch.setattr(writers, "load_writer", lambda *_: drafter)
    monkeypatch.setitem(CHECKERS, "entailment", Lenient)
    return drafter
