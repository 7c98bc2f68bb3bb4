"""Finding, among a benchmark's tasks, those that agents ran."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from clausewalk.formats.results.record import RecordedTask, Results, fingerprint
from clausewalk.policies.core.tool import HAND_OVER, Call
from clausewalk.task.record import Task


class Recogniser:
    """`known` has, for each of the results, the tasks met so far by their id there.

    An id alone proves nothing: a run made again under a changed pack has the same ids, and the first
    harness numbers tasks by position. So the customer's words must agree too.
    """

    def __init__(self, every: Sequence[Results]) -> None:
        self.known: list[dict[str, Task]] = [{} for _ in every]
        self._by_id: dict[str, list[tuple[int, str, RecordedTask | None]]] = defaultdict(list)
        self._by_gold: dict[str, list[tuple[int, str, RecordedTask | None]]] = defaultdict(list)
        for place, results in enumerate(every):
            for id_ in dict.fromkeys(episode.task for episode in results.episodes):
                posed = results.tasks.get(id_)
                self._by_id[id_].append((place, id_, posed))
                if results.positional and posed:
                    self._by_gold[_tools(posed.actions)].append((place, id_, posed))

    def meet(self, tasks: Iterable[Task]) -> set[int]:
        """Take note of these tasks, and say which of the results ran any."""
        ran = set()
        for task in tasks:
            by_gold = self._by_gold.get(_tools(task.actions), ()) if self._by_gold else ()
            for place, id_, posed in (*self._by_id.get(task.id, ()), *by_gold):
                if id_ not in self.known[place] and (posed is None or _same_words(task, posed)):
                    self.known[place][id_] = task
                    ran.add(place)
        return ran


def _tools(actions: Sequence[Call] | None) -> str:
    """The last call of the gold, which every export keeps as it is."""
    calls = [call for call in actions or () if call.name != HAND_OVER]
    return fingerprint([[call.name, call.arguments] for call in calls[-1:]])


def _same_words(task: Task, posed: RecordedTask) -> bool:
    scenario = task.scenario
    parts = scenario.known_info, scenario.reason_for_call, scenario.task_instructions
    return not posed.instructions or all(part in posed.instructions for part in parts)
