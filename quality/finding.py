"""What the gate says about a task."""

from typing import Literal

from pydantic import BaseModel

from clausewalk.policies.core.clause import ClauseId
from clausewalk.task.record import Fact

Severity = Literal["error", "warning"]


class Finding(BaseModel):
    """`detail` says what to fix. `because` and `changed` are the facts that broke a clause, as in `Decision`.

    A generated task is rejected for a warning too.
    """

    check: str
    detail: str
    clause: ClauseId | None = None
    severity: Severity = "error"
    because: list[Fact] = []
    changed: list[Fact] = []
