"""With many candidates in flight, a run depends on the replies alone."""

import random

import pytest

from clausewalk.generator.graph import build_graph, to_json
from clausewalk.generator.loop import Loop
from clausewalk.generator.manifest import Goal, Rejection, Settings
from clausewalk.generator.producer import ModelProducer
from clausewalk.generator.steps import begin_generate
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import ProviderError
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Scenario, Task

CLAUSES = tuple(Clause(id=f"c{n}", flow=f"flow{n % 5}", quote=f"Rule {n}.") for n in range(30))
PACK = Pack("desk", " ".join(clause.quote for clause in CLAUSES), CLAUSES)


def erratic(brief):
    """Fails one candidate in five, misses one target in four, and never violates c0."""
    rng = random.Random(brief.id)
    if rng.random() < 0.2:
        return Rejection(
            index=brief.index, targets=brief.targets, findings=[Finding(check="judge", detail="No.")]
        )
    return Task(
        id=brief.id,
        index=brief.index,
        targets=brief.targets,
        violations=[target for target in brief.targets if rng.random() < 0.75 and target != "c0"],
        scenario=Scenario(task_instructions="".join(rng.choices("abcdefgh ", k=80))),
    )


def run(path, n, *, workers, stops=(), seed=0):
    """Generate, with a provider failure and a resume at each candidate in `stops`."""
    Store.create(path, PACK, Settings(domain="desk", seed=seed)).save_sources(
        PACK, to_json(build_graph(CLAUSES))
    )

    def attempt(stop):
        def make(brief):
            if brief.index == stop:
                raise ProviderError("down")
            return erratic(brief)

        store = Store(path)
        goal = Goal(kind="generate", n=n)
        begin_generate(store, goal)
        loop = Loop(store, goal, ModelProducer(make, {}, workers=workers, halt=lambda: None))
        list(loop.run())
        return loop.result()

    for stop in stops:
        with pytest.raises(ProviderError):
            attempt(stop)
    return attempt(None), list(Store(path).candidates())


@pytest.mark.parametrize("n", [100, None])
def test_workers_and_interruptions_change_nothing(tmp_path, n):
    whole = run(tmp_path / "whole", n, workers=1)[1]
    assert run(tmp_path / "broken", n, workers=16, stops=(3, 31, 32, 47))[1] == whole


@pytest.mark.parametrize("seed", range(4))
def test_an_unreachable_clause_is_given_up_without_wasting_the_candidates_behind_it(tmp_path, seed):
    outcome, records = run(tmp_path, 120, workers=4, seed=seed)
    tasks = [record for record in records if isinstance(record, Task)]
    assert (len(tasks), outcome.shortfall, "c0" in outcome.given_up) == (120, None, True)
    assert all(sum(clause.id in task.violations for task in tasks) >= 3 for clause in CLAUSES[1:])
    unneeded = [
        each for each in records if isinstance(each, Rejection) and each.findings[0].check == "coverage"
    ]
    assert len(unneeded) < len(records) / 8
