"""The errors that a user may see. Each message says what happened, where, and what to do."""

import difflib
import inspect
import logging
import traceback
from collections.abc import Callable, Iterable
from typing import Any

# Things that a user should know but that stop nothing. The command prints them on standard error.
notices = logging.getLogger("clausewalk")


class ClausewalkError(Exception):
    """Base of every error that is reported without a traceback."""

    status = 2


class InputError(ClausewalkError):
    """Bad usage or a bad file. Nothing was changed."""


class PackError(InputError):
    """A mistake in a domain pack."""


class ProviderError(ClausewalkError):
    """The model provider failed or the cost limit was reached. The run can be resumed."""

    status = 3


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean "x"?' when something known is close, otherwise nothing."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def one_line(message: object) -> str:
    """Someone else's message, to be set inside a sentence of ours."""
    return " ".join(str(message).split()).rstrip(".")


def defined_at(function: Callable[..., Any]) -> str:
    code = inspect.unwrap(function).__code__
    return f"{code.co_filename}:{code.co_firstlineno}"


def crash(kind: str, function: Callable[..., Any], error: Exception) -> PackError:
    """Report an exception in a pack's function at the deepest line of that function's file."""
    file = inspect.unwrap(function).__code__.co_filename
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f"{file}:{lines[-1]}" if lines else defined_at(function)
    cause = f"{type(error).__name__}: {one_line(error)}"
    return PackError(f"{where}: the {kind} {function.__name__} raised {cause}. Fix it and run again.")
