"""The command that describes records."""

import json
from pathlib import Path
from typing import Any

import click

from discourse_nlg.cli import options


@click.command()
@click.argument("records", type=options.PATH)
@click.option(
    "--subject", metavar="COLUMN", help="What a record is about. [default: name or title]"
)
@click.option("--id", metavar="COLUMN", help="What identifies a record. [default: id]")
@click.option("--skip", metavar="COLUMN", multiple=True, help="Leave it unsaid. May be repeated.")
@click.option("--model", metavar="NAME|FOLDER", help="A saved realiser, checkpoint or chat model.")
@click.option("--endpoint", is_flag=True, help="The model is at OPENAI_BASE_URL.")
@click.option("--wording", type=options.PATH, help="A TOML file of patterns to use, and to add to.")
@click.option("--out", type=options.PATH, help="Write the table with a column of texts.")
@click.option("--json", "as_json", is_flag=True, help="Print each sentence's fields and source.")
def describe(records: Path, as_json: bool, **choices: Any) -> None:
    """Print a checked text for each record in RECORDS, with every value as it was given.

    RECORDS is CSV, TSV, Excel, JSON, JSON Lines, Turtle, N-Triples, or lines of triples.
    """
    from discourse_nlg.api.describing import descriptions

    for number, row in enumerate(descriptions(records, **choices)):
        if as_json:
            print(",\n" if number else "[\n", json.dumps(row, ensure_ascii=False), end="")
        else:
            print(row["text"])
    if as_json:
        print("\n]")
