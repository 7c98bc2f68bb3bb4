"""The tools of a policy that has none of its own: read and change the task's rows, and hand over."""

from itertools import count
from typing import Any

from clausewalk.policies.core.database import Database, DraftTable, Row
from clausewalk.policies.core.tool import ToolError, tool


@tool()
def list_records(db: Database) -> dict[str, list[str]]:
    """The ids of the records on file for this conversation, by table."""
    return {table: list(rows) for table, rows in db.items()}


@tool()
def get_record(db: Database, table: str, record_id: str) -> Row:
    """One record."""
    return _record(db, table, record_id)


# The harness's judge is shown answers without their calls, so a write's answer says what was written.
@tool(writes=True)
def update_record(db: Database, table: str, record_id: str, changes: dict[str, Any]) -> Row:
    """Carry out a change by setting fields of a record, new or existing. No other record is touched."""
    record = _record(db, table, record_id)
    record.update(changes)
    return {"table": table, "record_id": record_id, "changed": changes, "record": record}


@tool(writes=True)
def add_record(db: Database, table: str, fields: dict[str, Any]) -> Row:
    """File something new, such as a charge, a refund or a message sent, in a new or existing table."""
    rows = db.setdefault(table, DraftTable({}))
    record_id = next(f"new-{number}" for number in count(1) if f"new-{number}" not in rows)
    rows[record_id] = fields
    return {"table": table, "record_id": record_id, "added": fields}


@tool()
def transfer_to_human_agents(db: Database, summary: str) -> str:
    """Hand the customer over to a human, with a summary of the matter."""
    return "The customer was handed over."


RECORD_TOOLS = (list_records, get_record, update_record, add_record, transfer_to_human_agents)


def _record(db: Database, table: str, record_id: str) -> Row:
    if record_id not in db.get(table, ()):
        raise ToolError(f"{table} has no record {record_id}; list_records names them all")
    record: Row = db[table][record_id]
    return record
