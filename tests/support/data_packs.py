"""The built-in data packs, edited copies of them, and rows to try their rules on."""

from datetime import date, timedelta
from functools import cache

from clausewalk.policies.core.pack_code import BUILT_IN
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.reading import SPEC, parse_spec

DATA_PACKS = sorted(path.parent.name for path in BUILT_IN.glob(f"*/{SPEC}"))
OVERDUE = 'refuse.renew_loan = ":today > :loan_id.due"'


def pack_text(name):
    return (BUILT_IN / name / SPEC).read_text(encoding="utf-8")


@cache
def built_in(name):
    return DataPack(parse_spec(pack_text(name)))


def edited(*replacements, more=""):
    """The library with each (old, new) replaced once, and `more` added at the end."""
    text = pack_text("library")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    return DataPack(parse_spec(text + more, "mine/pack.toml"), source="mine/pack.toml")


def rule_edit(sql):
    """For `edited`: other SQL for the clause renew.overdue."""
    return OVERDUE, f"refuse.renew_loan = '''{sql} '''"


def days(name, offset):
    return (date.fromisoformat(built_in(name).today) + timedelta(offset)).isoformat()


def database(name, plain, changes):
    """`plain` has, by table, the id and cells of an unremarkable row. `changes` has cells by id.

    An id is of the table whose plain id has its letters. One that `plain` lacks adds a row.
    """
    db = built_in(name).catalogues()
    by_letters = {row["id"].rstrip("0123456789"): table for table, row in plain.items()}
    for key in dict.fromkeys([*(row["id"] for row in plain.values()), *changes]):
        table = by_letters[key.rstrip("0123456789")]
        db[table][key] = plain[table] | {"id": key} | changes.get(key, {})
    return db


def library_rows(**changes):
    loan = {"member": "M1", "book": "B103", "status": "out", "posted": "2025-06-01", "renewals": 0}
    plain = {
        "members": {"id": "M1", "name": "Ada Quill", "tier": "T1", "joined": "2025-01-01"},
        "loans": {"id": "L1", **loan, "due": "2025-06-22", "traced": False},
        "fees": {"id": "F1", "member": "M1", "charged": "2025-05-01", "amount": 5, "status": "unpaid"},
    }
    return database("library", plain, changes)


def outcome(name, action, db, values):
    """The clauses that a call breaks or that put the agent under a duty, and its right amounts."""
    judged = built_in(name).actions[action].judge(db, values)
    assert judged.rejection is None
    rules = [*judged.broken, *(rule for rule, _ in judged.duties)]
    return [rule.clause for rule in rules], dict(judged.amounts)
