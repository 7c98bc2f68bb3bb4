"""Scoring agents from the results that a harness saved."""

from collections.abc import Callable, Sequence
from pathlib import Path

from clausewalk.inputs.agent_runs import KnownTasks, baseline_file, open_agent_runs
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike, as_paths
from clausewalk.quality.scoring.scoreboard import scoreboard
from clausewalk.quality.scoring.scores import Scores
from clausewalk.quality.scoring.thresholds import check_min_pass


def score(
    results: PathLike | Sequence[PathLike],
    *,
    run: PathLike | Sequence[PathLike] = (),
    domain: PathLike | None = None,
    db: PathLike | None = None,
    out: PathLike | None = None,
    min_pass: float | None = None,
    baseline: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Scores:
    """Score and compare agents, one for each results file, and name the clauses that they broke.

    `run` names the runs or exports that they ran on, if the results no longer lie there. Results on other
    tasks need `domain` and `db`. With `out`, that folder gets scores.html and scores.json. `progress` is
    called with the number of conversations replayed so far, and of all.

    `Scores.passed` is false if an agent's pass^1 is below `min_pass`, or really worse than in the results
    `baseline`, or if either is given and half its conversations crashed.
    """
    check_report_folder(out)
    check_min_pass(min_pass)
    paths = as_paths(results)
    earlier = [] if baseline is None else [baseline_file(Path(baseline), paths)]
    benchmarks = [KnownTasks.open(path, domain) for path in as_paths(run)]
    agent_runs = open_agent_runs([*earlier, *paths], benchmarks, domain=domain, db=db)
    given = [each.path for each in benchmarks]
    scores = scoreboard(
        agent_runs, given, progress, min_pass=min_pass, baseline=agent_runs[0] if earlier else None
    )
    if out is not None:
        from clausewalk.report.scores import write_scores  # the terminal alone needs no templates

        scores.report = str(write_scores(Path(out), scores, agent_runs))
    return scores


def check_report_folder(out: PathLike | None) -> None:
    if out is not None and Path(out).exists() and not Path(out).is_dir():
        raise InputError(f"{out} is a file. Give a folder with --out.")
