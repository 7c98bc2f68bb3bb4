import pytest

import clausewalk
from clausewalk.api.review import review


@pytest.mark.parametrize("n", [40, None])
def test_fill_restores_the_count_though_coverage_held(tmp_path, n):
    run = clausewalk.generate("retail", n=n, k=1, out=tmp_path / "run")
    size = run.summary.tasks
    for _ in range(2):
        counts = run.summary.clauses
        spare = min(run.tasks(), key=lambda task: sum(counts[clause] == 1 for clause in task.violations))
        (tmp_path / "a.csv").write_text(f"task,verdict\n{spare.id},rejected\n")
        left = review(run.path, sheet=tmp_path / "a.csv").summary
        assert left.tasks == size - 1 and (left.coverage == 1.0 or n is None)
        run = clausewalk.fill(run.path)
        assert (run.summary.tasks, run.summary.coverage, run.shortfall) == (size, 1.0, None)
        assert spare.id not in {task.id for task in run.tasks()}
        assert clausewalk.fill(run.path).summary.tasks == size
