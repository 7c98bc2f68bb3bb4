"""Completions on disk, one JSON file each, so that nothing is paid for twice."""

import contextlib
import hashlib
import json
import logging
import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import ValidationError

from clausewalk.llm.completion import Completion
from clausewalk.plumbing.files import replacing

# Part of every key. Raise it when the stored form changes.
VERSION = 1


def cache_folder() -> Path:
    if chosen := os.environ.get("CLAUSEWALK_CACHE"):
        return Path(chosen).expanduser()
    return user_cache_path("clausewalk", appauthor=False)


def request_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps([VERSION, *parts], sort_keys=True).encode()).hexdigest()


class Cache:
    """Safe to share between threads and processes. A damaged entry is a miss."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._warned = False

    def get(self, key: str) -> Completion | None:
        try:
            return Completion.model_validate_json(self._path(key).read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, key: str, completion: Completion) -> None:
        """A failure is only a warning: the reply is paid for, and the run can still use it."""
        path = self._path(key)
        try:
            # Replies quote the user's policy and rows, so other accounts are kept out.
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(path, writer=uuid.uuid4().hex) as file:
                file.write(completion.model_dump_json())
        except OSError as error:
            if not self._warned:
                self._warned = True
                logging.getLogger(__name__).warning(
                    "%s: replies cannot be cached here (%s). Set CLAUSEWALK_CACHE to another folder.",
                    self._folder,
                    error.strerror,
                )

    def forget(self, key: str) -> None:
        with contextlib.suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.json"
