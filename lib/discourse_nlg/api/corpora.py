"""Converting and exporting corpora. Each function imports its work when it is called."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common import settings
from discourse_nlg.realisation.config import VARIANTS

if TYPE_CHECKING:
    import pandas as pd

    from discourse_nlg.realisation.corpora.splits import Corpus
    from discourse_nlg.realisation.reading.columns import Layout

FORMS = ("relexicalised", *VARIANTS, "jsonl")


def convert(
    path: PathLike,
    to: str,
    *,
    rule: str = "hirao",
    erase: str = "comparisons",
    corpus_folder: PathLike | None = None,
    input_column: str | None = None,
    reference_column: str | Sequence[str] = (),
    language: str | None = None,
) -> list[str]:
    """Put a corpus file into another form, or discourse trees into JSON Lines.

    Args:
        path: A corpus file or, for "jsonl", a tree file or a folder of them.
        to: "relexicalised", "rststruct", "factstruct", "rstt2t", "factt2t" or "jsonl".
        rule: For "jsonl", how constituents become dependencies: "hirao" or "li".
        erase: For "factstruct", the relations to remove: "comparisons" or "all".
        corpus_folder: Your own corpus's folder, "weather" or "webnlg", for its wording.
        input_column: As for `score`.
        reference_column: As for `score`.
        language: As for `score`.

    Returns:
        The lines of the converted file.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] ]"
    >>> _ = Path("plans.txt").write_text(plan)
    >>> dn.convert("plans.txt", to="rstt2t")
    ['this jug is a jug.']
    """
    form = settings.convert("to", to, Literal[FORMS])
    if form == "jsonl":
        from discourse_nlg.api.trees import read_gold
        from discourse_nlg.structuring.corpora.readers.dependencies import to_json_line

        return [to_json_line(document) for document in read_gold(path, rule)]
    from discourse_nlg.realisation.description import MUSEUM
    from discourse_nlg.realisation.reading.rows import read_inputs
    from discourse_nlg.study.export import converted_rows

    erase = settings.convert("erase", erase, Literal["comparisons", "all"])
    own, layout = own_corpus(corpus_folder, input_column, reference_column, language)
    description = MUSEUM if form == "relexicalised" else own.description if own else None
    return converted_rows(read_inputs(path, description, layout), form, erase)


def export(folder: PathLike, corpus: str = "auto", **parameters: object) -> "pd.DataFrame":
    """Write the exact inputs and texts of one run, for training another system on them.

    Args:
        folder: Where to write. No file that differs is overwritten.
        corpus: "published", "builtin", "auto" for the first that can be had, "weather", "webnlg",
            or your own folder.
        parameters: Part I's settings, such as `variant`, `portion`, `shots` and `seed`. With
            `treebank` among them they are Part II's, and its documents are written.

    Returns:
        A row for each split, with its `file`, its number of `rows` and its `corpus`.

    >>> import discourse_nlg as dn
    >>> dn.export("data", "builtin", portion=1).index.tolist()
    ['train', 'valid', 'standard', 'challenge', 'new_values']
    """
    import pandas as pd

    from discourse_nlg.pipeline.treebanks import load_treebank
    from discourse_nlg.realisation.corpora.registry import load_corpus
    from discourse_nlg.study.export import export as write_splits
    from discourse_nlg.study.export import export_trees
    from discourse_nlg.study.grids.realisation import realisation_config
    from discourse_nlg.study.grids.structuring import structuring_config

    if "treebank" in parameters:
        trees = structuring_config("paper", **parameters)
        treebank = load_treebank(trees)
        rows, source, suffix = export_trees(Path(folder), treebank, trees), treebank.name, "jsonl"
    else:
        loaded = load_corpus(corpus)
        usual = {**loaded.defaults, "new_values": bool(loaded.new_values)}
        config = realisation_config("paper", **usual | parameters)
        rows, source, suffix = write_splits(Path(folder), loaded, config), loaded.name, "tsv"
    files = [str(Path(folder, f"{name}.{suffix}")) for name in rows]
    return pd.DataFrame({"file": files, "rows": rows.values(), "corpus": source}, list(rows))


def own_corpus(
    folder: PathLike | None,
    input_column: str | None,
    reference_column: str | Sequence[str],
    language: str | None,
) -> tuple["Corpus | None", "Layout"]:
    """Return the corpus that some rows are from, and their layout, by the arguments of `score`.

    A museum corpus is recognised from its rows, so naming one changes nothing.
    """
    from discourse_nlg.realisation.corpora.folders import FolderCorpus
    from discourse_nlg.realisation.corpora.registry import is_described_corpus, load_corpus
    from discourse_nlg.realisation.reading.columns import Layout

    own = load_corpus(str(folder)) if folder is not None and is_described_corpus(folder) else None
    columns = [reference_column] if isinstance(reference_column, str) else reference_column
    usual = own.layout if isinstance(own, FolderCorpus) else Layout()
    return own, Layout(
        input_column or usual.input_column,
        columns or usual.reference_columns,
        language or usual.language,
    )
