"""The run folder. Opening one runs no code of its pack."""

import hashlib
import heapq
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from clausewalk.formats.exports.tau2 import remove_tau2
from clausewalk.generator.manifest import (
    FORMAT,
    Candidate,
    Edition,
    Graph,
    Manifest,
    PackRecord,
    Rejection,
    Settings,
    TaskVerdict,
)
from clausewalk.generator.manifest_file import MANIFEST as MANIFEST
from clausewalk.generator.manifest_file import PLACES, is_manifest, read_manifest, write_manifest
from clausewalk.generator.task_log import find_task
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.files import UTF8, first_problem, read_text, remove, write_json, write_text
from clausewalk.plumbing.json_files import read_json
from clausewalk.plumbing.logfile import Log, damaged, read_log
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.task.record import Task

T = TypeVar("T")
POLICY, CLAUSES, GRAPH, EDITIONS = "policy.md", "clauses.json", "graph.json", "editions"
TASKS, REJECTED, VERDICTS = "tasks.jsonl", "rejected.jsonl", "verdicts.jsonl"
_LOG_OF = {Task: TASKS, Rejection: REJECTED, TaskVerdict: VERDICTS}
REPORTS = ("report.json", "report.html")
# The state of the run from which its export and reports were built. The launcher reads it too.
BUILT_FROM = "tau2/built_from.json"
# Only a run with a model has these.
SPLIT, SAMPLE, USAGE = "split", "sample.json", "usage.json"
LOCK = ".lock"
# What a kill before the first write, or a file manager, may leave in an otherwise empty folder.
_TRACES = {LOCK, f".{MANIFEST}.partial", ".DS_Store", "Thumbs.db", ".gitkeep"}


