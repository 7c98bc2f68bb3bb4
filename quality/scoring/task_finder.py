"""Finding, among a benchmark's tasks, those that agents ran."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from clausewalk.formats.results.record import RecordedTask, Results, fingerprint
from clausewalk.policies.core.tool import HAND_OVER, Call
from clausewalk.task.record import Task


class TaskFinder:
    """`known` has, for each of the results, the tasks found so far by their id there.

    An id alone proves nothing: a run made again under a changed pack has the same ids, and the first
    harness numbers tasks by position. So the customer's words must agree too.
    """

    def __init__(self, every: Sequence[Results]) -> None:
        self.known: list[dict[str, Task]] = [{} for _ in every]
        self._by_id: dict[str, list[tuple[int, str, RecordedTask | None]]] = defaultdict(list)
        self._by_gold: dict[str, list[tuple[int, str, RecordedTask | None]]] = defaultdict(list)
        for place, results in enumerate(every):
            for id_ in dict.fromkeys(trial.task for trial in results.trials):
                recorded = results.tasks.get(id_)
                self._by_id[id_].append((place, id_, recorded))
                if results.positional and recorded:
                    self._by_gold[_last_call(recorded.actions)].append((place, id_, recorded))

    def search(self, tasks: Iterable[Task]) -> set[int]:
        """Take note of these tasks, and say which of the results ran any."""
        ran = set()
        for task in tasks:
            by_gold = self._by_gold.get(_last_call(task.actions), ()) if self._by_gold else ()
            for place, id_, recorded in (*self._by_id.get(task.id, ()), *by_gold):
                if id_ not in self.known[place] and (recorded is None or _same_words(task, recorded)):
                    self.known[place][id_] = task
                    ran.add(place)
        return ran


def _last_call(actions: Sequence[Call] | None) -> str:
    """The last call of the gold, which every export keeps as it is."""
    calls = [call for call in actions or () if call.name != HAND_OVER]
    return fingerprint([[call.name, call.arguments] for call in calls[-1:]])


def _same_words(task: Task, recorded: RecordedTask) -> bool:
    scenario = task.scenario
    parts = scenario.known_info, scenario.reason_for_call, scenario.task_instructions
    return not recorded.instructions or all(part in recorded.instructions for part in parts)
