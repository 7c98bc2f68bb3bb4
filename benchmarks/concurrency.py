"""How near a run with a model comes to the ideal rate, against a scripted server with slow replies.

python benchmarks/concurrency.py [--n 160] [--at-once 16] [--seconds 1]

The ideal is `at-once` calls every `seconds`. The rate is taken from the first task's first call to the last
reply; start-up and the split are timed apart. The run is then made again, one call at a time, and compared.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.fake_openai import FakeOpenAI
from tests.support.scripted_staff import POLICY, Staff, stage_of

SET_UP = ("split", "ratings")


def generate(folder: Path, out: str, n: int, at_once: int, seconds: float) -> list[float]:
    """When each call for a task arrived, in seconds from the start of the command."""
    with FakeOpenAI(Staff(delay=seconds)) as server:
        options = ["--policy", "hire.md", "--model", "openai/author", "--judge", "openai/judge", "--out", out]
        options += ["--api-base", server.url, "--no-cache", "--n", str(n), "--max-concurrency", str(at_once)]
        start = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "clausewalk", *options], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
    return [each.at - start for each in server.requests if stage_of(each.body) not in SET_UP]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, default=160)
    parser.add_argument("--at-once", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=1.0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The scripted author cannot violate the clause on helmets.
        (folder / "hire.md").write_text(POLICY.replace("helmet", "lock"), encoding="utf-8")
        calls = generate(folder, "many", given.n, given.at_once, given.seconds)
        rate, ideal = len(calls) / (max(calls) + given.seconds - min(calls)), given.at_once / given.seconds
        print(f"start-up and split  {min(calls):6.1f} s")
        print(f"calls a task        {len(calls) / given.n:6.2f}")
        print(f"calls a second      {rate:6.2f}  {rate / ideal:.0%} of the ideal {ideal:g}", flush=True)
        generate(folder, "one", given.n, 1, 0)
        same = all(
            (folder / "many" / file).read_bytes() == (folder / "one" / file).read_bytes()
            for file in ("tasks.jsonl", "rejected.jsonl", "tau2/domains/hire/tasks.json")
        )
    print(f"same as one at once {'yes' if same else 'NO':>6}")
    sys.exit(not same)


if __name__ == "__main__":
    main()
