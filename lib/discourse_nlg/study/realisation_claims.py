"""The claims of the first paper's sections 5 and 6, each with the one measurement that tests it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from discourse_nlg.study.realisation_results import (
    BOTH,
    CHALLENGE,
    Place,
    RealisationResults,
    error_rate,
)
from discourse_nlg.study.verdicts import Kind

#: Errors in 100 items: half the lead that relations have in the authors' ten released outputs.
MARGIN = 1.0
#: The largest portion at which the paper finds relations to matter.
LIMITED = 20

WITHOUT_RELATIONS = {"rststruct": "factstruct", "rstt2t": "factt2t"}
_AS_TREE = {"rstt2t": "rststruct", "factt2t": "factstruct"}

#: From a run, and all the runs that there are, to the one that it is said to beat, if any.
Rival = Callable[[Place, Collection[Place]], Place | None]


@dataclass(frozen=True)
class Claim:
    text: str
    metric: str
    rival: Rival
    kind: Kind = "better"
    test_sets: tuple[str, ...] = BOTH


def _other_variant(rivals: dict[str, str], among: Callable[[Place], bool]) -> Rival:
    return lambda place, _: (
        place._replace(variant=rivals[place.variant])
        if place.variant in rivals and among(place)
        else None
    )


def _fewer_shots(more: str, fewer: str) -> Rival:
    return lambda place, _: place._replace(shots=fewer) if place.shots == more else None


def _least_data(place: Place, places: Collection[Place]) -> Place | None:
    """Only a series' two ends are paired, so that no run counts twice."""
    series = sorted(other for other in places if other._replace(portion=place.portion) == place)
    return series[0] if series[0] != place == series[-1] else None


def _is_limited(place: Place) -> bool:
    return place.shots == "few" and place.portion <= LIMITED


CLAIMS = (
    Claim(
        "With limited data, relations in the input help",
        "relation_errors",
        _other_variant(WITHOUT_RELATIONS, _is_limited),
    ),
    Claim(
        "With flat input, they help with the content too",
        "rho",
        _other_variant({"rstt2t": "factt2t"}, _is_limited),
    ),
    Claim(
        "With all the data, they make no difference",
        "relation_errors",
        _other_variant(WITHOUT_RELATIONS, lambda place: place.portion == 100),
        "level",
    ),
    Claim(
        "Short of all the data, flat input beats trees",
        "faulty_items",
        _other_variant(_AS_TREE, lambda place: place.shots == "few" and place.portion < 100),
    ),
    Claim("More data gives better texts", "faulty_items", _least_data),
    Claim(
        "Three examples of a construction beat none",
        "relation_errors",
        _fewer_shots("few", "zero"),
        test_sets=CHALLENGE,
    ),
    Claim(
        "Ten examples swap fewer roles than three",
        "mistaken_identity",
        _fewer_shots("ten", "few"),
        test_sets=CHALLENGE,
    ),
)


def differences(claim: Claim, results: RealisationResults) -> list[float]:
    """For each pair of runs, how many fewer errors in 100 items the favoured one makes."""
    runs = results.runs
    rates = {place: error_rate(run, claim.metric, claim.test_sets) for place, run in runs.items()}
    rivals = {place: claim.rival(place, runs) for place in runs}
    # Rounded, so that equal counts tie when they are ranked.
    return [round(rates[r] - rates[place], 9) for place, r in rivals.items() if r and r in runs]
