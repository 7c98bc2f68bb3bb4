"""`Episode` against the real τ²-bench: the same reward, what `strict` adds, and the speed of each.

python -m benchmarks.episode --n 1000                 # every built-in pack
python -m benchmarks.episode --domain retail --n 100
"""

import argparse
import gc
import sys
import tempfile
import time
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import clausewalk
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.quality.episode import Episode
from tests.support.harness import Harness, Script, gold
from tests.support.scripted_agents import breaks_a_rule, lawless, listing, play, slipped

TIMED_TASKS = 100


def report_agreement(pack, tasks, harness, slips):
    """Whether every reward is the harness's."""
    played, passed, differing = Counter(), Counter(), 0
    for task in tasks:
        scripts = [("gold", gold(task)), ("idle", Script())]
        scripts += [("slips", slipped(pack, task, seed)) for seed in range(slips)]
        for name, script in scripts:
            theirs = harness.play(task.id, script.calls, script.statements).reward
            ours = play(Episode(pack, task), script).reward
            played[name] += 1
            passed[name] += int(theirs)
            if ours != theirs:
                differing += 1
                print(f"  {task.id}: the harness gives {theirs}, and Episode {ours}, for {script}")
    kinds = ", ".join(f"{name} {passed[name]} of {count}" for name, count in played.items())
    print(f"  rewards differ in {differing} of {played.total()} conversations; the harness passes {kinds}")
    return not differing


def report_strictness(pack, tasks):
    """Whether `strict` fails every conversation that it should, and `progress` has its two ends."""
    broke = [(task, lawless(pack, task)) for task in tasks if breaks_a_rule(pack, task)]
    listed = [(task, listing(task)) for task in tasks if task.statements]
    sound = True
    for what, scripts in (("makes a call that breaks a rule", broke), ("lists numbers", listed)):
        grades = [play(Episode(pack, task), script) for task, script in scripts]
        by_reward, by_strict = sum(not g.reward for g in grades), sum(not g.strict for g in grades)
        print(f"  an agent {what} on {len(grades)} tasks: the reward fails {by_reward}, strict {by_strict}")
        sound &= by_strict == len(grades)
    golds = sum(play(Episode(pack, task), gold(task)).progress == 1 for task in tasks)
    idles = sum(play(Episode(pack, task), Script()).progress == 0 for task in tasks)
    print(f"  of {len(tasks)} tasks, the gold has progress 1 on {golds}, and an idle agent 0 on {idles}")
    return sound and golds == idles == len(tasks)


def milliseconds(work, tasks):
    """CPU time for each task, once the first has warmed the caches."""
    work(tasks[0])
    gc.collect()
    start = time.process_time()
    for task in tasks:
        work(task)
    return (time.process_time() - start) * 1000 / len(tasks)


def report_speed(pack, run, tasks, harness):
    """Starting a task, playing its gold and grading it. No agent, customer or orchestrator is timed.

    τ²-bench builds the tools' schemas at the start of every conversation, so they are timed on both sides.
    """
    tasks = tasks[:TIMED_TASKS]
    environment, episode = harness.environment(tasks[0].id), partial(Episode, pack)
    ours = milliseconds(lambda task: play(episode(task), gold(task)), tasks)
    theirs = milliseconds(lambda task: harness.play(task.id, task.actions, task.statements), tasks)
    our_tools = milliseconds(lambda task: episode(task).tools, tasks)
    their_tools = milliseconds(lambda _: [each.openai_schema for each in environment.get_tools()], tasks)
    for what, one, other in (("with", ours + our_tools, theirs + their_tools), ("without", ours, theirs)):
        print(f"  {what} schemas: {one:.2f} ms against {other:.1f} ms, {other / one:.0f} times as fast")
    reading = milliseconds(lambda task: run.task(task.id), tasks)
    print(f"  reading a task from the run takes {reading:.2f} ms more")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--domain", action="append", help="may repeat; every built-in pack by default")
    parser.add_argument("--n", type=int, default=100)
    parser.add_argument("--slips", type=int, default=1, help="random slips played on each task")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Pydantic serializer warnings")  # the harness's, on a mistyped count
    sound = True
    for domain in options.domain or built_in_names():
        with tempfile.TemporaryDirectory() as folder:
            run = clausewalk.generate(domain, n=options.n, seed=options.seed, out=Path(folder) / "run")
            pack, tasks, harness = load_pack(domain), list(run.tasks()), Harness(run.path)
            print(f"{domain}, {len(tasks)} tasks")
            sound &= report_agreement(pack, tasks, harness, options.slips)
            sound &= report_strictness(pack, tasks)
            report_speed(pack, run, tasks, harness)
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
