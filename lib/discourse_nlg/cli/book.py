"""The commands that build the book and its students' notebooks."""

from pathlib import Path

import click

from discourse_nlg.cli import options
from discourse_nlg.common.interpreter import speed_up


@click.command()
@click.argument("chapters", metavar="[CHAPTER]...", nargs=-1)
@options.profile
@options.corpus
@options.parameters
@options.device
@click.option("--results", type=options.PATH, help="Where runs are kept. [default: OUT/results]")
@click.option("--out", type=options.PATH, default="_build", show_default=True)
@click.option("--no-execute", is_flag=True, help="Render the committed notebooks.")
@click.option("--update", is_flag=True, help="Regenerate the committed notebooks.")
@click.option(
    "--with-test-sets",
    is_flag=True,
    help="Put even the test sets that have no licence into the explorer. Do not publish it.",
)
@click.option(
    "--pyodide",
    type=options.PATH,
    metavar="DIR",
    help="A copy of Pyodide to put into the site, so that its playgrounds need no CDN.",
)
def book(
    chapters: tuple[str, ...],
    profile: str,
    corpus: str,
    parameters: dict[str, str],
    results: Path | None,
    out: Path,
    no_execute: bool,
    update: bool,
    with_test_sets: bool,
    pyodide: Path | None,
) -> None:
    """Execute the chapters, or those named, and build the site in OUT/html."""
    speed_up()
    from discourse_nlg.publishing.building import build_book, update_notebooks

    if (no_execute or update) and (
        parameters or profile != "demo" or corpus not in ("auto", "builtin")
    ):
        raise click.UsageError(
            "the committed notebooks have the demo's settings and the built-in corpus, so "
            "--no-execute and --update take no other profile, corpus or parameter"
        )
    if no_execute and (update or chapters or results):
        raise click.UsageError("--no-execute runs nothing: drop --update, --results and chapters")
    if update:
        if results:
            raise click.UsageError("--update keeps its runs in OUT/results: drop --results")
        page = update_notebooks(chapters, out, with_test_sets, pyodide)
    else:
        shared = {"profile": profile, "corpus": corpus, "results": str(results or out / "results")}
        executed = None if no_execute else chapters
        page = build_book(executed, shared, parameters, out, with_test_sets, pyodide)
    click.echo(f"The book is at {page.resolve().as_uri()}")


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
def student(folder: Path) -> None:
    """Write the chapters with exercises as notebooks, without solutions or outputs."""
    from discourse_nlg.publishing.course.handouts import write_student_notebooks

    click.echo("\n".join(map(str, write_student_notebooks(folder))))


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
def assignments(folder: Path) -> None:
    """Write the assignments, with their solutions, as a course folder for nbgrader."""
    from discourse_nlg.publishing.course.assignments import write_assignments

    click.echo("\n".join(map(str, write_assignments(folder))))
