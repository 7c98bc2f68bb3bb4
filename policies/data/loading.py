"""What the core's loader and an export's launcher call to load a data pack. `text` is that of pack.toml."""

from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.pack import Domain
from clausewalk.policies.core.terms import Terms, changed_terms
from clausewalk.policies.data.domain import check_quotes, clauses_of, runtime_domain, terms_of
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.reading import parse_spec


def for_playing(text: str, source: str, terms: Terms) -> Domain:
    return runtime_domain(_compiled(text, source, terms))


def for_writing(
    text: str, source: str, terms: Terms, policy: str
) -> tuple[DataPack, Domain, tuple[Clause, ...]]:
    from clausewalk.policies.data.tasks import with_tasks  # exports do not ship it

    data = _compiled(text, source, terms)
    check_quotes(data, policy)
    return data, with_tasks(runtime_domain(data), data), clauses_of(data)


def _compiled(text: str, source: str, terms: Terms) -> DataPack:
    spec = parse_spec(text, source)
    default = DataPack(spec, terms={}, source=source)
    changed = changed_terms(terms_of(default), terms)
    return DataPack(spec, terms=changed, source=source) if changed else default
