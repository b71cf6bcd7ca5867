"""The commands that list stored runs, and add an outside system's."""

from pathlib import Path
from typing import Any

import click

import discourse_nlg as dn
from discourse_nlg.cli import options
from discourse_nlg.common.errors import UserError


@click.command()
@click.argument("name")
@click.argument("files", metavar="SET=FILE...", nargs=-1, required=True)
@options.corpus
@click.option("--treebank", metavar="NAME|FOLDER", help="Store Part II predictions on this.")
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True)
@click.option("--column", metavar="NAME", help="The column of texts in a table.")
@click.option("--results", "folder", type=options.PATH, default="results", show_default=True)
@click.option("--rule", default="hirao", show_default=True, help="As for score-trees.")
@options.trust_order
def add(name: str, files: tuple[str, ...], corpus: str, **choices: Any) -> None:
    """Store an outside system's outputs as a run. Here, auto means published.

    SET is standard or challenge, the stem of a test file in your corpus, or with --treebank a set
    such as test_short.
    """
    by_set: dict[str, str] = {}
    for entry in files:
        test, equals, path = entry.partition("=")
        if not equals or test.lower() in by_set:
            raise UserError(f"give each test set once as SET=FILE, and not {entry!r}")
        by_set[test.lower()] = path
    corpus = "published" if corpus == "auto" else corpus
    click.echo(dn.add(name, by_set, corpus, **choices))


@click.command()
@click.option("--results", "folder", type=options.PATH, default="results", show_default=True)
@click.option("--task", metavar="NAME", help="realisation, structuring or pipeline. [default: all]")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "latex"], case_sensitive=False),
    default="table",
    show_default=True,
)
@click.option("--corpus", metavar="NAME", help="Only the runs on this corpus or treebank.")
@click.option("--columns", metavar="NAME,...", default="", help="Only these settings and scores.")
@click.option("--rates", is_flag=True, help="Give counts per 100 items.")
@click.option("--mean", is_flag=True, help="Average the runs that differ only in their seed.")
def results(
    folder: Path, task: str | None, form: str, corpus: str | None, columns: str, **view: bool
) -> None:
    """Print the stored runs' settings and scores, with a row for each run and test set.

    A table shows only the settings in which the runs differ, and gives errors per 100 items if the
    test sets differ in size. CSV and JSON hold every setting, and counts.
    """
    from discourse_nlg.api.runs import stored_runs
    from discourse_nlg.scoring.listing import View, formatted_runs

    if not (runs := stored_runs(folder, task, corpus)):
        asked = "".join(f" {word} {name}" for word, name in (("of", task), ("on", corpus)) if name)
        raise UserError(f"{folder}: holds no stored runs{asked}")
    chosen = columns.lower().replace(",", " ").split()
    click.echo(formatted_runs(runs, form, View(chosen, **view)).rstrip("\n"))
