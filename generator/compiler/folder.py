"""The folder of a compiled pack. It holds a pack.toml only once that has passed."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from clausewalk.generator.compiler.loop import Attempt, Commission, compile_in
from clausewalk.llm.model import template
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import UTF8, read_bytes, read_text, write_text
from clausewalk.policies.core.examples import EXAMPLES
from clausewalk.policies.core.loader import POLICY, load_pack
from clausewalk.policies.data.reading import SPEC
from clausewalk.quality.pack_check.check import PackCheck
from clausewalk.quality.pack_check.sheet import write_examples_sheet

DRAFT, NOTES, SHEET = "draft.toml", "notes.md", "examples.csv"


class Compilation(PackCheck):
    """The check of the pack at `path`. `unmodelled_tools` has each tool that it lacks or alters, and why."""

    path: Path
    passed: bool
    unmodelled_tools: dict[str, str]


def compile_pack(
    given: Commission, out: Path, overwrite: bool, progress: Callable[[str], None]
) -> Compilation:
    """The work is done elsewhere, so a stop leaves `out` as it was, and the cache has what was paid for."""
    _require_own_folder(out, given.policy, overwrite)
    with TemporaryDirectory() as scratch:
        attempt = compile_in(Path(scratch).resolve(), given, progress)
        folder, check, passed = attempt.folder, attempt.check, not attempt.check.errors
        if passed:
            write_examples_sheet(load_pack(folder), folder / SHEET)
            write_text(folder / NOTES, _notes(given, attempt))
            names = {name: name for name in (POLICY, EXAMPLES, SHEET, NOTES, SPEC)}
        else:
            # An earlier pack keeps its policy.
            names = {SPEC: DRAFT} if (out / SPEC).exists() else {POLICY: POLICY, SPEC: DRAFT}
        files = {out / new: read_bytes(folder / old) for old, new in names.items() if (folder / old).exists()}
    _write(files, overwrite)
    if passed:
        (out / DRAFT).unlink(missing_ok=True)
    for finding in check.findings:
        detail = finding.detail.replace(str(folder / SPEC), str(out / names[SPEC]))
        finding.detail = detail.replace(str(folder), str(out))
    return Compilation(**dict(check), path=out, passed=passed, unmodelled_tools=attempt.unmodelled_tools)


def _require_own_folder(out: Path, policy: str, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a new or empty folder with --out.")
    held = [path.name for path in out.glob("[!.]*")]
    if held and not {SPEC, DRAFT} & set(held) and held != [POLICY]:
        raise InputError(
            f"{out} holds files that are no compiled pack. Give a new or empty folder with --out."
        )
    if POLICY in held and not overwrite and read_text(out / POLICY) != policy:
        raise InputError(f"{out} holds another policy. Give another --out, or --overwrite.")


def _write(files: dict[Path, bytes], overwrite: bool) -> None:
    for path, data in files.items():
        if path.exists() and not overwrite and path.name not in (DRAFT, POLICY) and read_bytes(path) != data:
            raise InputError(f"{path} may hold your edits or verdicts. Give another --out, or --overwrite.")
    for path, data in files.items():
        write_text(path, data.decode(UTF8))


def _notes(given: Commission, attempt: Attempt) -> str:
    check = attempt.check
    return template(Path(__file__).with_name(NOTES)).render(
        model=given.model.name,
        questions=check.open_questions,
        demands={sentence: attempt.draft.reason_for(sentence) for sentence in check.demands_without_rule},
        others=[each for each in check.without_rule if each not in check.demands_without_rule],
        tools=attempt.unmodelled_tools,
    )
