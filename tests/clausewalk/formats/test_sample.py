"""Reading the sample database that the model author follows."""

import json
import random

import pytest

from clausewalk.formats.sample import read_sample
from clausewalk.plumbing.errors import InputError

SHEET = (
    "user_id,name,zip,credit,member,cards,note\n"
    '17,"{\'first\': \'Zoë\', \'last\': ""O\'Neil""}",02110,12.5,True,"[""c1""]",\n'
    "18,\"{'first': 'Bo', 'last': None}\",78750,3,false,[],[moved] away\n"
)
USERS = {
    "17": {
        "user_id": "17", "name": {"first": "Zoë", "last": "O'Neil"}, "zip": "02110", "credit": 12.5,
        "member": True, "cards": ["c1"], "note": None,
    },
    "18": {
        "user_id": "18", "name": {"first": "Bo", "last": None}, "zip": "78750", "credit": 3,
        "member": False, "cards": [], "note": "[moved] away",
    },
}  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_csv_cells_become_numbers_lists_and_objects(tmp_path, encoding):
    (tmp_path / "users.CSV").write_bytes(f"Our users\n\n{SHEET}".replace("\n", "\r\n").encode(encoding))
    (tmp_path / "._users.csv").write_bytes(b"\0\5")
    assert read_sample(tmp_path) == {"users": USERS}


def test_semicolons_decimal_commas_and_an_index_column_read_like_a_clean_table(tmp_path):
    (tmp_path / "orders.csv").write_text(";item;order_id;total\n0;lamp, red;A1;12,50\n")
    assert read_sample(tmp_path) == {"orders": {"A1": {"item": "lamp, red", "order_id": "A1", "total": 12.5}}}


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1,300.50", 1300.5), ("1.300,50", 1300.5), ("1 300,50", 1300.5), ("1.3E+03", 1300), ("n/a", None)],
)
def test_a_number_is_read_in_any_form_that_has_one_meaning(tmp_path, cell, value):
    (tmp_path / "orders.csv").write_text(f'id,total,weight\n,EUR,kg\nA1,"{cell}","1,300"\nA2,5,7\n')
    orders = read_sample(tmp_path)["orders"]
    assert list(orders.values()) == [
        {"id": "A1", "total": value, "weight": "1,300"},
        {"id": "A2", "total": 5, "weight": "7"},
    ]


def test_json_rows_may_be_listed_keyed_or_in_a_file_a_table(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/users.json").write_text(json.dumps(USERS))
    (tmp_path / "listed.json").write_text(json.dumps({"users": list(USERS.values())}))
    assert read_sample(tmp_path / "folder") == read_sample(tmp_path / "listed.json") == {"users": USERS}


def test_a_large_database_is_cut_to_a_few_short_rows(tmp_path):
    row = {"dates": {f"05-{day:02}": {"seats": day} for day in range(1, 31)}, "stops": list(range(9))}
    (tmp_path / "db.json").write_text(json.dumps({"trips": {f"T{n}": row for n in range(500)}}))
    trips = read_sample(tmp_path)["trips"]
    assert list(trips) == ["T0", "T1", "T2"]
    assert (list(trips["T0"]["dates"]), trips["T0"]["stops"]) == (
        ["05-01", "05-02", "05-29", "05-30"],
        [0, 1, 2, 3],
    )


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("db.json", "[1]", "not a database"),
        ("db.json", '{"users": 3}', '"users" is not a table'),
        ("db.json", '{"users": {}}', "no rows"),
        ("db.json", '{"users": [{"a": NaN}]}', "NaN"),
        ("db.json", '{"users": [{"a": %s}]}' % ("[" * 30 + "]" * 30), "20 levels"),
        ("db.json", '{"users": [{"a": "%s"}]}' % ("x" * 70_000), "60,000 characters"),
        ("users.csv", "17,3\n18,4\n", "no header row"),
        ("users.csv", "id,cards\n17,\"['c1'\"\n", "row 2: the cards"),
    ],
    ids=range(8),
)
def test_a_bad_sample_is_named_with_its_cause(tmp_path, name, text, says):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{says}"):
        read_sample(tmp_path / name)


@pytest.mark.parametrize(("name", "text"), [("users.csv", SHEET), ("db.json", json.dumps({"users": USERS}))])
def test_a_damaged_sample_is_read_or_refused_but_never_crashes(tmp_path, name, text):
    rng, refused = random.Random(name), 0
    for _ in range(200):
        data = bytearray(text.encode())
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(data))
            data[start : start + rng.randint(0, 8)] = bytes(
                rng.choices(b"\"',;[]{}\n\\-1e.x", k=rng.randint(0, 3))
            )
        (tmp_path / name).write_bytes(data)
        try:
            json.dumps(read_sample(tmp_path / name), allow_nan=False)
        except InputError:
            refused += 1
    assert 0 < refused < 200


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("id,name,2fa_on\nU1,Ann Lee,yes\nU2,Bob Ray,no\n", {"id": "U1", "name": "Ann Lee", "2fa_on": "yes"}),
        ("sku,2023,2024\nS1,10,12\nS2,5,6\n", {"sku": "S1", "2023": 10, "2024": 12}),
        ('id,"Weight, kg",%\nA1,5,1\nA2,6,2\n', {"id": "A1", "Weight, kg": 5, "%": 1}),
        ("id;Weight, kg\nA1;5,5\nA2;6\n", {"id": "A1", "Weight, kg": 5.5}),
        ("order,product\nA1,Drill\nA1,Saw\n", {"order": "A1", "product": "Drill"}),
    ],
)
def test_the_first_row_is_the_header_and_no_row_is_lost(tmp_path, text, first):
    (tmp_path / "t.csv").write_text(text)
    rows = list(read_sample(tmp_path / "t.csv")["t"].values())
    assert (len(rows), rows[0]) == (2, first)


def test_a_toml_database_reads_like_json(tmp_path):
    (tmp_path / "db.toml").write_text('[[bills]]\nbill_id = "B1"\ndue = 2025-01-31\n')
    assert read_sample(tmp_path) == {"bills": {"B1": {"bill_id": "B1", "due": "2025-01-31"}}}
