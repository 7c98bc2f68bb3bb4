"""The pack of a stored run."""

from pathlib import Path

from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, PackError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import load_pack, load_recorded_pack, under_terms
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import as_options


def recorded_pack(store: Store, domain: PathLike | None = None) -> Pack:
    """The pack that the run was made with, or `domain` in its place, under the run's terms."""
    reference = store.manifest.pack.reference
    try:
        pack = load_recorded_pack(reference) if domain is None else load_pack(domain)
    except InputError:
        if domain is None and Path(reference).is_absolute() and not Path(reference).exists():
            raise InputError(f"{store.path}: its pack {reference} is gone. Give --domain DIR.") from None
        raise
    tables, name = set(store.manifest.pack.tables), store.manifest.settings.domain
    if pack.name != name and tables and tables != pack.domain.tables.keys():
        raise InputError(
            f"{store.path} holds {name} tasks, and {pack.name} has other tables. Check --domain."
        )
    if pack.digest != store.manifest.pack.digest:
        notices.warning("The %s pack has changed since %s was generated.", pack.name, store.path)
    try:
        return under_terms(pack, store.manifest.settings.terms)
    except PackError:
        raise
    except InputError as error:
        terms = as_options(store.manifest.settings.terms)
        raise InputError(f"{store.path} was made with {terms}, which its pack must allow. {error}") from None
