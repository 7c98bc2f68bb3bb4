"""A split document as a pack."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from clausewalk.generator.split.by_model import Split, split_with_model
from clausewalk.generator.split.folder import write_pack
from clausewalk.generator.split.structure import UnfitPolicy, split_by_structure
from clausewalk.llm.model import Model
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack


def split_document(document: Path, text: str, model: Model | None) -> Split:
    """With the model or, without one, by the text's structure."""
    try:
        return split_with_model(text, model) if model else Split(split_by_structure(text))
    except UnfitPolicy as error:
        raise InputError(f"{document}: {error}") from None


def as_pack(name: str, policy: str, clauses: Sequence[Clause]) -> Pack:
    """The pack that these would load as, with the same digest, before it has a folder."""
    with TemporaryDirectory() as folder:
        write_pack(Path(folder, name), policy, clauses)
        return replace(load_pack(Path(folder, name)), reference=name, folder=None)


def notice_flaws(found: Split) -> None:
    for quote in found.dropped:
        notices.warning("The splitter's quote is not in the policy, and was dropped: %r", quote)
    if found.by_structure:
        notices.warning(
            "The model gave no usable split of some text. Clauses cut by its structure instead: %s.",
            len(found.by_structure),
        )
