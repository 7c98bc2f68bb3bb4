"""Who writes and who judges a run's tasks. The offline job gets by without importing any model code."""

from functools import partial
from typing import TYPE_CHECKING, Any

from generator.authors.rules import RulesAuthor
from generator.candidate import make_candidate
from generator.graph import build_graph, to_json
from generator.loop import Workshop
from generator.manifest import Settings
from generator.store import Store
from policies.core.database import Database
from policies.core.errors import InputError
from policies.core.pack import Pack
from quality.finding import Finding
from quality.task import Task

if TYPE_CHECKING:
    from quality.model import Model


class Crew:
    """The rules author and the offline checks. `ModelCrew` adds models."""

    model: "Model | None" = None
    workers = 1

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def workshop(self, pack: Pack, sample: Database | None) -> Workshop:
        author = self._rules_author(pack)
        return Workshop(partial(make_candidate, pack=pack, author=author), author.unreachable)

    def graph(self, pack: Pack) -> dict[str, Any]:
        return to_json(build_graph(pack.clauses))

    def verify(self) -> None:
        """Fail now if the work cannot start, before any file is replaced."""

    def join(self, store: Store) -> None:
        """Note on the run's manifest, or check against it, where the models are reached."""

    def rejudge(self, pack: Pack, task: Task) -> list[Finding]:
        """What judges hold against an accepted task under the pack's present policy."""
        return []

    def settle(self, store: Store) -> dict[str, dict[str, Any]] | None:
        """Stop, add this command's usage to the run's unless that is done, and return it by stage."""
        return None

    def _rules_author(self, pack: Pack) -> RulesAuthor:
        if not pack.domain.requests:
            raise InputError(
                f"The {pack.name} pack has no requests, so a model must write its tasks. Add --model."
            )
        return RulesAuthor(pack, self.settings)


def hire(settings: Settings, **options: Any) -> Crew:
    """`options` are those of `ModelOptions`."""
    if not settings.judges:
        return Crew(settings)
    from clausewalk.api.model_crew import ModelCrew

    return ModelCrew(settings, **options)
