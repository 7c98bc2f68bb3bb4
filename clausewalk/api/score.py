"""Scoring agents from the results that a harness saved."""

import os
from collections.abc import Sequence
from pathlib import Path

from clausewalk.api.entrants import Benchmark, open_entrants
from clausewalk.api.run import PathLike
from quality.scoring.scoreboard import scoreboard
from quality.scoring.scores import Scores


def score(
    results: PathLike | Sequence[PathLike],
    *,
    run: PathLike | Sequence[PathLike] = (),
    domain: PathLike | None = None,
    db: PathLike | None = None,
) -> Scores:
    benchmarks = [Benchmark.open(path, domain) for path in _paths(run)]
    return scoreboard(open_entrants(_paths(results), benchmarks, domain=domain, db=db))


def _paths(given: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(each) for each in given]
