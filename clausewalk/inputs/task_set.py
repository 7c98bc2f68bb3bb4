"""Opening a task set: a run, an export or a tasks file, with the pack, rows and policy that go with it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from clausewalk.formats.databases import database_in, merged
from clausewalk.formats.documents import read_policy
from clausewalk.formats.task_files import TaskEntry, read_tasks
from clausewalk.generator.run_pack import recorded_pack
from clausewalk.generator.split import split_by_structure, split_with_model
from clausewalk.generator.store import MANIFEST, TASKS, Store
from clausewalk.inputs.matching import guess_pack, open_database
from clausewalk.llm.model import Model
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.plumbing.sheet import shown
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import POLICY, built_in_names, load_pack, under_policy
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.task_set import TaskSet

DEFAULT_K = 3
DATABASE = "db.json"
# Enough tasks to meet a domain's name, its tools and any rows of their own.
PEEK = 20
# Of the databases that tasks name, this many stay in memory.
OPEN_DATABASES = 16


def open_task_set(
    source: PathLike,
    *,
    domain: PathLike | None = None,
    policy: PathLike | None = None,
    db: PathLike | None = None,
    splitter: Model | None = None,
) -> TaskSet:
    """What is not given is taken from the files. `splitter` finds the clauses of a policy with no pack."""
    path = Path(source)
    text = None if policy is None else read_policy(Path(policy))
    if path.name == TASKS and (path.parent / MANIFEST).is_file():
        path = path.parent
    if not ((path / MANIFEST).is_file() and (path / TASKS).exists()):
        return _from_file(_tasks_file(path), domain, text, None if db is None else Path(db), splitter)
    if db is not None:
        raise InputError(f"{path} is a run, whose tasks carry their own rows. Leave out --db.")
    store = Store(path)
    pack = recorded_pack(store, domain)
    k = store.manifest.k
    return TaskSet(
        path, lambda: map(TaskEntry, store.tasks()), pack, text or pack.policy, pack.clauses, pack.policy, k
    )


def store_of(found: TaskSet) -> Store | None:
    return Store(found.path) if found.path.is_dir() else None


def _tasks_file(path: Path) -> Path:
    if not path.is_dir():
        return path
    for pattern in ("tasks.json", TASKS, "tau2/domains/*/tasks.json", "domains/*/tasks.json", "tasks*.json"):
        match sorted(path.glob(pattern)):
            case [only]:
                return only
            case [first, *others]:
                raise InputError(f"{path} holds {len(others) + 1} task files. Name one, such as {first}.")
    raise InputError(f"{path} holds neither a run nor a tasks.json. Give the file with the tasks.")


def _from_file(
    path: Path, domain: PathLike | None, policy: str | None, db: Path | None, splitter: Model | None
) -> TaskSet:
    first = list(islice(read_tasks(path), PEEK))
    if not first:
        raise InputError(f"{path} holds no tasks. Give a tasks.json of τ-bench, or a run.")
    pack = load_pack(domain) if domain is not None else _inferred_pack(path, first)
    beside = path.with_name(POLICY)
    text = policy or (read_policy(beside) if beside.is_file() else first[0].policy)
    if pack and pack.tools and domain is None and policy and splitter and _Rows(path, db, pack).lack(first):
        pack = None  # judges can do without the rows that a guessed pack would need
    if pack is None:
        notices.warning(
            "No pack is known for %s, so no gold is replayed. That takes --domain %s|DIR and a database.",
            _unknown_domain(first),
            "|".join(built_in_names()),
        )
        if splitter and text is None:
            raise InputError(f"{path}: the judges need the tasks' policy. Add --policy FILE.")
        found = () if text is None else _split(text, splitter)
        pack = Pack(first[0].task.domain or path.stem, text or "", found)
    pack = under_policy(pack, text)
    rows = _Rows(path, db, pack)
    if pack.tools and (lack := rows.lack(first)):
        raise InputError(f"{path}: its tasks carry no rows, and {lack}. Add --db FILE.")
    if db and any(entry.database for entry in first):
        notices.warning("%s is used for every task, in place of the db_path that each names.", db)
    clauses, clause_text = pack.clauses, pack.policy
    # A guessed pack lends its tools and rules, but a policy that was asked for has its own clauses.
    if policy and policy != pack.policy and domain is None and not any(each.task.assurance for each in first):
        clauses, clause_text = _split(policy, splitter), policy

    def entries() -> Iterator[TaskEntry]:
        for entry in read_tasks(path):
            entry.task.rows = merged(rows.shared_by(entry), entry.task.rows)
            yield entry

    return TaskSet(path, entries, pack, text or pack.policy, clauses, clause_text, DEFAULT_K)


class _Rows:
    """The database under a task's own rows: the one asked for, the one it names, or the one beside it."""

    def __init__(self, tasks: Path, asked: Path | None, pack: Pack) -> None:
        self._tasks, self._asked, self._pack = tasks, asked, pack
        self._open = lru_cache(OPEN_DATABASES)(self._read)
        # The first τ-bench keeps a file for each table in this folder.
        tables = tasks.with_name("data")
        is_first_generation = tasks.suffix == ".py" and tables.is_dir()
        self._beside = database_in(tasks.parent) or (tables if is_first_generation else None)

    def shared_by(self, entry: TaskEntry) -> Database:
        return self._open(self._file(entry))

    def lack(self, first: Sequence[TaskEntry]) -> str | None:
        """Why a gold cannot be replayed, if none of these tasks has a row."""
        has_rows = any(any((*each.task.rows.values(), *self.shared_by(each).values())) for each in first)
        if has_rows or not any(entry.task.actions for entry in first):
            return None
        file = self._file(first[0])
        return f"{file} is empty" if file else "no database goes with them"

    def _file(self, entry: TaskEntry) -> Path | None:
        if self._asked or not self._pack.tools:
            return self._asked
        if entry.database is None:
            return self._beside
        folder = self._tasks.parent
        for place in (folder, folder.resolve().parent, Path()):
            if (place / entry.database).exists():
                return place / entry.database
        raise InputError(
            f"{self._tasks}: task {shown(entry.task.id)} has the db_path {shown(str(entry.database))}, "
            f"which is not in {folder.resolve()}. Put it there, or give one for all tasks with --db FILE."
        )

    def _read(self, file: Path | None) -> Database:
        empty: Database = {table: {} for table in self._pack.domain.tables}
        return empty | (open_database(file, self._pack) if file else {})


def _unknown_domain(first: Sequence[TaskEntry]) -> str:
    named = _named_domain(first)
    if named in built_in_names():
        return f"the domain {shown(named)} with the tools that these tasks call"
    return f"the domain {shown(named)}" if named else "these tasks"


def _named_domain(first: Sequence[TaskEntry]) -> str:
    return next((entry.task.domain for entry in first if entry.task.domain), "").strip().lower()


def _inferred_pack(path: Path, first: Sequence[TaskEntry]) -> Pack | None:
    """The pack of the run that they were exported in, or a built-in one. No code beside the file is run."""
    parents = path.resolve().parents
    if len(parents) > 3 and parents[2].name == "tau2" and (parents[3] / TASKS).is_file():
        return recorded_pack(Store(parents[3]))
    return guess_pack(_named_domain(first), [call for entry in first for call in entry.task.actions or ()])


def _split(policy: str, splitter: Model | None) -> tuple[Clause, ...]:
    return split_with_model(policy, splitter).clauses if splitter else split_by_structure(policy)
