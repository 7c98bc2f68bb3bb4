"""What `gen calibrate` prints."""

import sys
from collections.abc import Iterable, Sequence

import typer
from rich.table import Column, Table

from clausewalk.cli.terminal import console, figure, print_json
from clausewalk.quality.calibration.results import Calibration, Measures

_POLICY_MEASURES = [name for name in Measures.model_fields if name != "description_alignment"]


def deliver_calibration(found: Calibration, title: str, as_json: bool) -> None:
    """Exits with status 1 if the checks or a judge failed."""
    if as_json:
        print_json(found.model_dump())
    else:
        console().print(f"{found.tasks} tasks from {title}", style="bold")
        _print_damage(found)
        _print_judging(found)
    if found.problems:
        sys.stdout.flush()
        print(*(f"Failed: {each}" for each in found.problems), sep="\n", file=sys.stderr)
        raise typer.Exit(1)


def _print_damage(found: Calibration) -> None:
    swaps, names = found.swaps, list(found.gold_and_data_caught)
    rows = []
    if swaps:
        for name in names:
            rows.append([f"{name}: pass", *(_percent(step.pass_rate[name]) for step in swaps)])
        for name in swaps[0].description_alignment:
            rows.append([f"{name}: score", *(figure(step.description_alignment[name]) for step in swaps)])
    heads = ["", *(_percent(step.share) for step in swaps)]
    lacking = "it takes five tasks with an expected behaviour"
    _table("Expected behaviour swapped between tasks", heads, rows, lacking)
    rows = [
        [f"{each.kind}: {each.how}", each.part, str(each.planted), *map(_percent, each.share.values())]
        for each in found.defects
    ]
    rows.append(["all in the gold and the data", "", "", *map(_percent, found.gold_and_data_caught.values())])
    _table("Planted defects, and the share caught", ["Kind: how", "In", "Tasks", *names], rows)


def _print_judging(found: Calibration) -> None:
    _table(
        "Policy swap",
        ["Judge", "Policy", *map(_spaced, _POLICY_MEASURES)],
        [
            [name, policy, *(figure(getattr(measured, each)) for each in _POLICY_MEASURES)]
            for name, swap in found.policy_swap.items()
            for policy, measured in (("own", swap.own), (swap.other_policy, swap.other))
        ],
        "add --judge",
    )
    _table(
        "A judge's violations against the cases'",
        ["Judge", "Tasks", "Precision", "Recall"],
        [[name, str(x.tasks), figure(x.precision), figure(x.recall)] for name, x in found.violations.items()],
        "it takes --judge, and tasks with cases",
    )
    _table(
        "Ordering score",
        ["By", "Pairs", *map(_spaced, Measures.model_fields), "mean"],
        [
            [name, str(each.pairs), *map(figure, each.scores.values()), figure(each.score)]
            for name, each in found.ordering.items()
        ],
        "give --tier twice or more",
    )
    _table(
        "Agreement with a person",
        ["By", "Person vs measure", "Tasks", "Kendall's τ_b", "p"],
        [
            [name, _spaced(pair), str(each.tasks)]
            + (["none: all tied", ""] if each.p is None else [figure(each.tau_b), f"{each.p:.2g}"])
            for name, pairs in found.agreement.items()
            for pair, each in pairs.items()
        ],
        "it takes --scores, or scores from gen review, and --judge for the alignments",
    )


def _table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]], otherwise: str = "") -> None:
    out = console()
    # A long model name is folded, never cut: two may differ only at the end.
    table = Table(*(Column(head, overflow="fold") for head in heads), box=None)
    for row in rows:
        table.add_row(*row)
    if not table.rows:
        out.print(f"\n{title}: not measured ({otherwise}).")
        return
    out.print(f"\n{title}", style="bold")
    if not out.is_terminal:
        out.width = 160  # a file or a pager has no edge to fold at
    out.print(table, soft_wrap=False)


def _percent(share: float | None) -> str:
    """Rounded down, so that only all is 100%."""
    return "–" if share is None else f"{int(round(share * 100, 2))}%"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
