"""Order without a case: would an agent that did the gold's work in another order end elsewhere?"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import replay
from clausewalk.policies.core.tool import Call
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding

# Each pair costs a replay, and no conversation holds more writes than this.
MAX_WRITES = 12


def check(subject: Subject) -> list[Finding] | None:
    """Whether the description fixes the order cannot be read here, so each is for a person to settle."""
    if not subject.replayable:
        return None
    return [Finding(check="unique", detail=each, severity="warning") for each in _problems(subject)]


def _problems(subject: Subject) -> Iterator[str]:
    sound = [step.call for step in subject.played if not (step.error or step.breaches)]
    writes = [call for call in sound if subject.pack.writes(call)][:MAX_WRITES]
    pack = subject.pack.in_tau1() if subject.graded.first_generation else subject.pack
    final = _lawful_end(pack, subject, writes)

    def ends_elsewhere(changes: dict[int, Call]) -> bool:
        calls = [changes.get(position, call) for position, call in enumerate(writes)]
        return final is not None and _lawful_end(pack, subject, calls) not in (None, final)

    for position, call in enumerate(writes):
        lists = [key for key in sorted(pack.tools[call.name].ordered) if len(call.arguments.get(key, ())) > 1]
        reversals = [[key] for key in lists]
        if len(lists) > 1:
            reversals.append(lists)  # lists that pair up by position are lawful only when reversed together
        for keys in reversals:
            backwards = {key: call.arguments[key][::-1] for key in keys}
            if ends_elsewhere({position: Call(call.name, call.arguments | backwards)}):
                yield (
                    f"The order of {' and '.join(keys)} in {call.name} reaches the database. "
                    "Unless the customer dictates it, a correct agent can fail."
                )
                break
    for (first, one), (second, other) in combinations(enumerate(writes), 2):
        if ends_elsewhere({first: other, second: one}):
            yield (
                f"The gold's writes {first + 1} ({one.name}) and {second + 1} ({other.name}) are as lawful "
                "the other way round, with another result. Unless the description fixes their order, a "
                "correct agent can fail."
            )
            return


def _lawful_end(pack: Pack, subject: Subject, calls: Sequence[Call]) -> object | None:
    db = subject.task.rows
    for step in replay(pack, [(call, None) for call in calls], db):
        if step.error or step.breaches:
            return None
        db = step.after
    return db
