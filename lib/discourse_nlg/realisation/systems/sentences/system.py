"""Training on sentences, and writing a text one sentence after another."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Self

from discourse_nlg.common.curves import Curve
from discourse_nlg.common.errors import notice
from discourse_nlg.common.resuming.checkpoints import Checkpoint
from discourse_nlg.realisation.config import RealisationConfig, planned_epochs
from discourse_nlg.realisation.corpora.sampling import Pair
from discourse_nlg.realisation.description import Description
from discourse_nlg.realisation.english import without_tautology
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.placeholders import (
    Slots,
    filled,
    hiding_words,
    is_said,
    labelled_values,
    stray_placeholders,
    with_placeholders,
)
from discourse_nlg.realisation.plans import Node, Plan, spoken_nodes
from discourse_nlg.realisation.systems.decoding import best_texts, decode
from discourse_nlg.realisation.systems.errors import InputTooLongError
from discourse_nlg.realisation.systems.finetuned import FineTuned
from discourse_nlg.realisation.systems.model import Realiser
from discourse_nlg.realisation.systems.sentences.inputs import (
    SentenceInput,
    opening_of,
    sentences_of,
)
from discourse_nlg.realisation.systems.sentences.wording import Wording
from discourse_nlg.realisation.systems.training import fine_tune

_WORDING_FILE = "wording.json"

Written = tuple[str, str, Slots]  # One sentence's input, the model's output, and its placeholders.


class Sentences(FineTuned):
    """Writes each top-level node of a plan as one sentence, and then puts the values in."""

    saved_files = (*FineTuned.saved_files, _WORDING_FILE)

    def __init__(self, config: RealisationConfig, description: Description) -> None:
        super().__init__(config, description)
        self.wording = Wording()
        self.by_sentence = config.by_sentence  # Unless the corpus's texts do not allow it.
        self._spellable: dict[str, bool] = {}  # By word, whether the tokenizer gives it back.

    def prepare(self, labels: Iterable[str], plans: Sequence[Plan]) -> None:
        """Load the pre-trained model. Its input is flat, and so needs no `labels`."""
        self.realiser = Realiser.pretrained(self.config, (), self.description)

    def fit(
        self,
        train: Sequence[Item],
        validation: Sequence[Item],
        checkpoint: Checkpoint | None = None,
    ) -> Curve:
        """Fine-tune on the sentences of `train`, and learn how its texts spell the values."""
        self.prepare((), ())
        usable = [item for item in train if not stray_placeholders(item.text or "", item.plan)]
        if 0 < len(usable) < len(train):
            notice(
                f"leaving out {len(train) - len(usable)} training rows whose texts have a word "
                "such as X1, which would be learned as a placeholder"
            )
            train = usable
        self.wording = Wording.learned(train)
        whole = sum(sentences_of(item.plan, item.text or "") is None for item in train)
        self.by_sentence = self.config.by_sentence and 2 * whole <= len(train)
        self._notice_counts(train, whole)
        pairs, held_out = ([p for i in rows for p in self.pairs(i)] for rows in (train, validation))
        # The budget counts rows, and not their sentences.
        epochs = planned_epochs(self.config, len(train))
        batch_size = self.config.batch_size * (2 if self.by_sentence else 1)
        steps = replace(self.config, epochs=epochs, row_budget=None, batch_size=batch_size)
        return fine_tune(replace(self.realiser, config=steps), pairs, held_out, checkpoint)

    def pairs(self, item: Item) -> list[Pair]:
        """Return an input and a text for each sentence of `item`, or else for the whole of it."""
        text, nodes = item.text or "", spoken_nodes(item.plan)
        sentences = sentences_of(item.plan, text) if self.by_sentence else None
        parts = zip(([n] for n in nodes), sentences, strict=True) if sentences else [(nodes, text)]
        pairs, previous = [], ""
        for some, sentence in parts:
            source, slots = self._input(item.plan, some, previous, lambda _, v: is_said(v, text))
            previous = with_placeholders(sentence, slots, self.wording.articles)
            pairs.append((source, previous))
        return pairs

    def write(self, plans: Sequence[Plan]) -> list[str]:
        """Return a text for each of `plans`."""
        texts = self.sentences(plans)
        return [
            " ".join(self._filled(output, slots) for _, output, slots in text) for text in texts
        ]

    def sentences(self, plans: Sequence[Plan]) -> list[list[Written]]:
        """Write the first sentence of every plan, then the second, and so on."""
        parts = [self._parts(plan) for plan in plans]
        texts: list[list[Written]] = [[] for _ in plans]
        outputs: dict[str, str] = {}  # With placeholders, most inputs have been seen before.
        for place in range(max(map(len, parts), default=0)):
            inputs = {}
            for index in (index for index, own in enumerate(parts) if place < len(own)):
                previous = texts[index][-1][1] if place else ""
                hides = self.wording.is_verbatim
                inputs[index] = self._input(plans[index], parts[index][place], previous, hides)
            new = {source: index for index, (source, _) in inputs.items() if source not in outputs}
            try:
                written = decode(self.realiser, list(new), self.kept) if new else []
                outputs.update(zip(new, written, strict=True))
            except InputTooLongError as error:
                raise InputTooLongError(str(error), list(new.values())[error.index]) from None
            for index, (source, slots) in inputs.items():
                texts[index].append((source, outputs[source], slots))
        return texts

    def choices(self, plan: Plan) -> list[list[str]]:
        """Return the beam's best wordings of each sentence of `plan`."""
        return [
            [self._filled(each, slots) for each in (output, *best_texts(self.realiser, source))]
            for source, output, slots in self.sentences([plan])[0]
        ]

    def save(self, folder: Path) -> None:
        """Write the model, and what it learned of the corpus's wording, to `folder`."""
        super().save(folder)
        learned = {"by_sentence": self.by_sentence, **asdict(self.wording)}
        (folder / _WORDING_FILE).write_text(json.dumps(learned, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, config: RealisationConfig, description: Description) -> Self:
        """Return the system that `save` wrote to `folder`."""
        system = super().load(folder, config, description)
        learned = json.loads((folder / _WORDING_FILE).read_bytes())
        system.by_sentence, system.wording = learned.pop("by_sentence"), Wording(**learned)
        return system

    def is_verbatim(self, label: str, value: str) -> bool:
        """Return whether the training texts had such a `value` word for word."""
        return self.wording.is_verbatim(label, value) and super().is_verbatim(label, value)

    def _filled(self, output: str, slots: Slots) -> str:
        # The museum's texts never give a type alone, so for that the model may copy its input.
        return filled(without_tautology(output), slots, self.wording.articles)

    def _parts(self, plan: Plan) -> list[list[Node]]:
        nodes = spoken_nodes(plan)
        return [[node] for node in nodes] if self.by_sentence else [nodes]

    def _input(
        self, plan: Plan, nodes: Sequence[Node], previous: str, hides: Callable[[str, str], bool]
    ) -> tuple[str, Slots]:
        """It starts with how the `previous` sentence opened, to choose "It" or "This jug" by."""
        with_relations = self.config.variant.startswith("rst")
        for_values = self.config.placeholders and self.config.placeholders_for == "values"
        wording = SentenceInput(
            plan, self.description, hides if for_values else None, with_relations
        )
        source = f"after {opening_of(previous)}: {wording.of(nodes)}"
        if self.config.placeholders and not for_values:
            return hiding_words(source, self._is_unwritable)
        return source, {name: self.wording.spelt(value) for name, value in wording.slots.items()}

    def _is_unwritable(self, word: str) -> bool:
        if word not in self._spellable:
            tokens = self.realiser.tokenizer(word, add_special_tokens=False)["input_ids"]
            self._spellable[word] = self.realiser.text_of(tokens) == word
        return not self._spellable[word]

    def _notice_counts(self, train: Sequence[Item], whole: int) -> None:
        reworded = sum(
            not all(is_said(value, item.text or "") for _, value in labelled_values(item.plan))
            for item in train
        )
        if (whole and self.config.by_sentence) or (
            reworded and self.config.placeholders_for == "values"
        ):
            learned = "they are" if self.by_sentence else "so all rows are"
            notice(
                f"of {len(train)} training rows, {whole} do not have a sentence for each top-level "
                f"node, and {learned} learned whole; {reworded} reword or leave out a value, which "
                "then gets no placeholder"
            )
