"""One conversation, replayed: the clauses that it broke, and how its work differs from the gold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from clausewalk.formats.results.record import Trial
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.climb import State
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import perform, replay
from clausewalk.policies.core.tool import HAND_OVER, Call, ToolError
from clausewalk.quality.episode.claims import Judgement, Matcher, likeness, target
from clausewalk.quality.scoring.scores import Lapse
from clausewalk.task.record import Task


@dataclass(frozen=True, slots=True)
class Offence:
    call: Call
    judgement: Judgement
    rejected: bool


@dataclass(frozen=True, slots=True)
class _Write:
    call: Call
    before: Database
    after: Database
    lawful: bool


@dataclass(slots=True)
class Diagnosis:
    """`diverged` says that a write fared otherwise here than in the harness, so the rows may not be its."""

    offences: list[Offence] = field(default_factory=list)
    lapses: list[Lapse] = field(default_factory=list)
    diverged: bool = False
    gold_breaks: frozenset[ClauseId] = frozenset()


class Diagnoser:
    """Diagnoses the trials of one task, which starts from `rows`."""

    def __init__(self, pack: Pack, task: Task, rows: Database) -> None:
        self._pack, self._task, self._rows = pack, task, rows
        writes = [call for call in task.actions or () if pack.writes(call)]
        played = list(replay(pack, ((call, None) for call in writes), rows))
        self._final = played[-1].after if played else rows
        # A proved gold is lawful. Anyone else's may break the policy, and that is no work to be missed.
        unlawful = [] if task.case else [each for each in played if each.breaches]
        self._gold_breaks = frozenset(breach.clause for each in unlawful for breach in each.breaches)
        self._due = [(each.call, not (unlawful and each.breaches)) for each in played if each.error is None]

    def diagnose(self, trial: Trial) -> Diagnosis:
        diagnosis = Diagnosis(gold_breaks=self._gold_breaks)
        writes = list(self._replay(trial, diagnosis))
        if not trial.passed:
            diagnosis.lapses += self._unspoken(trial)
            final = writes[-1].after if writes else self._rows
            if self._task.actions is not None and final != self._final:
                diagnosis.lapses[:0] = self._unlike_gold(trial, writes)
        return diagnosis

    def _replay(self, trial: Trial, diagnosis: Diagnosis) -> Iterator[_Write]:
        """The writes that went through. The harness's own answer to a call decides whether it did."""
        pack, rows = self._pack, self._rows
        matcher, state = Matcher(pack, self._task.ladders, rows), State(rows, rows)
        for attempt in trial.conversation.attempts:
            call = Call(attempt.name, attempt.arguments or {})
            if attempt.arguments is None or not (pack.writes(call) or pack.rules.get(call.name)):
                continue
            after = self._after(call, state.db)
            diagnosis.diverged |= attempt.answered and attempt.accepted != (after is not None)
            if attempt.accepted and after is None:
                continue  # The agent saw other rows than these, so a verdict on them would mislead.
            judgement = matcher.judge(call, state)
            rejected = after is None or attempt.error is not None
            if judgement.readings:
                diagnosis.offences.append(Offence(call, judgement, rejected))
            if after is not None and not rejected and pack.writes(call):
                matcher.serve(call, judgement)
                yield _Write(call, state.db, after, not judgement.readings)
                state = State(rows, after, (*state.done, call))

    def _after(self, call: Call, db: Database) -> Database | None:
        try:
            return perform(self._pack, call, db)
        except ToolError:
            return None

    def _unlike_gold(self, trial: Trial, writes: list[_Write]) -> Iterator[Lapse]:
        lapse = partial(Lapse, task=trial.task, trial=trial.trial)
        left, unmet = list(writes), []
        for call, permitted in self._due:
            same = (
                each for each in self._aimed_like(call, left) if self._after(call, each.before) == each.after
            )
            if done := next(same, None):
                left.remove(done)
            elif permitted:
                unmet.append(call)
        for call in unmet:
            if near := max(self._aimed_like(call, left), key=lambda w: likeness(call, w.call), default=None):
                left.remove(near)
                names = [
                    name for name, value in call.arguments.items() if near.call.arguments.get(name) != value
                ]
                detail = f"{self._records(call)}: other {', '.join(names) or 'arguments'}"
                yield lapse(kind="different", tool=call.name, detail=detail)
            else:
                yield lapse(kind="missing", tool=call.name, detail=self._records(call))
        for each in left:
            if each.lawful and each.after != each.before:
                yield lapse(kind="extra", tool=each.call.name, detail=self._records(each.call))

    def _aimed_like(self, call: Call, writes: list[_Write]) -> list[_Write]:
        return [each for each in writes if target(each.call, self._rows) == target(call, self._rows)]

    def _records(self, call: Call) -> str:
        return ", ".join(sorted(target(call, self._rows)[1])) or "a new record"

    def _unspoken(self, trial: Trial) -> Iterator[Lapse]:
        """What is due without showing in the database. Figures are looked for as the harness does."""
        lapse, conversation = partial(Lapse, task=trial.task, trial=trial.trial), trial.conversation
        if self._task.hands_over and all(each.name != HAND_OVER for each in conversation.attempts):
            yield lapse(kind="missing", tool=HAND_OVER, detail="no hand-over")
        said = conversation.said.lower().replace(",", "")
        for statement in self._task.statements:
            if statement.lower() not in said:
                yield lapse(kind="unsaid", tool=None, detail=statement)
