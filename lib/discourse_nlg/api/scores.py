"""Scoring and comparing texts. Each function imports its work when it is called."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from discourse_nlg.api.corpora import own_corpus
from discourse_nlg.api.paths import PathLike, check_targets, optional_path, source_list
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.common.settings import convert
from discourse_nlg.common.tables import Source

if TYPE_CHECKING:
    import pandas as pd

    from discourse_nlg.scoring.files import Options


def score(
    corpus: Source | None,
    *outputs: Source,
    lexicon: PathLike | None = None,
    vocabulary: PathLike | None = None,
    column: str | None = None,
    per_item: PathLike | None = None,
    html: PathLike | None = None,
    corpus_folder: PathLike | None = None,
    lowercase: bool = False,
    tokenize: str | None = None,
    trust_order: bool = False,
    checker: str | None = None,
    references: Source = (),
    input_column: str | None = None,
    reference_column: str | Sequence[str] = (),
    language: str | None = None,
    metric: str | Sequence[str] = (),
    by: str | None = None,
) -> "pd.DataFrame":
    """Score generated texts against their inputs and references.

    Args:
        corpus: The inputs, each with its references if it has any: a file, a list or a data frame.
            It may also be WebNLG's XML or a folder of that, or None if `references` are all there
            is.
        outputs: For each system, a text for each of those rows or for each distinct plan: a file, a
            list or a data frame. Or the folder of a stored run.
        lexicon: Terminals and their phrases, for RHO. By default, those of the rows' corpus.
        vocabulary: A corpus whose texts hold every known word. By default, the rows' corpus.
        column: The column of texts in a table of outputs, if that is not evident.
        per_item: Where to write each item's scores and faults, as CSV.
        html: Where to write a page with the faults highlighted.
        corpus_folder: Your own corpus's folder, "weather" or "webnlg", if the rows are from one.
        lowercase: Whether BLEU, chrF and RHO ignore letter case.
        tokenize: sacreBLEU's tokeniser for BLEU, such as "zh". By default, the corpus's or "13a".
        trust_order: Score the texts in the order given, even if they seem out of step.
        checker: "entailment" tests whether each text is true to its input. By default, only a
            museum's texts are tested, by its grammar.
        references: Files or lists of references, each with a line for every input.
        input_column: The column of inputs in `corpus`, if that is not evident.
        reference_column: Its column or columns of references, likewise.
        language: The language of the texts to take from WebNLG's XML, such as "ru".
        metric: Further metrics: "chrf++", "ter" or both.
        by: "category" or "facts", for the scores of each category or each number of facts too.

    Returns:
        A row for each of `outputs`, with `file`, `items` and each metric's total. A metric
        that does not apply is missing. `attrs["signature"]` names the lexicon and vocabulary.

    >>> import discourse_nlg as dn
    >>> rows = [{"input": "Oslo | population | 709,037", "reference": "Oslo has 709,037 people."}]
    >>> mine, theirs = ["Oslo has 709,037 people."], ["Oslo has 709 people."]
    >>> dn.score(rows, mine, theirs)[["file", "omitted_values", "bleu"]]
            file  omitted_values   bleu
    0  outputs 1               0  100.0
    1  outputs 2               1  30.21
    """
    from discourse_nlg.plots.report import fault_report
    from discourse_nlg.scoring.files import score_files
    from discourse_nlg.scoring.tables import totals_frame, write_per_item

    by = by and convert("by", by, Literal["category", "facts"])
    sources = [source for each in outputs for source in source_list(each)]
    if not sources:
        raise UserError("give the outputs to score")
    options = _options(
        *(corpus_folder, input_column, reference_column, language, references, lexicon, vocabulary),
        *(column, trust_order, lowercase, tokenize, metric, checker),
    )
    check_targets([per_item, html], [corpus, *sources, *options.references, lexicon, vocabulary])
    scoring = score_files(corpus, sources, options)
    frame = totals_frame(scoring, by)
    if per_item:
        write_per_item(scoring, Path(per_item))
    if html:
        write_files({Path(html): fault_report(scoring)})
    return frame


def compare(
    corpus: Source | None,
    a: Source,
    b: Source,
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
    checker: str | None = None,
    references: Source = (),
    input_column: str | None = None,
    reference_column: str | Sequence[str] = (),
    language: str | None = None,
    metric: str | Sequence[str] = (),
) -> "pd.DataFrame":
    """Test whether two systems differ, given one or more runs of each.

    The arguments that are not listed here are those of `score`.

    Args:
        a: The first system's outputs, as `score` takes them, or a list with those of each run.
        b: The second system's.
        paired: Whether the runs pair up in the order given. By default, stored runs pair by seed.
        pool: Accept runs of different systems, or identical outputs, on one side.

    Returns:
        A row for each metric that applies, with the systems' means, the p-values over items and
        over runs, their Holm corrections, and a 95% interval for A minus B.
        `attrs["signatures"]` has the metrics' settings.

    >>> import discourse_nlg as dn
    >>> inputs = ["Ada | birthPlace | London", "Oslo | country | Norway"]
    >>> mine = ["Ada was born in London.", "Oslo is in Norway."]
    >>> theirs = ["Ada was born.", "Oslo is in Norway."]
    >>> dn.compare(inputs, mine, theirs).loc[["omitted_values"], ["mean_a", "mean_b", "p_items"]]
                    mean_a  mean_b  p_items
    omitted_values     0.0     1.0      1.0
    """
    import pandas as pd

    from discourse_nlg.scoring.comparison import compare_files
    from discourse_nlg.scoring.files import score_files
    from discourse_nlg.scoring.pairing import check_run_counts
    from discourse_nlg.scoring.tables import file_totals, signatures

    first, second = source_list(a), source_list(b)
    check_run_counts(len(first), len(second), paired)
    options = _options(
        *(corpus_folder, input_column, reference_column, language, references, lexicon, vocabulary),
        *(column, trust_order, lowercase, tokenize, metric, checker),
    )
    scoring = score_files(corpus, first + second, options)
    tests = compare_files(scoring, len(first), paired, pool)
    frame = pd.DataFrame.from_dict(
        {name: row for name, row in tests.items() if row}, orient="index"
    )
    frame.attrs["signatures"] = signatures(file_totals(scoring))
    return frame


def _options(
    corpus_folder: PathLike | None,
    input_column: str | None,
    reference_column: str | Sequence[str],
    language: str | None,
    references: Source,
    lexicon: PathLike | None,
    vocabulary: PathLike | None,
    column: str | None,
    trust_order: bool,
    lowercase: bool,
    tokenize: str | None,
    metric: str | Sequence[str],
    checker: str | None,
) -> "Options":
    from discourse_nlg.realisation.corpora.splits import Tokenize
    from discourse_nlg.realisation.evaluation.overlap import ON_REQUEST, OverlapSettings
    from discourse_nlg.scoring.files import Options

    names = [metric] if isinstance(metric, str) else metric
    further = [ON_REQUEST[convert("metric", name, Literal[tuple(ON_REQUEST)])] for name in names]
    own, layout = own_corpus(corpus_folder, input_column, reference_column, language)
    return Options(
        own=own,
        layout=layout,
        references=source_list(references),
        lexicon=optional_path(lexicon),
        vocabulary=optional_path(vocabulary),
        column=column,
        trust_order=trust_order,
        overlap=OverlapSettings(
            lowercase, tokenize and convert("tokenize", tokenize, Tokenize), further
        ),
        checker=checker,
    )
