"""Opening a task set: a run, an export or a tasks file, with the pack, rows and policy that go with it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from clausewalk.formats.documents import read_policy
from clausewalk.formats.task_files import TaskEntry, merged, read_database, read_tasks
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
from clausewalk.policies.core.loader import POLICY, built_in_names, load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.task_set import TaskSet

DEFAULT_K = 3
DATABASE = "db.json"
# Enough tasks to meet a domain's name, its tools and any rows of their own.
PEEK = 20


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
    text = policy or (read_policy(beside) if beside.is_file() else None)
    if db is None and path.with_name(DATABASE).is_file() and pack and pack.tools:
        db = path.with_name(DATABASE)
    base: Database = {}
    if db:
        base = open_database(db, pack) if pack else read_database(db)
    has_rows = any(base.values()) or any(any(entry.task.rows.values()) for entry in first)
    if pack and pack.tools and not has_rows and any(entry.task.actions for entry in first):
        if domain is not None or not (policy and splitter):
            lack = f"{db} is empty" if db else "no database goes with them"
            raise InputError(f"{path}: its tasks carry no rows, and {lack}. Add --db FILE.")
        pack = None
    if pack is None:
        if text is None or not (policy or splitter):
            named = _named_domain(first)
            which = f"the domain {shown(named)}" if named else "these tasks"
            if named in built_in_names():
                which += " with the tools that these tasks call"
            raise InputError(
                f"{path}: no pack is known for {which}. Add --domain {'|'.join(built_in_names())}|DIR "
                "or, for a domain without a pack, --policy FILE and --judge MODEL."
            )
        notices.warning("The gold is not replayed: that takes a pack (--domain) and a database (--db).")
        pack = Pack(first[0].task.domain or path.stem, text, _split(text, splitter))
    clauses, clause_text = pack.clauses, pack.policy
    # A guessed pack lends its tools and rules, but a policy that was asked for has its own clauses.
    if policy and policy != pack.policy and domain is None and not any(each.task.assurance for each in first):
        clauses, clause_text = _split(policy, splitter), policy
    empty: Database = {table: {} for table in pack.domain.tables}

    def entries() -> Iterator[TaskEntry]:
        for entry in read_tasks(path):
            entry.task.rows = merged(empty | base, entry.task.rows)
            yield entry

    return TaskSet(path, entries, pack, text or pack.policy, clauses, clause_text, DEFAULT_K)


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