class Store:
    """A run on disk. Write to it only inside `locked`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = read_manifest(path)
        self._logs: dict[str, Log] = {}
        self._begun = bool(self.manifest.steps)  # a step is saved only once the logs exist
        if self.manifest.document:
            self.manifest.pack.reference = str(self.own_pack.resolve())

    @classmethod
    def create(cls, path: Path, pack: Pack, settings: Settings, *, kept_policy: bool = False) -> "Store":
        """Start a run, replacing an earlier run's own files. The manifest marks the folder as ours."""
        in_use = pack.folder and pack.folder.is_relative_to((path / SPLIT).resolve())
        model_files = (SAMPLE, USAGE) if in_use else (SAMPLE, USAGE, SPLIT)
        sources = POLICY, CLAUSES, GRAPH, EDITIONS, PLACES
        for name in (BUILT_FROM, TASKS, REJECTED, VERDICTS, *sources, *REPORTS, *model_files):
            remove(path / name)
        remove_tau2(path)
        canary = uuid.uuid5(uuid.NAMESPACE_OID, settings.model_dump_json() + pack.digest)
        manifest = Manifest(
            settings=settings,
            versions={name: version(name) for name in ("clausewalk", "faker")},
            pack=pack_record(pack, kept_policy=kept_policy),
            canary=f"clausewalk-canary-{canary}",
        )
        write_manifest(path, manifest)
        return cls(path)

    def save_manifest(self) -> None:
        write_manifest(self.path, self.manifest)

    @property
    def own_pack(self) -> Path:
        """Where a run that was made from a policy document keeps that document's split, as a pack."""
        return self.path / SPLIT / Path(self.manifest.settings.domain).name

    def save_split(self, pack: Pack, document: Path) -> None:
        from clausewalk.generator.split import write_pack  # the offline job splits nothing

        if pack.folder != self.own_pack.resolve():
            write_pack(self.own_pack, pack.policy, pack.clauses, overwrite=True)
        self.manifest.document = str(document.resolve())
        self.manifest.pack.reference = str(self.own_pack.resolve())
        self.save_manifest()

    def save_sources(self, pack: Pack, graph: dict[str, Any]) -> None:
        """Record what tasks are made from. The graph goes last: a run that has it has the rest."""
        (self.path / GRAPH).unlink(missing_ok=True)
        write_text(self.path / POLICY, pack.policy)
        write_json(self.path / CLAUSES, [clause.model_dump() for clause in pack.clauses])
        write_json(self.path / GRAPH, graph)
        self.__dict__.pop("clauses", None)

    def save_edition(self, edition: Edition) -> str:
        """Keep it for the tasks that are set aside, and return its name."""
        name = hashlib.sha256(edition.model_dump_json().encode()).hexdigest()[:16]
        write_json(self.path / EDITIONS / f"{name}.json", edition.model_dump())
        return name

    def edition(self, name: str) -> Edition:
        return self._read(f"{EDITIONS}/{name}.json", TypeAdapter(Edition))

    @property
    def has_sources(self) -> bool:
        return (self.path / GRAPH).exists()

    @property
    def policy(self) -> str:
        return read_text(self.path / POLICY, encoding=UTF8)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        return self._read(CLAUSES, TypeAdapter(tuple[Clause, ...]))

    @property
    def sample(self) -> Database | None:
        """The rows that the model author is shown as a pattern."""
        if not (self.path / SAMPLE).exists():
            return None
        return self._read(SAMPLE, TypeAdapter(dict[str, dict[str, dict[str, Any]]]))

    @property
    def usage(self) -> dict[str, dict[str, Any]]:
        """What every command so far has used of models, by stage."""
        if not (self.path / USAGE).exists():
            return {}
        return self._read(USAGE, TypeAdapter(dict[str, dict[str, int | float | None]]))

    def _read(self, name: str, kind: TypeAdapter[T]) -> T:
        try:
            return kind.validate_python(read_json(self.path / name, encoding=UTF8))
        except ValidationError as error:
            raise damaged(self.path / name, first_problem(error)) from None

    @property
    def graph(self) -> dict[str, Any]:
        graph = self._read(GRAPH, TypeAdapter(Graph))
        named = {end for edge in graph.edges for end in (edge.source, edge.target)}
        nodes = {node.id for node in graph.nodes}
        if named - nodes or nodes != {clause.id for clause in self.clauses}:
            raise damaged(self.path / GRAPH, f"its clauses are not those of {CLAUSES}")
        return graph.model_dump()

    def verdicts(self) -> Iterator[TaskVerdict]:
        """In order, as if a task that was restored had never been set aside."""
        logged = list(enumerate(read_log(self.path / VERDICTS, TaskVerdict)))
        restored = {verdict.task: place for place, verdict in logged if verdict.status == "restored"}
        for place, verdict in logged:
            if verdict.status not in ("set-aside", "restored") or place > restored.get(verdict.task, -1):
                yield verdict

    def statuses(self) -> dict[str, str]:
        return {verdict.task: verdict.status for verdict in self.verdicts() if verdict.status}

    def withdrawn(self) -> set[str]:
        """The ids of tasks that have left the benchmark."""
        return {task for task, status in self.statuses().items() if status in ("rejected", "set-aside")}

    def all_tasks(self) -> Iterator[Task]:
        return read_log(self._task_log, Task)

    @property
    def _task_log(self) -> Path:
        if self._begun and not (self.path / TASKS).is_file():
            raise damaged(self.path / TASKS, "it is missing")
        return self.path / TASKS

    def tasks(self) -> Iterator[Task]:
        """The benchmark: every accepted task that no later verdict removed."""
        withdrawn = self.withdrawn()
        return (task for task in self.all_tasks() if task.id not in withdrawn)

    def task(self, name: str) -> Task:
        """The task with this id or index, withdrawn or not. Only a few lines of the log are read."""
        if self._task_log.is_file() and (task := find_task(self._task_log, name)):
            return task
        raise InputError(f'{self.path} has no task "{name}". `gen show {self.path} --list` names them.')

    def estimated_size(self) -> int:
        """About how many tasks the benchmark has. No task is parsed."""
        if not (self.path / TASKS).exists():
            return 0
        with (self.path / TASKS).open("rb") as log:
            return sum(1 for _ in log) - len(self.withdrawn())

    def rejections(self) -> Iterator[Rejection]:
        return read_log(self.path / REJECTED, Rejection)

    def candidates(self) -> Iterator[Candidate]:
        """Accepted and rejected candidates in index order, with none missing."""
        logs: tuple[Iterator[Candidate], ...] = self.all_tasks(), self.rejections()
        for due, record in enumerate(heapq.merge(*logs, key=lambda record: record.index)):
            if record.index != due:
                cause = f"candidate {due} should come next in it or in {REJECTED}, not {record.index}"
                raise damaged(self.path / TASKS, cause)
            yield record

    def append(self, record: Candidate | TaskVerdict) -> None:
        name = _LOG_OF[type(record)]
        if name not in self._logs:
            if self.manifest.format < FORMAT:
                self.save_manifest()
            self._mark_stale()
            self._logs[name] = Log(self.path / name)
        self._logs[name].append(record)

    def mend(self) -> None:
        """Create the logs and cut off a torn last line. Call it once they have been read without damage."""
        for name in (TASKS, REJECTED, VERDICTS):
            Log(self.path / name).close()

    def close(self) -> None:
        while self._logs:
            self._logs.popitem()[1].close()

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        """What derives from the logs counts as stale until this block has ended well."""
        self._mark_stale()
        yield
        write_json(self.path / BUILT_FROM, self._state())

    def _mark_stale(self) -> None:
        write_json(self.path / BUILT_FROM, {})

    def _state(self) -> dict[str, object]:
        logs = {name: self.path / name for name in (TASKS, VERDICTS)}
        sizes = {name: log.stat().st_size if log.exists() else 0 for name, log in logs.items()}
        return {"pack": self.manifest.pack.digest, "sizes": sizes}

    def notice_if_stale(self) -> None:
        """A run without the record has format 1, or has had its export deleted. Any change leaves one."""
        if not (self.path / BUILT_FROM).exists():
            return
        try:
            stale = read_json(self.path / BUILT_FROM, encoding=UTF8) != self._state()
        except InputError:
            stale = True
        if stale:
            notices.warning(
                "The export and reports in %s are out of date: a command that changed the run was stopped, "
                "or is still running. Run that command again, or write a fresh copy with `gen export`.",
                self.path,
            )


