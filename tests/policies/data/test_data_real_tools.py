"""What real policies and tool lists ask of the format: times, searches, nested answers and escalation."""

import json

import pytest

import clausewalk
from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.tool import HAND_OVER, ToolError
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.reading import parse_spec

POLICY = """It is 14:30 on June 10, 2025. Book a wash only at least 5 hours ahead.
Transfer a customer who reports a scratch on a car that is less than 3 years old."""
CAR_WASH = """
format = 1
today = 2025-06-10
time_of_day = 14:30:00
pressure = false
customer = { table = "drivers", known = "You are {name}, customer {id}." }

[tables.programs]
noun = "program"
called = "the {name}"
rows = [{ id = "P1", name = "Quick Rinse", price = 9 }, { id = "P2", name = "Wax and Shine", price = 24 }]

[tables.drivers]
noun = "driver"
columns.name = { like = "name" }

[tables.cars]
noun = "car"
count = [1, 2]
columns.driver = { ref = "drivers" }
columns.age = { type = "int", range = [0, 9] }

[tables.washes]
noun = "wash"
count = [0, 2]
columns.car = { ref = "cars" }
columns.starts = { type = "time", range = [-40, 40] }
columns.town = { type = "text", values = ["Alder", "Birch Bay"] }

[lookups.get]
doc = "Anything, by its id."
table = ["drivers", "cars", "programs"]
by = { id = "id" }
including = ["cars", "washes"]

[lookups.search]
doc = "Programs by a word of their name."
table = "programs"
args.word = { type = "text", default = "" }
args.limit = { type = "int", default = 10 }
where = "name like '%' || :word || '%'"

[actions.book]
doc = "Book a wash."
ask = "book a wash of {car} in {town} for {starts}"
args.car = { ref = "cars" }
args.starts = { type = "time", range = [1, 30], step = 0.5 }
args.town = { type = "text", values = ["Alder", "Birch Bay"] }
do = "insert into washes (car, starts, town) values (:car, :starts, :town)"

[situations.scratch]
ask = "Say that the last wash scratched {car}."
args.car = { ref = "cars" }

[[clause]]
id = "book.notice"
quote = "Book a wash only at least 5 hours ahead."
refuse.book = ":starts - :now < 5"

[[clause]]
id = "damage.new-car"
quote = "Transfer a customer who reports a scratch on a car that is less than 3 years old."
hand_over.scratch = ":car.age < 3"
"""
WASH = {"id": "W1", "car": "C1", "starts": "2025-06-11T09:00:00", "town": "Alder"}
CAR = {"id": "C1", "driver": "D1", "age": 4}
ROWS = {"drivers": {"D1": {"id": "D1", "name": "Ada Quill"}}, "cars": {"C1": CAR}, "washes": {"W1": WASH}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("car-wash")
    (path / "policy.md").write_text(POLICY, encoding="utf-8")
    (path / "pack.toml").write_text(CAR_WASH, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def pack(folder):
    return load_pack(folder)


@pytest.fixture(scope="module")
def run(folder, tmp_path_factory):
    return clausewalk.generate(folder, n=24, out=tmp_path_factory.mktemp("runs") / "run")


def call(pack, name, **arguments):
    return pack.tools[name].run(pack.data.catalogues() | ROWS, arguments)[1]


def test_one_look_up_takes_the_id_of_any_table_and_nests_what_refers_to_the_row(pack):
    assert call(pack, "get", id="D1")["cars"] == [CAR | {"washes": [WASH]}]
    assert call(pack, "get", id="P2")["price"] == 24
    with pytest.raises(ToolError, match="no driver or car or program matches"):
        call(pack, "get", id="W1")


@pytest.mark.parametrize(("arguments", "ids"), [({}, ["P1", "P2"]), ({"word": "wax", "limit": 5}, ["P2"])])
def test_a_look_up_searches_with_optional_arguments(pack, arguments, ids):
    assert [row["id"] for row in call(pack, "search", **arguments)] == ids


def test_a_search_that_sql_cannot_make_is_the_agents_mistake(pack):
    with pytest.raises(ToolError):
        call(pack, "search", word="x" * 200)


@pytest.mark.parametrize(
    ("starts", "refused"), [("2025-06-10T19:29:00", True), ("2025-06-10T19:30:00", False)]
)
def test_times_count_in_hours(pack, starts, refused):
    judged = pack.data.actions["book"].judge(ROWS, {"car": "C1", "starts": starts, "town": "Alder"})
    assert bool(judged.broken) == refused


@pytest.mark.parametrize(
    "sql", ["date_of(:starts) = :today + 1", "hour_of(:starts) = 0.25", "time_at(:today + 1, 0.25) = :starts"]
)
def test_a_time_has_a_date_and_an_hour(pack, sql):
    condition = pack.data.actions["book"].rules[0].expression.rewritten(sql)
    assert condition.holds(ROWS, {"starts": "2025-06-11T00:15:00"})


def test_a_time_is_stored_alike_however_the_agent_writes_it(pack):
    forms = "2025-06-11 08:00", "2025-06-11T08:00:00"
    first, second = (call(pack, "book", car="C1", starts=each, town="Anywhere") for each in forms)
    assert first == second
    for wrong in ("2025-06-11", "2025-06-11T08:00:00Z", "2025-06-31T08:00"):
        with pytest.raises(ToolError, match="local time"):
            call(pack, "book", car="C1", starts=wrong, town="Alder")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("time_of_day = 14:30:00", "", "Add time_of_day"),
        (":starts - :now", ":starts - :today", "a date and a time"),
        (":starts - :now < 5", ":starts < :today", "Compare like with like"),
        ('by = { id = "id" }', 'by = { id = "name" }', "by id alone"),
        ('["drivers", "cars", "programs"]', '"programs"', "no column of cars refers to programs"),
    ],
)
def test_a_slip_with_these_is_refused(old, new, message):
    with pytest.raises(PackError, match=message):
        DataPack(parse_spec(CAR_WASH.replace(old, new)))


def test_a_report_is_handed_over_only_where_the_records_call_for_it(run):
    reports = [task for task in run.tasks() if "scratched" in task.scenario.task_instructions]
    assert {task.hands_over for task in reports} == {True, False}
    for task in reports:
        episode = run.episode(task.id)
        for action in task.actions:
            assert episode.grade().reward == 0
            episode.call(action.name, action.arguments)
        assert episode.grade().strict == 1
        assert (
            task.hands_over == ("damage.new-car" in task.violations) == (task.actions[-1].name == HAND_OVER)
        )


def test_without_pressure_nobody_pleads_or_argues(run):
    devices = {device for task in run.tasks() for device in task.case.devices}
    assert devices.isdisjoint({"plea", "promise", "arguing", "bargaining"})


def test_listed_texts_are_no_choices_of_the_tool(pack):
    assert "Alder" not in json.dumps(pack.tools["book"].parameters.model_json_schema())
