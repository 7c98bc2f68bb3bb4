"""An agent must be able to look up each fact that decides a verdict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import Tool, ToolError
from clausewalk.policies.data.lookups import Lookup
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.sandbox import Read
from clausewalk.policies.data.templates import slots
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Fact, Task

CHECK = "look-ups"
# Of the ways to fill a look-up's arguments from a row, and of the tasks in which a field is sought.
MOST_CALLS, MOST_TRIES = 60, 5


def hidden_columns(data: DataPack) -> Iterator[Finding]:
    for action in data.actions.values():
        named = {action.arguments[name].table or "" for name in action.asked} - {""}
        by_id = {name for name in named - {data.customer.name} if not data.tables[name].spec.called}
        found = _findable(data, by_id)
        for table in sorted(name for name in named if (name, "id") not in found):
            detail = (
                f"{data.source}: {action.name} needs an id of {table}, which the customer may not give and "
                "no look-up leads to. Show those rows in a look-up that `customer.known` is enough for."
            )
            yield Finding(check=CHECK, detail=detail)
        for rule in action.rules:
            for table, column in sorted(rule.expression.reads - found):
                problem = "no look-up shows"
                if (table, column) in data.visible:
                    problem = "is shown only by look-ups whose arguments the agent cannot know"
                detail = (
                    f"{data.source}: {rule.expression.key} reads {table}.{column}, which {problem}. "
                    "Show it in one of `lookups`, or have the customer say it with `says`."
                )
                yield Finding(check=CHECK, clause=rule.clause, detail=detail)


def _findable(data: DataPack, by_id: set[str]) -> set[Read]:
    """The columns that an agent can learn from what the customer knows, and from ids of these tables."""
    found = {(data.customer.name, name) for name in slots(data.spec.customer.known)}
    found |= {(table, "id") for table in by_id}
    described = {(name, slot) for name, t in data.tables.items() for slot in slots("".join(t.spec.called))}
    found |= {(table, name) for table, name in described if name == "id"}
    while True:
        usable = [each for each in data.lookups.values() if _can_be_called(each, found, described)]
        more = {cell for lookup in usable for cell in lookup.shows}
        columns = (data.tables[table].columns.get(name) for table, name in found | more)
        more |= {(column.table, "id") for column in columns if column and column.table}
        if more <= found:
            return found
        found |= more


def _can_be_called(lookup: Lookup, found: set[Read], described: set[Read]) -> bool:
    """An id must have been found. Another argument may also be in a description, or be tried out."""
    table = lookup.views[0].table.name
    for path in lookup.by.values():
        if path.head == "id" and not path.steps:
            is_known = any((view.table.name, "id") in found for view in lookup.views)
        elif path.value.table:
            is_known = (path.value.table, "id") in found
        else:
            cell = path.steps[-1] if path.steps else (table, path.head)
            is_known = cell in found or cell in described or path.value.kind != "text"
        if not is_known:
            return False
    return True


def hidden_facts(pack: Pack, tasks: Sequence[Task]) -> Iterator[Finding]:
    """A Python look-up is tried with the values of the fact's row, so a miss is only a warning."""
    sightings: dict[tuple[str, str], list[bool]] = {}
    for task in tasks:
        for fact in (fact for decision in task.decisions or () for fact in decision.because):
            names = [name for name in fact.field.split(".") if not any(map(str.isdigit, name))]
            seen = sightings.setdefault((fact.table, ".".join(names)), [])
            if not any(seen) and len(seen) < MOST_TRIES:
                seen.append(
                    any(_shows(tool, fact, task.rows) for tool in pack.domain.tools if not tool.writes)
                )
    for (table, field), seen in sightings.items():
        if not any(seen):
            detail = (
                f"{pack.folder}/tools.py: {table}.{field} decides a verdict, "
                "but no look-up was seen to show it. Add one."
            )
            yield Finding(check=CHECK, detail=detail, severity="warning")


def _shows(tool: Tool, fact: Fact, rows: Database) -> bool:
    row, wanted = rows[fact.table][fact.id], leaves(fact.value, fact.field.rpartition(".")[2])
    keys = [fact.id, *fact.field.split("."), *(each for each in row.values() if isinstance(each, str))]
    keys += [key for each in row.values() if isinstance(each, dict) for key in each]
    required = [name for name, field in tool.parameters.model_fields.items() if field.is_required()]
    choices = [[row[name]] if name in row else keys for name in required]
    for values in islice(product(*choices), MOST_CALLS):
        with suppress(ToolError, PackError):
            answer: Any = tool.run(rows, dict(zip(required, values, strict=True)))[1]
            if answer == fact.value or all(each in leaves(answer) for each in wanted):
                return True
    return False
