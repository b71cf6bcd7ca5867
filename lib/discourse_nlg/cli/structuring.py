"""The commands of Part II."""

import json
from pathlib import Path

import click

import discourse_nlg as dn
from discourse_nlg.cli import options
from discourse_nlg.structuring.config import Rule


@click.command("score-trees")
@click.argument("gold", type=options.PATH)
@click.argument("predicted", type=options.PATH)
@click.option(
    "--rule",
    type=click.Choice(["hirao", "li"], case_sensitive=False),
    default="hirao",
    show_default=True,
    help="How constituency trees in GOLD become dependency trees.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
def score_trees(gold: Path, predicted: Path, rule: Rule, as_json: bool) -> None:
    """Score predicted orders and trees against GOLD, a tree file or a folder of them.

    Each line of PREDICTED is {"id", "order", "heads"}. "order" lists gold positions from 1.
    "heads" is optional, and is indexed as in GOLD. Scores are in percent.
    """
    from discourse_nlg.structuring.evaluation.metrics import METRICS

    scores = dn.score_trees(gold, predicted, rule)
    if as_json:
        click.echo(json.dumps(scores))
        return
    for name, value in scores.items():
        click.echo(f"{METRICS[name]:<12}{'n/a' if value is None else f'{value:.1f}':>7}")


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("units", type=options.PATH)
@options.device
@click.option("--sentences", is_flag=True, help="Split UNITS into sentences, and not lines.")
@click.option("--json", "as_json", is_flag=True, help='Print {"id", "order", "heads"}.')
def structure(model: Path, units: Path, as_json: bool, sentences: bool = False) -> None:
    """Order the clauses in UNITS, one per line, and print their tree. MODEL is a saved model.

    A file of one line is split into sentences.
    If UNITS is a tree file or a folder of them, each of its documents is shuffled and structured.
    With --json, the output is then what score-trees reads.
    """
    from discourse_nlg.structuring.clauses import outline
    from discourse_nlg.structuring.evaluation.predictions import from_record

    records = dn.structure(model, units, sentences)
    for record in records:
        clauses = record.pop("units")
        if as_json:
            click.echo(json.dumps(record))
        else:
            heading = f"\n# {record['id']}\n" if len(records) > 1 else ""
            click.echo(heading + outline(clauses, from_record(record, len(clauses))))
