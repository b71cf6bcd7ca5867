import errno
import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from discourse_nlg.common import downloads
from discourse_nlg.common.errors import DataUnavailableError, UserError

NAME, CONTENT = "gum/splits.md", b"a file of our own\n" * 500


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(server.refusals.pop() if server.refusals else server.status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.refusals, server.status, server.body = [], [], 200, CONTENT
    monkeypatch.setattr(downloads, "_BACKOFF_SECONDS", 0)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.delenv("DISCOURSE_NLG_DATA", raising=False)
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path))
    monkeypatch.setenv("DISCOURSE_NLG_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(downloads, "checksums", lambda: {NAME: hashlib.sha256(CONTENT).hexdigest()})
    yield server
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once_from_its_pinned_commit(server):
    for _ in range(2):
        assert downloads.published_files([NAME])[0].read_bytes() == CONTENT
    assert server.requests == [
        "/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/splits.md"
    ]


@pytest.mark.parametrize(
    ("status", "body"),
    [(200, CONTENT[:100]), (200, CONTENT.upper()), (404, CONTENT)],
    ids=["cut off", "wrong", "missing"],
)
def test_a_bad_download_never_enters_the_cache(server, tmp_path, status, body):
    server.status, server.body = status, body
    with pytest.raises(DataUnavailableError, match=r"splits\.md"):
        downloads.published_files([NAME])
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_busy_server_is_asked_again(server):
    server.refusals = [429, 503, 429]
    assert downloads.published_files([NAME])[0].read_bytes() == CONTENT
    assert len(server.requests) == 4


def test_a_download_that_gave_up_resumes_with_the_files_that_it_lacks(server, monkeypatch):
    sums = {f"gum/{number}": downloads.checksums()[NAME] for number in range(3)}
    monkeypatch.setattr(downloads, "checksums", lambda: sums)
    server.refusals, server.status = [200], 429
    with pytest.raises(DataUnavailableError, match="did arrive are kept"):
        downloads.published_files(list(sums))
    server.requests, server.status = [], 200
    assert {path.read_bytes() for path in downloads.published_files(list(sums))} == {CONTENT}
    assert sorted(path[-1] for path in server.requests) == ["1", "2"]


@pytest.mark.parametrize(
    "proxy", ["http://127.0.0.1:9", "http://127.0.0.1:port", "socks9://127.0.0.1:9", "http://[::1"]
)
def test_a_bad_proxy_is_one_message(server, cli, monkeypatch, proxy):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("http_proxy", proxy)
    result = cli("fetch")
    assert result.exit_code == 1
    assert "check your proxy settings" in result.stderr


def test_a_full_disk_is_no_reason_to_fall_back(server, tmp_path, monkeypatch):
    def half_written(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("pathlib.Path.write_bytes", half_written)
    with pytest.raises(UserError, match=r"splits\.md: cannot be written") as raised:
        downloads.published_files([NAME])
    assert not isinstance(raised.value, DataUnavailableError)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    ("profile", "size", "others"),
    [("demo", "small", []), ("paper", "large", ["sentence-transformers/all-MiniLM-L6-v2"])],
)
def test_fetch_gets_the_models_of_a_profile(server, cli, monkeypatch, profile, size, others):
    asked = []
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, **_: asked.append(name))
    assert cli("fetch", "--models", "--profile", profile).exit_code == 0
    assert asked == [f"google-t5/t5-{size}", "albert/albert-base-v2", *others]


def test_a_damaged_cache_is_mended(server):
    downloads.published_files([NAME])[0].write_text("damaged")
    assert downloads.published_files([NAME])[0].read_bytes() == CONTENT


def test_fetch_makes_a_folder_that_serves_without_the_network(server, cli, tmp_path, monkeypatch):
    assert cli("fetch", "--to", tmp_path / "class").exit_code == 0
    monkeypatch.setenv("DISCOURSE_NLG_DATA", str(tmp_path / "class"))
    assert downloads.published_files([NAME]) == [tmp_path / "class" / NAME]
    assert len(server.requests) == 1

    (tmp_path / "class" / NAME).write_text("edited")
    with pytest.raises(UserError, match="wrong SHA-256"):
        downloads.published_files([NAME])


def test_every_published_file_has_a_source():
    assert all(name.startswith(tuple(downloads.SOURCES)) for name in downloads.published_names())
