"""Options that several commands share."""

import os
from pathlib import Path
from typing import Any, get_args

import click

from discourse_nlg.study.profiles import Profile

PATH = click.Path(path_type=Path)

profile = click.option(
    "--profile",
    type=click.Choice(get_args(Profile), case_sensitive=False),
    default="demo",
    show_default=True,
    help="How large the runs are.",
)


def _checked_corpus(_context: click.Context, _option: click.Parameter, choice: str | None) -> Any:
    from discourse_nlg.realisation.corpora.registry import is_described_corpus

    return choice if choice is None or is_described_corpus(choice) else choice.strip().lower()


corpus = click.option(
    "--corpus",
    metavar="NAME|FOLDER",
    callback=_checked_corpus,
    default="auto",
    show_default=True,
    help="published, builtin, auto for the first if it can be had, weather, webnlg, or a folder.",
)
corpus_folder = click.option(
    "--corpus",
    "corpus_folder",
    metavar="NAME|FOLDER",
    callback=_checked_corpus,
    help="The folder of your own corpus, weather or webnlg, if the rows are from one of those.",
)
input_column = click.option(
    "--input-column", metavar="NAME", help="The column of inputs, if that is not evident."
)
reference_column = click.option(
    "--reference-column",
    metavar="NAME",
    multiple=True,
    help="A column of references, if those are not evident. May be repeated.",
)
language = click.option("--language", metavar="CODE", help="The texts to take from WebNLG's XML.")
checker = click.option(
    "--checker", metavar="NAME", help="entailment tests whether each text is true to its input."
)
trust_order = click.option(
    "--trust-order", is_flag=True, help="Take the texts in order, even if they seem out of step."
)


def _choose_device(_context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name:  # In the environment, which the chapters' kernels inherit.
        from discourse_nlg.common.devices import find_device

        os.environ["DISCOURSE_NLG_DEVICE"] = name
        find_device()  # So that a wrong choice is refused before any work.


device = click.option(
    "--device",
    metavar="NAME",
    expose_value=False,
    callback=_choose_device,
    help="cpu, cuda, cuda:N or mps. [default: a GPU if there is one]",
)
parameters = click.option(
    "-p",
    "parameters",
    type=(str, str),
    multiple=True,
    metavar="NAME VALUE",
    callback=lambda _context, _option, pairs: dict(pairs),
    help="Set a parameter. May be repeated.",
)
