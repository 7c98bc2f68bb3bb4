"""What a command was asked: checks made before any file is opened, and who then writes the tasks."""

from collections.abc import Sequence
from typing import Any

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.manifest import MIN_SCORE, Settings
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.loader import built_in_names


def judge_names(judges: Sequence[str], model: str | None) -> tuple[str, ...]:
    """Each judge once. Without any, the model judges."""
    if isinstance(judges, str):
        return (judges,)
    if model and not judges:
        return (model,)
    return tuple(dict.fromkeys(judges or ()))


def check_numbers(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise InputError(f"--{name} must be at least 1, not {number}.")


def check_choices(coverage: float, difficulty: str, min_score: float, judges: Sequence[str]) -> None:
    if not 0 < coverage <= 1:
        raise InputError(f"--coverage is a share above 0 and at most 1, not {coverage}.")
    if difficulty not in ("easy", "mixed", "hard"):
        raise InputError(f'--difficulty is easy, mixed or hard, not "{difficulty}".')
    if not 1 <= min_score <= 10:
        raise InputError(f"--min-score is a score from 1 to 10, not {min_score:g}.")
    if min_score != MIN_SCORE and not judges:
        raise InputError("--min-score is for judges. Add --judge MODEL.")


def check_source(domain: object, policy: object, model: str | None, db: object) -> None:
    if domain is None and policy is None:
        packs = "|".join(built_in_names())
        raise InputError(
            f"Say what to generate from: --domain {packs}|DIR, or --policy FILE with --model. See gen --help."
        )
    if domain is not None and policy is not None:
        raise InputError("A pack has its own policy. Give --domain or --policy, not both.")
    advice = "Add --model with a name like openai/gpt-4.1."
    if model == "":
        raise InputError(f"--model is empty. {advice}")
    for flag, given in (("--policy", policy), ("--db", db)):
        if model is None and given is not None:
            raise InputError(f"{flag} needs a model to write the tasks. {advice}")


def check_results(results: Sequence[object], n: int | None, clauses: Sequence[str]) -> None:
    if results and (n is None or clauses):
        raise InputError("--from takes --n, the number of tasks to add, and no --clause.")


def authoring_for(settings: Settings, **options: Any) -> Authoring:
    """`options` are those of `ModelOptions`."""
    if not settings.judges:
        return Authoring(settings)
    from clausewalk.generator.model_authoring import ModelAuthoring

    return ModelAuthoring(settings, **options)
