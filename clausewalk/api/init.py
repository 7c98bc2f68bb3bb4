"""Starting a pack."""

from pathlib import Path

from clausewalk.formats.documents import read_policy
from clausewalk.generator.split import split_by_structure, write_pack
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import UTF8, read_text, write_text
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.examples import read_examples, write_examples
from clausewalk.policies.core.loader import STARTER, source_folder
from clausewalk.policies.core.pack_code import is_data_pack, pack_files


def init(folder: PathLike, *, policy: PathLike | None = None, source: str | None = None) -> Path:
    """Write a pack into a new or empty folder, and return the folder.

    It is a copy of the built-in pack named `source`, by default "starter", a small one commented as a guide.
    With `policy`, it is that document and its clauses, split by layout, from which a model can write tasks.
    """
    if policy is not None and source is not None:
        raise InputError(
            "A pack starts from a policy or from another pack. Give --policy or --from, not both."
        )
    original = STARTER if source is None else source_folder(source)
    path = Path(folder).expanduser()
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Give a new or empty folder.")
    # A pack has no hidden files, so a fresh repository counts as empty.
    held = sorted(e.name for e in path.iterdir() if not e.name.startswith(".")) if path.exists() else []
    if held:
        raise InputError(f"{path} already holds {held[0]}. Give a new or empty folder.")
    if policy is not None:
        text = read_policy(Path(policy))
        try:
            clauses = split_by_structure(text)
        except InputError as error:
            raise InputError(f"{policy}: {error}") from None
        write_pack(path, text, clauses)
        return path
    try:
        for file in pack_files(original):
            write_text(path / file.relative_to(original), read_text(file, encoding=UTF8))
        if not is_data_pack(path) and (examples := read_examples(path)):
            # Python is copied to be rewritten, and the original's examples must not stand in the way.
            write_examples(path, examples.model_copy(update={"binding": False}))
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another folder.") from None
    return path
