from tqdm import tqdm

from discourse_nlg.common import progress


def bar(stage, done, total, elapsed):
    return "\r" + tqdm.format_meter(done, total, elapsed, prefix=stage)


def test_a_log_gets_a_line_for_each_long_stage_and_then_one_each_minute(capsys, monkeypatch):
    now = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    log = progress.StageLog()
    for stage, done, total, now[0] in [
        ("Epoch 1", 1, 3, 1),
        ("Fine-tuning rstt2t", 1, 101, 3),
        ("Fine-tuning rstt2t", 2, 101, 6),
        ("Fine-tuning rstt2t", 21, 101, 63),
        ("Decoding", 2, 3, 80),
    ]:
        log.write(bar(stage, done, total, now[0]))
    assert [line.strip() for line in capsys.readouterr().err.splitlines()] == [
        "Fine-tuning rstt2t: 1 of 101, about 5 min left",
        "Fine-tuning rstt2t: 21 of 101, about 4 min left",
        "Decoding: 2 of 3, about 40 s left",
    ]


def test_a_bar_goes_to_that_log_when_nobody_is_watching(capsys, monkeypatch):
    monkeypatch.delitem(progress.sys.modules, "ipykernel", raising=False)
    with progress.progress(None, "Decoding", total=100) as steps:
        steps.start_t, steps.n = steps.start_t - 10, 1
        steps.refresh()
    printed = capsys.readouterr().err
    assert "Decoding: 1 of 100, about" in printed and "\r" not in printed
