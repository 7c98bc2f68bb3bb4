"""Splitting a policy document into flows and clauses."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from clausewalk.formats.documents import read_policy
from clausewalk.generator.split import write_pack
from clausewalk.generator.split.document import split_document
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.clause import Clause, uncovered_text


@dataclass(frozen=True, kw_only=True)
class SplitPolicy:
    """`uncovered_text` has the sentences in no clause, and `dropped` a model's quotes that the policy lacks.

    `by_structure` has the ids of clauses that were cut by structure where the model gave nothing usable.
    """

    clauses: tuple[Clause, ...]
    uncovered_text: tuple[str, ...]
    dropped: tuple[str, ...]
    by_structure: tuple[str, ...]
    model_calls: int
    usage: dict[str, dict[str, Any]]


def split(
    policy: PathLike,
    *,
    model: str | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
) -> SplitPolicy:
    """Find a policy's clauses, by its structure or with a model. `out` gets them as a pack to edit."""
    text = read_policy(Path(policy))
    options = ModelOptions(
        api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    usage = {}
    if model is None:
        found = split_document(Path(policy), text, None)
    else:
        with Models(options) as models:
            found = split_document(Path(policy), text, models.model(model))
            usage = models.usage()
    if out is not None:
        write_pack(Path(out), text, found.clauses, overwrite=overwrite)
    return SplitPolicy(
        clauses=found.clauses,
        uncovered_text=tuple(uncovered_text(text, found.clauses)),
        dropped=found.dropped,
        by_structure=found.by_structure,
        model_calls=sum(each.calls for each in usage.values()),
        usage={stage: asdict(each) for stage, each in usage.items()},
    )
