"""Scoring agents from the results that a harness saved."""

from collections.abc import Callable, Sequence
from pathlib import Path

from clausewalk.inputs.agent_runs import KnownTasks, open_agent_runs
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike, as_paths
from clausewalk.quality.scoring.scoreboard import scoreboard
from clausewalk.quality.scoring.scores import Scores


def score(
    results: PathLike | Sequence[PathLike],
    *,
    run: PathLike | Sequence[PathLike] = (),
    domain: PathLike | None = None,
    db: PathLike | None = None,
    out: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Scores:
    """Score and compare agents, one for each results file, and name the clauses that they broke.

    `run` names the runs or exports that they ran on, if the results no longer lie there. Results on other
    tasks need `domain` and `db`. With `out`, that folder gets scores.html and scores.json. `progress` is
    called with the number of conversations replayed so far, and of all.
    """
    if out is not None and Path(out).exists() and not Path(out).is_dir():
        raise InputError(f"{out} is a file. Give a folder with --out.")
    benchmarks = [KnownTasks.open(path, domain) for path in as_paths(run)]
    agent_runs = open_agent_runs(as_paths(results), benchmarks, domain=domain, db=db)
    scores = scoreboard(agent_runs, [each.path for each in benchmarks], progress)
    if out is not None:
        from clausewalk.report.scores import write_scores  # the terminal alone needs no templates

        scores.report = str(write_scores(Path(out), scores))
    return scores
