"""What a new run is made from: a pack or a policy document, and sample rows for a model."""

from dataclasses import dataclass
from pathlib import Path

from clausewalk.generator.streams import stream
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import load_pack, under_terms
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import Terms, draw_terms
from clausewalk.quality.pack_check.rulings import require_examples_to_hold

# A pack's own sample database, in the order in which they are looked for.
PACK_SAMPLES = ("db.json", "db")


@dataclass(frozen=True)
class Document:
    """A policy that is not split yet."""

    path: Path
    text: str


@dataclass(frozen=True)
class Sources:
    name: str
    policy: Pack | Document
    sample: Database | None

    @property
    def terms(self) -> Terms:
        return self.policy.changed_terms if isinstance(self.policy, Pack) else {}


@dataclass(frozen=True)
class TermChoice:
    """What a command was told of terms: values by name, and whether to draw the others from the seed."""

    named: Terms
    random: bool

    @property
    def given(self) -> bool:
        return bool(self.named) or self.random

    def applied(self, pack: Pack, seed: int) -> Pack:
        drawn = draw_terms(pack.domain.terms, stream("terms", seed), pack.terms) if self.random else {}
        return under_terms(pack, {**pack.terms, **drawn, **self.named})


def open_sources(
    domain: PathLike | None, policy: PathLike | None, db: PathLike | None, model: str | None,
    terms: TermChoice, seed: int,
) -> Sources:  # fmt: skip
    rows = None if db is None else Path(db)
    if domain is not None:
        pack = terms.applied(load_pack(domain), seed)
        require_examples_to_hold(pack)
        return Sources(pack.name, pack, _sample_for(pack, rows) if model else None)
    if terms.given:
        raise InputError("A policy document has no terms. Edit it, or make a pack of it with `gen compile`.")
    from clausewalk.formats.documents import read_policy
    from clausewalk.generator.split.names import slug

    path = Path(policy or "")
    return Sources(slug(path.stem) or "policy", Document(path, read_policy(path)), _sample_for(None, rows))


def _sample_for(pack: Pack | None, db: Path | None) -> Database | None:
    """The sample that a model author needs for a pack with tools, and may have for any other."""
    if pack and pack.domain.requests:
        if db is not None:
            raise InputError(f"The {pack.name} pack builds each task's rows itself. Leave out --db.")
        return None
    if db is None and pack and pack.folder:
        db = next((pack.folder / name for name in PACK_SAMPLES if (pack.folder / name).exists()), None)
    if db is None:
        if pack and pack.tools:
            raise InputError(
                f"The {pack.name} pack has tools, so the model needs sample rows to follow. "
                "Add --db with a JSON database or a folder of CSV tables."
            )
        return None
    from clausewalk.formats.sample import read_sample

    sample = read_sample(db)
    if pack and (tables := pack.domain.tables):
        if unknown := [table for table in sample if table not in tables]:
            raise InputError(
                f"{db} has the table {unknown[0]}, but the {pack.name} pack has only {', '.join(tables)}. "
                "Rename or remove it."
            )
        return {table: sample.get(table, {}) for table in tables}
    return sample
