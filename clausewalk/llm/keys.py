"""Where keys come from, and keeping them out of everything that we write."""

import io
import os
import re
from pathlib import Path

from dotenv import dotenv_values

from clausewalk.plumbing.files import MIB, read_text

HIDDEN = "[hidden]"
SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(_|$)", re.IGNORECASE)
# A placeholder for a local server ("none", "anything", "1234") may also be a word of the policy.
_PLACEHOLDER = re.compile(r".{0,7}|[A-Za-z]{0,15}")
_IN_ADDRESS = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=[?&])(?:api[-_]?key|key|token)=[^&\s]+", re.IGNORECASE)


def load_dotenv() -> None:
    """Add the working folder's `.env` to the environment, where LiteLLM looks. What is set there wins."""
    file = Path(".env")
    if file.is_file():
        for name, value in dotenv_values(stream=io.StringIO(read_text(file, limit=MIB))).items():
            if value and "=" not in name and not os.environ.get(name):
                os.environ[name] = value


class Secrets:
    """The keys in the environment and in the server's address."""

    def __init__(self, api_base: str | None) -> None:
        values = {value.strip() for name, value in os.environ.items() if SECRET_NAME.search(name)}
        values |= {re.split("[:=]", part, maxsplit=1)[-1] for part in _IN_ADDRESS.findall(api_base or "")}
        # A key with a stray line break inside comes back escaped, so each part is hidden alone.
        parts = {part for value in values for part in value.splitlines() if not _PLACEHOLDER.fullmatch(part)}
        self._values = sorted(parts, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, HIDDEN)
        return text

    def hide_in_error(self, text: str) -> str:
        """Also hides what only looks like a key, such as the half-starred ones that providers echo."""
        text = _IN_ADDRESS.sub(HIDDEN, self.hide(text))
        return re.sub(r"(?<![\w-])[\w-]*\*{3,}[\w-]*", HIDDEN, text)