def pack_record(pack: Pack, *, kept_policy: bool = False) -> PackRecord:
    return PackRecord(
        reference=pack.reference, digest=pack.digest, stock=pack.stock, tables=list(pack.domain.tables),
        terms=pack.terms, now=pack.domain.now, kept_policy=kept_policy,
    )  # fmt: skip


def holds_run(path: Path) -> bool:
    """Whether the folder holds a run. False if it is empty or absent; an error if it holds anything else."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Give a new or empty folder with --out.")
    if not path.exists() or {entry.name for entry in path.iterdir()} <= _TRACES:
        return False
    if not is_manifest(path / MANIFEST):
        raise InputError(f"{path} holds files that are not a clausewalk run. Give a new or empty folder.")
    return True


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the folder against other writers. The system frees the lock if the process dies."""
    from filelock import FileLock, Timeout  # readers need no lock

    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / LOCK, timeout=0):
            yield
    except Timeout:
        raise InputError(
            f"{path} is being written by another process. Wait for it, or use another --out."
        ) from None
    except OSError as error:
        raise InputError(
            f"{error.filename or path}: {error.strerror or error}. Accepted tasks are kept: "
            "free space or fix the rights, and run the same command to resume."
        ) from None


@contextmanager
def open_locked(path: Path) -> Iterator[Store]:
    """An existing run, to write to."""
    read_manifest(path)  # so that no lock is left in a folder that is not ours
    with locked(path), closing(Store(path)) as store:
        yield store
