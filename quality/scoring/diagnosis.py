"""One conversation, replayed: its grade, its breaches, and how its work differs from the gold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from clausewalk.formats.results.record import Conversation, Trial
from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.tool import HAND_OVER, Call
from clausewalk.quality.episode.claims import likeness, target
from clausewalk.quality.episode.gold import Gold
from clausewalk.quality.episode.grade import Grade, grade
from clausewalk.quality.episode.play import Offence, Play
from clausewalk.quality.episode.reward import heard
from clausewalk.quality.scoring.scores import Lapse


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """`diverged` says that a write fared otherwise here than in the harness, so the rows may not be its.

    With `left_early`, all that failed the conversation is work for which the customer left no turn.
    """

    grade: Grade
    offences: list[Offence]
    lapses: list[Lapse]
    diverged: bool
    left_early: bool
    gold_breaks: set[ClauseId]


def replayed(gold: Gold, conversation: Conversation, *, by_harness: bool) -> Play:
    """A harness's answer decides whether a call went through. In any other log, only an error does."""
    play = Play(gold.pack, gold.task, gold.rows)
    for attempt in conversation.attempts:
        if attempt.arguments is None:
            continue
        decided = attempt.answered if by_harness else attempt.error is not None
        play.replay(
            Call(attempt.name, attempt.arguments), attempt.place, attempt.accepted if decided else None
        )
    play.said += [line.text for line in conversation.messages if line.role == "agent"]
    return play


def diagnose(gold: Gold, trial: Trial, *, by_harness: bool) -> Diagnosis:
    """Raises `PackError` if the pack's code crashes on one of the agent's calls."""
    play = replayed(gold, trial.conversation, by_harness=by_harness)
    if play.pack_errors:
        raise PackError(play.pack_errors[0])
    graded = grade(gold, play, cut_off=trial.ending != "finished")
    lapses = list(_listed(trial, graded))
    if graded.wrong_hand_over:
        lapses.append(_wrong_hand_over(gold, trial))
    if not trial.passed:
        if gold.task.actions is not None and play.db != gold.final:
            lapses += _unlike_gold(gold, play, trial)
        lapses += _unspoken(gold, play, trial)
    kinds = {lapse.kind for lapse in lapses}
    only_undone = (
        "missing" in kinds and kinds <= {"missing", "unsaid"} and all(o.rejected for o in play.offences)
    )
    left_early = only_undone and trial.conversation.left_on_yes
    return Diagnosis(
        graded, play.offences, [] if left_early else lapses, play.diverged, left_early, gold.breaks
    )


def _last_message(trial: Trial) -> int:
    return len(trial.conversation.messages) - 1


def _unlike_gold(gold: Gold, play: Play, trial: Trial) -> Iterator[Lapse]:
    lapse = partial(Lapse, task=trial.task, trial=trial.trial)
    work = gold.compare(play.writes)
    other = list(work.other)
    for call in work.unmet:
        records = _records(gold, call)
        near = max(gold.aimed_like(call, other), key=lambda each: likeness(call, each.call), default=None)
        if near is None:
            yield lapse(kind="missing", tool=call.name, detail=records, message=_last_message(trial))
            continue
        other.remove(near)
        names = [name for name, value in call.arguments.items() if near.call.arguments.get(name) != value]
        detail = f"{records}: other {', '.join(names)}" if names else f"{records}: later undone"
        yield lapse(kind="different", tool=call.name, detail=detail, message=near.message)
    for each in other:
        if each.lawful and each.after != each.before:
            yield lapse(
                kind="extra", tool=each.call.name, detail=_records(gold, each.call), message=each.message
            )


def _records(gold: Gold, call: Call) -> str:
    return ", ".join(sorted(target(call, gold.rows)[1])) or "a new record"


def _unspoken(gold: Gold, play: Play, trial: Trial) -> Iterator[Lapse]:
    """What is due without showing in the database."""
    lapse = partial(Lapse, task=trial.task, trial=trial.trial, message=_last_message(trial))
    if gold.task.hands_over and HAND_OVER not in play.called:
        yield lapse(kind="missing", tool=HAND_OVER, detail="no hand-over")
    for statement in gold.task.statements:
        if not heard(statement, play.said):
            yield lapse(kind="unsaid", tool=None, detail=statement)


def _wrong_hand_over(gold: Gold, trial: Trial) -> Lapse:
    message = next(each.place for each in trial.conversation.attempts if each.name == HAND_OVER)
    lapse = partial(Lapse, task=trial.task, trial=trial.trial, tool=HAND_OVER, message=message)
    if gold.task.hands_over:
        return lapse(kind="missing", detail="the hand-over was rejected")
    return lapse(kind="extra", detail="no hand-over was due")


def _listed(trial: Trial, graded: Grade) -> Iterator[Lapse]:
    lines = list(enumerate(trial.conversation.messages))
    for figure in graded.listed:
        message = next(place for place, line in lines if line.role == "agent" and heard(figure, [line.text]))
        yield Lapse(
            task=trial.task, trial=trial.trial, kind="listed", tool=None, detail=figure, message=message
        )
