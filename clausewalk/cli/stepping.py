"""The review in a terminal: one task at a time, and one line in answer."""

import json
import re
import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from clausewalk.cli.terminal import console, print_task
from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.review import HIGHEST, LOWEST, STATUS_WORDS, Review
from clausewalk.plumbing.sheet import shown
from clausewalk.task.record import Task

KEYS = f"[c]onfirm [r]eject {LOWEST}-{HIGHEST} [s]kip [b]ack [d]ata [p]olicy [q]uit ?"
HELP = f"""\
  c  confirm       r  reject       o  open again       {LOWEST} to {HIGHEST}  only score
  A score and a note may follow:   c 9    r 2 the refund is wrong    r: 2 bags are free
  s  skip (or Enter)       b  back       d  the task's rows       p  the policy
  q  quit: each verdict is saved as you give it"""
# How far back a person can go. A run may hold too many tasks to keep.
MAX_BACK = 200
_VERDICT = re.compile(r"([a-z]*)\s*(?:([-+]?\d+(?:[.,]\d+)?)(?![^\s:]))?((?:[\s:].*)?)", re.IGNORECASE)


def step_through(review: Review, tasks: Iterable[Task], *, on_stderr: bool = False) -> None:
    """Returns when the tasks or the input end, or the person quits."""
    fresh = iter(tasks)
    behind: deque[Task] = deque(maxlen=MAX_BACK)
    ahead: list[Task] = []
    with redirect_stdout(sys.stderr if on_stderr else sys.stdout), _endings_as_interrupts():
        while task := ahead.pop() if ahead else next(fresh, None):
            _show(review, task)
            match _ask(review, task, can_go_back=bool(behind)):
                case "quit":
                    return
                case "back":
                    ahead += task, behind.pop()
                case _:
                    behind.append(task)


def _show(review: Review, task: Task) -> None:
    out = console()
    out.rule(characters="-")
    print_task(task.model_copy(update={"violations": [], "rows": {}}))
    if task.violations:
        out.print("Violations", style="bold")
        out.print(review.quoted(task) + "\n")
    standing = review.standing(task.id)
    said = standing.status, standing.score and f"{standing.score:g}", standing.note and shown(standing.note)
    if any(said):
        out.print(f"So far: {', '.join(each for each in said if each)}\n")


def _ask(review: Review, task: Task, *, can_go_back: bool) -> str:
    while True:
        try:
            line = input(f"{task.id}  {KEYS} > ")
        except EOFError:
            print()
            return "quit"
        except UnicodeDecodeError:
            print("That line is not in the terminal's encoding. Type it again.")
            continue
        line = line.removeprefix("\ufeff").encode(errors="replace").decode().strip()
        match line.lower():
            case "q" | "quit" | "exit":
                return "quit"
            case "" | "s" | "skip":
                return "next"
            case "b" | "back" if can_go_back:
                return "back"
            case "b" | "back":
                print("There is no earlier task in this review.")
            case "d" | "data":
                console().print(json.dumps(task.rows, indent=1, ensure_ascii=False))
            case "p" | "policy":
                console().print(review.store.policy)
            case _ if verdict := parse_verdict(task.id, line):
                review.record(verdict)
                return "next"
            case _:
                print(HELP)


def parse_verdict(task: str, line: str) -> TaskVerdict | None:
    """A status, a score or both, then a note. A colon begins a note that would read as a score."""
    if not (parts := _VERDICT.fullmatch(line)):
        return None
    status = STATUS_WORDS.get(parts[1].lower())
    score = float(parts[2].replace(",", ".")) if parts[2] else None
    if status is None and (parts[1] or score is None):
        return None
    if score is not None and not LOWEST <= score <= HIGHEST:
        return None
    return TaskVerdict(task=task, status=status, score=score, note=parts[3].strip().removeprefix(":").strip())


@contextmanager
def _endings_as_interrupts() -> Iterator[None]:
    """A closed window ends the review as Ctrl-C does, so that rejected tasks still leave the exports."""
    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` line editing)
    endings = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    before = [signal.signal(ending, signal.default_int_handler) for ending in endings]
    try:
        yield
    finally:
        for ending, handler in zip(endings, before, strict=True):
            signal.signal(ending, handler)
