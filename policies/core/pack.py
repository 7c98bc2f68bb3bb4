"""A pack: a policy, its clauses, and whatever code the domain has."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

from clausewalk.policies.core.ask import Detour, Ladder
from clausewalk.policies.core.clause import Clause, ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.examples import read_examples
from clausewalk.policies.core.people import Customer
from clausewalk.policies.core.query import View
from clausewalk.policies.core.rule import Claims, Rule
from clausewalk.policies.core.terms import Term, Terms, TermValue
from clausewalk.policies.core.tool import Call, Tool

T = TypeVar("T")
# A scene holds its pack, so to this module it is only something to pass on.
AnyScene = Any
# A request builds its rows in the scene and yields its ladder, or several that interact.
Request = Callable[[AnyScene], Iterator[Ladder]]


@dataclass(frozen=True, kw_only=True)
class Domain:
    """The code of a pack: its `pack.py` defines one, named `domain`. Only tools come without the rest.

    `tables` maps each table to the type of its rows, and `invariants` yields a sentence for each thing
    wrong across rows. `claims` lists, by tool, what a customer might have said in support of a call,
    the plainest first; it is used when nobody recorded what they did say. `customer` starts a task's
    rows and `finish` adds near misses after the requests. `detours` proposes ways round a refused
    call. `stock` says that τ-bench ships tools for a domain of this name, and `tau1_tools` holds those
    that behave otherwise in its first version. `now` is the policy's own date or time, in ISO form.
    The loader fills in `terms`.
    """

    tools: Sequence[Tool] = ()
    tables: Mapping[str, Any] = field(default_factory=dict)
    invariants: Callable[[Database], Iterable[str]] | None = None
    rules: Sequence[Rule] = ()
    claims: Mapping[str, Sequence[Claims]] = field(default_factory=dict)
    views: Sequence[View] = ()
    customer: Callable[[AnyScene], Customer] | None = None
    requests: Sequence[Request] = ()
    finish: Callable[[AnyScene], None] | None = None
    detours: Callable[[Call, Database], Iterable[Detour]] | None = None
    stock: bool = False
    tau1_tools: Sequence[Tool] = ()
    now: str | None = None
    terms: Sequence[Term] = ()


def declared(kind: type[T], *modules: ModuleType) -> list[T]:
    """Every tool or rule in these modules, in order. Copies of first-release packs import this."""
    found = {id(value): value for module in modules for value in vars(module).values()}
    return [value for value in found.values() if isinstance(value, kind)]


def tools_in(module: ModuleType) -> list[Tool]:
    """Every tool that the module defines or imports, in order, so that none can be forgotten."""
    return declared(Tool, module)


def rules_in(module: ModuleType) -> list[Rule]:
    """Every rule that the module defines or imports, in order, so that none can be forgotten."""
    return declared(Rule, module)


@dataclass(frozen=True)
class Pack:
    """A loaded pack. `reference` is a built-in name or a path, and `digest` a hash of its files.

    Its policy, clauses and code are those under `changed_terms`, the terms that are not at their defaults.
    """

    name: str
    policy: str
    clauses: tuple[Clause, ...]
    domain: Domain = field(default_factory=Domain)
    reference: str = ""
    digest: str = ""
    folder: Path | None = None
    changed_terms: Terms = field(default_factory=dict)
    data: Any = None  # a data pack's `DataPack`

    @property
    def terms(self) -> dict[str, TermValue]:
        """The value of every term."""
        return {each.name: self.changed_terms.get(each.name, each.default) for each in self.domain.terms}

    @property
    def stock(self) -> bool:
        """Whether τ-bench ships tools for this domain that act on these terms."""
        fixed = [each.name for each in self.domain.terms if each.in_tools]
        return self.domain.stock and self.changed_terms.keys().isdisjoint(fixed)

    @cached_property
    def assurance(self) -> Literal["compiled", "proved"]:
        """Rules that a model compiled prove nothing until a person has confirmed their examples."""
        if self.data is None or not self.data.spec.origin:
            return "proved"
        examples = read_examples(self.folder)
        return "proved" if examples and examples.confirmed_by_a_person else "compiled"

    @cached_property
    def clause(self) -> dict[ClauseId, Clause]:
        return {clause.id: clause for clause in self.clauses}

    @cached_property
    def tools(self) -> dict[str, Tool]:
        return {each.name: each for each in self.domain.tools}

    @cached_property
    def rules(self) -> dict[str, list[Rule]]:
        """The rules that apply to each tool."""
        return {name: [rule for rule in self.domain.rules if name in rule.tools] for name in self.tools}

    @cached_property
    def views(self) -> dict[str, View]:
        return {view.__name__: view for view in self.domain.views}

    @cached_property
    def requests(self) -> dict[str, Request]:
        return {request.__name__: request for request in self.domain.requests}

    @cached_property
    def row_types(self) -> dict[str, TypeAdapter[Any]]:
        return {table: TypeAdapter(kind) for table, kind in self.domain.tables.items()}

    def in_tau1(self) -> Pack:
        """The pack with its tools as the first τ-bench has them."""
        changed = {each.name: each.function for each in self.domain.tau1_tools}
        tools = [replace(each, function=changed.get(each.name, each.function)) for each in self.domain.tools]
        return replace(self, domain=replace(self.domain, tools=tools))

    def writes(self, call: Call) -> bool:
        return call.name in self.tools and self.tools[call.name].writes
