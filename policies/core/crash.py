"""Reporting an exception in a pack's function."""

import inspect
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from clausewalk.plumbing.errors import PackError, defined_at, one_line


def crash(kind: str, function: Callable[..., Any], error: Exception) -> PackError:
    """The error names the deepest line in the pack, which may be in a helper in another of its files."""
    file = Path(inspect.unwrap(function).__code__.co_filename)
    pack = next((folder for folder in file.parents if (folder / "clauses.toml").is_file()), file)
    where = deepest_line(error, pack) or defined_at(function)
    cause = f"{type(error).__name__}: {one_line(error)}"
    return PackError(f"{where}: the {kind} {function.__name__} raised {cause}. Fix it and run again.")


def deepest_line(error: BaseException, within: Path) -> str | None:
    """'file:line'. Libraries do not count, though their environment may lie in the pack's folder."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.is_relative_to(within) and "site-packages" not in file.relative_to(within).parts:
            return f"{file}:{frame.lineno}"
    return None
