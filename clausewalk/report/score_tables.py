"""The scores as tables of text, so that the terminal and the page say the same."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from clausewalk.quality.scoring.scores import AgentScore, Comparison, Predictor, Rate, Scores, TwinPairs
from clausewalk.quality.scoring.statistics import LEVEL

UNKNOWN, NONE = "unknown", "–"


@dataclass(frozen=True, slots=True)
class Grid:
    """The first `words` columns hold text, and the others figures."""

    head: list[str]
    rows: list[list[str]]
    words: int = 1


def ranked(scores: Scores) -> list[AgentScore]:
    """The best first, and last those whose every conversation crashed."""
    place = {name: number for number, name in enumerate(scores.ranking)}
    return sorted(scores.agents, key=lambda agent: place.get(agent.name, len(place)))


def _shown(value: float | None, form: str = "{:.3f}") -> str:
    return UNKNOWN if value is None else form.format(value)


def _span(interval: tuple[float, float] | None) -> str:
    return NONE if interval is None else "{:.2f} to {:.2f}".format(*interval)


def _p(value: float | None) -> str:
    if value is None:
        return NONE
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def overview(agents: Sequence[AgentScore]) -> Grid:
    def mean(agent: AgentScore) -> str:
        return _shown(agent.mean) + ("" if agent.deviation is None else f" ± {agent.deviation:.3f}")

    return Grid(
        [
            "Agent",
            "Tasks",
            "Trials",
            "Mean ± SD",
            "95% interval",
            "Strict",
            "Cut off",
            "Own errors",
            "Crashed",
        ],
        [
            [
                *(agent.name, str(agent.tasks), agent.conditions["trials"] or UNKNOWN),
                *(mean(agent), _span(agent.interval), _shown(agent.strict)),
                *(str(agent.cut_off), str(agent.agent_errors), str(agent.crashed)),
            ]
            for agent in agents
        ],
    )


def passes(agents: Sequence[AgentScore], ks: Sequence[int]) -> Grid:
    """pass@1 is pass^1, so it has no column."""
    several = [k for k in ks if k > 1]

    def cells(rates: Mapping[int, float], wanted: Sequence[int]) -> list[str]:
        return [f"{rates[k]:.3f}" if k in rates else NONE for k in wanted]

    return Grid(
        ["Agent", *(f"pass^{k}" for k in ks), *(f"pass@{k}" for k in several)],
        [[each.name, *cells(each.pass_hat_k, ks), *cells(each.pass_at_k, several)] for each in agents],
    )


def usual_ks(agents: Sequence[AgentScore]) -> list[int]:
    """Up to four trials, every k. Past that, 1, 2, 4 and so on, and the last."""
    most = max(len(agent.pass_hat_k) for agent in agents)
    return [k for k in range(1, most + 1) if most <= 4 or k == most or k.bit_count() == 1]


def costs(agents: Sequence[AgentScore]) -> Grid:
    def well_formed(agent: AgentScore) -> str:
        if agent.well_formed is None:
            return "no calls"
        # Only all is 100%.
        share = agent.well_formed if agent.well_formed == 1 else min(agent.well_formed, 0.999)
        return f"{share:.1%} of {agent.tool_calls}"

    return Grid(
        ["Agent", "Cost per task", "p95 task", "p95 reply", "Well-formed calls"],
        [
            [
                *(agent.name, _shown(agent.cost_per_task, "${:.4f}"), _shown(agent.p95_seconds, "{:.1f} s")),
                *(_shown(agent.p95_reply_seconds, "{:.2f} s"), well_formed(agent)),
            ]
            for agent in agents
        ],
    )


def conditions(agents: Sequence[AgentScore]) -> Grid:
    """Each condition once if all share it, and otherwise with who had what."""
    every = {agent.name: {"model": agent.model} | agent.conditions for agent in agents}
    rows = []
    for condition in every[agents[0].name]:
        holders: dict[str, list[str]] = {}
        for name, values in every.items():
            holders.setdefault(values[condition] or UNKNOWN, []).append(name)
        told = [
            f"{value} ({', '.join(who)})" if len(holders) > 1 else value for value, who in holders.items()
        ]
        rows.append([condition, "; ".join(told)])
    return Grid(["Condition", "Value"], rows, words=2)


def paired(pairs: Sequence[Comparison], first: str = "First", second: str = "Second") -> Grid:
    return Grid(
        [first, second, "Verdict", "Tasks", "Difference", "95% interval", "p"],
        [
            [
                *(pair.first, pair.second, pair.verdict, str(pair.tasks)),
                NONE if pair.difference is None else f"{pair.difference:+.3f}",
                *(_span(pair.interval), _p(pair.p)),
            ]
            for pair in pairs
        ],
        words=3,
    )


def sentence(pair: Comparison) -> str:
    if pair.difference is None:
        return f"{pair.first} and {pair.second}: {pair.verdict}."
    measured = f"{pair.difference:+.3f} on {pair.tasks} tasks, p {_p(pair.p)}"
    return f"{pair.first} against {pair.second}: {pair.verdict} ({measured})."


def twins(found: Sequence[TwinPairs]) -> Grid:
    return Grid(
        ["Tasks", "Twins", "Pairs", "Both passed", "Only the task", "Only the twin", "Neither"],
        [
            [
                *(each.first, each.second, str(each.pairs)),
                *map(_shown, (each.both, each.only_task, each.only_twin, each.neither)),
            ]
            for each in found
        ],
        words=2,
    )


def replay_note(agent: AgentScore) -> str:
    """What the breaches rest on."""
    if agent.breaches is None:
        return "Breaches: not measured."
    seen = f"Conversations replayed: {agent.replayed} of {agent.conversations}. "
    seen += f"Calls seen: {agent.replayed_calls}."
    return seen if agent.breaches or not agent.replayed_calls else f"{seen} No tool call broke a clause."


def broken(agent: AgentScore) -> Grid:
    """Conversations, by clause. One that broke a clause is not counted as having tried to as well."""
    breaches = agent.breaches or ()
    done = Counter(clause for *_, clause in {(b.task, b.trial, b.clause) for b in breaches if not b.rejected})
    shared = Counter(clause for *_, clause in {(b.task, b.trial, b.clause) for b in breaches if b.in_gold})
    head, rows = ["Clause", "Conversations that broke it", "That only tried", "The gold breaks it too"], []
    counts = (agent.breaches_by_clause or {}).items()
    for clause, count in sorted(counts, key=lambda item: (-done[item[0]], -item[1])):
        rows.append([clause, str(done[clause]), str(count - done[clause]), str(shared[clause])])
    return Grid(head, rows) if shared else Grid(head[:-1], [row[:-1] for row in rows])


def lapses(agent: AgentScore) -> Grid:
    """Failed conversations, by the tool that they did not call as the gold does."""
    every = *(agent.undone or ()), *(agent.extra or ())
    found = dict.fromkeys((each.task, each.trial, each.tool, each.kind) for each in every if each.tool)
    counts = Counter((tool, kind) for *_, tool, kind in found)
    tools = Counter(tool for *_, tool, _ in found).most_common()
    return Grid(
        ["Work", "Conversations: left undone", "Done differently", "Done unasked"],
        [
            [tool, *(str(counts[tool, kind]) for kind in ("missing", "different", "extra"))]
            for tool, _ in tools
        ],
    )


def rates(agents: Sequence[AgentScore], title: str, of: Callable[[AgentScore], Mapping[str, Rate]]) -> Grid:
    """pass^1 by group, with the number of tasks behind each figure, in the order of the weakest agent."""

    def cell(rate: Rate | None) -> str:
        return NONE if rate is None else f"{rate.pass_rate:.2f} ({rate.tasks})"

    groups = dict.fromkeys(group for agent in reversed(agents) for group in of(agent))
    return Grid(
        [title, *(agent.name for agent in agents)],
        [[group, *(cell(of(agent).get(group)) for agent in agents)] for group in groups],
    )


def predictors(measured: Iterable[Predictor]) -> Grid:
    def verdict(each: Predictor) -> str:
        if each.spread is None or each.spread_p is None:
            return "cannot tell"
        if each.spread_p >= LEVEL:
            return "no"
        return "yes" if each.spread > 0 else "yes, inversely"

    def tau(value: float | None) -> str:
        return NONE if value is None else f"{value:+.2f}"

    return Grid(
        ["Measure", "Predicts it", "τ, spread", "p", "τ, pass rate", "p"],
        [
            [e.measure, verdict(e), tau(e.spread), _p(e.spread_p), tau(e.pass_rate), _p(e.pass_rate_p)]
            for e in measured
        ],
        words=2,
    )
