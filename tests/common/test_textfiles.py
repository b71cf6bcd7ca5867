import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("final", [True, False])
def test_every_way_of_saving_gives_the_same_lines(tmp_path, encoding, newline, final):
    lines = ["Tromsø", "", "one\u2028line"]
    path = tmp_path / "file"
    path.write_bytes((newline.join(lines) + newline * final).encode(encoding))
    assert read_lines(path) == lines


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ok\nTromsø".encode("cp1252"), "line 2: not valid UTF-8.*Windows-1252.*CSV UTF-8"),
        (b"PK\x03\x04\0\0", "holds NUL bytes"),
        (b"x" * 101, "larger than the limit"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_lines(tmp_path / "file", max_bytes=100)


def test_a_letter_and_its_accent_are_one_character(tmp_path):
    (tmp_path / "file").write_text("Lie\u0300ge", encoding="utf-8")
    assert read_lines(tmp_path / "file") == ["Li\u00e8ge"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match="absent: cannot be read"):
        read_lines(tmp_path / "absent")
