import threading

import nbformat
import psutil
import pytest
import torch

from discourse_nlg.common.errors import UserError
from discourse_nlg.publishing import building, chapters
from discourse_nlg.publishing.side_by_side import CHAINS, side_by_side


def test_the_chains_hold_every_chapter_that_trains_in_the_books_order():
    names = chapters.chapter_names()
    training = {name for name in names if chapters.trains_models(chapters.read_script(name))}
    assert training <= {name for chain in CHAINS for name in chain}
    assert all(list(chain) == chapters.chapter_names(chain) for chain in CHAINS)


def test_two_chains_run_at_once_and_each_keeps_its_order():
    both_started, finished = threading.Barrier(2, timeout=30), []

    def execute(name):
        if name in ("finetuning", "structurer"):
            both_started.wait()
        finished.append(name)
        return name.upper()

    names = chapters.chapter_names()
    assert side_by_side(names, execute) == {name: name.upper() for name in names}
    assert sorted(finished) == sorted(names)
    assert all(tuple(name for name in finished if name in chain) == chain for chain in CHAINS)


@pytest.mark.parametrize(
    ("named", "profile", "available", "each"),
    [
        ([], "demo", 2, 1),
        ([], "demo", 9, 4),
        ([], "demo", 1, 0),
        ([], "paper", 8, None),
        (["finetuning", "corpus"], "demo", 8, None),
    ],
)
def test_only_the_whole_demo_shares_out_the_threads(
    monkeypatch, tmp_path, named, profile, available, each
):
    monkeypatch.setattr(torch, "get_num_threads", lambda: available)
    monkeypatch.setattr(building, "execute", lambda *given: given[-1])
    executed = building._executed(named, {"profile": profile}, {}, tmp_path)
    assert executed == dict.fromkeys(chapters.chapter_names(named), each)


@pytest.mark.slow
def test_a_failure_ends_the_other_chapters_kernel(tmp_path):
    mark = tmp_path / "mark"
    sources = {
        "finetuning": f"""
import os, pathlib, time
pathlib.Path({str(mark)!r}).write_text(f"{{os.getpid()}} {{os.environ['OMP_NUM_THREADS']}}")
time.sleep(300)
pathlib.Path({str(mark)!r}).unlink()
""",
        "structurer": f"""
import os, time
while not os.path.exists({str(mark)!r}):
    time.sleep(0.1)
1 / 0
""",
    }

    def execute(name):
        notebook = chapters.read_script(name)
        notebook.cells = [nbformat.v4.new_code_cell(sources[name])]
        return chapters.execute(name, notebook, {}, tmp_path, threads=3)

    with pytest.raises(UserError, match="chapter structurer failed in cell 1: ZeroDivisionError"):
        side_by_side([*sources, "pipeline"], execute)
    kernel, threads = mark.read_text().split()
    assert threads == "3"
    assert not psutil.pid_exists(int(kernel))
