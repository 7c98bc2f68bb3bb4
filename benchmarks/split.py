"""How splitting, and the size of a run, grow with the policy: python -m benchmarks.split

The model is a script behind a local server, so the times are ours alone.
"""

import json
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import clausewalk
from tests.support.fake_openai import FakeOpenAI
from tests.support.scripted_staff import Staff

SIZES, TASKS = (80, 800), 10
THINGS = ("refund", "order", "booking", "payment", "delivery", "receipt", "voucher", "upgrade", "deposit")


def policy(clauses: int) -> str:
    """Sections of four sentences and a list of four."""
    rng = random.Random(0)

    def rule() -> str:
        one, other = rng.sample(THINGS, 2)
        return f"Change the {one} above {rng.randint(100, 99_999)} euros without the {other} on file."

    sections = []
    for number in range(clauses // 8):
        items = "".join(f"- {rule()}\n" for _ in range(4))
        prose = " ".join(rule() for _ in range(4))
        sections.append(f"## Part {number}\n\n{prose}\n\nThe agent must never:\n{items}")
    return "# Policy\n\n" + "\n".join(sections)


def measure(clauses: int, folder: Path) -> None:
    file = folder / f"policy-{clauses}.md"
    file.write_text(policy(clauses))
    clausewalk.split(file)  # imports
    start = time.process_time()
    found = clausewalk.split(file)
    seconds = time.process_time() - start
    with FakeOpenAI(Staff()) as server:
        options = {"model": "openai/author", "api_base": server.url, "cache": False}
        clausewalk.split(file, **options)
        sent = sum(len(json.dumps(request.body)) for request in server.requests)
        run = clausewalk.generate(policy=file, n=TASKS, out=folder / f"run-{clauses}", **options)
    size = sum(each.stat().st_size for each in run.path.rglob("*") if each.is_file())
    graph = (run.path / "graph.json").stat().st_size
    print(
        f"{len(found.clauses)} clauses: split in {seconds:.3f} CPU s; {sent / 1e6:.2f} MB sent to a "
        f"splitting model; graph.json {graph / 1e6:.2f} MB; a run of {TASKS} tasks {size / 1e6:.2f} MB"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for size in SIZES:
            measure(size, Path(temporary))
