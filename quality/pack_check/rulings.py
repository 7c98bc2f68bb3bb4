"""What a pack's rules say of an example, and the examples that they now fail."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from clausewalk.plumbing.errors import PackError, notices, one_line
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.examples import EXAMPLES, Example, Examples, Ruling, read_examples
from clausewalk.policies.core.loader import built_in_names, under_terms
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import breaches, final_database, perform
from clausewalk.policies.core.rule import Context
from clausewalk.policies.core.tool import Call, ToolError
from clausewalk.quality.finding import Finding

if TYPE_CHECKING:  # a run from a Python pack loads no SQL
    from clausewalk.policies.data.actions import Action
    from clausewalk.policies.data.pack import DataPack

CHECK = "examples"
MISFIT = "no longer fits the pack"


class Misfit(Exception):
    """The example's call or rows are not those of the pack as it now is."""


def ruling_of(pack: Pack, example: Example) -> Ruling:
    """Raises `Misfit`, or `PackError` for an error in a rule."""
    if pack.data is None:
        return _by_python_rules(pack, example)
    if example.action not in pack.data.actions:
        raise Misfit(f"there is no action {example.action}")
    return ruling_by(pack.data.actions[example.action], whole_rows(pack.data, example), example)


def whole_rows(data: DataPack, example: Example) -> Database:
    """An example leaves out the catalogues, which are the pack's own."""
    return data.catalogues() | example.rows


def ruling_by(action: Action, rows: Database, example: Example) -> Ruling:
    try:
        judged = action.judge(rows, example.arguments | example.says)
    except (LookupError, TypeError, ValueError, ToolError) as error:
        raise Misfit(f"it lacks or misstates {error}") from None
    if judged.rejection:
        raise Misfit(f"the tool rejects it: {judged.rejection}")
    if judged.broken:
        return Ruling(breaks=sorted({rule.clause for rule in judged.broken}))
    return Ruling(amounts=dict(judged.amounts), duties=[call for _, call in judged.duties])


def _by_python_rules(pack: Pack, example: Example) -> Ruling:
    call, db = Call(example.action, example.arguments), example.rows
    if call.name not in pack.tools or db.keys() != pack.domain.tables.keys():
        raise Misfit("the pack has other tools or tables")
    try:
        for earlier in example.earlier:
            db = perform(pack, earlier, db)
    except ToolError as error:
        raise Misfit(f"an earlier call fails: {error}") from None
    broken = breaches(pack, call, db, Context(example.says, example.rows, tuple(example.earlier)))
    return Ruling(breaks=sorted(each.clause for each in broken))


def result_of(pack: Pack, example: Example) -> Database:
    """The rows after a lawful example's call."""
    rows = whole_rows(pack.data, example) if pack.data else example.rows
    call = Call(example.action, example.arguments | example.ruling.amounts)
    return final_database(pack, [*example.earlier, call], rows)


def failing(pack: Pack, examples: Examples) -> Iterator[Finding]:
    """The pack must be under its default terms."""
    for number, example in enumerate(examples.examples, 1):
        where = f"{pack.folder}/{EXAMPLES}: example {number} ({example.action})"
        clause = example.about
        try:
            ruling = ruling_of(pack, example)
        except (Misfit, PackError) as error:
            problem = f"{MISFIT}: {one_line(error)}"
        else:
            problem = "" if ruling == example.ruling else f"should be {example.ruling}, but is now {ruling}"
            clause = min(set(ruling.breaks) ^ set(example.ruling.breaks), default=clause)
        if problem:
            fix = (
                "Mend the rule or, if the change is meant, record the examples again with gen check --record"
            )
            yield Finding(check=CHECK, clause=clause, detail=f"{where} {problem}. {fix}.")
        elif example.disputed is not None:
            fix = "Mend the rule and record the examples again, or confirm this one in the sheet"
            detail = f'{where} was rejected by a person: "{one_line(example.disputed)}". {fix}.'
            yield Finding(check=CHECK, clause=clause, detail=detail)


def require_examples_to_hold(pack: Pack) -> None:
    """Call it before generating. The built-in packs' examples are held by the tests."""
    examples = None if pack.reference in built_in_names() else read_examples(pack.folder)
    failures = list(failing(under_terms(pack, {}), examples)) if examples else []
    if not (examples and failures):
        return
    message = f"The pack fails {len(failures)} of its examples. {failures[0].detail}"
    if examples.binding:
        raise PackError(message)
    # Examples say nothing of a copy that has been rewritten, and a rule that crashes has its own message.
    if not any(MISFIT in each.detail for each in failures):
        notices.warning("%s", message)
