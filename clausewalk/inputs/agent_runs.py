"""Opening agents' results, and joining each with the tasks, the pack and the rows that go with it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from clausewalk.formats.results.files import HEADER, benchmark_of, read_results, results_files
from clausewalk.formats.results.record import Results
from clausewalk.formats.task_files import read_database
from clausewalk.inputs.task_set import DATABASE, open_task_set
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.recognition import Recogniser
from clausewalk.task.record import Task


@dataclass(frozen=True)
class KnownTasks:
    """Tasks that results may be of. They are streamed, and only those that an agent ran are kept."""

    path: Path
    tasks: Callable[[], Iterable[Task]]
    pack: Pack
    withdrawn: frozenset[str] = frozenset()

    @classmethod
    def open(cls, path: PathLike, domain: PathLike | None = None) -> "KnownTasks":
        opened = open_task_set(path, domain=domain)
        # An agent may have run a task that a review has since removed.
        tasks = opened.store.all_tasks if opened.store else lambda: (each.task for each in opened.entries())
        return cls(
            Path(path), tasks, opened.pack, frozenset(opened.store.withdrawn() if opened.store else ())
        )


def open_agent_runs(
    paths: Iterable[Path],
    benchmarks: Sequence[KnownTasks] = (),
    *,
    domain: PathLike | None = None,
    db: PathLike | None = None,
) -> list[AgentRun]:
    """Results that still lie in the benchmark that they ran on need no word of it."""
    every = [read_results(file) for file in results_files(paths)]
    benchmarks = [*benchmarks, *_homes(every, benchmarks, domain)]
    recogniser = Recogniser(every)
    met: dict[int, KnownTasks] = {}
    for benchmark in benchmarks:
        for place in recogniser.meet(benchmark.tasks()):
            met.setdefault(place, benchmark)
    asked = None if domain is None else load_pack(domain)
    database = cache(read_database)
    agent_runs = []
    for place, (name, results) in enumerate(zip(_names(every), every, strict=True)):
        home, known = met.get(place), recogniser.known[place]
        pack = home.pack if home else _pack(results, asked, benchmarks)
        withdrawn = {id_ for id_, task in known.items() if home and task.id in home.withdrawn}
        kept = [episode for episode in results.episodes if episode.task not in withdrawn]
        agent_run = AgentRun(name, replace(results, episodes=kept), known, pack, withdrawn=len(withdrawn))
        if file := Path(db) if db is not None else _database_beside(agent_run):
            _check_database(database(file), pack, file)
            agent_run = replace(agent_run, base=database(file))
        agent_runs.append(agent_run)
    return agent_runs


def _homes(
    every: Sequence[Results], given: Sequence[KnownTasks], domain: PathLike | None
) -> Iterator[KnownTasks]:
    """Nobody asked for these, so one that does not open must not cost the pass rates."""
    opened = {each.path.resolve() for each in given}
    for home in dict.fromkeys(benchmark_of(results.path) for results in every):
        try:
            if home and home not in opened:
                yield KnownTasks.open(home, domain)
        except InputError as error:
            notices.warning("The results are scored without the benchmark that they lie in. %s", error)


def _pack(results: Results, asked: Pack | None, benchmarks: Sequence[KnownTasks]) -> Pack | None:
    """For results whose tasks no benchmark holds. Another domain's rules would find nothing wrong."""
    if asked and not _fits(results, asked):
        raise InputError(f"{results.path}: these are not results on the {asked.name} domain. Check --domain.")
    offered = [asked] if asked else [each.pack for each in benchmarks]
    if given := next((pack for pack in offered if _fits(results, pack)), None):
        return given
    names = [name for name in built_in_names() if results.domain in (None, name)]
    fitting = [pack for pack in map(load_pack, names) if _fits(results, pack)]
    return fitting[0] if len(fitting) == 1 else None


def _fits(results: Results, pack: Pack) -> bool:
    """Domains share look-ups and the hand-over, so it takes most of the tools that the gold calls."""
    called = {call.name for task in results.tasks.values() for call in task.actions or ()}
    if results.domain == pack.name or not (called and pack.tools):
        return results.domain in (None, pack.name)
    return 2 * len(called & pack.tools.keys()) > len(called)


def _database_beside(agent_run: AgentRun) -> Path | None:
    file = agent_run.results.path.with_name(DATABASE)
    if not (agent_run.pack and agent_run.pack.tools and file.is_file()) or any(
        map(agent_run.has_rows, agent_run.tasks)
    ):
        return None
    notices.warning("%s is replayed on %s, which lies beside it.", agent_run.name, file)
    return file


def _check_database(base: Database, pack: Pack | None, path: Path) -> None:
    if pack is None:
        raise InputError(f"{path}: the results do not say which domain this database is of. Add --domain.")
    if base and pack.domain.tables and base.keys() != pack.domain.tables.keys():
        raise InputError(
            f"{path} has the tables {', '.join(base)}, but the {pack.name} domain has "
            f"{', '.join(pack.domain.tables)}. Give the database that the agent ran on."
        )


def _names(every: Sequence[Results]) -> list[str]:
    """The name that each was saved under, with as many folders as tell two of one name apart."""
    paths = [each.path.resolve() for each in every]
    parts = [(path.parent if path.name == HEADER else path.with_suffix("")).parts[1:] for path in paths]
    parts = [tuple(part for part in each[:-1] if part != "simulations") + each[-1:] for each in parts]
    names = [each[-1] if each else HEADER for each in parts]
    # The first harness names its files itself, after all its settings.
    names = [(each.positional and each.model) or name for each, name in zip(every, names, strict=True)]
    for depth in range(1, max(map(len, parts)) + 1):
        taken = Counter(names)
        names = [
            "/".join(each[-depth:]) if taken[name] > 1 else name
            for name, each in zip(names, parts, strict=True)
        ]
    taken = Counter(names)
    return [str(each.path) if taken[name] > 1 else name for name, each in zip(names, every, strict=True)]
