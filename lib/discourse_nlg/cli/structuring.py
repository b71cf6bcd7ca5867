"""The commands of Part II."""

import json
from pathlib import Path

import click

from discourse_nlg.cli import options
from discourse_nlg.common.settings import convert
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
    from discourse_nlg.structuring.metrics import METRICS
    from discourse_nlg.structuring.predictions import score_file
    from discourse_nlg.structuring.readers import read_documents

    scores = score_file(read_documents(gold, rule), predicted)
    if as_json:
        click.echo(json.dumps(scores))
        return
    for name, value in scores.items():
        click.echo(f"{METRICS[name]:<12}{'n/a' if value is None else f'{value:.1f}':>7}")


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("units", type=options.PATH)
@click.option("--json", "as_json", is_flag=True, help='Print {"id", "order", "heads"}.')
def structure(model: Path, units: Path, as_json: bool) -> None:
    """Order the clauses in UNITS, one a line, and print their tree. MODEL is a saved model.

    If UNITS is a tree file or a folder of them, each of its documents is shuffled and structured.
    With --json, the output is then what score-trees reads.
    """
    from discourse_nlg.structuring.clauses import outline, read_sets
    from discourse_nlg.structuring.predictions import to_record

    sets = read_sets(units)

    from discourse_nlg.structuring.saving import load_model

    answers = load_model(model).structure(list(sets.values()))
    for (name, clauses), answer in zip(sets.items(), answers, strict=True):
        if as_json:
            click.echo(json.dumps(to_record(name, answer)))
        else:
            heading = f"\n# {name}\n" if len(sets) > 1 else ""
            click.echo(heading + outline(clauses, answer))


def convert_trees(path: Path, rule: str) -> None:
    """Print a tree file, or a folder of them, as JSON Lines."""
    from discourse_nlg.structuring.readers import read_documents
    from discourse_nlg.structuring.readers.dependencies import to_json_line

    for document in read_documents(path, convert("rule", rule, Rule)):
        click.echo(to_json_line(document))
