"""What customers say of themselves, which two requests of one task must not contradict."""

from typing import NamedTuple

from clausewalk.policies.data.tasks.pairs import Pair


class Said(NamedTuple):
    """One of an action's `says`. The `value` is None where the pair turns it, and so depends on the side."""

    name: str
    options: frozenset[str]
    value: str | None

    def contradicts(self, other: "Said") -> bool:
        """Two actions' `says` are one topic if they have one name, and two or more values in common."""
        is_one_topic = self.name == other.name and len(self.options & other.options) > 1
        return is_one_topic and (self.value is None or self.value != other.value)


def said_in(pair: Pair) -> list[Said]:
    turned = "" if pair.knob.table else pair.knob.name
    return [
        Said(name, frozenset(kind.options), None if name == turned else values[name])
        for action, values in pair.calls
        for name, kind in action.says.items()
    ]
