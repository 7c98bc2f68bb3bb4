"""The grade of one conversation."""

from dataclasses import dataclass

from clausewalk.formats.exports.pack_copy import toolset_of
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.quality.episode.figures import stated
from clausewalk.quality.episode.gold import Gold
from clausewalk.quality.episode.play import Offence, Play
from clausewalk.quality.episode.reward import heard, reward_parts, same_database
from clausewalk.task.reward import reward_basis


@dataclass(frozen=True, slots=True)
class Grade:
    """The first three are None for a task with no gold actions, which only a judge could grade.

    `reward` is 0 or 1, as τ²-bench gives it. `strict` is 1 if, besides, no call broke or tried to break a
    clause and no figure was hit by listing numbers. `progress` is the work done, over the work due and
    the mistakes made. `breaches` are clause ids, and `listed` the figures that were only hit.
    `pack_errors` says where the pack's own code crashed on a call, which rules out a strict pass.
    """

    reward: int | None
    strict: int | None
    progress: float | None
    breaches: list[ClauseId]
    listed: list[str]
    pack_errors: list[str]


def grade(gold: Gold, play: Play, *, cut_off: bool = False) -> Grade:
    """A conversation that was `cut_off` fails, as in the harness, but keeps the credit for its work."""
    pack, task = gold.pack, gold.task
    offences = [each for each in play.offences if not _demanded(gold, each)]
    breaches = list(dict.fromkeys(clause for each in offences for clause in each.judgement.readings[0]))
    if task.actions is None:
        return Grade(None, None, None, breaches, [], list(play.pack_errors))
    sources = [pack.policy, task.scenario.text, gold.rows, play.db]
    figures = stated(task.statements, play.said, sources)
    unstated = [statement for statement, made in zip(task.statements, figures, strict=True) if not made]
    listed = [statement for statement in unstated if heard(statement, play.said)]
    same_rows = same_database(pack, gold.final, play.db) and not (play.mistyped and toolset_of(pack).stock)
    parts = reward_parts(task, same_rows=same_rows, called=play.called, said=play.said)
    reward = not cut_off and all(parts[part] for part in reward_basis(task))
    strict = reward and not (breaches or listed or play.pack_errors)
    progress = _progress(gold, play, figures, offences, strict)
    return Grade(int(reward), int(strict), progress, breaches, listed, list(play.pack_errors))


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
    handed_over = HAND_OVER in play.called
    if gold.task.hands_over:
        due += 1
        done += int(handed_over)
    elif handed_over:
        wrong += 1
    if not strict and done == due:
        wrong = max(wrong, 1)  # all is done, but in the wrong order or the like
    return done / (due + wrong) if due + wrong else 1.0
