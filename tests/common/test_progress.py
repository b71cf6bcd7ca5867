from types import SimpleNamespace

import pytest
import tqdm.std

from discourse_nlg.common import progress


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(tqdm.std, "time", lambda: clock.now)
    monkeypatch.setattr(progress._Lines, "printed_at", 0)
    monkeypatch.delitem(progress.sys.modules, "ipykernel", raising=False)
    return clock


def test_a_log_gets_a_line_for_each_long_stage_and_then_one_each_minute(capsys, clock):
    stages = [("Epoch 1", 3, 1), ("Fine-tuning rstt2t", 40, 3), ("Decoding", 3, 20)]
    for stage, steps, seconds in stages:
        for _ in progress.progress(range(steps), stage):
            clock.now += seconds
    assert capsys.readouterr().err == (
        "      Fine-tuning rstt2t: 1 of 40, about 2 min left\n"
        "      Fine-tuning rstt2t: 21 of 40, about 57 s left\n"
        "      Decoding: 1 of 3, about 40 s left\n"
    )


def test_a_chapter_of_short_stages_still_gets_a_line_each_minute(capfd, clock, monkeypatch):
    monkeypatch.setenv(progress.BOOK_KERNEL, "1")
    for epoch in range(1, 21):
        for _ in progress.progress(range(4), f"Epoch {epoch}"):
            clock.now += 1
    assert capfd.readouterr().err == "      Epoch 15: 4 of 4, about 0 s left\n"


def test_plain_jupyter_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setitem(progress.sys.modules, "ipykernel", None)
    list(progress.progress(range(3), "Decoding"))
    assert capsys.readouterr().err.startswith("\rDecoding:   0%|")
