"""How long the pairwise model takes to structure one document, on one core."""

import os
import statistics

from measuring import stopwatch, store_figures

from discourse_nlg.structuring import new_model
from discourse_nlg.study import choose_treebank, load_treebank
from discourse_nlg.study.grids import structuring_config

UNITS = {"short": 34, "long": 340}
REPEATS = 5


def main() -> None:
    import torch

    os.environ["DISCOURSE_NLG_DEVICE"] = "cpu"
    torch.set_num_threads(1)
    config = choose_treebank(structuring_config("cpu", system="pairwise"), "auto")
    treebank, model = load_treebank(config), new_model(config)  # Training changes no cost.
    units = [unit for document in treebank.training(config) for unit in document.edus]
    decoding = {}
    for name, size in UNITS.items():
        times = []
        for start in range(0, REPEATS * size, size):
            with stopwatch() as figures:
                model.structure([units[start : start + size]])
            times.append(figures["seconds"])
        decoding[name] = {"units": size, "seconds": statistics.median(times)}
    store_figures("pairwise", {"treebank": treebank.name, "decoding": decoding})
    short, long = (decoding[name]["seconds"] for name in UNITS)
    print(f"{short} s and {long} s: ten times the units take {long / short:.0f} times as long.")


if __name__ == "__main__":
    main()
