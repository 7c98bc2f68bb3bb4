"""Our rate beside that of τ²-bench's telecom task generator, start-up time, and growth with size.

python benchmarks/speed.py [--large]

Each figure comes from a process of its own. `--large` adds 10,000 and 100,000 tasks of one pack, which
needs 6 GB of disk.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

from clausewalk.policies.core.loader import built_in_names

DOMAIN = "airline"
# So many tasks of each built-in pack, since that is a common size for training.
EACH_PACK = 2_000
REPEATS = 5
GEN = [sys.executable, "-m", "clausewalk"]
IMPORTS = [sys.executable, "-c", "import networkx, faker, pydantic, typer"]
# It builds and verifies every task of its three families. Its imports are not timed; ours are.
TELECOM = """
import contextlib, os, time
from loguru import logger
logger.remove()
from tau2.domains.telecom.tasks import create_tasks as telecom
managers = [value for name, value in vars(telecom).items() if name.endswith("_task_manager")]
start = time.process_time()
with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
    tasks = [task for manager in managers for task in manager.create_tasks(save_tasks=False)]
print(len(tasks) / (time.process_time() - start))
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    mebibytes: float
    output: str


def measure(command: list[str]) -> Cost:
    environment = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(command)}")
        output.seek(0)
        peak = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, output.read())


def generate(n: int, domain: str = DOMAIN) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        cost = measure([*GEN, "--domain", domain, "--n", str(n), "--out", folder, "--json"])
    if json.loads(cost.output)["tasks"] != n:
        sys.exit(f"Fewer than {n} {domain} tasks were written.")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    jobs = [(EACH_PACK, domain) for domain in built_in_names()]
    if parser.parse_args().large:
        jobs += [(10_000, DOMAIN), (100_000, DOMAIN)]

    rounds = [(measure(IMPORTS), measure([*GEN, "--help"]), generate(100)) for _ in range(REPEATS)]
    imports, usage, job = (min(cost.wall for cost in costs) for costs in zip(*rounds, strict=True))
    print(f"importing the four libraries  {imports:6.2f} s")
    print(f"gen --help                    {usage:6.2f} s  {usage / imports:.2f} × imports")
    print(f"100 tasks                     {job:6.2f} s  {job / imports:.2f} × imports")

    telecom = float(measure([sys.executable, "-c", TELECOM]).output.split()[-1])
    print(f"telecom generator             {telecom:6.0f} tasks a CPU second")
    for n, domain in jobs:
        cost = generate(n, domain)
        rate = f"{n / cost.cpu:.0f} tasks a CPU second, {n / cost.cpu / telecom:.1f} × telecom"
        print(f"{n:>7,} {domain:<8} tasks        {cost.wall:6.1f} s  {cost.mebibytes:.0f} MiB  {rate}")


if __name__ == "__main__":
    main()
