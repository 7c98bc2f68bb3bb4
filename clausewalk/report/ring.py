"""The policy graph's layout: clauses round a ring, flow by flow, and their strongest links across it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from clausewalk.policies.core.clause import Clause, ClauseId

RADIUS = 200
# Nearly every pair of clauses has an edge, so drawing all would show nothing.
LINKS_PER_CLAUSE = 3
# Beyond this, names round the ring would overlap.
MAX_LABELS = 110
_DEGREES_PER_LETTER = 2.4  # of a flow's name, which is left out where it would not fit
_GAP = 1.2  # between flows, in places


@dataclass(frozen=True, slots=True)
class Node:
    clause: Clause
    degrees: float
    size: float


@dataclass(frozen=True, slots=True)
class Link:
    ends: tuple[int, int]
    path: str
    width: float


@dataclass(frozen=True, slots=True)
class Ring:
    """`arcs` maps each flow to the path that spans its clauses, and `middles` to the angle of its name."""

    nodes: list[Node]
    links: list[Link]
    arcs: dict[str, str]
    middles: dict[str, float]
    labelled: bool


def lay_out(clauses: Sequence[Clause], edges: Iterable[Any]) -> Ring:
    """`edges` are those of the graph's node-link form."""
    flows: dict[str, list[Clause]] = defaultdict(list)
    for clause in clauses:
        flows[clause.flow].append(clause)
    step = 360 / (len(clauses) + _GAP * len(flows))
    scale = min(1.0, step / 5)
    nodes: list[Node] = []
    arcs, middles = {}, {}
    for number, (flow, members) in enumerate(flows.items()):
        first = (len(nodes) + _GAP * (number + 1)) * step - 90
        for place, clause in enumerate(members):
            nodes.append(
                Node(clause, round(first + place * step, 2), round((3 + clause.challenge) * scale, 1))
            )
        arcs[flow] = _arc(first - 0.4 * step, nodes[-1].degrees + 0.4 * step)
        if len(members) * step >= _DEGREES_PER_LETTER * min(len(flow), 16):
            middles[flow] = round((first + nodes[-1].degrees) / 2, 2)
    strongest = _strongest({node.clause.id: place for place, node in enumerate(nodes)}, edges)
    top = max(strongest.values(), default=1)
    links = [
        Link(ends, _chord(nodes[ends[0]].degrees, nodes[ends[1]].degrees), round(0.4 + 1.8 * weight / top, 1))
        for ends, weight in sorted(strongest.items())
    ]
    return Ring(nodes, links, arcs, middles, len(nodes) <= MAX_LABELS)


def _strongest(places: dict[ClauseId, int], edges: Iterable[Any]) -> dict[tuple[int, int], float]:
    around: dict[int, list[tuple[float, tuple[int, int]]]] = defaultdict(list)
    for edge in edges:
        match edge:
            case {"source": str(one), "target": str(other), "weight": float(weight) | int(weight)}:
                if one in places and other in places and weight > 0:
                    ends = places[one], places[other]
                    for end in ends:
                        around[end].append((weight, ends))
    return {
        ends: weight for links in around.values() for weight, ends in heapq.nlargest(LINKS_PER_CLAUSE, links)
    }


def _chord(one: float, other: float) -> str:
    """Near neighbours are joined close to the rim, and distant ones through the middle."""
    apart = abs((one - other + 180) % 360 - 180) / 180
    pull = RADIUS * 0.8 * (1 - apart) ** 2.5
    return f"M{_point(one, RADIUS)}C{_point(one, pull)} {_point(other, pull)} {_point(other, RADIUS)}"


def _arc(first: float, last: float) -> str:
    radius = RADIUS + 15
    return f"M{_point(first, radius)}A{radius} {radius} 0 {int(last - first > 180)} 1 {_point(last, radius)}"


def _point(degrees: float, radius: float) -> str:
    angle = math.radians(degrees)
    return f"{round(radius * math.cos(angle))} {round(radius * math.sin(angle))}"
