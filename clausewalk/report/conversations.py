"""The conversations that the scores page holds, each with its faults."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from clausewalk.formats.results.endings import NOT_THE_AGENTS
from clausewalk.formats.results.record import Trial
from clausewalk.plumbing.files import MIB
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.scores import AgentScore, Broken, Lapse
from clausewalk.report.page import embedded
from clausewalk.task.record import Task

# The page is one file, which a browser should open at once.
MAX_CONVERSATIONS, MAX_BYTES = 2000, 32 * MIB
# A look-up's answer is most of a conversation's size, and the least of what went wrong in it.
MAX_ANSWER = 600
FACETS = "agent", "outcome", "fault", "tested", "task"
_LAPSES = {
    "missing": "left undone",
    "different": "done differently",
    "extra": "done unasked",
    "unsaid": "never stated",
    "listed": "only listed among others",
}


@dataclass(frozen=True)
class _Played:
    agent: str
    trial: Trial
    task: Task | None
    breaches: list[Broken]
    lapses: list[Lapse]

    @property
    def outcome(self) -> str:
        if self.trial.ending in NOT_THE_AGENTS:
            return "crashed"
        if not self.trial.passed:
            return "failed"
        return "passed, not strictly" if self.breaches or self.lapses else "passed"

    @property
    def faults(self) -> list[dict[str, Any]]:
        """In order. Each has a `subject`, a clause or a tool, and a `name` that adds what befell it.

        As in the tables, a conversation that broke a clause has not "only tried" to.
        """
        broken = {each.clause for each in self.breaches if not each.rejected}
        named: list[tuple[Broken | Lapse, str, str]] = [
            *((b, b.clause, "broken" if b.clause in broken else "only tried") for b in self.breaches),
            *((lapse, lapse.tool or "a figure", _LAPSES[lapse.kind]) for lapse in self.lapses),
        ]
        return [
            fault.model_dump() | {"subject": subject, "name": f"{subject}: {what}"}
            for fault, subject, what in sorted(named, key=lambda each: each[0].message)
        ]


@dataclass
class Conversations:
    """`entries` are what the list shows, and `bodies` what an open conversation does. Both are JSON."""

    total: int
    entries: list[Markup] = field(default_factory=list)
    bodies: list[Markup] = field(default_factory=list)
    facets: dict[str, set[str]] = field(default_factory=lambda: {name: set() for name in FACETS})


def failures_first(agent_runs: Sequence[AgentRun], agents: Sequence[AgentScore]) -> Conversations:
    scores = {agent.name: agent for agent in agents}
    played = [each for run in agent_runs if run.name in scores for each in _played(run, scores[run.name])]
    order = "failed", "passed, not strictly", "crashed", "passed"
    # A breach that the gold shares says less about the agent, so its own come first.
    played.sort(
        key=lambda each: (
            order.index(each.outcome),
            not each.breaches,
            any(breach.in_gold for breach in each.breaches),
        )
    )
    held, size = Conversations(len(played)), 0
    for number, each in enumerate(played[:MAX_CONVERSATIONS]):
        body = embedded(_body(each))
        size += len(body)
        if size > MAX_BYTES:
            break
        entry = _entry(each, number)
        for name, values in entry["facets"].items():
            held.facets[name].update(values)
        held.entries.append(embedded(entry))
        held.bodies.append(body)
    return held


def _played(run: AgentRun, score: AgentScore) -> Iterator[_Played]:
    breaches: dict[tuple[str, int], list[Broken]] = defaultdict(list)
    lapses: dict[tuple[str, int], list[Lapse]] = defaultdict(list)
    for breach in score.breaches or ():
        breaches[breach.task, breach.trial].append(breach)
    for lapse in (*(score.undone or ()), *(score.extra or ()), *(score.listed or ())):
        lapses[lapse.task, lapse.trial].append(lapse)
    for trial in run.results.trials:
        key = trial.task, trial.trial
        yield _Played(run.name, trial, run.tasks.get(trial.task), breaches[key], lapses[key])


def _entry(played: _Played, number: int) -> dict[str, Any]:
    trial, task = played.trial, played.task
    faults = played.faults
    opening = next((line.text for line in trial.conversation.messages if line.role == "customer"), "")
    digits = trial.task.rpartition("-")[2]
    return {
        "id": f"{played.agent}/{trial.task}/{trial.trial}",
        "number": number,
        "index": int(digits) if digits.isdecimal() else None,
        "trial": trial.trial,
        "gist": opening[:200],
        "faults": list(dict.fromkeys(each["name"] for each in faults)),
        "facets": {
            "agent": [played.agent],
            "outcome": [played.outcome],
            "fault": sorted({each[key] for each in faults for key in ("subject", "name")}),
            "tested": task.violations if task else [],
            "task": [trial.task],
        },
    }


def _body(played: _Played) -> dict[str, Any]:
    trial, task = played.trial, played.task
    calls = defaultdict(list)
    for attempt in trial.conversation.attempts:
        call = {
            "name": attempt.name,
            "arguments": attempt.arguments or {},
            "rejected": attempt.error is not None,
        }
        calls[attempt.place].append(
            call | {"answer": attempt.answer[:MAX_ANSWER], "length": len(attempt.answer)}
        )
    lines = [
        {"place": place, "role": line.role, "text": line.text, "calls": calls[place]}
        for place, line in enumerate(trial.conversation.messages)
        if line.role != "tool"
    ]
    return {
        "lines": lines,
        "ending": None if trial.ending == "finished" else f"{trial.ending} ({trial.error or trial.reason})",
        "faults": played.faults,
        "task": task and task.model_dump(include={"actions", "statements", "expected", "alignment"}),
        "text": task.scenario.text if task else "",
    }
