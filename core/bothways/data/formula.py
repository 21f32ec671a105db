"""Formulas: parsed into a tree and worked out with numpy. Nothing in one is ever executed.

A name that is not a plain word goes in brackets, `[Body mass]`. Text goes in quotes.
"""

import ast
import re
import warnings
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, cast

import numpy as np

from bothways.arrays import Floats, Mask, Value
from bothways.data.dataset import Column, Dataset
from bothways.data.readers import check_dates, parse_time
from bothways.data.times import DAY
from bothways.data.written_limits import through_limits
from bothways.errors import BothwaysError

MAX_LENGTH = 1000


def _round(value: Value) -> Value:
    """Halves go away from zero, as in a spreadsheet."""
    whole = np.trunc(value)
    return whole + np.trunc(2 * (value - whole))


def _whole(unit: str, seconds: Value) -> Value:
    """How many whole years or months have passed since 1970."""
    passed = np.nan_to_num(seconds).astype("datetime64[s]").astype(f"datetime64[{unit}]").astype(float)
    return np.where(np.isnan(seconds), np.nan, passed)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "ln": np.log, "log10": np.log10, "log2": np.log2,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan,
    "floor": np.floor, "ceil": np.ceil, "round": _round, "min": np.minimum, "max": np.maximum,
    "year": lambda t: 1970 + _whole("Y", t), "month": lambda t: 1 + _whole("M", t) % 12,
    "hour": lambda t: t % DAY // 3600,
}  # fmt: skip
_OPERATORS: dict[type, Callable[..., Value]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power,
    ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive, ast.Not: lambda a: 1 - np.sign(abs(a)),
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
}  # fmt: skip
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|\[(?P<bracketed>(?:[^\]]|\]\])*)\]"""
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<word>\w+)(?P<call>\s*\()?|<>|[<>!=]=|[=^−×#≤≥≠]"
)
_SPELLINGS = {"=": "==", "<>": "!=", "^": "**", "−": "-", "×": "*", "#": "?", "≤": "<=", "≥": ">=", "≠": "!="}
_LOGIC = ("and", "or", "not")


def _name(token: re.Match[str]) -> str | None:
    if token["bracketed"] is not None:
        return token["bracketed"].replace("]]", "]")
    word = token["word"]
    return word if word and not token["call"] and word.lower() not in _LOGIC else None


def names_in(formula: str) -> list[str]:
    return [name for token in _TOKEN.finditer(formula) if (name := _name(token)) is not None]


def column_named(dataset: Dataset, name: str) -> str:
    """The exact name of the column that a formula means; any other name, as it is."""
    try:
        return name if name == "pi" else dataset.column(name).name
    except BothwaysError:
        return name


def quoted(name: str) -> str:
    """How a formula refers to this name."""
    plain = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _LOGIC
    return name if plain else f"[{name.replace(']', ']]')}]"


def with_name_changed(formula: str, dataset: Dataset, old: str, new: str) -> str:
    def spell(token: re.Match[str]) -> str:
        name = _name(token)
        return quoted(new) if name and column_named(dataset, name) == old else token[0]

    return _TOKEN.sub(spell, formula)


def evaluate(formula: str, look_up: Callable[[str], Column | Value]) -> Value:
    """The formula's value: 1 or 0 for a condition, and NaN wherever an input is missing."""
    if len(formula) > MAX_LENGTH:
        raise BothwaysError(f"A formula can have at most {MAX_LENGTH:,} characters.")
    operands: dict[str, Any] = {}

    def spell(token: re.Match[str]) -> str:
        name = _name(token)
        if name is not None:
            try:
                operand = look_up(name)
            except BothwaysError as error:
                if not formula[: token.start()].rstrip().endswith(("=", "<>")):
                    raise
                raise BothwaysError(f"{error} Text goes in quotes: '{name}'.") from error
        elif token["text"] or token["number"]:
            operand = token["text"][1:-1] if token["text"] else np.float64(token["number"])
        else:
            return _SPELLINGS.get(token[0], token[0].lower())
        key = f"_{len(operands)}"
        operands[key] = operand
        return f" {key} "

    spelled = _TOKEN.sub(spell, formula).strip()
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return _number(_work_out(ast.parse(spelled, mode="eval").body, operands))
    except (SyntaxError, RecursionError, MemoryError, UnicodeError):
        raise BothwaysError(
            f"Cannot read the formula “{formula}”. It can hold numbers, names, + − * / ^, comparisons, "
            "and, or, not, and functions. Put a name with spaces in [brackets]."
        ) from None


