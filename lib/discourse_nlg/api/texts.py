"""Part I's functions. Each imports its work when it is called, so that none waits for another's."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from discourse_nlg.api.paths import PathLike, optional_path, path_list
from discourse_nlg.common import settings
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.realisation.corpora.splits import Corpus, Tokenize

if TYPE_CHECKING:
    import pandas as pd

FORMS = ("relexicalised", *VARIANTS, "jsonl")


def score(
    corpus: PathLike,
    *outputs: PathLike,
    lexicon: PathLike | None = None,
    vocabulary: PathLike | None = None,
    column: str | None = None,
    per_item: PathLike | None = None,
    html: PathLike | None = None,
    corpus_folder: PathLike | None = None,
    lowercase: bool = False,
    tokenize: str | None = None,
    trust_order: bool = False,
) -> "pd.DataFrame":
    """Score generated texts with the first paper's metrics and the fact checker.

    Args:
        corpus: A file with a plan and its reference texts in each row, or plans alone. It may
            also be E2E's CSV, or WebNLG's XML or a folder of that.
        outputs: Lines or tables with a text for each of those rows, or for each distinct plan. Or
            folders of stored runs.
        lexicon: Terminals and their phrases, for RHO. By default, those of the rows' corpus.
        vocabulary: A corpus whose texts hold every known word. By default, the rows' corpus.
        column: The column of texts in a `.csv`, `.tsv` or `.jsonl` file, if that is not evident.
        per_item: Where to write each item's scores and faults, as CSV.
        html: Where to write a page with the faults highlighted.
        corpus_folder: Your own corpus's folder, "weather" or "webnlg", if the rows are from one.
        lowercase: Whether BLEU and chrF ignore letter case.
        tokenize: sacreBLEU's tokeniser for BLEU, such as "zh". By default, the corpus's or "13a".
        trust_order: Score the texts in the order given, even if they seem out of step.

    Returns:
        A row for each of `outputs`, with `file`, `items` and each metric's total. A metric
        that does not apply is missing. `attrs["signature"]` names the lexicon and vocabulary.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] ]"
    >>> _ = Path("test.tsv").write_text(f"{plan}\\tThis is a jug.")
    >>> _ = Path("mine.txt").write_text("This is a jug.")
    >>> _ = Path("theirs.txt").write_text("This is a mask.")
    >>> dn.score("test.tsv", "mine.txt", "theirs.txt")[["file", "items", "faulty_items"]]
             file  items  faulty_items
    0    mine.txt      1             0
    1  theirs.txt      1             1
    """
    from discourse_nlg.plots.report import fault_report
    from discourse_nlg.scoring.files import score_files
    from discourse_nlg.scoring.tables import totals_frame, write_per_item

    paths = [path for each in outputs for path in path_list(each)]
    resources = optional_path(lexicon), optional_path(vocabulary)
    taken = {path.resolve() for path in (Path(corpus), *paths, *resources) if path}
    for path in map(Path, filter(None, (per_item, html))):
        if path.resolve() in taken:
            raise UserError(f"{path} is given twice, and would be overwritten")
        if not path.parent.is_dir():  # Said now, and not after the scoring.
            raise UserError(f"{path}: No such file or directory as {path.parent}")
        taken.add(path.resolve())
    scoring = score_files(
        Path(corpus),
        paths,
        *resources,
        column,
        _own(corpus_folder),
        trust_order=trust_order,
        lowercase=lowercase,
        tokenize=tokenize and settings.convert("tokenize", tokenize, Tokenize),
    )
    if per_item:
        write_per_item(scoring, Path(per_item))
    if html:
        write_files({Path(html): fault_report(scoring)})
    return totals_frame(scoring)


def compare(
    corpus: PathLike,
    a: PathLike | Iterable[PathLike],
    b: PathLike | Iterable[PathLike],
    *,
    lexicon: PathLike | None = None,
    vocabulary: PathLike | None = None,
    column: str | None = None,
    paired: bool | None = None,
    corpus_folder: PathLike | None = None,
    pool: bool = False,
    trust_order: bool = False,
    lowercase: bool = False,
    tokenize: str | None = None,
) -> "pd.DataFrame":
    """Test whether two systems differ, given one or more runs of each.

    Args:
        corpus: As for `score`.
        a: The first system's output files or stored runs.
        b: The second system's.
        lexicon: As for `score`.
        vocabulary: As for `score`.
        column: As for `score`.
        paired: Whether the runs pair up in the order given. By default, stored runs pair by seed.
        corpus_folder: As for `score`.
        pool: Accept runs of different systems, or identical outputs, on one side.
        trust_order: As for `score`.
        lowercase: As for `score`.
        tokenize: As for `score`.

    Returns:
        A row for each metric that applies, with the systems' means, the p-values over items and
        over runs, their Holm corrections, and a 95% interval for A minus B.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] ]"
    >>> _ = Path("test.tsv").write_text(f"{plan}\\tThis is a jug.")
    >>> _ = Path("mine.txt").write_text("This is a jug.")
    >>> _ = Path("theirs.txt").write_text("This is a mask.")
    >>> tests = dn.compare("test.tsv", ["mine.txt"], ["theirs.txt"])
    >>> tests.loc[["faulty_items"], ["mean_a", "mean_b", "p_runs"]]
                  mean_a  mean_b  p_runs
    faulty_items     0.0     1.0     1.0
    """
    import pandas as pd

    from discourse_nlg.scoring.comparison import compare_files
    from discourse_nlg.scoring.files import score_files
    from discourse_nlg.scoring.pairing import check_run_counts

    first, second = path_list(a), path_list(b)
    check_run_counts(len(first), len(second), paired)
    resources = optional_path(lexicon), optional_path(vocabulary)
    paths, own = first + second, _own(corpus_folder)
    tokenize = tokenize and settings.convert("tokenize", tokenize, Tokenize)
    scoring = score_files(
        Path(corpus), paths, *resources, column, own, trust_order=trust_order, tokenize=tokenize
    )
    tests = compare_files(scoring, len(first), paired, pool, lowercase)
    return pd.DataFrame.from_dict({name: row for name, row in tests.items() if row}, orient="index")


def realise(
    model: PathLike, plans: PathLike, planner: PathLike | None = None, **overrides: object
) -> list[str]:
    """Write a text for each plan, or line of bare facts, in a file.

    Each text is checked, and a faulty one gives way to the best of the beam's others that is not.
    A notice names each line that is still faulty.

    Args:
        model: The folder of a saved realiser, or its name on Hugging Face.
        plans: The file.
        planner: The folder of a structurer, which arranges bare facts into plans.
        overrides: Settings in place of the model's own, such as `beam` or `max_output_tokens`.

    Returns:
        The texts, in the order of the plans.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] ]"
    >>> _ = Path("plans.txt").write_text(plan)
    >>> _ = dn.train("realiser", "baseline", corpus="builtin", system="template")
    >>> dn.realise("baseline", "plans.txt")
    ['this jug is a jug.']
    """
    return [each["text"] for each in realise_checked(model, plans, planner, **overrides)]


def realise_checked(
    model: PathLike, plans: PathLike, planner: PathLike | None = None, **overrides: object
) -> list[dict[str, Any]]:
    """As `realise`, but give each `text` with its `verdict` and `faults`.

    The verdict is "clean", "wrong" or "unjudged". Outside museums only the values are looked for,
    and it is "flagged" or "unchecked". A fault has a `kind`, a `detail`, a `start` and an `end`.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] ]"
    >>> _ = Path("plans.txt").write_text(plan)
    >>> _ = dn.train("realiser", "templates", corpus="builtin", system="template")
    >>> list(dn.realise_checked("templates", "plans.txt")[0])
    ['text', 'verdict', 'faults']
    """
    from discourse_nlg.pipeline.users_plans import realise_file

    checked = realise_file(Path(model), Path(plans), optional_path(planner), **overrides)
    return [each._asdict() for each in checked]


def convert(
    path: PathLike,
    to: str,
    *,
    rule: str = "hirao",
    erase: str = "comparisons",
    corpus_folder: PathLike | None = None,
) -> list[str]:
    """Put a corpus file into another form, or discourse trees into JSON Lines.

    Args:
        path: A corpus file or, for "jsonl", a tree file or a folder of them.
        to: "relexicalised", "rststruct", "factstruct", "rstt2t", "factt2t" or "jsonl".
        rule: For "jsonl", how constituents become dependencies: "hirao" or "li".
        erase: For "factstruct", the relations to remove: "comparisons" or "all".
        corpus_folder: Your own corpus's folder, "weather" or "webnlg", for its wording.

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
    from discourse_nlg.study.export import converted_rows

    erase = settings.convert("erase", erase, Literal["comparisons", "all"])
    own = _own(corpus_folder)
    return converted_rows(Path(path), form, erase, own.description if own else None)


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
        usual = {**loaded.defaults, "new_values": loaded.description.about_exhibits}
        config = realisation_config("paper", **usual | parameters)
        rows, source, suffix = write_splits(Path(folder), loaded, config), loaded.name, "tsv"
    files = [str(Path(folder, f"{name}.{suffix}")) for name in rows]
    return pd.DataFrame({"file": files, "rows": rows.values(), "corpus": source}, list(rows))


def _own(folder: PathLike | None) -> Corpus | None:
    """A museum corpus is recognised from its rows, so naming one changes nothing."""
    from discourse_nlg.realisation.corpora.registry import is_described_corpus, load_corpus

    return load_corpus(str(folder)) if folder is not None and is_described_corpus(folder) else None
