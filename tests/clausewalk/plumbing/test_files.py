import gzip
import random

import pytest

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import UTF8, read_text, replacing

MAC = "# Refunds\n\nThe customer’s refund needs a “receipt” – always. Café orders are final.\n"
TOO_SHORT = pytest.mark.xfail(reason="too little text for chardet to tell legacy encodings apart")


def saved(folder, data):
    (folder / "a.txt").write_bytes(data)
    return folder / "a.txt"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "ascii"),
        ("£", "cp1252"),
        ("A bag costs £30 each way.\n", "cp1252"),
        ("task,note\na-1,café\n", "cp1252"),
        (MAC, "cp1252"),
        (MAC, "mac-roman"),
        (MAC, "utf-16"),
        (MAC, "utf-16-le"),
        (MAC, "utf-32"),
        ("Η επιστροφή χρημάτων δεν είναι δυνατή.", "cp1253"),
        ("Zwrot pieniędzy jest możliwy tylko w ciągu trzydziestu dni, a opłata to pięć złotych.", "cp1250"),
        ("Vrácení peněz je možné pouze do třiceti dnů. Zákazník musí předložit účtenku.", "iso8859-2"),
        pytest.param("a-1;7,5;café, déjà vu\n", "cp1252", marks=TOO_SHORT),
        pytest.param("Visit the café.", "mac-roman", marks=TOO_SHORT),
    ],
)
def test_text_reads_as_it_was_saved(tmp_path, text, encoding):
    assert read_text(saved(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_after_megabytes_of_ascii_is_read(tmp_path, encoding):
    text = "No refund is given after departure.\n" * 100_000 + "The café is closed.\n"
    assert read_text(saved(tmp_path, text.encode(encoding)))[-30:] == text[-30:]


def test_utf8_and_ascii_are_never_misread(tmp_path):
    """The pieces look like other encodings' escapes and declarations, and like the starts of binary files."""
    pieces = ["BMW ", "MZ", "OTTO ", "ID3", "+AGE-", "~{ab~}", "\x1b[0m", "\x1b$B", "\\~", "fee ", "\n"]
    pieces += ['<meta charset="shift_jis">', '<?xml version="1.0" encoding="utf-16"?>', "# coding: cp1251\n"]
    pieces += ["£", "é", "τ²", "返金", "🙂", "\ufffd"]
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        assert read_text(saved(tmp_path, text.encode())) == text


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n", gzip.compress(b"a", mtime=0), bytes(64), random.Random(0).randbytes(2000)]
)
def test_a_binary_file_is_refused_by_name(tmp_path, data):
    with pytest.raises(InputError, match=r"a\.txt: not text.*Save it as UTF-8"):
        read_text(saved(tmp_path, data))


def test_a_named_encoding_is_the_only_one_tried(tmp_path):
    assert read_text(saved(tmp_path, "£\r\n".encode("utf-8-sig")), encoding=UTF8) == "£\n"
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_text(saved(tmp_path, MAC.encode("cp1252")), encoding=UTF8)


def test_writers_that_meet_each_leave_a_whole_file(tmp_path):
    path = tmp_path / "a.txt"
    with replacing(path, writer="1") as first:
        first.write("first")
        with replacing(path, writer="2") as second:
            second.write("the second")
        assert path.read_text() == "the second"
    assert path.read_text() == "first"
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_write_keeps_the_old_file_and_clears_what_a_kill_left(tmp_path):
    path = saved(tmp_path, b"old")
    (tmp_path / ".a.txt.partial").write_text("half")
    with pytest.raises(OSError, match="full"), replacing(path) as file:
        file.write("new")
        raise OSError("full")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]
