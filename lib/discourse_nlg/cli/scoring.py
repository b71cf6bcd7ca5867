"""`score`, `compare` and `compare-trees`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import discourse_nlg as dn
from discourse_nlg.cli import options

_INPUT = click.Path(exists=True, path_type=Path)
_INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_pool = click.option(
    "--pool", is_flag=True, help="Accept different systems, or identical outputs, on one side."
)
_latex = click.option("--latex", is_flag=True, help="Print the table for LaTeX, with booktabs.")


def _shared_options(command: Callable[..., None]) -> Any:
    default = "Default: that of the corpus which the rows come from."
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.option("--tokenize", metavar="NAME", help="BLEU's tokeniser, such as zh or webnlg."),
        click.option("--lowercase", is_flag=True, help="Ignore letter case in BLEU, chrF and RHO."),
        click.option("--metric", metavar="NAME", multiple=True, help="Add chrf++ or ter."),
        options.checker,
        options.language,
        options.reference_column,
        options.input_column,
        click.option(
            "--references",
            type=_INPUT_FILE,
            multiple=True,
            metavar="FILE...",
            help="Files with a reference on each line. With no inputs, give none as CORPUS.",
        ),
        options.corpus_folder,
        options.trust_order,
        click.option("--column", metavar="NAME", help="The column of texts in a table of outputs."),
        click.option(
            "--vocabulary",
            type=_INPUT_FILE,
            metavar="TSV",
            help=f"A corpus whose texts hold every known word. {default}",
        ),
        click.option(
            "--lexicon", type=_INPUT_FILE, help=f"A terminal and its phrase per line. {default}"
        ),
    ):
        command = option(command)
    return command


class _TakesLists(click.Command):
    """Reads `--a X Y` as `--a X --a Y`, since click has no option of variable length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        side = None
        for argument in args:
            if argument.startswith("-"):
                name = argument.partition("=")[0]
                side = name if name in ("--a", "--b", "--references") else None
            elif side and spread[-1] != side:
                spread.append(side)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def _corpus_or_none(context: click.Context, argument: click.Parameter, name: str) -> Any:
    is_none = name.lower() == "none" and not Path(name).exists()
    return None if is_none else _INPUT.convert(name, argument, context)


_corpus = click.argument("corpus", callback=_corpus_or_none)


@click.command(cls=_TakesLists)
@_corpus
@click.argument("outputs", nargs=-1, required=True, type=_INPUT, metavar="OUTPUT...")
@_shared_options
@click.option(
    "--by", metavar="category|facts", help="Also score each category, or number of facts."
)
@click.option("--per-item", type=_NEW_FILE, help="Write each item's scores and faults as CSV.")
@click.option("--html", type=_NEW_FILE, help="Write a page with the faults highlighted.")
def score(corpus: Path | None, outputs: tuple[Path, ...], as_json: bool, **choices: Any) -> None:
    """Score generated texts against their inputs and references.

    CORPUS has an input, a tab and a reference on each line, or inputs alone. It may also be a
    table, JSON or WebNLG's XML. Each OUTPUT is a file with one text per line, a table, JSON, or the
    folder of a stored run.
    """
    from discourse_nlg.scoring.tables import format_totals

    frame = dn.score(corpus, *outputs, **choices)
    totals, by = frame.to_dict("records"), choices["by"] and frame.columns[1]
    table = format_totals(totals, frame.attrs["signature"], by)
    click.echo(json.dumps(totals, indent=2) if as_json else table)


@click.command(cls=_TakesLists)
@_corpus
@click.option("--a", multiple=True, required=True, type=_INPUT, metavar="OUTPUT...", help="Runs.")
@click.option("--b", multiple=True, required=True, type=_INPUT, metavar="OUTPUT...", help="Runs.")
@_shared_options
@click.option(
    "--paired/--unpaired",
    default=None,
    help="Whether the runs pair up, in the order given. Default: stored runs pair by seed.",
)
@_pool
@_latex
def compare(as_json: bool, latex: bool, **choices: Any) -> None:
    """Test whether two systems differ, given one or more runs of each.

    p_items is the paper's test, which shuffles items. p_runs is an exact test on the runs' totals.
    """
    from discourse_nlg.realisation.evaluation.scoring import METRICS
    from discourse_nlg.scoring.tables import comparison_table

    frame = dn.compare(**choices)
    tests, notes = frame.to_dict("index"), frame.attrs["signatures"]
    if as_json:
        click.echo(json.dumps(dict.fromkeys(METRICS) | tests, indent=2))
    else:
        click.echo(comparison_table(tests, "errors per run", _has_runs(choices), notes, latex))


def _has_runs(choices: dict[str, Any]) -> bool:
    return len(choices["a"]) + len(choices["b"]) > 2


@click.command("compare-trees", cls=_TakesLists)
@click.argument("gold", type=_INPUT)
@click.option("--a", multiple=True, required=True, type=_INPUT, metavar="RUN...", help="Runs.")
@click.option("--b", multiple=True, required=True, type=_INPUT, metavar="RUN...", help="Runs.")
@click.option("--rule", default="hirao", show_default=True, help="As for score-trees.")
@click.option("--paired/--unpaired", default=None, help="As for compare.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_pool
@_latex
def compare_trees(as_json: bool, latex: bool, **choices: Any) -> None:
    """Test whether two systems' orders and trees differ.

    Each RUN is a file of predictions, as for score-trees, or the folder of a stored run.
    """
    from discourse_nlg.scoring.tables import comparison_table

    comparison = dn.compare_trees(**choices).to_dict("index")
    table = comparison_table(comparison, "percent", _has_runs(choices), latex=latex)
    click.echo(json.dumps(comparison, indent=2) if as_json else table)
