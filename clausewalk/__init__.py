"""Turn a customer-service policy into a checked benchmark for conversational agents.

The names in `__all__` and those of `clausewalk.pack` are the whole public surface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausewalk.api.generation import fill, generate
    from clausewalk.api.run import Run, open_run
    from policies.core.errors import ClausewalkError, InputError, ProviderError

# Imported on first use, so that `gen --help` loads none of it.
_HOMES = {
    "ClausewalkError": "policies.core.errors",
    "InputError": "policies.core.errors",
    "ProviderError": "policies.core.errors",
    "Run": "clausewalk.api.run",
    "fill": "clausewalk.api.generation",
    "generate": "clausewalk.api.generation",
    "open_run": "clausewalk.api.run",
}
__all__ = ["ClausewalkError", "InputError", "ProviderError", "Run", "fill", "generate", "open_run"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
