"""The claims of the first paper's sections 5 and 6, each with the one measurement that tests it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from discourse_nlg.analysis.results import (
    BOTH,
    CHALLENGE,
    Place,
    RealisationResults,
    item_errors,
)
from discourse_nlg.analysis.verdicts import Kind, PairedScores, seed_means
from discourse_nlg.study.grids.realisation import T5_LARGE

#: Errors per 100 items: half the difference that relations make in the authors' released outputs.
REALISATION_MARGIN = 1.0
#: The largest portion at which the paper finds relations to matter.
LIMITED = 20

WITHOUT_RELATIONS = {"rststruct": "factstruct", "rstt2t": "factt2t"}
_AS_TREE = {"rstt2t": "rststruct", "factt2t": "factstruct"}

#: From a run, and all the runs that there are, to the one that it is said to beat, if any.
Rival = Callable[[Place, Collection[Place]], Place | None]


@dataclass(frozen=True)
class Claim:
    """A claim of Part I: its wording, its metric, and which runs it compares on which test sets."""

    name: str  # By which a page finds it.
    text: str
    metric: str
    rival: Rival
    kind: Kind = "better"
    test_sets: tuple[str, ...] = BOTH
    #: The controls that the favoured run and its rival come from. "" is the grid itself.
    controls: tuple[str, str] = ("", "")
    #: What a sentence calls the favoured runs and their rivals.
    sides: tuple[str, str] = ("inputs with relations", "inputs without")
    #: What the paper reports, which is seldom a number, and the link to our evidence.
    paper: str = ""
    section: str = ""


def other_variant(rivals: dict[str, str], among: Callable[[Place], bool]) -> Rival:
    """Return the rule that pairs each run `among` some places with its variant in `rivals`."""
    return lambda place, _: (
        place._replace(variant=rivals[place.variant])
        if place.variant in rivals and among(place)
        else None
    )


def _fewer_shots(more: str, fewer: str) -> Rival:
    return lambda place, _: place._replace(shots=fewer) if place.shots == more else None


def _three_shots_for_trees(place: Place, _: Collection[Place]) -> Place | None:
    """The paper's Table 2 has swaps to cure only for trees with all the data: 10 against 3."""
    return place._replace(shots="few") if place[:3] == ("rststruct", "ten", 100) else None


def _three_shots_for_flat_input(place: Place, _: Collection[Place]) -> Place | None:
    return place._replace(shots="few") if place[:3] == ("rstt2t", "ten", 5) else None


def _least_data(place: Place, _: Collection[Place]) -> Place | None:
    """Under the cpu profile these two train on as many rows, so only the data differs."""
    return place._replace(portion=1) if place[1:3] == ("few", LIMITED) else None


def _is_limited(place: Place) -> bool:
    return place.shots == "few" and place.portion <= LIMITED


CLAIMS = (
    Claim(
        "relations_help",
        "With limited data, relations in the input help",
        "relation_errors",
        other_variant(WITHOUT_RELATIONS, _is_limited),
        paper="Ahead in Figures 3 and 5",
        section="realisation_results.ipynb#do-relations-help-when-data-is-scarce",
    ),
    Claim(
        "relations_help_content",
        "With flat input, they help with the content too",
        "rho",
        other_variant({"rstt2t": "factt2t"}, _is_limited),
        paper="Ahead in Figures 4 and 6",
        section="realisation_results.ipynb#do-they-help-with-the-content-too",
    ),
    Claim(
        "level_with_all_data",
        "With all the data, they make no difference",
        "relation_errors",
        other_variant(WITHOUT_RELATIONS, lambda place: place.portion == 100),
        "level",
        paper="Level in Figure 7",
        section="realisation_results.ipynb#does-the-benefit-fade-with-all-the-data",
    ),
    Claim(
        "flat_beats_trees",
        "Short of all the data, flat input beats trees",
        "faulty_items",
        other_variant(_AS_TREE, lambda place: place.shots == "few" and place.portion < 100),
        sides=("flat inputs", "trees"),
        paper="Ahead in Figures 3 to 6",
        section="realisation_results.ipynb#is-flat-input-better-than-a-tree",
    ),
    Claim(
        "more_data_helps",
        "More data gives better texts",
        "faulty_items",
        _least_data,
        sides=(f"models trained on {LIMITED}%", "those trained on 1%"),
        paper="Ahead in Figures 3 to 6",
        section="realisation_results.ipynb#does-more-data-help",
    ),
    Claim(
        "three_shots_beat_none",
        "Three examples of a construction beat none",
        "relation_errors",
        _fewer_shots("few", "zero"),
        test_sets=CHALLENGE,
        sides=("three examples", "none"),
        paper="Ahead in Figure 7",
        section="realisation_results.ipynb#do-three-examples-teach-a-new-construction",
    ),
    Claim(
        "ten_shots_beat_three",
        "Ten examples swap fewer roles than three",
        "mistaken_identity",
        _three_shots_for_trees,
        test_sets=CHALLENGE,
        sides=("ten examples", "three"),
        paper="Ahead in Table 2",
        section="realisation_results.ipynb#do-ten-examples-swap-fewer-roles",
    ),
)

