"""What the gate says about a task."""

from typing import Literal

from pydantic import BaseModel

from clausewalk.policies.core.clause import ClauseId

Severity = Literal["error", "warning"]


class Finding(BaseModel):
    """`detail` is a sentence that says what to fix. A generated task is rejected for a warning too."""

    check: str
    detail: str
    clause: ClauseId | None = None
    severity: Severity = "error"
