"""The `calculate` tool that τ-bench domains share, without `eval`."""

import ast
import operator
from collections.abc import Callable

from clausewalk.policies.core.tool import ToolError

MAX_LENGTH = 2000
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def arithmetic(expression: str) -> str:
    """The value to two decimals, as text."""
    if len(expression) > MAX_LENGTH or not set(expression) <= set("0123456789+-*/(). "):
        raise ToolError("the expression may hold only numbers, + - * / and brackets")
    try:
        return str(round(_value(ast.parse(expression.strip(), mode="eval").body), 2))
    except (SyntaxError, ArithmeticError, KeyError, TypeError, RecursionError):
        raise ToolError("the expression cannot be worked out") from None


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[type(node.op)](_value(node.operand))
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return float(node.value)
    raise TypeError
