"""Compiling a policy document into a checked data pack."""

from collections.abc import Callable, Sequence
from pathlib import Path

from clausewalk.formats.documents import read_policy
from clausewalk.formats.sample import read_sample
from clausewalk.formats.tool_definitions import read_tool_definitions
from clausewalk.generator.compiler.folder import Compilation, compile_pack
from clausewalk.generator.compiler.loop import Commission
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.errors import notices
from clausewalk.plumbing.paths import PathLike


def compile(
    policy: PathLike,
    *,
    model: str,
    out: PathLike,
    judges: Sequence[str] = (),
    tools: PathLike | None = None,
    db: PathLike | None = None,
    overwrite: bool = False,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
    progress: Callable[[str], None] | None = None,
) -> Compilation:
    """Have `model` write a data pack, and `judges` (by default the same model) read its cases blind.

    `tools` has the agent's tool definitions, and `db` sample rows. The same call resumes from the cache.
    """
    text = read_policy(Path(policy))
    definitions = [] if tools is None else read_tool_definitions(Path(tools))
    sample = None if db is None else read_sample(Path(db))
    if model in judges or not judges:
        notices.warning(
            "%s reads its own work, and may repeat its mistakes. Name another with --judge.", model
        )
    options = ModelOptions(
        api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    with Models(options) as models:
        readers = [models.model(name) for name in dict.fromkeys(judges or [model])]
        given = Commission(text, definitions, sample, models.model(model), readers)
        models.verify()
        result = compile_pack(given, Path(out), overwrite, progress or (lambda words: None))
        result.count_usage(models.usage())
    return result
