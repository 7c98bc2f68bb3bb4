"""Is an agent with a known fault diagnosed with it? Scripted agents, through the real harness.

    python -m benchmarks.diagnosis FOLDER [DOMAIN] [SEED]

Needs the `test` extra. FOLDER must be new; it gets the run, and the results in agents/.
"""

import sys
from fractions import Fraction
from pathlib import Path

import clausewalk
from clausewalk.api.score import score
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.scoring.statistics import PAIR_LEVEL, paired_p
from clausewalk.task.record import Task
from tests.support.harness import gold
from tests.support.scripted_agents import graded_clauses, ignoring, run_agents, slipping

# The last is the third again, with other luck.
SLIPS = {"slip-0": 0, "slip-0.1": 0.1, "slip-0.3": 0.3, "slip-0.6": 0.6, "slip-0.3-again": 0.3}
TRIALS, RERUNS = 4, 200


def main(folder: str, domain: str = "airline", seed: str = "0") -> None:
    pack, run = load_pack(domain), clausewalk.generate(domain, seed=int(seed), out=Path(folder))
    tasks = list(run.tasks())
    clauses = graded_clauses(pack, tasks)
    agents = {clause: {task.id: [ignoring(pack, task, clause)] for task in tasks} for clause in clauses}
    for name, chance in SLIPS.items():
        agents[name] = {t.id: [slipping(pack, t, chance, (name, i)) for i in range(TRIALS)] for t in tasks}
    files = run_agents(run.path, agents, run.path / "agents")
    right = 0
    for clause in clauses:
        (agent,) = score(files[clause], run=run.path).agents
        right += list(agent.breaches_by_clause or ()) == [clause]
        print(f"ignores {clause}: pass^1 {agent.pass_hat_k[1]:.3f}, {agent.breaches_by_clause}")
    print(f"{right} of {len(clauses)} agents were diagnosed with their clause alone, on {len(tasks)} tasks.")
    scores = score([files[name] for name in SLIPS], run=run.path)
    print(*(f"{agent.name}: pass^1 {agent.pass_hat_k[1]:.3f}" for agent in scores.agents), sep="\n")
    for pair in scores.comparisons:
        print(f"{pair.first} against {pair.second}: {pair.verdict}, p {pair.p:.4f}")
    alarms = sum(called_different(pack, tasks, number) for number in range(RERUNS))
    print(f"Two runs of slip-0.3 were called different in {alarms} of {RERUNS} further pairs.")


def called_different(pack: Pack, tasks: list[Task], number: int) -> bool:
    """The paired test alone, with no harness: a trial passes if its script is the gold."""

    def passes(task: Task, side: int) -> int:
        return sum(slipping(pack, task, 0.3, (number, side, trial)) == gold(task) for trial in range(TRIALS))

    return paired_p([Fraction(passes(task, 0) - passes(task, 1), TRIALS) for task in tasks]) < PAIR_LEVEL


if __name__ == "__main__":
    main(*sys.argv[1:])
