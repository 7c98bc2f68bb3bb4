import csv
import random

import pytest

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.sheet import read_sheet, write_sheet

CLEAN = 'task,score,note\na-1,7.5,"café, crème"\na-2,,\n'
SEMICOLONS = "task;score;note\na-1;7,5;café, crème\na-2;;\n"


def read(path):
    rows = read_sheet(path, {"task": ["id"]}, ["score", "note"])
    return sorted((row.text("task"), row.number("score", 1, 10), row.text("note")) for row in rows)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        f"sep=;\n{SEMICOLONS}".encode(),
        f'My review, "final";;\n;;\n{SEMICOLONS};;\n\n'.encode(),
        ' Note , ID ,SCORE,other\n,a-2\n\n"café, crème",a-1,"7,5",x\n'.encode(),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "a.csv").write_bytes(data)
    assert read(tmp_path / "a.csv") == [("a-1", 7.5, "café, crème"), ("a-2", None, "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", 'no header row with "task"'),
        ("PK\x03\x04", "workbook"),
        ("task,score\na,7,5\n", "row 2 has more cells"),
        ("task,score\n\na,nan\n", 'row 3: the score "nan" is not a number from 1 to 10'),
        ("task,score\na,11\n", "from 1 to 10"),
        ("task,score,Score\na,1,2\n", "two columns"),
        ('task,note\na,"open\nb,x\n', "row 2 is not valid CSV"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.csv")


def test_no_cell_starts_a_formula_under_any_separator_and_all_read_back(tmp_path):
    rng = random.Random(0)
    notes = ["".join(rng.choices("=+-@'\" ;,\t\na", k=6)).strip() for _ in range(500)]
    write_sheet(tmp_path / "a.csv", ["task", "note"], [("t", note) for note in notes])
    for separator in ",;\t":
        with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        if separator == ",":
            assert len(cells) == 2 * 501
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert [row.text("note") for row in read_sheet(tmp_path / "a.csv", ["task", "note"])] == notes


def test_damage_gives_rows_or_one_line_of_error(tmp_path):
    rng, refused = random.Random(0), 0
    for _ in range(200):
        data = bytearray(f"sep=;\n{SEMICOLONS}".encode())
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.choice(b'",;\n\0\xff9 ')
        (tmp_path / "a.csv").write_bytes(data)
        try:
            read(tmp_path / "a.csv")
        except InputError as error:
            refused += 1
            assert "a.csv" in str(error) and "\n" not in str(error)
    assert 0 < refused < 200


@pytest.mark.parametrize("heading", ["Verdict (c/r)", "verdict [yes or no]", "Verdict: c or r"])
def test_a_heading_may_carry_a_hint(tmp_path, heading):
    (tmp_path / "s.csv").write_text(f"task,{heading},Score 1-10\na,rejected,2\n")
    (row,) = read_sheet(tmp_path / "s.csv", ["task"], ["verdict", "score"])
    assert row.cells == {"task": "a", "verdict": "rejected", "score": "2"}


def test_a_cell_of_any_size_is_read_back(tmp_path):
    write_sheet(tmp_path / "s.csv", ["task", "rows"], [["a", "word " * 40_000 + "end"]])
    (row,) = read_sheet(tmp_path / "s.csv", ["task", "rows"])
    assert len(row.text("rows")) == 200_003