#: The first claim again, on the paper's own model, whose runs are `experiment t5_large`.
LARGE_CLAIM = Claim(
    "relations_help_t5_large",
    "Relations help T5-large too, trained more briefly than in the paper",
    "relation_errors",
    other_variant({"rstt2t": "factt2t"}, _is_limited),
    controls=(T5_LARGE, T5_LARGE),
    paper="Ahead in Figures 3 and 5",
    section="realisation_results.ipynb#does-it-hold-for-t5-large",
)

#: Our own questions about those results, under the same rule.
FOLLOW_UPS = (
    Claim(
        "word_labels_help",
        "Trees do better when their labels start from words",
        "faulty_items",
        lambda place, _: place,
        controls=("words", ""),
        sides=("labels that start from words", "those that start from the checkpoint"),
        section="labels.ipynb#does-a-better-start-help",
    ),
    Claim(
        "flat_beats_word_labels",
        "Flat input beats those trees too",
        "faulty_items",
        other_variant(_AS_TREE, _is_limited),
        controls=("", "words"),
        sides=("flat inputs", "trees whose labels start from words"),
        section="labels.ipynb#does-flat-input-still-win",
    ),
    Claim(
        "shots_beat_short_rows",
        "Three examples beat other rows as short",
        "relation_errors",
        _fewer_shots("few", "short"),
        test_sets=CHALLENGE,
        sides=("three examples", "as many other short rows"),
        section="realisation_results.ipynb#do-the-examples-beat-other-short-rows",
    ),
    Claim(
        "flat_beats_longer_trees",
        "Flat input still wins with longer training and labels from words",
        "faulty_items",
        other_variant(_AS_TREE, _is_limited),
        controls=("longer", "words, longer"),
        sides=("flat inputs", "trees"),
        section="labels.ipynb#do-trees-just-learn-more-slowly",
    ),
    Claim(
        "ten_shots_help_flat",
        "Ten examples swap fewer roles with flat input and little data",
        "mistaken_identity",
        _three_shots_for_flat_input,
        test_sets=CHALLENGE,
        sides=("ten examples", "three"),
        section="realisation_results.ipynb#do-ten-examples-swap-fewer-roles",
    ),
    Claim(
        "sentences_beat_whole_texts",
        "Writing a sentence at a time beats the paper's best variant",
        "faulty_items",
        other_variant({"rstt2t": "rstt2t"}, _is_limited),
        controls=("sentences", "new values"),
        sides=("sentences with placeholders", "whole texts"),
        section="sentences.ipynb#how-many-texts-are-still-faulty",
    ),
)


def differences(claim: Claim, results: RealisationResults) -> list[float]:
    """For each seed, how many fewer errors per 100 items the runs that `claim` favours make.

    Two of the runs in `results` are paired only if they were computed in the same precision.
    """
    return seed_means(pair.difference for pair in paired_scores(claim, results))


def paired_scores(claim: Claim, results: RealisationResults) -> Iterator[PairedScores]:
    """Yield the errors per 100 items of each pair of runs in `results` that `claim` compares."""
    favoured, rivals = map(results.control, claim.controls)
    for place, run in favoured.runs.items():
        if rival := rivals.partner(run, claim.rival(place, rivals.runs)):
            own, other = (item_errors(each, claim.metric, claim.test_sets) for each in (run, rival))
            rates = [100 * fmean(each.values()) for each in (own, other)]
            gaps = {item: 100 * (other[item] - own[item]) for item in own}
            names = run.key.name, rival.key.name
            yield PairedScores(place[:3], place.seed, rates[0], rates[1], gaps, names)


def differences_nearest_to_all_data(results: RealisationResults) -> list[float]:
    """Return what relations gain in `results`, by seed, at the largest portion with several seeds.

    Their spread is the best guess at that of the claim about all the data.
    """
    for portion in sorted({place.portion for place in results.runs}, reverse=True):
        runs = {at: run for at, run in results.runs.items() if at[1:3] == ("few", portion)}
        claim = Claim("", "", "relation_errors", other_variant(WITHOUT_RELATIONS, lambda _: True))
        if len(found := differences(claim, replace(results, runs=runs))) > 1:
            return found
    return []
