"""Playing calls on a database, under a pack's tools and rules."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from clausewalk.plumbing.errors import PackError, defined_at, suggestion
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.immutable import immutable
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.rule import Breach, Claims, Context
from clausewalk.policies.core.tool import Arguments, Call, Tool, ToolError


def perform(pack: Pack, call: Call, db: Database) -> Database:
    """The database after the call. Raises `ToolError` if the tool rejects it or does not exist."""
    return tool_of(pack, call).run(db, call.arguments)[0]


def tool_of(pack: Pack, call: Call) -> Tool:
    if call.name not in pack.tools:
        raise ToolError(f"the {pack.name} domain has no such tool.{suggestion(call.name, pack.tools)}")
    return pack.tools[call.name]


def final_database(pack: Pack, calls: Iterable[Call], db: Database) -> Database:
    """The database after the calls, passing over rejected ones as the harness does."""
    for call in calls:
        with suppress(ToolError):
            db = perform(pack, call, db)
    return db


def breaches(
    pack: Pack, call: Call, db: Database, context: Context, *, by_pack: bool = False
) -> tuple[Breach, ...]:
    """What the call breaks, given the customer's claims. A malformed call breaks nothing.

    A rule may fail a look-up on a call that the tool rejects, since an agent can send anything. On a call
    made `by_pack`, only an id that the call names may be missing, and any other error is the rule's.
    """
    if not pack.rules.get(call.name):
        return ()
    tool = pack.tools[call.name]
    try:
        arguments = tool.parse(call.arguments)
    except ToolError:
        return ()
    return parsed_breaches(pack, tool, arguments, db, context, by_pack=by_pack)


def parsed_breaches(
    pack: Pack, tool: Tool, arguments: Arguments, db: Database, context: Context, *, by_pack: bool
) -> tuple[Breach, ...]:
    """As `breaches`, for a call whose arguments its tool has parsed."""
    found: dict[str, Breach] = {}
    for rule in pack.rules[tool.name]:
        try:
            clause = rule.function(arguments, db, context)
        except PackError:
            raise
        except Exception as error:
            excusable = _lacks_id(error, arguments) if by_pack else isinstance(error, LookupError)
            if (excusable or isinstance(error, ToolError)) and _rejected(tool, arguments, db):
                continue
            raise crash("rule", rule.function, error) from error
        if clause is None:
            continue
        if not isinstance(clause, str) or clause not in pack.clause:
            raise PackError(
                f'{defined_at(rule.function)}: the rule {rule.function.__name__} returns "{clause}", which '
                "is not a clause id in clauses.toml."
                + (suggestion(str(clause), pack.clause) or " Add it there.")
            )
        found.setdefault(clause, Breach(clause, rule.hand_over, rule))
    return tuple(found.values())


def certain_breaches(
    pack: Pack, call: Call, db: Database, opening: Database, done: tuple[Call, ...]
) -> tuple[Breach, ...]:
    """What the call breaks under the plainest claims, provided that no claims would make it lawful."""
    possible = pack.domain.claims.get(call.name) or ({},)
    each = [breaches(pack, call, db, Context(claims, opening, done)) for claims in possible]
    return each[0] if all(each) else ()


def _lacks_id(error: Exception, arguments: Arguments) -> bool:
    return isinstance(error, KeyError) and any(error.args == (value,) for _, value in leaves(arguments))


def _rejected(tool: Tool, arguments: Arguments, db: Database) -> bool:
    try:
        tool.run(db, arguments)
    except ToolError:
        return True
    return False


@immutable
class Played:
    """One call in a replay. `error` is the tool's message if it rejected the call."""

    call: Call
    breaches: tuple[Breach, ...]
    error: str | None
    after: Database


def replay(pack: Pack, calls: Iterable[tuple[Call, Claims | None]], opening: Database) -> Iterator[Played]:
    """Play every call, lawful or not, with its claims, or None where they are unknown."""
    db = opening
    done: tuple[Call, ...] = ()
    for call, claims in calls:
        if claims is None:
            broken = certain_breaches(pack, call, db, opening, done)
        else:
            broken = breaches(pack, call, db, Context(claims, opening, done))
        try:
            db, error = perform(pack, call, db), None
            if pack.writes(call):
                done += (call,)
        except ToolError as rejection:
            error = str(rejection)
        yield Played(call, broken, error, db)
