"""Reading task sets: τ² and τ³ `tasks.json`, first-generation tasks, and our own records."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from clausewalk.formats.databases import as_tables, refuse_unread_form
from clausewalk.formats.exports.tau2 import SIDE_FILE, SIDE_KEYS
from clausewalk.formats.python_tasks import read_python_tasks
from clausewalk.formats.wrapped import OR_TEXT, Object, from_text, keys_of, named_domain, unwrapped
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import first_problem
from clausewalk.plumbing.json_files import parse_json, read_entries
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.tool import Call
from clausewalk.task.record import Scenario, Task
from clausewalk.task.reward import DEFAULT_BASIS, TAU1_REWARD, Reward

# The first harness gave every domain this tool, which does nothing.
_THINK = "think"
# Training sets give each task a database under this key.
_OWN_DATABASE = "db_path"


@dataclass(frozen=True, slots=True)
class TaskEntry:
    """A task as its file has it. Its rows are its own only, without those of a shared database.

    `reward` is None for a run's own record. `setup` are the calls made before the conversation starts.
    `database` is the file that the task names as its own, and `policy` the text that it carries. Tasks of one
    text differ if their `situation` does.
    """

    task: Task
    reward: Reward | None = None
    setup: tuple[Call, ...] = ()
    database: Path | None = None
    policy: str | None = None
    situation: str = ""


class TauModel(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, data: Any) -> Any:
        """A table of columns writes null for every field that a record lacks."""
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None}


class _Action(TauModel):
    name: str
    arguments: Object = {}
    requestor: str = "assistant"


class _Instructions(TauModel):
    domain: str | None = None
    reason_for_call: str | None = None
    known_info: str | None = None
    unknown_info: str | None = None
    task_instructions: str | None = None


class _UserScenario(TauModel):
    persona: str | None = None
    instructions: _Instructions | str


class Criteria(TauModel):
    actions: Annotated[list[_Action] | None, OR_TEXT] = None
    communicate_info: list[str] | None = None
    nl_assertions: list[str] | None = None
    env_assertions: list[Any] | None = None
    reward_basis: list[str] | None = None

    @property
    def basis(self) -> Sequence[str]:
        return DEFAULT_BASIS if self.reward_basis is None else self.reward_basis

    @property
    def agent_calls(self) -> list[Call] | None:
        if self.actions is None:
            return None
        return [Call(each.name, each.arguments) for each in self.actions if each.requestor != "user"]


def _tables(data: Any) -> Any:
    return as_tables(data) if isinstance(data, dict) else data


class _Data(TauModel):
    agent_data: Annotated[Database | None, BeforeValidator(_tables), OR_TEXT] = None
    user_data: Any = None


class _SetupAction(TauModel):
    func_name: str
    arguments: Object = {}


class _Message(TauModel):
    tool_calls: list[_Action] | None = None


class InitialState(TauModel):
    initialization_data: _Data | None = None
    initialization_actions: list[_SetupAction] | None = None
    message_history: list[_Message] | None = None


class _Tau2Task(TauModel):
    id: str
    user_scenario: Annotated[_UserScenario, OR_TEXT]
    initial_state: Annotated[InitialState | None, OR_TEXT] = None
    evaluation_criteria: Annotated[Criteria | None, OR_TEXT] = None


class _Tau1Action(TauModel):
    name: str
    kwargs: Object = Field(validation_alias=AliasChoices("kwargs", "arguments"))


class _Tau1Task(TauModel):
    id: str | None = None
    instruction: str
    actions: Annotated[list[_Tau1Action], OR_TEXT]
    outputs: Annotated[list[str], OR_TEXT] = []
    rows: dict[str, dict[str, Any]] = {}


def read_tasks(path: Path) -> Iterator[TaskEntry]:
    """Each task in turn, with its case if our side file lies beside it."""
    refuse_unread_form(path)
    side = _SideFile(path.with_name(SIDE_FILE))
    records = read_python_tasks(path) if path.suffix.lower() == ".py" else read_entries(path, "tasks")
    first_domain = None
    for position, record in enumerate(records):
        where = f"{path}: entry {position + 1}"
        if (raw := unwrapped(record, _is_task)) is None:
            raise InputError(
                f'{where} is no task: it {keys_of(record)}, and not "user_scenario", or "instruction" '
                'and "actions". Give a tasks.json of τ-bench, or a run.'
            )
        entry = _entry(raw, position, where)
        wrapper = from_text(record)
        if raw is not wrapper and (domain := named_domain(wrapper)):
            first_domain = first_domain or domain
            if domain != first_domain:
                raise InputError(
                    f"{where} is of the domain {domain!r}, and those before it of {first_domain!r}. "
                    "Save each domain's tasks in a file of its own."
                )
            entry.task.domain = domain
        if isinstance(database := raw.get(_OWN_DATABASE) or wrapper.get(_OWN_DATABASE), str) and database:
            work = [call.name for call in entry.task.actions or ()]
            entry = replace(entry, database=Path(database), situation=f"{entry.situation}{work}")
        yield entry if "scenario" in raw else replace(entry, task=side.completed(entry.task))


def _is_task(record: dict[str, Any]) -> bool:
    """A wrapper may have an instruction of its own, for the agent."""
    return "user_scenario" in record or "scenario" in record or {"instruction", "actions"} <= record.keys()


def _entry(raw: dict[str, Any], position: int, where: str) -> TaskEntry:
    try:
        if "user_scenario" in raw:
            return _from_tau2(_Tau2Task.model_validate(raw), position)
        if "instruction" in raw:
            return _from_tau1(_Tau1Task.model_validate(raw), position)
        return _from_ours(raw, position, where)
    except ValidationError as error:
        raise InputError(f"{where}: {first_problem(error)}. Fix that task.") from None


def _from_tau2(raw: _Tau2Task, position: int) -> TaskEntry:
    given = raw.user_scenario.instructions
    parts = _Instructions(task_instructions=given) if isinstance(given, str) else given
    criteria, state = raw.evaluation_criteria or Criteria(), raw.initial_state or InitialState()
    task = Task(
        id=raw.id,
        index=position,
        domain=parts.domain or "",
        scenario=Scenario(
            persona=raw.user_scenario.persona or "", **parts.model_dump(exclude={"domain"}, exclude_none=True)
        ),
        expected=criteria.nl_assertions or [],
        actions=criteria.agent_calls,
        statements=criteria.communicate_info or [],
        rows=(state.initialization_data and state.initialization_data.agent_data) or {},
    )
    setup = [Call(each.func_name, each.arguments) for each in state.initialization_actions or ()]
    for message in state.message_history or ():
        setup += [Call(each.name, each.arguments) for each in message.tool_calls or ()]
    customer_acts = any(each.requestor == "user" for each in criteria.actions or ())
    reward = Reward(frozenset(map(str.upper, criteria.basis)), bool(criteria.env_assertions), customer_acts)
    return TaskEntry(task, reward, tuple(setup), situation=_situation(state, criteria))


def _situation(state: InitialState, criteria: Criteria) -> str:
    """Rows alone make no new task, since one story may be told with many; with other work to do, they do."""
    data = state.initialization_data or _Data()
    opening = state.model_dump(exclude={"initialization_data"}, exclude_none=True)
    work = [action.name for action in criteria.actions or ()] if data.agent_data else None
    return json.dumps([opening, data.user_data, work], sort_keys=True)


def _from_tau1(raw: _Tau1Task, position: int) -> TaskEntry:
    task = Task(
        id=raw.id or str(position),
        index=position,
        scenario=Scenario(task_instructions=raw.instruction),
        actions=[Call(each.name, each.kwargs) for each in raw.actions if each.name != _THINK],
        statements=raw.outputs,
        rows=raw.rows,
    )
    return TaskEntry(task, TAU1_REWARD)


def _from_ours(raw: dict[str, Any], position: int, where: str) -> TaskEntry:
    """A run's own record, or a line of the JSON Lines export, where some columns are JSON text."""
    texts = [
        key for key in ("actions", "rows", "case", "original", "decisions") if isinstance(raw.get(key), str)
    ]
    parsed = {key: parse_json(raw[key], f"{where}: {key}") for key in texts}
    given = {key: value for key, value in (raw | parsed).items() if value != ""}
    basis = Criteria.model_validate({"reward_basis": raw.get("reward_basis")}).reward_basis
    task = Task.model_validate({"index": position} | given)
    policy = raw["policy"] if isinstance(raw.get("policy"), str) else None
    return TaskEntry(task, None if basis is None else Reward(frozenset(basis)), policy=policy)


class _SideFile:
    """Read in step with the tasks, so it costs memory only where they were reordered or removed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._ahead: dict[str, dict[str, Any]] = {}
        self._lines = read_entries(path, "cases") if path.is_file() else iter(())

    def completed(self, task: Task) -> Task:
        while task.id not in self._ahead and (line := next(self._lines, self)) is not self:
            if not isinstance(line, dict) or not isinstance(line.get("id"), str):
                raise self._damaged("a line has no id")
            self._ahead[line["id"]] = line
        if (found := self._ahead.pop(task.id, None)) is None:
            return task
        try:
            # What the harness runs is what is audited, so the side file never speaks for the tasks file.
            return Task.model_validate(dict(task) | {key: found[key] for key in SIDE_KEYS & found.keys()})
        except ValidationError as error:
            raise self._damaged(f"task {task.id}: {first_problem(error)}") from None

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{self._path} is damaged ({cause}). Export again, or move it away.")
