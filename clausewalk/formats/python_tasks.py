"""The first τ-bench's task files, which are Python. They are parsed, and never run."""

import ast
import warnings
from pathlib import Path
from typing import Any

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import read_text
from clausewalk.plumbing.json_files import MAX_DEPTH, too_deep
from clausewalk.plumbing.sheet import shown

_RECORDS = ("Task", "Action", "dict")
_CONVERT = (
    "Python is read, never run. Write the tasks as JSON: json.dump([t.model_dump() for t in TASKS], f)."
)


def read_python_tasks(path: Path) -> list[Any]:
    """The one list of `Task(...)` calls or of dicts that the file assigns, as JSON would have it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(read_text(path))
    except SyntaxError as error:
        raise InputError(f"{path}: not valid Python at line {error.lineno} ({error.msg}). Fix it.") from None
    except (RecursionError, MemoryError):
        raise InputError(f"{path}: nested too deep. {_CONVERT}") from None
    names: dict[str, ast.expr] = {}
    for statement in module.body:
        if named := _assignment(statement):
            names[named[0]] = named[1]
    lists = [name for name, value in names.items() if _is_task_list(value)]
    if len(lists) != 1:
        found = f"several lists of tasks ({', '.join(lists)})" if lists else "no plain list of tasks"
        raise InputError(f"{path}: it has {found}. {_CONVERT}")
    _check_unchanged(path, module, lists[0])
    tasks: list[Any] = _value(path, names[lists[0]])
    if too_deep(tasks, MAX_DEPTH):
        raise InputError(f"{path}: nested too deep. {_CONVERT}")
    return tasks


def _assignment(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            return name, value
    return None


def _is_task_list(value: ast.expr) -> bool:
    match value:
        case ast.List([ast.Call(keywords=keywords), *_]):
            return any(each.arg == "instruction" for each in keywords)
        case ast.List([ast.Dict(keys), *_]):
            return any(isinstance(key, ast.Constant) and key.value == "instruction" for key in keys)
    return False


def _check_unchanged(path: Path, module: ast.Module, name: str) -> None:
    """Code that appends to the list, or edits it, would make the tasks other than those that are read."""
    uses = [node for node in ast.walk(module) if isinstance(node, ast.Name) and node.id == name]
    if len(uses) > 1:
        line = max(node.lineno for node in uses)
        raise InputError(f"{path}: line {line} works on {name} after it is listed. {_CONVERT}")


def _value(path: Path, node: ast.expr) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return [_value(path, item) for item in items]
        case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
            return {
                str(_value(path, key)): _value(path, value)
                for key, value in zip(keys, values, strict=True)
                if key
            }
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [], keywords) if name in _RECORDS:
            if all(each.arg for each in keywords):
                return {each.arg: _value(path, each.value) for each in keywords}
        case ast.Constant(str() | int() | float() | None as constant):
            return constant
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
    raise InputError(
        f"{path}: line {node.lineno} has {shown(ast.unparse(node))}, which is no plain value. {_CONVERT}"
    )