def worked_out(dataset: Dataset, formula: str) -> Column:
    """The formula for every row, as a column without a name."""

    def values_with(stand_ins: Mapping[Column, Column]) -> Floats:
        def look_up(name: str) -> Column | float:
            if name == "pi" and name not in dataset.names:
                return np.pi
            return stand_ins.get(column := dataset.column(name), column)

        values = evaluate(formula, look_up)
        return np.broadcast_to(np.where(np.isfinite(values), values, np.nan), len(dataset)).copy()

    named = {column_named(dataset, name) for name in names_in(formula[:MAX_LENGTH])}
    return through_limits(values_with, (each for each in dataset.columns if each.name in named))


def passes_filter(dataset: Dataset, condition: str) -> Mask:
    return np.abs(worked_out(dataset, condition).values) > 0


def _number(operand: Any) -> Value:
    if isinstance(operand, str):
        raise BothwaysError(f"“{operand}” is text: it can only be compared with a column, by = or !=.")
    if not isinstance(operand, Column):
        return cast(Value, operand)
    if not operand.is_numeric:
        check_dates(operand)
    return operand.values


def _work_out(node: ast.expr, operands: Mapping[str, Any]) -> Any:
    def numbers(*nodes: ast.expr) -> list[Value]:
        return [_number(_work_out(each, operands)) for each in nodes]

    match node:
        case ast.Name(id=key) if key in operands:
            return operands[key]
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](*numbers(left, right))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](*numbers(operand))
        case ast.BoolOp(op, values):
            truths = [np.sign(abs(value)) for value in numbers(*values)]
            return reduce(_both if isinstance(op, ast.And) else _either, truths)
        case ast.Compare(left, ops, rights) if all(type(op) in _OPERATORS for op in ops):
            sides = [_work_out(side, operands) for side in (left, *rights)]
            return reduce(_both, map(_compare, ops, sides, sides[1:]))
        case ast.Call(ast.Name(id=name), arguments, []) if name not in operands:
            if name not in FUNCTIONS:
                raise BothwaysError(f"There is no function {name}. There are: {', '.join(FUNCTIONS)}.")
            if len(arguments) != (wanted := getattr(FUNCTIONS[name], "nin", 1)):
                raise BothwaysError(
                    f"{name} takes {'one value' if wanted == 1 else 'two values'}, not {len(arguments)}."
                )
            return FUNCTIONS[name](*numbers(*arguments))
    raise SyntaxError


def _both(a: Value, b: Value) -> Value:
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def _either(a: Value, b: Value) -> Value:
    return 1 - _both(1 - a, 1 - b)


def _as_times(column: Column, text: str) -> tuple[Value, float]:
    """A date without a time stands for its whole day."""
    seconds = parse_time(text, column.zone)
    return column.values if ":" in text else column.values // DAY * DAY, seconds


def _same_text(column: Column, other: Any) -> Value | None:
    """1 where a column's cell is this text, or that of another column of text. None if neither is given."""
    if isinstance(other, str):
        codes, names = column.categories()
        if other in names:
            wanted = [names.index(other)]
        elif other:
            wanted = [code for code, name in enumerate(names) if name.casefold() == other.casefold()]
        else:
            wanted = [-1]
        return np.isin(codes, wanted).astype(float)
    if isinstance(other, Column) and not (column.is_numeric or other.is_numeric):
        return (column.texts() == other.texts()).cast(float).to_numpy()
    return None


def _compare(op: ast.cmpop, left: Any, right: Any) -> Value:
    if isinstance(left, Column) and left.is_time and isinstance(right, str) and right:
        left, right = _as_times(left, right)
    elif isinstance(right, Column) and right.is_time and isinstance(left, str) and left:
        right, left = _as_times(right, left)
    elif isinstance(left, str):
        left, right = right, left
    if isinstance(op, ast.Eq | ast.NotEq) and isinstance(left, Column):
        same = _same_text(left, right)
        if same is not None:
            return same if isinstance(op, ast.Eq) else 1 - same
    a, b = _number(left), _number(right)
    return np.where(np.isnan(a) | np.isnan(b), np.nan, _OPERATORS[type(op)](a, b))
