"""A disk that fills in the middle of a write."""

import errno
import os
from pathlib import Path

import pytest

from discourse_nlg.common.files import write_files


@pytest.fixture
def fill_disk(monkeypatch):
    """After this many more files, a write stops half-way."""

    def fill_disk(after):
        written, write = [], Path.write_bytes

        def failing(path, content):
            written.append(path)
            if len(written) <= after:
                return write(path, content)
            write(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(Path, "write_bytes", failing)

    return fill_disk


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("words", "after", "named"),
    [
        (["export", "out", "--corpus", "builtin", "-p", "portion", 1], 1, "train.tsv"),
        (["student", "out"], 2, ".ipynb"),
        (["score", "test.tsv", "mine.txt", "--html", "report"], 0, "report"),
        (["score", "test.tsv", "mine.txt", "--per-item", "report"], 0, "report"),
    ],
)
def test_a_command_gives_one_message_and_changes_no_file(
    cli, fill_disk, museum, tmp_path, monkeypatch, words, after, named
):
    monkeypatch.chdir(tmp_path)
    Path("test.tsv").write_text(str(museum.standard[0]))
    Path("mine.txt").write_text(museum.standard[0].text)
    Path("report").write_text("yesterday's")
    before = files_in(tmp_path)
    fill_disk(after)
    result = cli(*words)
    assert result.exit_code == 1
    assert result.stderr.endswith(f"{named}: {os.strerror(errno.ENOSPC)}\n")
    assert files_in(tmp_path) == before


def test_a_study_stops_at_once_and_stores_no_part_of_a_run(cli, fill_disk, tmp_path):
    words = ["study", "--profile", "cpu", "--corpus", "builtin", "--only", "system=chance"]
    fill_disk(0)
    result = cli(*words, "--results", tmp_path)
    assert result.exit_code == 1
    assert result.stderr.count(os.strerror(errno.ENOSPC)) == 1
    assert not list(tmp_path.glob("runs/*/*"))


def test_a_rewritten_file_keeps_its_permissions_and_its_links(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_files({link: "new"})
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)
