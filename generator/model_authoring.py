"""Authoring with judges, and with a model that writes or rewords the tasks if one is named."""

from dataclasses import asdict, fields
from functools import partial
from typing import Any

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.authors.model import ModelAuthor
from clausewalk.generator.authors.reword import RewordingAuthor
from clausewalk.generator.candidate import Author, make_candidate
from clausewalk.generator.graph import build_graph, to_json
from clausewalk.generator.manifest import Settings
from clausewalk.generator.producer import ModelProducer, Producer
from clausewalk.generator.split.by_model import MAX_CLAUSES
from clausewalk.generator.split.ratings import rate_pairs
from clausewalk.generator.store import USAGE, Store
from clausewalk.llm.client import server_of
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.llm.usage import Usage
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.files import write_json
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.finding import Finding
from clausewalk.quality.judges import Panel
from clausewalk.quality.judges.review import Judges
from clausewalk.task.record import Task

SAME_TASK = "the model keeps writing the same task. Try another --model."


class ModelAuthoring(Authoring):
    def __init__(self, settings: Settings, **options: Any) -> None:
        super().__init__(settings)
        self._models = Models(ModelOptions(**options))
        self.model = None if settings.model is None else self._models.model(settings.model)
        self._panel = Panel([self._models.model(name) for name in settings.judges])
        self.workers = min(ModelProducer.limits.window, self._models.options.max_concurrency)
        self._usage_saved = False

    def producer(self, pack: Pack, sample: Database | None) -> Producer:
        if len(pack.clauses) > MAX_CLAUSES:
            raise InputError(
                f"The {pack.name} policy has {len(pack.clauses)} clauses, and a run with a model takes "
                f"{MAX_CLAUSES}. Make a run of each part."
            )
        author, judges = self._author(pack, sample), self._judges(pack)
        if self.settings.model in self.settings.judges:
            notices.warning(
                "%s judges its own work, which flatters it. Name only other models with --judge.",
                self.settings.model,
            )
        # In order of cost: a draft that violates nothing is not worth scoring.
        checks = judges.rewording, judges.violations, judges.alignment
        make = partial(make_candidate, pack=pack, author=author, judges=checks)
        exhausted = Producer.exhausted if pack.domain.requests else SAME_TASK
        halt = self._models.close
        return ModelProducer(make, author.unreachable, exhausted, workers=self.workers, halt=halt)

    def graph(self, pack: Pack) -> dict[str, Any]:
        ratings = rate_pairs(pack.clauses, self.model) if self.model and not pack.domain.requests else None
        return to_json(build_graph(pack.clauses, ratings))

    def verify(self) -> None:
        self._models.verify()

    def check_server(self, store: Store) -> None:
        api_base, settings = self._models.options.api_base, self.settings
        names = [name for name in (settings.model, *settings.judges) if name]
        # Otherwise a forgotten option would send a private policy to a hosted provider.
        if store.manifest.own_server and not all(server_of(name, api_base) for name in names):
            raise InputError(f"{store.path} was made with --api-base, which is not recorded. Give it again.")
        store.manifest.own_server |= api_base is not None

    def rejudge(self, pack: Pack, task: Task) -> list[Finding]:
        return self._judges(pack).policy(task)

    def finish(self, store: Store) -> dict[str, dict[str, Any]]:
        self._models.close()
        used = self._models.usage()
        if used and not self._usage_saved:
            self._usage_saved = True
            total = {stage: _usage(record) for stage, record in store.usage.items()}
            total |= {stage: total.get(stage, Usage()) + each for stage, each in used.items()}
            write_json(store.path / USAGE, {stage: asdict(total[stage]) for stage in sorted(total)})
        return {stage: asdict(each) for stage, each in used.items()}

    def _author(self, pack: Pack, sample: Database | None) -> Author:
        if self.model is None:
            return self._rules_author(pack)
        if pack.domain.requests:
            return RewordingAuthor(pack, self._rules_author(pack), self.model)
        return ModelAuthor(pack, self.model, sample)

    def _judges(self, pack: Pack) -> Judges:
        return Judges(self._panel, pack, self.settings.min_score)


def _usage(record: dict[str, Any]) -> Usage:
    counts = {each.name: record.get(each.name) or 0 for each in fields(Usage) if each.name != "cost"}
    return Usage(**counts, cost=record.get("cost"))
