"""How much of a large run is read to play one of its tasks. It needs Linux, and 2 GB of disk.

The run is ten generated tasks, copied under new ids.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

import clausewalk
from clausewalk.plumbing.errors import notices
from tests.support.harness import gold
from tests.support.scripted_agents import play


def bytes_read():
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def fill_with_copies(log, n):
    bodies = [line.split(b",", 2)[2] for line in log.read_bytes().splitlines(keepends=True)]
    with log.open("wb") as file:
        for index in range(n):
            file.write(b'{"id":"copy-%d","index":%d,' % (index, index) + bodies[index % len(bodies)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domain", default="airline")
    parser.add_argument("--n", type=int, default=100_000)
    options = parser.parse_args()
    notices.disabled = True  # the export is left as it was, and so is out of date
    with tempfile.TemporaryDirectory() as folder:
        small = clausewalk.generate(options.domain, n=10, out=Path(folder, "run"))
        small.episode(next(small.tasks()).id)  # so that no import is counted
        log = small.path / "tasks.jsonl"
        fill_with_copies(log, options.n)
        print(f"{options.n:,} tasks in {log.stat().st_size / 1e6:,.0f} MB")
        for index in (0, options.n // 3, options.n - 1):
            before, start = bytes_read(), time.process_time()
            run = clausewalk.open_run(small.path)
            episode = run.episode(f"copy-{index}")
            seconds, read = time.process_time() - start, bytes_read() - before
            reward = play(episode, gold(run.task(f"copy-{index}"))).reward
            print(
                f"task {index:,}: {read / 1e6:.1f} MB read in {seconds * 1000:.0f} ms; its gold gets {reward}"
            )


if __name__ == "__main__":
    main()
