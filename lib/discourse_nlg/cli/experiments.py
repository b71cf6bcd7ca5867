"""The command that runs a side experiment."""

import click


@click.command()
@click.argument("name", required=False)
@click.argument("arguments", nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="List the experiments, and run none.")
def experiment(name: str | None, arguments: tuple[str, ...], only_list: bool) -> None:
    """Run a side experiment again, and rewrite its files in the book's results."""
    from discourse_nlg.experiments import EXPERIMENTS, run_experiment, summary

    if only_list:
        width = max(map(len, EXPERIMENTS))
        click.echo("\n".join(f"{each:{width}}  {summary(each)}" for each in EXPERIMENTS))
    elif name:
        run_experiment(name.lower().replace("-", "_"), *arguments)
    else:
        raise click.UsageError("name an experiment, or give --list")
