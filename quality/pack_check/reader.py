"""An independent reader, which sees the policy, the rows and the customer's words, but no rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Json, TypeAdapter, ValidationError

from clausewalk.llm.model import Model, UnusableReply, at_most, compact_json, prompt, sections
from clausewalk.plumbing.threads import map_in_threads
from clausewalk.policies.core.chance import roll
from clausewalk.policies.core.examples import Example
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import Call
from clausewalk.quality.finding import Finding
from clausewalk.quality.judges.shown import tools_text

CHECK = "reader"
CASES_A_CALL = 30
# The model's own bound on concurrency still holds.
THREADS = 8
_ARGUMENTS: TypeAdapter[dict[str, Any]] = TypeAdapter(Json[dict[str, Any]])
_CALLS: TypeAdapter[list[Call]] = TypeAdapter(Json[list[Call]])


class ReadCase(BaseModel):
    case: int
    reason: str = at_most(characters=400)
    tool: str = at_most(characters=80)
    json_arguments: str = at_most(characters=1900)
    verdict: Literal["allow", "refuse", "hand_over", "unclear"]
    json_duties: str = at_most(characters=1900)


class ReadCases(BaseModel):
    cases: list[ReadCase] = at_most(items=CASES_A_CALL)


@dataclass(frozen=True)
class Reading:
    """`agreed` are the places of the examples on which the reader and the rules agree."""

    agreed: set[int] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)


def read_examples_with(model: Model, pack: Pack, examples: Sequence[Example]) -> Reading:
    """Raises `UnusableReply`."""
    catalogues = {name: rows for name, rows in pack.data.catalogues().items() if rows} if pack.data else None
    prefix = prompt(
        Path(__file__).with_name("reader.md"), policy=pack.policy, tools=tools_text(pack),
        catalogues=catalogues and compact_json(catalogues), today=pack.domain.now,
    )  # fmt: skip
    answers = _answers(model, prefix, examples, range(len(examples)))
    ours = {verdict_of(pack, each) for each in examples}
    if len({each.verdict for each in answers.values()}) == 1 and len(ours) > 1:
        raise UnusableReply(f"{model.name} gave one verdict to every case, which confirms nothing.")
    agreed = {at for at, read in answers.items() if not _difference(pack, examples[at], read)}
    # A reader slips too. It gets the cases again, as blind as before, and only a repeated answer counts.
    again = _answers(model, prefix, examples, sorted(answers.keys() - agreed), salt="again")
    findings = []
    for at, read in again.items():
        if difference := _difference(pack, examples[at], read):
            findings.append(_finding(pack, model, examples[at], read, difference))
        else:
            first = _finding(pack, model, examples[at], answers[at], "at first answered otherwise")
            findings.append(first.model_copy(update={"severity": "warning"}))
    return Reading(agreed, findings)


def _answers(
    model: Model, prefix: str, examples: Sequence[Example], places: Sequence[int], salt: str = ""
) -> dict[int, ReadCase]:
    batches = list(_batches(examples, places))
    replies = map_in_threads(partial(_ask, model, prefix, examples, salt), batches, THREADS)
    return {
        at: read
        for batch, reply in zip(batches, replies, strict=True)
        for at, read in zip(batch, reply, strict=True)
    }


def _batches(examples: Sequence[Example], wanted: Sequence[int]) -> Iterator[list[int]]:
    """Whole actions where they fit, so that an edit to one leaves most replies cached.

    Within an action they are shuffled: the two sides of a rule, next to each other, would show what decides.
    """
    batch: list[int] = []
    order = sorted(wanted, key=lambda at: (examples[at].action, roll(examples[at].question)))
    for _, group in groupby(order, key=lambda at: examples[at].action):
        places = list(group)
        if batch and len(batch) + len(places) > CASES_A_CALL:
            yield batch
            batch = []
        batch += places
        while len(batch) > CASES_A_CALL:
            yield batch[:CASES_A_CALL]
            batch = batch[CASES_A_CALL:]
    if batch:
        yield batch


def _ask(
    model: Model, prefix: str, examples: Sequence[Example], salt: str, batch: list[int]
) -> list[ReadCase]:
    def complaint(reply: ReadCases) -> str | None:
        if sorted(each.case for each in reply.cases) != list(range(1, len(batch) + 1)):
            return f"Answer each of the cases 1 to {len(batch)} once."
        for each in reply.cases:
            try:
                _ARGUMENTS.validate_python(each.json_arguments or "{}")
                _CALLS.validate_python(each.json_duties or "[]")
            except ValidationError:
                return f"In case {each.case}, json_arguments must be an object and json_duties a list."
        return None

    body = sections(cases="\n\n".join(f"{n}. {case_text(examples[at])}" for n, at in enumerate(batch, 1)))
    reply = model.ask("reader", prefix, body, ReadCases, check=complaint, salt=salt)
    return sorted(reply.cases, key=lambda each: each.case)


def case_text(example: Example) -> str:
    rows = {table: list(rows.values()) for table, rows in example.rows.items()}
    done = "".join(
        f"\nThen the agent called {each.name} {compact_json(each.arguments)}" for each in example.earlier
    )
    return f"Customer: {example.words}\nRecords: {compact_json(rows)}{done}"


def _difference(pack: Pack, example: Example, read: ReadCase) -> str | None:
    ruling = example.ruling
    due = example.action if example.action in pack.tools else ""
    # Only a data pack says which arguments are the customer's own.
    wanted = example.arguments | ruling.amounts if pack.data and due else {}
    if read.verdict == "unclear":
        return "finds that the policy leaves it open"
    if read.tool != due and due:
        return f"takes the words to ask for {read.tool or 'no tool'}"
    if read.verdict != verdict_of(pack, example):
        return f'says "{read.verdict}"'
    given = _ARGUMENTS.validate_python(read.json_arguments or "{}")
    for name, value in wanted.items():
        if name in given and not _same(pack, due, name, given[name], value):
            return f"has {name} = {compact_json(given[name])}"
    if left_out := [name for name in ruling.amounts if name not in given]:
        return f"gives no {left_out[0]}"
    calls = _CALLS.validate_python(read.json_duties or "[]")
    calls += [Call(read.tool, given)] if read.tool and not due else []
    writes = [call for call in calls if pack.writes(call)]
    if pack.data and not ruling.breaks and not _same_calls(pack, writes, ruling.duties):
        named = ", ".join(f"{call.name} {compact_json(call.arguments)}" for call in writes)
        return f"would also call {named or 'nothing'}"
    return None


def verdict_of(pack: Pack, example: Example) -> str:
    if not example.ruling.breaks:
        return "allow"
    if pack.data:
        rules = pack.data.actions[example.action].rules
        hands_over = any(rule.kind == "hand_over" and rule.clause in example.ruling.breaks for rule in rules)
        return "hand_over" if hands_over else "refuse"
    return "refuse"


def _same(pack: Pack, tool: str, argument: str, theirs: Any, ours: Any) -> bool:
    """Whether the tool of a data pack would take the two values for one."""
    value = pack.data.actions[tool].arguments[argument]
    try:
        return bool(value.kind == "note" or value.from_json(theirs) == value.from_json(ours))
    except (ValueError, TypeError):
        return False


def _same_calls(pack: Pack, theirs: Sequence[Call], ours: Sequence[Call]) -> bool:
    def alike(one: Call, other: Call) -> bool:
        return one.name == other.name and all(
            _same(pack, other.name, name, one.arguments.get(name), value)
            for name, value in other.arguments.items()
        )

    return len(theirs) == len(ours) and all(any(alike(one, other) for one in theirs) for other in ours)


def _finding(pack: Pack, model: Model, example: Example, read: ReadCase, difference: str) -> Finding:
    clause = next(iter(example.ruling.breaks), example.about)
    where = pack.data.source if pack.data else f"{pack.folder}/rules.py"
    ruling = str(example.ruling)
    if verdict_of(pack, example) == "hand_over":
        ruling = ruling.replace("refused", "handed over", 1)
    detail = (
        f"{where}: by the rules, {example.action} {compact_json(example.arguments)} is {ruling}, "
        f'but {model.name} {difference}: "{read.reason}" '
        f"Mend the rule or the words, or mark the question as unclear. {' '.join(case_text(example).split())}"
    )
    return Finding(check=CHECK, clause=clause, detail=detail)
