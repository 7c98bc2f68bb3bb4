"""From the text of pack.toml to its keys."""

import tomllib
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from clausewalk.plumbing.errors import PackError, suggestion
from clausewalk.policies.data.place import Mistakes, Place
from clausewalk.policies.data.spec import Part, Spec

SPEC = "pack.toml"
FORMAT = 1


def parse_spec(text: str, source: str = SPEC) -> Spec:
    """`source` is the file's name, for errors. Raises `PackError`."""
    place = Place(source)
    try:
        keys = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise place.error(f"not valid TOML ({error}). Fix that line.") from None
    if isinstance(keys.get("format"), int) and keys["format"] > FORMAT:
        raise place.at("format").error(f"this version reads only format {FORMAT}. Upgrade clausewalk.")
    try:
        return Spec.model_validate(keys)
    except ValidationError as error:
        # A misspelt key also leaves one missing, and the misspelling is the better thing to name.
        problems = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        by_key: dict[str, str] = {}
        for problem in problems:  # a value that fits no type has a problem for each
            by_key.setdefault(_place_of(problem, keys, place).key, str(_explained(problem, keys, place)))
        raise Mistakes(list(by_key.values())) from None


def _explained(problem: ErrorDetails, keys: dict[str, Any], place: Place) -> PackError:
    place = _place_of(problem, keys, place)
    if problem["type"] == "extra_forbidden":
        known = {field.alias or name for part in _parts(Part) for name, field in part.model_fields.items()}
        hint = suggestion(str(problem["loc"][-1]), sorted(known - {problem["loc"][-1]}))
        return place.error(f"there is no such key here.{hint or ' Remove it, or move it under its heading.'}")
    if problem["type"] == "missing":
        return place.at(problem["loc"][-1]).error("it is missing. Add it.")
    if problem["type"] == "string_pattern_mismatch":
        if not problem["input"].strip():
            return place.error("it is empty. Fill it in.")
        return place.error("this is no name. Use ASCII letters, digits and _, and begin with a letter.")
    if problem["type"] == "value_error":
        return place.error(f"{problem['ctx']['error']}.")
    return place.error(f"{problem['msg']}. Correct it.")


def _place_of(problem: ErrorDetails, keys: Any, place: Place) -> Place:
    """Pydantic's path holds names of types too. Only what the file has is kept, and a clause's id."""
    for part in problem["loc"]:
        if isinstance(keys, dict) and part in keys:
            keys, place = keys[part], place.at(part)
        elif isinstance(keys, list) and isinstance(part, int) and part < len(keys):
            keys = keys[part]
            named = isinstance(keys, dict) and isinstance(keys.get("id"), str)
            place = place.at(keys["id"] if named else part)
    return place


def _parts(kind: type[Part]) -> list[type[Part]]:
    return [kind, *(part for child in kind.__subclasses__() for part in _parts(child))]
