"""What the model author replies, and how a reply becomes rows and calls.

Strict providers allow no open object in a schema, so a row is a list of fields, or else JSON in a string.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, FiniteFloat
from pydantic_core import from_json

from clausewalk.llm.model import at_most
from clausewalk.plumbing.errors import suggestion
from clausewalk.plumbing.json_files import too_deep
from clausewalk.policies.core.database import MAX_ROW_DEPTH, Database
from clausewalk.policies.core.tool import HAND_OVER, Call, Tool


class Unreadable(ValueError):
    """The message is a complaint that the model can act on."""


class Field(BaseModel):
    name: str = at_most(characters=60)
    value: Annotated[str, at_most(characters=200)] | bool | int | FiniteFloat


class FreeRow(BaseModel):
    table: str = at_most(characters=60)
    id: str = at_most(characters=60)
    fields: list[Field] = at_most(items=12)


class SampledRow(BaseModel):
    table: str = at_most(characters=60)
    id: str = at_most(characters=60)
    json_object: str  # a row may be longer than any bound that llama.cpp takes


class Action(BaseModel):
    tool: str = at_most(characters=80)
    json_arguments: str = at_most(characters=1900)


class Story(BaseModel):
    persona: str = at_most(characters=200)
    reason_for_call: str = at_most(characters=300)
    known_info: str = at_most(characters=600)
    unknown_info: str = at_most(characters=300)
    task_instructions: str = at_most(characters=1900)
    expected: list[Annotated[str, at_most(characters=300)]] = at_most(items=12)


class FreeRows(BaseModel):
    rows: list[FreeRow] = at_most(items=8)


class SampledRows(BaseModel):
    rows: list[SampledRow] = at_most(items=30)


# The last base's fields come first: the facts are fixed before the story, and the answer after both.
class FreeDraft(Story, FreeRows):
    pass


class SampledDraft(Story, SampledRows):
    pass


class ReplayedDraft(SampledDraft):
    actions: list[Action] = at_most(items=10)


Draft = FreeDraft | SampledDraft


def rows_of(draft: Draft, sample: Database | None) -> Database:
    """With a sample, every one of its tables, and in each row the fields that all its rows have."""
    db: Database = {table: {} for table in sample or ()}
    for row in draft.rows:
        where = f'The row "{row.id}" of "{row.table}"'
        if not row.table.strip() or not row.id.strip():
            raise Unreadable("Every row needs a table and an id.")
        if sample is not None and row.table not in sample:
            raise Unreadable(f'There is no table "{row.table}". The tables are {", ".join(sample)}.')
        if row.id in db.setdefault(row.table, {}):
            raise Unreadable(f"{where} is given twice.")
        if isinstance(row, FreeRow):
            record = {field.name: field.value for field in row.fields}
        else:
            record = _object(row.json_object, where)
        patterns = list(sample[row.table].values()) if sample else []
        names = patterns[0] if patterns else {}
        usual = [name for name in names if all(each.get(name) is not None for each in patterns)]
        if missing := [name for name in usual if name not in record]:
            raise Unreadable(f"{where} lacks {', '.join(missing)}, which the sample's rows have.")
        db[row.table][row.id] = record
    return db


def gold_of(draft: Draft, tools: Mapping[str, Tool]) -> list[Call] | None:
    """Without look-ups: the harness would demand each one of an agent in a task with a hand-over."""
    if not isinstance(draft, ReplayedDraft):
        return None
    calls = []
    for action in draft.actions:
        if action.tool not in tools:
            raise Unreadable(f'There is no tool "{action.tool}".{suggestion(action.tool, tools)}')
        if tools[action.tool].writes or action.tool == HAND_OVER:
            calls.append(Call(action.tool, _object(action.json_arguments, f"The call to {action.tool}")))
    if any(call.name == HAND_OVER for call in calls[:-1]):
        raise Unreadable(f"Nothing can follow {HAND_OVER}. Make it the last action.")
    return calls


def _object(text: str, where: str) -> dict[str, Any]:
    try:
        value = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise Unreadable(f"{where} is not valid JSON ({error}).") from None
    if not isinstance(value, dict) or too_deep(value, MAX_ROW_DEPTH):
        raise Unreadable(f"{where} must be one JSON object, at most {MAX_ROW_DEPTH} levels deep.")
    return value
