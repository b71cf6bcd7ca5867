"""What all systems share: a set of units goes in, and no trace of their order goes with it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from discourse_nlg.common.progress import progress
from discourse_nlg.common.resuming.decoded_batches import KEEP_NOTHING, DecodedBatches
from discourse_nlg.structuring.documents import Dependents, Document, Structure, linearise, shuffle
from discourse_nlg.structuring.evaluation.predictions import from_record, to_record

Units = Sequence[str]
# Groups of siblings: the index of a document in its batch, and the numbers of the units.
Groups = list[tuple[int, list[int]]]
# Documents are decoded together until padding them makes a batch of this many units.
_UNITS_PER_BATCH = 256


class System(ABC):
    """Orders sets of units, and may build their trees. A subclass needs only `decode`."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.seed = seed

    @abstractmethod
    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return a structure for each set in `batch`, whose units are numbered from 1."""

    def observe(self, documents: Sequence[Document]) -> None:  # noqa: B027
        """A chance for a system that has no weights to learn from the training `documents`."""

    def prepare(self, texts: Sequence[str]) -> None:  # noqa: B027
        """A chance to do once, for all these texts, what `decode` would do batch by batch."""

    def structure(
        self, sets: Sequence[Units], kept: DecodedBatches = KEEP_NOTHING
    ) -> list[Structure]:
        """As `decode(sets)`, but each is shuffled first, so a tie cannot favour the order given.

        Batches already in `kept` are not decoded again.
        """
        return self._shuffled_and_decoded(sets, kept)

    def predict(
        self, documents: Sequence[Document], kept: DecodedBatches = KEEP_NOTHING
    ) -> list[Structure]:
        """As `structure`, for the units of `documents`."""
        return self._shuffled_and_decoded([document.edus for document in documents], kept)

    def _shuffled_and_decoded(self, sets: Sequence[Units], kept: DecodedBatches) -> list[Structure]:
        self.prepare([text for units in sets for text in units])
        answers = {}
        for batch in progress(_batches(sets), "Decoding"):
            numbers = [shuffle(sets[index], self.seed) for index in batch]
            shuffled = [
                [sets[index][unit - 1] for unit in units]
                for index, units in zip(batch, numbers, strict=True)
            ]
            decoded = self._resumed(shuffled, kept) if kept.folder else self.decode(shuffled)
            for index, units, answer in zip(batch, numbers, decoded, strict=True):
                answers[index] = answer.renumbered(units)
        return [answers[index] for index in range(len(sets))]

    def _resumed(self, batch: Sequence[Units], kept: DecodedBatches) -> list[Structure]:
        def records(sets: Sequence[Units]) -> list[object]:
            return [to_record(str(index), each) for index, each in enumerate(self.decode(sets))]

        return list(map(from_record, kept.decode(batch, records), map(len, batch)))


def arrange_trees(
    trees: Sequence[tuple[Sequence[int], Dependents]],
    order_groups: Callable[[Groups], list[list[int]]],
) -> list[Structure]:
    """Step 2: order every group of siblings in `trees` of (heads, dependents), and read them out.

    `order_groups` gives each group's order, as indices into the group.
    """
    groups = sibling_groups([dependents for _, dependents in trees])
    for (_, siblings), order in zip(groups, order_groups(groups) if groups else [], strict=True):
        siblings[:] = [siblings[index] for index in order]
    return [Structure(linearise(dependents), tuple(heads)) for heads, dependents in trees]


def sibling_groups(trees: Sequence[Dependents]) -> Groups:
    """Return each place in `trees` where a head has several dependents on one side."""
    return [
        (index, siblings)
        for index, dependents in enumerate(trees)
        for sides in dependents
        for siblings in sides
        if len(siblings) > 1
    ]


def _batches(sets: Sequence[Units]) -> list[list[int]]:
    batches: list[list[int]] = []
    for index in sorted(range(len(sets)), key=lambda index: len(sets[index])):
        if not batches or (len(batches[-1]) + 1) * len(sets[index]) > _UNITS_PER_BATCH:
            batches.append([])
        batches[-1].append(index)
    return batches
