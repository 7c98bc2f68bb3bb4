"""Turn a customer-service policy into a checked benchmark for conversational agents.

The names in `__all__` and those of `clausewalk.pack` are the whole public surface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausewalk.api.audit import audit
    from clausewalk.api.calibrate import calibrate
    from clausewalk.api.check import check, examples_sheet
    from clausewalk.api.compile import compile
    from clausewalk.api.evaluate import evaluate
    from clausewalk.api.export import export
    from clausewalk.api.generation import fill, generate
    from clausewalk.api.init import init
    from clausewalk.api.review import review, review_sheet
    from clausewalk.api.run import Run, open_run
    from clausewalk.api.score import score
    from clausewalk.api.splitting import split
    from clausewalk.api.vary import vary
    from clausewalk.harnesses.chat import Chat
    from clausewalk.plumbing.errors import ClausewalkError, InputError, ProviderError
    from clausewalk.quality.episode import Episode, Grade

__all__ = [
    "Chat", "ClausewalkError", "Episode", "Grade", "InputError", "ProviderError", "Run", "audit", "calibrate",
    "check", "compile", "evaluate", "examples_sheet", "export", "fill", "generate", "init", "open_run",
    "review", "review_sheet", "score", "split", "vary",
]  # fmt: skip

# Imported on first use, so that `gen --help` loads none of it.
_HOMES = {
    "clausewalk.api.audit": ("audit",),
    "clausewalk.api.calibrate": ("calibrate",),
    "clausewalk.api.check": ("check", "examples_sheet"),
    "clausewalk.api.compile": ("compile",),
    "clausewalk.api.evaluate": ("evaluate",),
    "clausewalk.api.export": ("export",),
    "clausewalk.api.generation": ("fill", "generate"),
    "clausewalk.api.init": ("init",),
    "clausewalk.api.review": ("review", "review_sheet"),
    "clausewalk.api.run": ("Run", "open_run"),
    "clausewalk.api.score": ("score",),
    "clausewalk.api.splitting": ("split",),
    "clausewalk.api.vary": ("vary",),
    "clausewalk.harnesses.chat": ("Chat",),
    "clausewalk.plumbing.errors": ("ClausewalkError", "InputError", "ProviderError"),
    "clausewalk.quality.episode": ("Episode", "Grade"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
