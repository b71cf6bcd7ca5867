"""Options that several commands share."""

import os
from pathlib import Path
from typing import get_args

import click

from discourse_nlg.common.downloads import CorpusChoice
from discourse_nlg.study.profiles import Profile

PATH = click.Path(path_type=Path)

profile = click.option(
    "--profile",
    type=click.Choice(get_args(Profile), case_sensitive=False),
    default="demo",
    show_default=True,
    help="How large the runs are.",
)
corpus = click.option(
    "--corpus",
    type=click.Choice(get_args(CorpusChoice), case_sensitive=False),
    default="auto",
    show_default=True,
    help="The published data, the built-in museum, or the first if it can be had.",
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
