import pytest

from clausewalk.policies.core.query import NoSingleAnswer, Query, answer

ROOMS = [
    {"id": "a", "kind": "double", "price": 90},
    {"id": "b", "kind": "double", "price": 70},
    {"id": "c", "kind": "single", "price": 70},
    {"id": "d", "kind": "suite", "price": 200.1},
]
DOUBLES = (("kind", "==", "double"),)


def run(**fields):
    return answer(Query("rooms", **fields), {}, {"rooms": lambda db: ROOMS})


@pytest.mark.parametrize(
    ("fields", "value"),
    [
        ({"where": (("kind", "==", "single"),)}, "c"),
        ({"where": DOUBLES, "by": "price"}, "b"),
        ({"where": DOUBLES, "by": "price", "rank": 2}, "a"),
        ({"by": "price", "highest": True}, "d"),
        ({"where": DOUBLES, "gives": "all"}, ["a", "b"]),
        ({"gives": "sum", "take": "price"}, 430.1),
    ],
)
def test_a_query_gives_its_single_answer(fields, value):
    assert run(**fields) == value


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"where": DOUBLES}, "fits 2 rows"),
        ({"where": (("price", "<", 70),)}, "fits no row"),
        ({"by": "price"}, "tie"),
        ({"by": "price", "rank": 3}, "tie"),
        ({"where": DOUBLES, "by": "price", "rank": 3}, "only 2"),
        ({"by": "floor"}, "missing"),
        ({"arguments": {"hotel": 1}}, "cannot be run"),
        ({"where": (("price", "<", "low"),)}, "cannot be run"),
    ],
)
def test_a_query_without_one_answer_says_why(fields, cause):
    with pytest.raises(NoSingleAnswer, match=cause):
        run(**fields)
