"""Boolean and threshold equations, such as `E = A + B + C >= 2`, are parsed and never executed."""

import ast
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

MAX_LENGTH = 500
OPERATORS: dict[type, Callable] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.USub: operator.neg,
    ast.Not: lambda a: a == 0,
    ast.And: lambda a, b: (a != 0) & (b != 0),
    ast.Or: lambda a, b: (a != 0) | (b != 0),
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


@dataclass(frozen=True)
class Equation:
    """A variable, and the parsed expression that gives its value."""

    variable: str
    expression: ast.expr

    @property
    def parents(self) -> list[str]:
        """The names of the variables that the expression reads, in alphabetical order."""
        return sorted({node.id for node in ast.walk(self.expression) if isinstance(node, ast.Name)})

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """Return the variable's value, given numbers or arrays of its parents' values."""
        return _evaluate(self.expression, values)


def _evaluate(node: ast.expr, values: Mapping[str, Any]) -> Any:
    """Compute an expression, and raise ValueError at any syntax that `OPERATORS` does not list."""
    operation: ast.AST | None = None
    match node:
        case ast.Name(name):
            return values[name]
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(operation, operand):
            operands = [operand]
        case ast.BinOp(left, operation, right) | ast.Compare(left, [operation], [right]):
            operands = [left, right]
        case ast.BoolOp(operation, operands):
            pass
    if type(operation) not in OPERATORS:
        raise ValueError(
            f"{ast.unparse(node)!r} is not allowed in an equation. Use names, numbers, brackets, "
            "and, or, not, +, -, * and single comparisons such as >="
        )
    function = OPERATORS[type(operation)]
    arguments = [_evaluate(operand, values) for operand in operands]
    result = function(*arguments) if len(arguments) == 1 else reduce(function, arguments)
    # Rounding keeps 0.7 A + 0.1 B >= 0.8 true; it also turns truth values into numbers.
    return (result * 1e9 + 0.5) // 1 / 1e9


def parse(text: str) -> Equation:
    """Read one equation, or raise ValueError in words for the user.

    >>> parse("E = A + B + C >= 2").evaluate({"A": 1, "B": 0, "C": 1})
    1.0
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"an equation may have at most {MAX_LENGTH} characters")
    with suppress(SyntaxError):
        match ast.parse(text.strip()).body:
            case [ast.Assign([ast.Name(variable)], expression)]:
                return Equation(variable, expression)
    raise ValueError(f"{text!r} is not an equation like 'E = A and not B'")
