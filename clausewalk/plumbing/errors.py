"""The errors that a user may see. Each message says what happened, where, and what to do."""

import difflib
import inspect
import logging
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
