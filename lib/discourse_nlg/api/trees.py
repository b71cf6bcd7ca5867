"""Part II's functions."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from discourse_nlg.api.paths import PathLike, path_list
from discourse_nlg.common.errors import notice
from discourse_nlg.common.settings import convert
from discourse_nlg.common.tables import Source
from discourse_nlg.structuring.clauses import read_sets
from discourse_nlg.structuring.config import Rule
from discourse_nlg.structuring.corpora.readers import read_documents
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.evaluation.predictions import score_file, to_record

if TYPE_CHECKING:
    import pandas as pd

    from discourse_nlg.structuring.systems.models import Model


def score_trees(
    gold: PathLike, predicted: PathLike, rule: str = "hirao"
) -> dict[str, float | None]:
    """Score predicted orders and trees.

    Args:
        gold: A tree file, or a folder of them.
        predicted: JSON Lines with `id`, `order` and, optionally, `heads` for each document.
        rule: How constituency trees in `gold` become dependency trees: "hirao" or "li".

    Returns:
        `blocked_tau`, `tau`, `pos`, `pmr`, `uas` and `las`, in percent and averaged
        over documents. The last two are None unless every prediction has heads.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> gold = '{"id": "a", "edus": ["w", "x", "y", "z"], "heads": [0, 1, 1, 3]}'
    >>> predicted = '{"id": "a", "order": [1, 2, 3, 4], "heads": [0, 1, 1, 1]}'
    >>> _ = Path("gold.jsonl").write_text(gold), Path("predicted.jsonl").write_text(predicted)
    >>> dn.score_trees("gold.jsonl", "predicted.jsonl")["uas"]
    75.0
    """
    return score_file(read_gold(gold, rule), Path(predicted))


def compare_trees(
    gold: PathLike,
    a: PathLike | Iterable[PathLike],
    b: PathLike | Iterable[PathLike],
    rule: str = "hirao",
    paired: bool | None = None,
    pool: bool = False,
) -> "pd.DataFrame":
    """Test whether two systems' orders and trees differ, given one or more runs of each.

    Args:
        gold: As for `score_trees`.
        a: The first system's files of predictions, or stored runs.
        b: The second system's.
        rule: As for `score_trees`.
        paired: Whether the runs pair up in the order given. By default, stored runs pair by seed.
        pool: As for `compare`.

    Returns:
        A row for each metric that both have, as from `compare`, with means in percent.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> gold = '{"id": "a", "edus": ["w", "x", "y", "z"], "heads": [0, 1, 1, 3]}'
    >>> predicted = '{"id": "a", "order": [1, 2, 3, 4], "heads": [0, 1, 1, 1]}'
    >>> _ = Path("gold.jsonl").write_text(gold), Path("predicted.jsonl").write_text(predicted)
    >>> dn.compare_trees("gold.jsonl", "predicted.jsonl", "predicted.jsonl").loc["uas", "mean_a"]
    np.float64(75.0)
    """
    import pandas as pd

    from discourse_nlg.scoring.trees import compare_predictions

    tests = compare_predictions(read_gold(gold, rule), path_list(a), path_list(b), paired, pool)
    return pd.DataFrame.from_dict({name: row for name, row in tests.items() if row}, orient="index")


def structure(
    model: "PathLike | Model", units: Source, sentences: bool = False
) -> list[dict[str, Any]]:
    """Order clauses and build their tree.

    Args:
        model: The folder of a saved structurer, or its name on Hugging Face. To use one many
            times, load it once with `load_model`, and give that.
        units: A list of clauses, a data frame with one column of them, or a file with one on each
            line. Or a tree file or a folder of them, each of whose documents is shuffled and
            structured.
        sentences: Split the text into sentences and not lines, as a single line always is.

    Returns:
        For each set of clauses, its `id`, its `units` as given, their numbers from 1 in the
        predicted `order` and, if the model builds trees, each unit's head in `heads`.

    >>> import discourse_nlg as dn
    >>> from discourse_nlg.structuring import load_model
    >>> quick = {"train_documents": 8, "dev_documents": 2, "short_documents": 2, "epochs": 1}
    >>> _ = dn.train("structurer", "tiny", treebank="builtin", **quick)
    >>> model = load_model("tiny")
    >>> (answer,) = dn.structure(model, ["It is old.", "This is a jug,", "which is made of tin."])
    >>> sorted(answer["order"]), answer["heads"].count(0)
    ([1, 2, 3], 1)
    """
    sets = read_sets(units, sentences)
    if isinstance(model, str | os.PathLike):
        # A bad file need not wait for torch.
        from discourse_nlg.structuring.systems.saving import load_model

        folder, model = model, load_model(Path(model))
        notice(f"{folder}: {model.config.summary}")
    answers = model.structure(list(sets.values()))
    return [
        to_record(name, answer) | {"units": list(clauses)}
        for (name, clauses), answer in zip(sets.items(), answers, strict=True)
    ]


def read_gold(path: PathLike, rule: str) -> list[Document]:
    """Return the documents at `path`, with constituency trees converted by `rule`."""
    return read_documents(Path(path), convert("rule", rule, Rule))
