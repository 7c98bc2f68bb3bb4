"""How far --like moves the mix of flows toward that of some conversations.

python benchmarks/steering.py DOMAIN CONVERSATIONS
"""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import clausewalk
from clausewalk.formats.results.files import read_calls
from clausewalk.policies.core.loader import load_pack
from clausewalk.quality.scoring.flows import tool_flows


def main(domain: str, conversations: str) -> None:
    flow_of = tool_flows(load_pack(domain))

    def mix(calls: Iterable[Iterable[str]]) -> dict[str, float]:
        counts = Counter(flow for names in calls for flow in {flow_of[n] for n in names if n in flow_of})
        return {flow: counts[flow] / counts.total() for flow in sorted(set(flow_of.values()))}

    def shown(shares: dict[str, float]) -> str:
        return ", ".join(f"{flow} {share:.2f}" for flow, share in shares.items())

    wanted = mix([each.name for each in calls] for calls in read_calls(Path(conversations)))
    print(f"The conversations: {shown(wanted)}")
    for n in (None, 100, 400):
        for like in ((), (conversations,)):
            distances = []
            for seed in range(3):
                with TemporaryDirectory() as folder:
                    run = clausewalk.generate(domain, n=n, seed=seed, like=like, out=folder)
                    got = mix([call.name for call in task.actions or ()] for task in run.tasks())
                    distance = sum(abs(got[flow] - wanted[flow]) for flow in wanted) / 2
                    distances.append(
                        f"{distance:.2f} ({run.summary.tasks} tasks, coverage {run.summary.coverage})"
                    )
            print(f"--n {n}, {'--like' if like else 'plain'}: {', '.join(distances)}; last: {shown(got)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
