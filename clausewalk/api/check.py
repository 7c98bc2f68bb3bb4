"""Checking a pack."""

from collections.abc import Sequence
from pathlib import Path

from clausewalk.generator.trials import check_given
from clausewalk.inputs.judges import open_judges
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import load_pack
from clausewalk.quality.pack_check.check import PackCheck
from clausewalk.quality.pack_check.sheet import write_examples_sheet


def check(
    pack: PathLike,
    *,
    judges: Sequence[str] = (),
    record: bool = False,
    sheet: PathLike | None = None,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
) -> PackCheck:
    """Find what is unsound in a pack or, with `judges`, untrue to its policy.

    `record` writes the pack's examples anew. `sheet` is a CSV file with a person's verdicts on them.
    """
    options = ModelOptions(
        api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    with open_judges(judges, options) as (models, panel):
        readers = list(panel.models.values()) if panel else []
        result = check_given(pack, readers, record=record, sheet=None if sheet is None else Path(sheet))
        if models:
            result.count_usage(models.usage())
    return result


def examples_sheet(pack: PathLike, *, out: PathLike, overwrite: bool = False) -> Path:
    """Write the pack's examples as a CSV file, for a person to confirm."""
    write_examples_sheet(load_pack(pack), Path(out), overwrite=overwrite)
    return Path(out)
