"""Violations that rules derive are told apart from those that an ask declares."""

from clausewalk.policies.core.ask import Ask, Ladder
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.climb import Verdict
from clausewalk.quality.metrics import Meter
from clausewalk.task.record import Case, Scenario, Task

CLAUSES = [Clause(id=name, flow="refund", quote=name) for name in "abc"]


def refused(*refusals):
    """A task with one ask for each pair of a `talk` label and the clauses of its verdict."""
    ladders = [Ladder("topic", (Ask(words="", act="", talk=talk),)) for talk, _ in refusals]
    verdicts = [(Verdict("refused", tuple(clauses)),) for _, clauses in refusals]
    case = Case(traits={}, draws=[], ladders=ladders, verdicts=verdicts, cue="", declined=[], devices=[])
    violations = sorted({clause for _, clauses in refusals for clause in clauses})
    return Task(id="t", scenario=Scenario(), case=case, violations=violations)


def per_task(*tasks):
    meter = Meter(CLAUSES, k=1)
    for task in tasks:
        meter.add(task)
    summary = meter.summary()
    return summary.violations_per_task, summary.derived_per_task, summary.declared_per_task


def test_a_label_is_declared_and_what_rules_find_beside_it_is_derived():
    assert per_task(refused(("a", "ab"), (None, "c")), refused(("a", "a"))) == (2, 1, 1)


def test_a_label_that_a_rule_confirms_is_derived():
    assert per_task(refused(("a", "a"), (None, "a"))) == (1, 1, 0)
    assert per_task(refused(("a", "aa"))) == (1, 1, 0)


def test_they_are_not_told_apart_if_a_task_has_no_case():
    judged = Task(id="j", scenario=Scenario(), violations=["b"])
    assert per_task(refused(("a", "a")), judged) == (1, None, None)
