"""An agent must be able to look up each fact that decides a verdict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import Tool, ToolError
from clausewalk.policies.data.pack import DataPack
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Fact, Task

CHECK = "look-ups"
# Of the ways to fill a look-up's arguments from a row, and of the tasks in which a field is sought.
MOST_CALLS, MOST_TRIES = 60, 5


def hidden_columns(data: DataPack) -> Iterator[Finding]:
    for rule in data.rules:
        for table, column in sorted(rule.expression.reads - data.visible):
            detail = (
                f"{data.source}: {rule.expression.key} reads {table}.{column}, which no look-up shows. "
                "Show it in one of `lookups`, or have the customer say it with `says`."
            )
            yield Finding(check=CHECK, clause=rule.clause, detail=detail)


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
