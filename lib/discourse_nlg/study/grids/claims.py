"""The fewest runs that give each of the papers' claims a verdict, in the scoreboard's order."""

from collections.abc import Iterator, Mapping

from discourse_nlg.common.settings import override
from discourse_nlg.realisation.config import VARIANTS, RealisationConfig
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.grids.structuring import SHARES, structuring_config
from discourse_nlg.study.profiles import checked_profile

VERDICT_SEEDS = 6

#: By claim, the variant, shots and portion of each cell that it compares.
REALISATION_CELLS: dict[str, list[tuple[str, str, int]]] = {
    "relations_help": [(variant, "few", 5) for variant in VARIANTS],
    "relations_help_content": [("rstt2t", "few", 5), ("factt2t", "few", 5)],
    # Trees, since the last claim needs those runs too, and these are the dearest by far.
    "level_with_all_data": [("rststruct", "few", 100), ("factstruct", "few", 100)],
    "flat_beats_trees": [(variant, "few", 5) for variant in VARIANTS],
    "more_data_helps": [("rstt2t", "few", 20), ("rstt2t", "few", 1)],
    "three_shots_beat_none": [("rstt2t", "few", 5), ("rstt2t", "zero", 5)],
    "ten_shots_beat_three": [("rststruct", "ten", 100), ("rststruct", "few", 100)],
}
_MAIN = [("scidtb", "depstructurer", True), ("scidtb", "pointer", True)]
#: By claim, the treebank and system of each cell, and whether it trains on all of that treebank.
STRUCTURING_CELLS = {
    "tree_beats_pointer": _MAIN,
    # SciDTB has only one long document.
    "tree_beats_pointer_on_long": [("gum", "depstructurer", True), ("gum", "pointer", True)],
    "level_by_tau": _MAIN,
    "ti_lmd_beats_pointer": [("scidtb", "ti_lmd", True), ("scidtb", "pointer", True)],
    "more_data_helps": [("scidtb", "depstructurer", True), ("scidtb", "depstructurer", False)],
    "learned_beats_unsupervised": [("scidtb", "depstructurer", True), ("scidtb", "uti", True)],
    "unsupervised_beats_none": [("scidtb", "uti", True), ("scidtb", "lmd", True)],
}


def realisation_claims_grid(
    profile: str, overrides: Mapping[str, object], seeds: int | None = None
) -> Iterator[RealisationConfig]:
    """As `realisation_grid`, but only what the verdicts need, and a whole claim at a time."""
    base = realisation_config(profile, **overrides)
    for cells in REALISATION_CELLS.values():
        for seed in range(1, (seeds or VERDICT_SEEDS) + 1):
            for variant, shots, portion in cells:
                cell = {"variant": variant, "shots": shots, "portion": portion, "seed": seed}
                yield override(base, {name: cell[name] for name in cell.keys() - overrides.keys()})


def structuring_claims_grid(
    profile: str, overrides: Mapping[str, object], seeds: int | None = None
) -> Iterator[StructuringConfig]:
    """As `structuring_grid`, but only what the verdicts need, and a whole claim at a time."""
    smaller = SHARES[checked_profile(profile)][0]
    fixed = {name: value for name, value in overrides.items() if value is not None}
    for cells in STRUCTURING_CELLS.values():
        for seed in range(1, (seeds or VERDICT_SEEDS) + 1):
            for treebank, system, on_all in cells:
                cell = {"treebank": treebank, "system": system, "seed": seed}
                cell["train_share"] = 1.0 if on_all else smaller
                yield structuring_config(profile, **{**cell, **fixed})
