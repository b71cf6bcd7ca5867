"""Commands that fetch, convert and export data, and that use a fine-tuned model."""

import json
from pathlib import Path
from typing import Any

import click

import discourse_nlg as dn
from discourse_nlg.api.corpora import FORMS
from discourse_nlg.cli import options
from discourse_nlg.common.errors import UserError


@click.command()
@click.option("--to", "folder", type=options.PATH, help="A folder for DISCOURSE_NLG_DATA to name.")
@click.option("--models", is_flag=True, help="Also put the profile's models in the model cache.")
@options.profile
def fetch(folder: Path | None, models: bool, profile: str) -> None:
    """Download and verify the corpora, for working offline."""
    from discourse_nlg.study.fetching import fetch_corpora, fetch_model, profile_models

    click.echo("{} files verified in {}".format(*fetch_corpora(folder)))
    for name in profile_models(profile) if models else ():
        fetch_model(name)
        click.echo(f"{name} is cached")


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.corpus
@options.parameters
def export(folder: Path, corpus: str, parameters: dict[str, str]) -> None:
    """Write the exact data of one variant, portion, shots and seed, for another system.

    With -p treebank NAME, write Part II's documents, and its test sets as the systems get them.
    """
    for split in dn.export(folder, corpus, **parameters).itertuples():
        click.echo(f"{split.file}: {split.rows} rows of the {split.corpus} corpus")


@click.command()
@click.option(
    "--to",
    "form",
    type=click.Choice(FORMS, case_sensitive=False),
    required=True,
)
@click.argument("path", type=options.PATH)
@click.option(
    "--rule",
    type=click.Choice(["hirao", "li"], case_sensitive=False),
    default="hirao",
    show_default=True,
    help="For jsonl: how constituents become dependencies.",
)
@click.option(
    "--erase",
    type=click.Choice(["comparisons", "all"], case_sensitive=False),
    default="comparisons",
    show_default=True,
    help="For factstruct: the relations to remove.",
)
@options.corpus_folder
@options.input_column
@options.reference_column
@options.language
def convert(form: str, path: Path, **choices: Any) -> None:
    """Print a corpus file in another form, or discourse trees as JSON Lines."""
    click.echo("\n".join(dn.convert(path, form, **choices)))


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("plans", type=options.PATH)
@options.device
@click.option("--planner", type=options.PATH, help="A structurer that arranges bare facts.")
@options.checker
@options.input_column
@click.option("--beam", type=int, help="In place of the model's own setting.")
@click.option("--max-input-tokens", type=int, help="A longer plan is refused.")
@click.option("--max-output-tokens", type=int, help="A longer text is cut, with a notice.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print each text with its verdict and faults."
)
@click.option("--strict", is_flag=True, help="Fail if the check finds a fault in any text.")
def realise(model: Path, plans: Path, as_json: bool, strict: bool, **choices: Any) -> None:
    """Print a checked text for each plan, or line of bare facts, in PLANS, by a saved MODEL."""
    results = dn.realise_checked(model, plans, **choices)
    lines = "\n".join(each["text"] for each in results)
    click.echo(json.dumps(results, indent=2, ensure_ascii=False) if as_json else lines)
    if strict and (faulty := sum(bool(each["faults"]) for each in results)):
        raise UserError(f"{faulty} of {len(results)} texts have a fault")
