"""`Episode` against the real τ²-bench: the same reward, what `strict` adds, and the speed of each.

python -m benchmarks.episode --n 1000                 # every built-in pack
python -m benchmarks.episode --domain retail --n 100
python -m benchmarks.episode --run outputs/airline    # a run that is there already
"""

import argparse
import gc
import sys
import tempfile
import time
import warnings
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import median

import clausewalk
from clausewalk.harnesses.run_tasks import RunTasks
from clausewalk.policies.core.loader import built_in_names
from clausewalk.quality.episode.grade import may_hand_over
from tests.support.harness import Harness, Script, gold
from tests.support.scripted_agents import breaks_a_rule, handing_over, lawless, listing, play, slipped

TIMED_TASKS, TIMED_ROUNDS = 150, 5


def report_agreement(run, slips):
    """Whether every reward is the harness's."""
    harness = Harness(run.path, keep_rows=True)
    gc.freeze()  # or the collector walks the harness's modules and tasks again and again
    played, passed, differing = Counter(), Counter(), 0
    for task in run.tasks():
        kinds = ["gold", "idle", *["slips"] * slips]
        scripts = [gold(task), Script(), *(slipped(run.pack, task, seed) for seed in range(slips))]
        for kind, script, theirs in zip(kinds, scripts, harness.rewards(task.id, scripts), strict=True):
            ours = play(run.episode(task.id), script).reward
            played[kind] += 1
            passed[kind] += int(theirs)
            if ours != theirs:
                differing += 1
                print(f"  {task.id}: the harness gives {theirs}, and Episode {ours}, for {script}")
    passes = ", ".join(f"{kind} {passed[kind]} of {count}" for kind, count in played.items())
    print(f"  rewards differ in {differing} of {played.total()} conversations; the harness passes {passes}")
    return not differing


def faulty_scripts(pack, task):
    if breaks_a_rule(pack, task):
        yield "makes a call that breaks a rule", lawless(pack, task)
    if task.statements:
        yield "lists numbers", listing(task)
    if not may_hand_over(task):
        yield "hands over for no reason", handing_over(task)


def report_strictness(run):
    """Whether `strict` fails every conversation that it should, and `progress` has its two ends."""
    played, by_reward, by_strict = Counter(), Counter(), Counter()
    tasks = golds = idles = 0
    for task in run.tasks():
        for fault, script in faulty_scripts(run.pack, task):
            grade = play(run.episode(task.id), script)
            played[fault] += 1
            by_reward[fault] += not grade.reward
            by_strict[fault] += not grade.strict
        tasks += 1
        golds += play(run.episode(task.id), gold(task)).progress == 1
        idles += play(run.episode(task.id), Script()).progress == 0
    for fault, count in sorted(played.items()):
        print(
            f"  an agent {fault} on {count} tasks: reward fails {by_reward[fault]}, strict {by_strict[fault]}"
        )
    print(f"  of {tasks} tasks, the gold has progress 1 on {golds}, and an idle agent 0 on {idles}")
    return by_strict == played and golds == idles == tasks


def milliseconds(work, tasks):
    """CPU time for each task."""
    start = time.process_time()
    for task in tasks:
        work(task)
    return (time.process_time() - start) * 1000 / len(tasks)


def timed_round(run, harness, tasks):
    environment = harness.environment(tasks[0].id)
    return {
        "first": milliseconds(lambda task: play(run.episode(task.id), gold(task)), tasks),
        "again": milliseconds(lambda task: play(run.episode(task.id), gold(task)), tasks),
        "theirs": milliseconds(lambda task: harness.play(task.id, task.actions, task.statements), tasks),
        "our tools": milliseconds(lambda task: run.episode(task.id).tools, tasks),
        "their tools": milliseconds(lambda _: [t.openai_schema for t in environment.get_tools()], tasks[:2]),
    }


def report_speed(path):
    """Starting a task, playing its gold and grading it. No agent, customer or orchestrator is timed.

    τ²-bench has read all its tasks before the clock starts, and a run reads each at its first start.
    It builds the tools' schemas at the start of every conversation. Each round has other tasks, and each
    figure is the median of the rounds, so that the first round's loading of the pack does not count.
    """
    run, harness = clausewalk.open_run(path), Harness(path)
    tasks = list(islice(run.tasks(), TIMED_TASKS))
    shares = [tasks[start::TIMED_ROUNDS] for start in range(TIMED_ROUNDS)]
    rounds = [timed_round(run, harness, share) for share in shares if share]
    ms = {name: median(each[name] for each in rounds) for name in rounds[0]}
    for what, our_tools, their_tools in (("with", ms["our tools"], ms["their tools"]), ("without", 0, 0)):
        first, again, theirs = (
            ms["first"] + our_tools,
            ms["again"] + our_tools,
            ms["theirs"] + their_tools,
        )
        print(
            f"  {what} schemas: τ²-bench {theirs:.1f} ms; "
            f"a first start {first:.2f} ms ({theirs / first:.0f}×), "
            f"a later one {again:.2f} ms ({theirs / again:.0f}×)"
        )


def report(path, slips):
    run = RunTasks(path)
    print(run.pack.name)
    agrees, strict = report_agreement(run, slips), report_strictness(run)
    report_speed(path)
    return agrees and strict


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--domain", action="append", help="may repeat; every built-in pack by default")
    source.add_argument("--run", action="append", type=Path, help="may repeat; nothing is generated")
    parser.add_argument("--n", type=int, default=100)
    parser.add_argument("--slips", type=int, default=1, help="random slips played on each task")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Pydantic serializer warnings")  # the harness's, on a mistyped count
    with tempfile.TemporaryDirectory() as folder:
        paths = options.run or (
            clausewalk.generate(domain, n=options.n, seed=options.seed, out=Path(folder, str(number))).path
            for number, domain in enumerate(options.domain or built_in_names())
        )
        sound = [report(path, options.slips) for path in paths]
    sys.exit(0 if all(sound) else 1)


if __name__ == "__main__":
    main()
