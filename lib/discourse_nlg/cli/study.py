"""The commands that run a profile's grid, and score its stored outputs again."""

import json
from collections import Counter
from pathlib import Path

import click

from discourse_nlg.cli import options
from discourse_nlg.common.errors import DataUnavailableError, UserError, notice


@click.command()
@options.profile
@options.corpus
@options.parameters
@options.device
@click.option("--only", multiple=True, metavar="KEY=VALUE", help="Such as part=realisation.")
@click.option("--seeds", type=click.IntRange(1, 100), help="Give every cell this many seeds.")
@click.option("--claims", is_flag=True, help="Only the runs that the papers' verdicts need.")
@click.option(
    "--slots",
    type=click.IntRange(1, 256),
    help="Runs at once on each device. [default: as many as a GPU holds, and 1 on a CPU]",
)
@click.option("--results", type=options.PATH, default="results", show_default=True)
@click.option("--keep-models", is_flag=True, help="Keep each run's weights in RESULTS/models.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask cluster.")
@click.option(
    "--worker-wait",
    type=click.FloatRange(min=0),
    metavar="MINUTES",
    help="Stop once the cluster has had no worker for this long. [default: 120]",
)
@click.option("--yes", is_flag=True, help="Start the paper profile on a CPU without asking.")
@click.option("--dry-run", is_flag=True, help="List the runs and estimate their time. Start none.")
@click.option("--json", "as_json", is_flag=True, help="Print the counts of runs as JSON.")
def study(
    profile: str,
    corpus: str,
    parameters: dict[str, str],
    only: tuple[str, ...],
    seeds: int | None,
    claims: bool,
    slots: int | None,
    results: Path,
    keep_models: bool,
    scheduler: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
    worker_wait: float | None,
) -> None:
    """Run those of a profile's runs that are not yet stored. Here, auto means published."""
    from discourse_nlg.common.progress import duration
    from discourse_nlg.study.execution.launching import run_study
    from discourse_nlg.study.execution.listing import run_states, time_left
    from discourse_nlg.study.execution.running import WORKER_WAIT_MINUTES
    from discourse_nlg.study.grids.expansion import Study
    from discourse_nlg.study.store import Store

    planned, store = Study(profile, corpus, parameters, only, seeds, claims), Store(results)
    if not dry_run:
        run_study(
            planned.jobs,
            store,
            keep_models,
            scheduler,
            confirm=lambda question: yes or click.confirm(question, abort=True, err=True),
            worker_wait=WORKER_WAIT_MINUTES if worker_wait is None else worker_wait,
            slots=slots,
        )
    states = run_states(planned, store)
    pending = [
        c for c, each in zip(planned.configs, states, strict=True) if each.state == "pending"
    ]
    hours, unknown = time_left(pending, planned.corpus, store, slots)
    if unknown:
        notice(f"the estimate leaves out {unknown} run(s), as none like them has been timed")
    if as_json:
        totals = {"done": len(states) - len(pending), "pending": len(pending)}
        click.echo(json.dumps(totals | {"hours": round(hours, 3)} if dry_run else totals))
        return
    for state, task, name in states if dry_run else ():
        click.echo(f"{state:8}{task:13}{name}")
    for task, part in (("realisation", "Part I"), ("structuring", "Part II")):
        if counts := Counter(state for state, own, _ in states if own == task):
            click.echo(
                f"{part}: {counts.total()} runs, {counts['done']} done, {counts['pending']} pending"
            )
    if len(pending) > unknown:
        time = f"{hours:,.0f} hours" if hours >= 2 else duration(3600 * hours)
        click.echo(f"Estimated time on this device, with decoding: about {time}")


@click.command()
@click.option("--results", type=options.PATH, default="results", show_default=True)
@click.option("--update", is_flag=True, help="Store the new scores in place of the old.")
@options.corpus_folder
def rescore(results: Path, update: bool, corpus_folder: str | None = None) -> None:
    """Score every stored run's outputs again, without training, and say whether any score moves."""
    from discourse_nlg.study.rescoring import reproduces, rescored, run_folders
    from discourse_nlg.study.store import Store, read_run

    store, counts = Store(results), Counter[str]()
    for folder in run_folders(store):
        cause = ""
        try:
            old = read_run(folder)
            new = rescored(old, corpus_folder)
            same = new == old if update else reproduces(new, old)
            state = "same" if same else "updated" if update else "differs"
        except DataUnavailableError:
            raise
        except UserError as error:
            state, cause = "failed", f": {error}"
        if state == "updated":
            store.revise(folder, new)
        counts[state] += 1
        click.echo(f"{state:8}{folder.parent.name:13}{folder.name}{cause}")
    summary = ", ".join(f"{state} {count}" for state, count in counts.items())
    if counts["differs"] or counts["failed"]:
        advice = "; --update stores the new scores" if counts["differs"] else ""
        raise UserError(f"not every stored score was reproduced ({summary}){advice}")
    click.echo(summary)
