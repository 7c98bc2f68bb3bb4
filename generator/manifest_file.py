"""`manifest.json` on disk. It names a pack or a document by the way from the run, so a project can move."""

import os
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from clausewalk.generator.manifest import FORMAT, Manifest
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import UTF8, first_problem, write_json
from clausewalk.plumbing.json_files import read_json
from clausewalk.plumbing.logfile import damaged

MANIFEST = "manifest.json"
# Where each of those ways led, for a run that is moved without its pack. It means nothing on another machine.
PLACES = ".places.json"


def is_manifest(path: Path) -> bool:
    return _read(path) is not None


def read_manifest(run: Path) -> Manifest:
    """In memory, the paths of a pack and a document are absolute."""
    data = _read(run / MANIFEST)
    if data is None:
        raise InputError(
            f"{run} is not a clausewalk run (no {MANIFEST} of ours). Give the folder `gen` wrote."
        )
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(
            f"{run} has format version {data['format']}; this release reads up to {FORMAT}. "
            "Upgrade clausewalk."
        )
    try:
        manifest = Manifest.model_validate(data)
    except ValidationError as error:
        raise damaged(run / MANIFEST, first_problem(error)) from None
    elsewhere = _last_place(run, manifest.pack.reference)
    manifest.pack.reference = elsewhere or _followed(run, manifest.pack.reference)
    manifest.pack.not_beside = elsewhere is not None
    if manifest.document:
        manifest.document = _last_place(run, manifest.document) or _followed(run, manifest.document)
    return manifest


def write_manifest(run: Path, manifest: Manifest) -> None:
    manifest.format = FORMAT
    data, places = manifest.model_dump(), {}
    for holder, key in ((data["pack"], "reference"), (data, "document")):
        if holder[key] and (target := Path(holder[key])).is_absolute():
            holder[key] = _way(run.resolve(), target)
            if not target.is_relative_to(run.resolve()):
                places[holder[key]] = _without_home(target)
    write_json(run / MANIFEST, data)
    if places:
        write_json(run / PLACES, places)


def _read(path: Path) -> dict[str, Any] | None:
    data = read_json(path, encoding=UTF8) if path.is_file() else None
    return data if isinstance(data, dict) and data.get("tool") == "clausewalk" else None


def _way(run: Path, target: Path) -> str:
    """It starts with a dot or a tilde, as no built-in pack's name does, and never spells out the home."""
    home = Path.home().resolve()
    if target.anchor != run.anchor or (target.is_relative_to(home) and not run.is_relative_to(home)):
        return _without_home(target)
    way = Path(os.path.relpath(target, run)).as_posix()
    return way if way.startswith("../") else f"./{way}"


def _without_home(path: Path) -> str:
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)


def _followed(run: Path, way: str) -> str:
    if not way.startswith(("./", "../", "~/")):
        return way
    return os.path.normpath(run.resolve() / Path(way).expanduser())


def _last_place(run: Path, way: str) -> str | None:
    """Where this way last led, if it now leads nowhere and that place is still there."""
    if not way.startswith("../") or Path(_followed(run, way)).exists():
        return None
    try:
        place = TypeAdapter(dict[str, str]).validate_python(read_json(run / PLACES, encoding=UTF8))[way]
    except (InputError, ValidationError, KeyError):
        return None
    return _followed(run, place) if Path(_followed(run, place)).exists() else None
