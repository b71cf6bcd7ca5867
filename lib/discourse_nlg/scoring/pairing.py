"""Whether some runs are repeats of one system, and how two systems' runs pair up."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from discourse_nlg.common.errors import UserError

if TYPE_CHECKING:
    from discourse_nlg.study.store import Run

MAX_RUNS = 30  # A side. The exact test's cost grows with the cube of this.


class Entrant(NamedTuple):
    """One of the files or stored runs on a side of a comparison."""

    path: str | Path
    answers: Any  # Its texts, or its orders and trees.
    run: "Run | None"

    @property
    def seed(self) -> int | None:
        """Known for a stored run."""
        return self.run.key.config.get("seed") if self.run else None


def check_run_counts(a: int, b: int, paired: bool | None) -> None:
    """Refuse `a` runs against `b` if there are none or too many, or they cannot be `paired`."""
    if not 0 < min(a, b) <= max(a, b) <= MAX_RUNS:
        raise UserError(f"a system needs a run, and may have at most {MAX_RUNS} runs")
    if paired and a != b:
        raise UserError(f"--paired needs as many runs on each side, not {a} and {b}")


def partners(
    a: Sequence[Entrant], b: Sequence[Entrant], paired: bool | None, pool: bool
) -> list[int] | None:
    """Return, for each run of `a`, the index of its partner in `b`, or None if they do not pair.

    Unless `paired` says otherwise, stored runs with the same seeds pair by seed. Unless `pool`,
    each side must be separate runs of one system.
    """
    if not pool:
        for flag, side in (("--a", a), ("--b", b)):
            _check_one_system(side, flag)
            _check_separate(side, flag)
    seeds_a, seeds_b = ([each.seed for each in side] for side in (a, b))
    one_run_per_seed = None not in seeds_a and len(set(seeds_a)) == len(a) == len(b)
    if paired is False or not (one_run_per_seed and set(seeds_a) == set(seeds_b)):
        return list(range(len(b))) if paired else None
    indices = [seeds_b.index(seed) for seed in seeds_a]
    if paired is None:
        for own, index in zip(a, indices, strict=True):
            _check_precision(own, b[index])
    return indices


def _check_one_system(side: Sequence[Entrant], flag: str) -> None:
    systems = {each.path: _system(each.run) for each in side if each.run}
    if len(systems) < 2:
        return
    from discourse_nlg.study.settings import differing  # Only stored runs need the study's code.

    first, *others = systems
    for other in others:
        if names := differing([systems[first], systems[other]]):
            raise UserError(
                f"{flag} has runs of different systems: {first} and {other} differ in "
                f"{', '.join(names[:3])}. Give one system's runs, or --pool to average them"
            )


def _system(run: "Run") -> dict[str, Any]:
    """All that decides a run's result, but for its seed. Checksums stand for a treebank's path."""
    from discourse_nlg.study.identity import settings_read
    from discourse_nlg.study.settings import settings_of

    key = run.key
    settings = settings_read(key.task, settings_of(key)) | {"seed": None, "treebank": None}
    data = {f"the {name} data": checksum for name, checksum in key.data.items()}
    if settings.get("train_file"):  # It is summed after sampling, which depends on the seed.
        del data["the train data"]
    return {"profile": key.profile, **settings, "corpus": key.corpus, "recipe": key.recipe, **data}


def _check_separate(side: Sequence[Entrant], flag: str) -> None:
    for index, later in enumerate(side):
        for earlier in side[:index]:
            # Two trainings of our own may agree by chance, and are still two runs.
            trained = all(each.run and each.run.timings for each in (earlier, later))
            if earlier.answers == later.answers and not (trained and earlier.seed != later.seed):
                raise UserError(
                    f"{flag} has the same outputs twice, in {earlier.path} and {later.path}, and a "
                    "copy is no further evidence. Give each run once, or --pool if they really are "
                    "separate runs"
                )


def _check_precision(own: Entrant, other: Entrant) -> None:
    first, second = (each.run and each.run.precision for each in (own, other))
    if first and second and first != second:
        raise UserError(
            f"{own.path} was trained in {first} and {other.path} in {second}, so sharing a seed "
            "does not make them a pair. Give --unpaired, or --paired to pair them anyway"
        )
