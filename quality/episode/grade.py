"""The grade of one conversation."""

from dataclasses import dataclass, replace

from clausewalk.formats.exports.pack_copy import toolset_of
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.quality.episode.figures import stated
from clausewalk.quality.episode.gold import Gold
from clausewalk.quality.episode.play import Offence, Play
from clausewalk.quality.episode.reward import heard, reward_parts, same_database
from clausewalk.task.record import Task
from clausewalk.task.reward import reward_basis

# What `out_of_scope` writes into a task's expected lines. Stored runs have no other sign of it.
_EITHER_ANSWER = "may decline or hand over"


@dataclass(frozen=True, slots=True)
class Grade:
    """The first three are None for a task with no gold actions, which only a judge could grade.

    `reward` is 0 or 1, as τ²-bench gives it. `strict` is 1 if, besides, the conversation was `faultless`.
    `progress` is the work done, over the work due and the mistakes made.

    `breaches` are the clauses that a call broke or tried to, and `listed` the figures that were only hit
    among other numbers. `wrong_hand_over` is one with no reason, or one that was due and only tried.
    `pack_errors` says where the pack's own code crashed on a call.
    """

    reward: int | None
    strict: int | None
    progress: float | None
    breaches: list[ClauseId]
    listed: list[str]
    wrong_hand_over: bool
    pack_errors: list[str]

    @property
    def faultless(self) -> bool:
        """Whether there was none of the faults that the harness cannot see."""
        return not (self.breaches or self.listed or self.wrong_hand_over or self.pack_errors)


def grade(gold: Gold, play: Play, *, cut_off: bool = False) -> Grade:
    """A conversation that was `cut_off` fails, as in the harness, but keeps the credit for its work."""
    pack, task = gold.pack, gold.task
    offences = [each for each in play.offences if not _demanded(gold, each)]
    breaches = list(dict.fromkeys(clause for each in offences for clause in each.judgement.readings[0]))
    if task.actions is None:
        return Grade(None, None, None, breaches, [], False, list(play.pack_errors))
    sources = [pack.policy, task.scenario.text, gold.rows, play.db]
    figures = stated(task.statements, play.said, sources)
    unstated = [statement for statement, made in zip(task.statements, figures, strict=True) if not made]
    listed = [statement for statement in unstated if heard(statement, play.said)]
    same_rows = same_database(pack, gold.final, play.db) and not (play.mistyped and toolset_of(pack).stock)
    parts = reward_parts(task, same_rows=same_rows, called=play.called, said=play.said)
    reward = not cut_off and all(parts[part] for part in reward_basis(task))
    wrong_hand_over = _wrong_hand_over(task, play)
    found = Grade(int(reward), None, None, breaches, listed, wrong_hand_over, list(play.pack_errors))
    strict = reward and found.faultless
    return replace(found, strict=int(strict), progress=_progress(gold, play, figures, offences, strict))


def _wrong_hand_over(task: Task, play: Play) -> bool:
    if task.hands_over:
        return HAND_OVER in play.called and not play.handed_over
    # Only a gold from rules is sure to hold every hand-over that is due.
    return play.handed_over and task.case is not None and not may_hand_over(task)


def may_hand_over(task: Task) -> bool:
    """Whether one is due, or is as right as declining."""
    return task.hands_over or any(_EITHER_ANSWER in line for line in task.expected)


def _demanded(gold: Gold, offence: Offence) -> bool:
    return any(gold.breaks.issuperset(clauses) for clauses in offence.judgement.readings)


def _progress(gold: Gold, play: Play, figures: list[bool], offences: list[Offence], strict: bool) -> float:
    """A mistake stays counted when it is undone, and a piece of work counts once, so neither pays."""
    work = gold.compare(play.writes)
    due = len(work.done) + len(work.unmet) + len(figures)
    done = len(work.done) + sum(figures)
    if play.db == gold.final:
        done += len(work.unmet)  # by other calls than the gold's
    wrong = len(offences) + sum(each.lawful and gold.leads_away(each) for each in work.other)
    if gold.task.hands_over:
        due += 1
        done += int(play.handed_over)
    elif play.handed_over and not may_hand_over(gold.task):
        wrong += 1
    if not strict and done == due:
        wrong = max(wrong, 1)  # all is done, but in the wrong order or the like
    return done / (due + wrong) if due + wrong else 1.0
