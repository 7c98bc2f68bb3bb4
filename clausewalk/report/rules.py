"""A data pack's rules, each beside its sentence and with its examples."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import read_text
from clausewalk.policies.core.clause import Clause, ClauseId
from clausewalk.policies.core.examples import EXAMPLES, Example, read_examples
from clausewalk.policies.core.loader import pack_encoding
from clausewalk.policies.core.pack_code import SPEC, is_data_pack
from clausewalk.policies.core.terms import Terms
from clausewalk.policies.data.reading import parse_spec
from clausewalk.policies.data.spec import ClauseSpec, Spec
from clausewalk.quality.pack_check.sheet import records_in_words
from clausewalk.report.page import Section, section
from clausewalk.report.policy_text import clause_contexts

_NAMED_VALUE = re.compile(r":(\w+)")


@dataclass(frozen=True, slots=True)
class _Rule:
    """`words` lead into `sql`, which a rule of conduct lacks. `terms` are those that it reads."""

    words: str
    sql: str
    terms: Terms


def rules_section(
    folder: Path | None, policy: str, clauses: Sequence[Clause], terms: Terms
) -> Section | None:
    """None unless `folder` holds a data pack, of which nothing is run. The policy is that under `terms`."""
    if folder is None or not is_data_pack(folder):
        return None
    spec = parse_spec(read_text(folder / SPEC, encoding=pack_encoding(folder)), str(folder / SPEC))
    defaults = {name: term.values[0] for name, term in spec.terms.items()}
    examples, unread = _examples(folder)
    return section(
        "rules",
        "Rules",
        "rules.html",
        spec=spec,
        rules={each.id: list(_rules(each, {**defaults, **terms})) for each in spec.clauses},
        contexts=clause_contexts(policy, clauses),
        examples=examples,
        by_clause=_by_clause(spec, examples),
        unread=unread,
        records_in_words=records_in_words,
        other_terms={name: value for name, value in defaults.items() if terms.get(name, value) != value},
    )


def _examples(folder: Path) -> tuple[list[Example], str]:
    """Or why there are none. The run does not rest on them, so a damaged file must not cost its report."""
    try:
        found = read_examples(folder, encoding=pack_encoding(folder))
    except InputError:
        return [], f"The pack's {EXAMPLES} cannot be read. gen check says why."
    if found is None or not found.examples:
        return [], "No examples were found with the pack. gen check --record writes them."
    return found.examples, ""


def _by_clause(spec: Spec, examples: Sequence[Example]) -> Mapping[ClauseId | None, list[Example]]:
    """Those about no clause of the pack are under None."""
    groups: dict[ClauseId | None, list[Example]] = {each.id: [] for each in spec.clauses}
    groups[None] = []
    for example in examples:
        about = example.about or next(iter(example.ruling.breaks), None)
        groups.get(about, groups[None]).append(example)
    return groups


def _rules(clause: ClauseSpec, terms: Terms) -> Iterator[_Rule]:
    for words, sql in _statements(clause):
        read = {name: terms[name] for name in _NAMED_VALUE.findall(sql) if name in terms}
        yield _Rule(words, " ".join(line.strip() for line in sql.strip().splitlines()), read)


def _statements(clause: ClauseSpec) -> Iterator[tuple[str, str]]:
    for action, sql in clause.refuse.items():
        yield f"Refuse {action} when", sql
    for action, sql in clause.hand_over.items():
        yield f"Hand {action} over to a human when", sql
    for action, amounts in clause.amount.items():
        for argument, sql in amounts.items():
            yield f"In {action}, {argument} is", sql
    for occasion, duty in clause.duty.items():
        yield f"On {occasion}, call {duty.call} unasked for each row of", duty.each
    if clause.conduct:
        yield f"The agent should not {clause.conduct.act}. This shows only in what is said.", ""
