"""A split policy as a pack folder, to edit and generate from."""

from collections.abc import Sequence
from pathlib import Path

import tomli_w

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import replacing
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.loader import CLAUSES, POLICY

_HEADER = """\
# Edit, add or delete clauses freely. Each id is unique, and each quote is copied from policy.md.
# flow: the kind of request, or "general" for conduct in any conversation.
# heading, lead_in, sentence, footnotes: the policy's words round the quote, which it is read with.
# kind: "prohibition", "duty" or "turn-taking".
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
    files = {folder / POLICY: policy, folder / CLAUSES: _HEADER + "".join(tables)}
    try:
        for path, text in files.items():
            if not overwrite and path.exists() and path.read_bytes() != text.encode():
                raise InputError(
                    f"{path}: exists, and may hold edits. Choose another folder, or overwrite it."
                )
        # Both are written before either is replaced, so a full disk leaves the old pack whole.
        with replacing(folder / POLICY) as policy_file, replacing(folder / CLAUSES) as clauses_file:
            policy_file.write(policy)
            policy_file.flush()
            clauses_file.write(files[folder / CLAUSES])
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another folder.") from None
