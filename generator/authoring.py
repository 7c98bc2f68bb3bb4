"""Who writes and who judges a run's tasks. The offline job gets by without importing any model code."""

from functools import partial
from typing import TYPE_CHECKING, Any

from clausewalk.generator.authors.rules import RulesAuthor
from clausewalk.generator.candidate import make_candidate
from clausewalk.generator.graph import build_graph, to_json
from clausewalk.generator.manifest import Settings
from clausewalk.generator.producer import Producer
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Task

if TYPE_CHECKING:
    from clausewalk.llm.model import Model


class Authoring:
    """The rules author and the offline checks. `ModelAuthoring` adds models."""

    model: "Model | None" = None
    workers = 1

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def producer(self, pack: Pack, sample: Database | None) -> Producer:
        author = self._rules_author(pack)
        return Producer(partial(make_candidate, pack=pack, author=author), author.unreachable)

    def graph(self, pack: Pack) -> dict[str, Any]:
        return to_json(build_graph(pack.clauses))

    def verify(self) -> None:
        """Fail now if the work cannot start, before any file is replaced."""

    def check_server(self, store: Store) -> None:
        """Note on the run's manifest, or check against it, where the models are reached."""

    def rejudge(self, pack: Pack, task: Task) -> list[Finding]:
        """What judges hold against an accepted task under the pack's present policy."""
        return []

    def finish(self, store: Store) -> dict[str, dict[str, Any]] | None:
        """Stop, add this command's usage to the run's unless that is done, and return it by stage."""
        return None

    def _rules_author(self, pack: Pack) -> RulesAuthor:
        if not pack.domain.requests:
            raise InputError(
                f"The {pack.name} pack has no requests, so a model must write its tasks. Add --model."
            )
        return RulesAuthor(pack, self.settings)
