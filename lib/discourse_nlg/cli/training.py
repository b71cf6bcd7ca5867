"""The commands that train one model and save it."""

from pathlib import Path
from typing import Any

import click

import discourse_nlg as dn
from discourse_nlg.cli import options
from discourse_nlg.common.errors import UserError

_all_tests = click.option(
    "--all-tests", is_flag=True, help="Score the whole of each test set, and not a sample of 100."
)


@click.group()
def train() -> None:
    """Train the recommended system, save it in a folder, and print its scores."""


@train.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option(
    "--corpus",
    metavar="NAME|FOLDER",
    help="published (the default), builtin, weather, webnlg or your own folder.",
)
@_all_tests
@options.parameters
@options.device
def realiser(folder: Path, corpus: str | None, all_tests: bool, parameters: dict[str, str]) -> None:
    """Train a model that writes texts from plans, ready for `realise`."""
    _train("realiser", folder, parameters, corpus=corpus, all_tests=all_tests)


@train.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option(
    "--treebank",
    metavar="NAME|FOLDER",
    help="scidtb (the default), gum, builtin or your own folder.",
)
@_all_tests
@options.parameters
@options.device
def structurer(
    folder: Path, treebank: str | None, all_tests: bool, parameters: dict[str, str]
) -> None:
    """Train a model that orders clauses and builds their tree, ready for `structure`."""
    _train("structurer", folder, parameters, treebank=treebank, all_tests=all_tests)


def _train(kind: str, folder: Path, parameters: dict[str, str], **data: Any) -> None:
    if clash := {"kind", "folder", "all_tests"} & parameters.keys():
        raise UserError(f"unknown parameter {clash.pop()!r}")
    given = {name: value for name, value in data.items() if value is not None}
    scores = dn.train(kind, folder, **parameters | given).select_dtypes("number")
    click.echo(scores.round(1).astype(str).T.to_string())
    click.echo(f"Saved in {folder}")
