"""The two tools that touch no record: a calculator and the hand-over."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from policies.core.database import Database
from policies.core.tool import ToolError, tool

_OPERATIONS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


@tool()
def calculate(db: Database, expression: str) -> str:
    """Work out a sum of numbers, + - * / and brackets, to two decimals."""
    if not set(expression) <= set("0123456789+-*/(). "):
        raise ToolError("the expression may hold only numbers, + - * / and brackets")
    try:
        return str(round(_value(ast.parse(expression.strip(), mode="eval").body), 2))
    except (SyntaxError, ArithmeticError, TypeError, RecursionError, MemoryError):
        raise ToolError("the expression has no value") from None


@tool()
def transfer_to_human_agents(db: Database, summary: str) -> str:
    """Hand the customer over to a human, with a summary of what they need."""
    return "Transfer successful"


def _value(node: ast.expr) -> float:
    """In floats throughout, so that a huge power overflows at once and does not run for hours."""
    if isinstance(node, ast.BinOp):
        return float(_OPERATIONS[type(node.op)](_value(node.left), _value(node.right)))
    if isinstance(node, ast.UnaryOp):
        return float(_OPERATIONS[type(node.op)](_value(node.operand)))
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return float(node.value)
    raise TypeError(node)
