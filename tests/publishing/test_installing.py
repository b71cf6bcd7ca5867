import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.publishing.installing import MARKER, install_site


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != MARKER)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_a_new_build_removes_only_what_the_last_one_wrote(tmp_path):
    site = tmp_path / "site"
    install_site(write(tmp_path / "first", {"index.html": "1", "a/old.html": "1"}), site)
    write(site, {"CNAME": "mine", "a/notes.txt": "mine"})
    install_site(write(tmp_path / "second", {"index.html": "2"}), site)
    assert read(site) == {"index.html": "2", "CNAME": "mine", "a/notes.txt": "mine"}


def test_a_new_page_does_not_take_the_place_of_a_users_file(tmp_path):
    site = tmp_path / "site"
    install_site(write(tmp_path / "first", {"index.html": "1"}), site)
    write(site, {"notes.html": "mine"})
    with pytest.raises(UserError, match=r"notes\.html: is not from a build"):
        install_site(write(tmp_path / "second", {"index.html": "2", "notes.html": "2"}), site)
    assert read(site) == {"index.html": "1", "notes.html": "mine"}


def test_a_marker_cannot_name_a_file_outside_the_site(tmp_path):
    write(tmp_path, {"thesis.tex": "mine", f"site/{MARKER}": '["../thesis.tex"]'})
    install_site(write(tmp_path / "pages", {"index.html": "1"}), tmp_path / "site")
    assert (tmp_path / "thesis.tex").exists()
