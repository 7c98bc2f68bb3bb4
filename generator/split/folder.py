"""A split policy as a pack folder, to edit and generate from."""

from collections.abc import Sequence
from pathlib import Path

import tomli_w

from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.loader import CLAUSES, POLICY

_HEADER = """\
# Edit, add or delete clauses freely. Each id is unique, and each quote is copied from policy.md.
# flow: the kind of request, or "general" for conduct in any conversation.
# challenge: from 1 (easy to keep to) to 5 (hard).
"""


def write_pack(folder: Path, policy: str, clauses: Sequence[Clause], *, overwrite: bool = False) -> None:
    """Write `policy.md` and `clauses.toml`. Files that differ may hold edits, and need `overwrite`."""
    # One table at a time, since tomli_w would fold short ones into an inline list, which is hard to edit.
    tables = [
        "\n[[clause]]\n"
        + tomli_w.dumps(
            clause.model_dump(exclude_defaults=True) | {"challenge": clause.challenge},
            multiline_strings="\r" not in clause.quote,
        )
        for clause in clauses
    ]
    files = {folder / POLICY: policy.encode(), folder / CLAUSES: (_HEADER + "".join(tables)).encode()}
    try:
        for path, data in files.items():
            if not overwrite and path.exists() and path.read_bytes() != data:
                raise InputError(
                    f"{path}: exists, and may hold edits. Choose another folder, or overwrite it."
                )
        folder.mkdir(parents=True, exist_ok=True)
        # Both are written before either is replaced, so a full disk leaves the old pack whole.
        for path, data in files.items():
            path.with_suffix(".tmp").write_bytes(data)
        for path in files:
            path.with_suffix(".tmp").replace(path)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another folder.") from None
