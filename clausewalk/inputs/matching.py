"""Which pack goes with tasks or results that name none for certain, and whether a database goes with it."""

from collections.abc import Iterable
from pathlib import Path

from clausewalk.formats.databases import read_database
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import built_in_names, load_recorded_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import Call


def guess_pack(domain: str | None, gold: list[Call]) -> Pack | None:
    """The one built-in pack that fits, and that has the domain's name if the files give one."""
    # An export under terms that the harness's own tools fix registers its domain as "<name>-pack".
    domain = domain and domain.removesuffix("-pack")
    names = [name for name in built_in_names() if not domain or name == domain]
    fitting = [pack for pack in map(load_recorded_pack, names) if fits(pack, domain, gold)]
    return fitting[0] if len(fitting) == 1 else None


def fits(pack: Pack, domain: str | None, gold: Iterable[Call]) -> bool:
    """The name decides only where there are no tools to compare: anyone may use a built-in name.

    Domains share look-ups and the hand-over, so it takes all the gold's tools, or most and a write.
    """
    called = {call.name for call in gold}
    if not (called and pack.tools):
        return not domain or domain == pack.name
    known = called & pack.tools.keys()
    return known == called or (
        2 * len(known) > len(called) and any(pack.tools[name].writes for name in known)
    )


def open_database(path: Path, pack: Pack) -> Database:
    """The first τ-bench leaves a row's own id out of some tables, where later ones have `<table>_id`."""
    db, tables = read_database(path), pack.domain.tables
    if tables and db and db.keys() != tables.keys():
        raise InputError(
            f"{path} has the tables {', '.join(db)}, but the {pack.name} domain has {', '.join(tables)}. "
            "Check --db and --domain."
        )
    for table, kind in tables.items():
        field = f"{table.removesuffix('s')}_id"
        if field in getattr(kind, "__annotations__", ()):
            for key, row in db.get(table, {}).items():
                if isinstance(row, dict):
                    row.setdefault(field, key)
    return db
