"""Does the real harness agree with our answers? Needs the `test` extra, and no key or network.

    python benchmarks/agreement.py seeds          100 tasks of each domain, for seeds 0 to 4
    python benchmarks/agreement.py scale          1,000 tasks of each domain at every difficulty
    python benchmarks/agreement.py tau2 PYTHON    the launcher, on the τ²-bench installed for that Python
    python benchmarks/agreement.py tau1 PYTHON    the tau1 export, in the first τ-bench's own runner

--twins adds each run's twins, and --terms 10 adds runs under ten random sets of terms.
Agents and customers are scripted. The status is 1 if the harness disagrees anywhere, or an idle agent passes.
"""

import argparse
import gc
import shutil
import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import clausewalk
from clausewalk.api.export import export
from clausewalk.api.init import init
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.task.identity import case_key, masked
from tests.support.harness import Harness, Script, first_asks, gold, launch, launch_tau1, no_policy, rewards


def in_process(domain, run, gold_only):
    """The harness's own models, tools and evaluators, without its conversation loop."""
    pack, harness = load_pack(domain, run.summary.terms), Harness(run.path, keep_rows=True)
    agents = {} if gold_only else {"first-ask": first_asks, "no-policy": partial(no_policy, pack)}
    faults, cases, texts = [], set(), set()
    agree, idle_passes, fails = 0, 0, dict.fromkeys(agents, 0)
    for task in run.tasks():
        if why := harness.disagreement(pack, task):
            faults.append(f"{task.id}: {why}")
        else:
            agree += 1
        idle, *others = harness.rewards(task.id, [Script(), *(agent(task) for agent in agents.values())])
        if idle:
            faults.append(f"{task.id}: an idle agent passes")
            idle_passes += 1
        for name, reward in zip(agents, others, strict=True):
            fails[name] += reward == 0
        cases.add(case_key(task))
        texts.add(masked(task))
    figures = {
        "loaded": len(harness.tasks),
        "agree": agree,
        "idle passes": idle_passes,
        "distinct cases": len(cases),
        "distinct masked texts": len(texts),
        "coverage": round(run.summary.coverage, 2),
    }
    return figures | {f"{name} agent fails": count for name, count in fails.items()}, faults


def through_tau2(run, python):
    scripts = {task.id: [gold(task), Script()] for task in run.tasks()}
    return _gold_and_idle(rewards(launch(run.path, scripts, python=python)), len(scripts))


def through_tau1(run, python):
    done = export(run.path, format="tau1", out=run.path.with_name(f"{run.path.name}-tau1"))
    scripts = {t.id: [_tau1_gold(t), Script()] for t in run.tasks() if t.id not in done.left_out}
    figures, faults = _gold_and_idle(launch_tau1(done.path, scripts, python=python), len(scripts))
    return {"left out": len(done.left_out)} | figures, faults


def _tau1_gold(task):
    """A hand-over ends the episode there, and a script speaks last, so one with figures to state omits it."""
    calls = [call for call in task.actions if not (task.statements and call.name == HAND_OVER)]
    return Script(tuple(calls), tuple(task.statements))


def _gold_and_idle(scored, expected):
    figures = {
        "ran": len(scored),
        "gold passes": sum(each[0] == 1 for each in scored.values()),
        "idle passes": sum(each[1] != 0 for each in scored.values()),
    }
    faults = [f"{id_}: gold and idle score {each}" for id_, each in scored.items() if each != [1, 0]]
    if len(scored) != expected:
        faults.append("some tasks did not run")
    return figures, faults


def runs_for(domain, difficulty, seed, given, scratch):
    """The run under the default terms and under each random set, each followed by its twins if asked."""
    name = f"{Path(domain).name}-{difficulty}-{seed}"
    options = {"difficulty": difficulty, "domain": domain}
    plans = [(name, {"seed": seed, "n": given.n})]
    for number in range(1, given.terms + 1 if load_pack(domain).terms else 0):
        drawn = {"seed": 1000 * number + seed, "n": given.terms_n or given.n, "random_terms": True}
        plans.append((f"{name}-terms-{number}", drawn))
    for folder, settings in plans:
        run = clausewalk.generate(out=Path(scratch, folder), **options, **settings)
        yield run
        if given.twins:
            twins = clausewalk.vary(run.path, twins=True, out=Path(scratch, f"{folder}-twins"))
            yield twins
            shutil.rmtree(twins.path)
        shutil.rmtree(run.path)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["seeds", "scale", "tau2", "tau1"])
    parser.add_argument("python", nargs="?", default=sys.executable)
    parser.add_argument("--n", type=int, help="tasks a run")
    parser.add_argument(
        "--domain", action="append", help="default: the built-in packs and that of `gen init`"
    )
    parser.add_argument("--difficulty", action="append", help="only runs of this difficulty")
    parser.add_argument("--twins", action="store_true", help="also each run's twins")
    parser.add_argument(
        "--terms", type=int, default=0, metavar="SETS", help="also under random sets of terms"
    )
    parser.add_argument("--terms-n", type=int, metavar="N", help="tasks under each set; default: --n")
    parser.add_argument("--gold-only", action="store_true", help="leave out the two agents that ignore rules")
    given = parser.parse_args()
    # τ²-bench writes its whole results file again after each conversation.
    given.n = given.n or {"scale": 1000, "tau2": 20}.get(given.what, 100)
    return given


def measure(domain, run, given):
    if given.what == "tau2":
        return through_tau2(run, given.python)
    if given.what == "tau1":
        return through_tau1(run, given.python)
    return in_process(domain, run, given.gold_only)


def main():
    given = parse_arguments()
    settings = {
        "seeds": [("mixed", seed) for seed in range(5)] + [("hard", 0)],
        "scale": [(difficulty, 0) for difficulty in ("easy", "mixed", "hard")],
    }.get(given.what, [("mixed", 0)])
    settings = [each for each in settings if not given.difficulty or each[0] in given.difficulty]
    if not settings:
        sys.exit(f"`{given.what}` has no run of that difficulty.")
    failed, header = False, True
    gc.set_threshold(100_000)  # or Python walks the harness's modules and tasks again and again
    with tempfile.TemporaryDirectory() as scratch:
        starter = [] if given.what == "scale" else [init(Path(scratch, "shop"))]
        for domain, (difficulty, seed) in product(given.domain or [*built_in_names(), *starter], settings):
            for run in runs_for(domain, difficulty, seed, given, scratch):
                figures, faults = measure(domain, run, given)
                row = {"run": run.path.name, "tasks": run.summary.tasks} | figures
                if header:
                    print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
                print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
                for fault in filter(None, [run.shortfall, *faults]):
                    print(fault, file=sys.stderr)
                    failed = True
                header = False
    sys.exit(failed)


if __name__ == "__main__":
    main()
