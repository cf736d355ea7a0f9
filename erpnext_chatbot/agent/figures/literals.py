"""Tells whether the model wrote the numbers of an analysis itself, as literals in its SQL."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation

import sqlglot
from sqlglot import exp

# Sums, shares and periods are worked out with these, so they need no source.
_CONSTANTS = {0, 1, 2, 3, 4, 7, 12, 24, 30, 52, 60, 100, 360, 365, 1000, 10**5, 10**6, 10**7}
# A literal under one of these picks or orders rows, and is no part of a value.
_CHOOSING = (exp.Predicate, exp.Limit, exp.Offset, exp.Order, exp.Group, exp.WindowSpec, exp.Interval)
_TEXT_AND_TYPES = (exp.DataType, exp.Substring, exp.Left, exp.Right, exp.SplitPart, exp.Ntile)
_SETTINGS = ("decimals", "offset", "quantile")


def supplies_numbers(sql: str, is_known: Callable[[Decimal], bool]) -> bool:
    """Return whether the model wrote numbers into its SQL, other than those that `is_known` accepts."""
    if not (tree := _parsed(sql)):
        numbers = map(Decimal, re.findall(r"(?<![\w.])\d+(?:\.\d+)?", sql, re.ASCII))
        return not all(number in _CONSTANTS or is_known(number) for number in numbers)
    grounded = any(table.name for table in tree.find_all(exp.Table))
    for literal in tree.find_all(exp.Literal):
        number = _number(literal)
        if number is None or _only_chooses(literal):
            continue
        if number in _CONSTANTS and not (number and _stands_alone(literal)):
            continue
        if not is_known(number):
            return True
        grounded = True
    return not grounded


def writes_cells(sql: str) -> bool:
    """Return whether a number in the SQL becomes a cell as it stands, as those of a VALUES list do."""
    literals = tree.find_all(exp.Literal) if (tree := _parsed(sql)) else ()
    return any(_number(each) and not _only_chooses(each) and _stands_alone(each) for each in literals)


def _parsed(sql: str) -> "exp.Expr | None":
    """Parse the SQL as DuckDB's, which `analyze` takes, or else as MariaDB's, which `run_sql` takes."""
    for dialect in ("duckdb", "mysql"):
        with suppress(sqlglot.errors.SqlglotError, RecursionError):
            return sqlglot.parse_one(sql, read=dialect)
    return None


def _number(literal: exp.Literal) -> Decimal | None:
    try:
        number = Decimal(literal.name).copy_abs()
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _only_chooses(literal: exp.Literal) -> bool:
    is_quantile = isinstance(literal.parent, exp.PercentileCont | exp.PercentileDisc)
    if literal.arg_key in _SETTINGS or is_quantile:
        return True
    return bool(literal.find_ancestor(*_CHOOSING, *_TEXT_AND_TYPES))


def _stands_alone(literal: exp.Literal) -> bool:
    """Return whether no column takes part in the output that holds the literal."""
    node: exp.Expression = literal
    while node.parent and not isinstance(node.parent, exp.Select | exp.Values):
        node = node.parent  # type: ignore[assignment]
    return not node.find(exp.Column, exp.Count, exp.Window)
