"""Opening agents' results, and joining each with the tasks, the pack and the rows that go with it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clausewalk.formats.results import inspect_log, logs
from clausewalk.formats.results.files import HEADER, benchmark_of, parse_results, results_files
from clausewalk.formats.results.record import Results
from clausewalk.inputs.matching import fits, guess_pack, open_database
from clausewalk.inputs.task_set import DATABASE, open_task_set, store_of
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.json_files import read_json_or_lines
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import load_pack, under_policy
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.rewards import with_rewards
from clausewalk.quality.scoring.task_finder import TaskFinder
from clausewalk.task.record import Task

# A folder with none of these is searched for JSON Lines.
SUFFIXES = (".json", ".eval")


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
        if store := store_of(opened):
            # An agent may have run a task that a review has since removed.
            return cls(Path(path), store.all_tasks, opened.pack, frozenset(store.withdrawn()))
        return cls(Path(path), lambda: (each.task for each in opened.entries()), opened.pack)


def open_agent_runs(
    paths: Iterable[Path],
    benchmarks: Sequence[KnownTasks] = (),
    *,
    domain: PathLike | None = None,
    db: PathLike | None = None,
) -> list[AgentRun]:
    """Results that still lie in the benchmark that they ran on need no word of it."""
    every = [_read(file) for file in results_files(paths, SUFFIXES)]
    benchmarks = [*benchmarks, *_homes(every, benchmarks, domain)]
    finder = TaskFinder(every)
    homes: dict[int, KnownTasks] = {}
    for benchmark in benchmarks:
        for place in finder.search(benchmark.tasks()):
            homes.setdefault(place, benchmark)
    asked = None if domain is None else load_pack(domain)
    databases: dict[tuple[Path, str], Database] = {}
    agent_runs = []
    for place, (name, results) in enumerate(zip(_names(every), every, strict=True)):
        home, known = homes.get(place), finder.known[place]
        pack = home.pack if home else _pack(results, asked, benchmarks)
        if pack and not home:
            pack = under_policy(pack, results.policy)
        withdrawn = {id_ for id_, task in known.items() if home and task.id in home.withdrawn}
        kept = [trial for trial in results.trials if trial.task not in withdrawn]
        agent_run = AgentRun(name, replace(results, trials=kept), known, pack, withdrawn=len(withdrawn))
        file = _database_beside(agent_run) if db is None else Path(db)
        if file:
            if pack is None:
                raise InputError(
                    f"{file}: the results do not say which domain this database is of. Add --domain."
                )
            if (file, pack.reference) not in databases:
                databases[file, pack.reference] = open_database(file, pack)
            agent_run = replace(agent_run, base=databases[file, pack.reference])
        agent_runs.append(with_rewards(agent_run))
    return agent_runs


def baseline_file(baseline: Path, results: Iterable[Path]) -> Path:
    """The one results file that `baseline` names. It may be among `results`, but not all of them."""
    files = results_files([baseline], SUFFIXES)
    if len(files) > 1:
        raise InputError(f"{baseline} holds {len(files)} results. Give --baseline one, such as {files[0]}.")
    if all(file.resolve() == files[0].resolve() for file in results_files(results, SUFFIXES)):
        raise InputError(f"{baseline} would be its own baseline. Give --baseline earlier results.")
    return files[0]


def check_baseline(baseline: Path, benchmark: KnownTasks, log: Path | None) -> None:
    """Before an evaluation is paid for: its baseline opens, is of these tasks, and is not its own `log`."""
    if log and log.resolve() == baseline.resolve():
        raise InputError(f"{log} is the baseline, which the new log would replace. Give another --log.")
    agent_runs = open_agent_runs([baseline], [benchmark])
    if len(agent_runs) > 1:
        raise InputError(f"{baseline} holds {len(agent_runs)} results. Give --baseline one of them.")
    if not agent_runs[0].known:
        raise InputError(f"{baseline} has no task of {benchmark.path}. Give a baseline on the same run.")


def _read(file: Path) -> Results:
    if file.suffix == ".eval":
        return inspect_log.as_results(file)
    data = read_json_or_lines(file)
    if inspect_log.is_json_log(data):
        return inspect_log.as_results(file)
    return logs.as_results(file, data) if logs.is_logs(data) else parse_results(file, data)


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
    gold = [call for task in results.tasks.values() for call in task.actions or ()]
    if asked is None:
        fitting = (each.pack for each in benchmarks if fits(each.pack, results.domain, gold))
        return next(fitting, None) or guess_pack(results.domain, gold)
    if results.domain not in (asked.name, f"{asked.name}-pack") and not fits(asked, results.domain, gold):
        raise InputError(f"{results.path}: these are not results on the {asked.name} domain. Check --domain.")
    return asked


def _database_beside(agent_run: AgentRun) -> Path | None:
    file = agent_run.results.path.with_name(DATABASE)
    replayable = agent_run.pack and agent_run.pack.tools and file.is_file()
    if not replayable or any(map(agent_run.has_rows, agent_run.tasks)):
        return None
    notices.warning("%s is replayed on %s, which lies beside it.", agent_run.name, file)
    return file


def _names(every: Sequence[Results]) -> list[str]:
    """The name that each was saved under, with as many folders as tell two of one name apart."""
    paths = [each.path.resolve() for each in every]
    parts = [(path.parent if path.name == HEADER else path.with_suffix("")).parts[1:] for path in paths]
    parts = [tuple(part for part in each[:-1] if part != "simulations") + each[-1:] for each in parts]
    names = [each[-1] if each else HEADER for each in parts]
    # The first τ-bench and Inspect name their files themselves, at length.
    for place, each in enumerate(every):
        if each.model and (each.positional or inspect_log.named_by_inspect(each.path)):
            names[place] = each.model
    for depth in range(1, max(map(len, parts)) + 1):
        taken = Counter(names)
        names = [
            "/".join(each[-depth:]) if taken[name] > 1 else name
            for name, each in zip(names, parts, strict=True)
        ]
    taken = Counter(names)
    return [str(each.path) if taken[name] > 1 else name for name, each in zip(names, every, strict=True)]
