"""Runs a query that ERPNext repeats for one item after another as one union, for all of a plan's items."""

import re
from collections.abc import Callable, Collection
from copy import copy
from typing import Any

_Sql = Callable[..., Any]
_Values = tuple[Any, ...]
_NAMED_VALUE = re.compile(r"%\((\w+)\)s")
_SELECT = re.compile(r"\s*(select\s[^%(]+?)(\sfrom\s.*)", re.IGNORECASE | re.DOTALL)
# A union keeps no order among a part's rows, and a lock can be dropped only at a query's end.
_STANDS_ALONE = re.compile(r"\bselect\b|\bfor update\b|\border by\b(?!.*\blimit 1\s*\Z)", re.I | re.DOTALL)
_PLACE = "place_in_union"
# A query that only so many lines ask is not worth running for all.
_ASKED_SINGLY = 4
# With more, the lines differ in more than their item, and most of each union would be wasted.
_MOST_UNIONS = 6


class ItemQueries:
    def __init__(self, items: Collection[str]) -> None:
        self._items, self._unions = items, 0
        self._rows: dict[str, dict[str, Any]] = {}

    def sql(self, usual: _Sql, query: Any, *args: Any, **kwargs: Any) -> Any:
        """Stand in for the connection's `sql`, which is `usual`."""
        is_plain = isinstance(query, str) and len(args) == 1 and kwargs.keys() <= {"as_dict", "debug"}
        select = _SELECT.fullmatch(query) if is_plain else None
        used = _in_order(query, args[0]) if select and not _STANDS_ALONE.search(select[2]) else ()
        places = [at for at, value in enumerate(used) if isinstance(value, str) and value in self._items]
        if not select or len(places) != 1:
            return usual(query, *args, **kwargs)
        before, item, after = used[: places[0]], used[places[0]], used[places[0] + 1 :]
        known = self._rows.setdefault(repr((query, before, after, kwargs)), {})
        if item not in known and (len(known) < _ASKED_SINGLY or self._unions == _MOST_UNIONS):
            known[item] = usual(query, *args, **kwargs)
        elif item not in known:
            self._unions += 1
            others = {other: (*before, other, *after) for other in self._items if other not in known}
            known |= _in_one_union(usual, select, others, bool(kwargs.get("as_dict")))
        return [copy(row) for row in known[item]] if kwargs.get("as_dict") else tuple(known[item])


def _in_order(query: str, values: Any) -> _Values:
    if isinstance(values, dict):
        return tuple(values[name] for name in _NAMED_VALUE.findall(query))
    return tuple(values) if isinstance(values, tuple | list) else ()


def _in_one_union(
    usual: _Sql, select: re.Match[str], values: dict[str, _Values], as_dict: bool
) -> dict[str, list[Any]]:
    """Return the rows that the query gives with each item's values."""
    columns, rest = select[1], _NAMED_VALUE.sub("%s", select[2])
    union = " union all ".join(f"({columns}, {at} as {_PLACE}{rest})" for at in range(len(values)))
    rows: list[list[Any]] = [[] for _item in values]
    for row in usual(union, [value for each in values.values() for value in each], as_dict=as_dict):
        if as_dict:
            rows[row.pop(_PLACE)].append(row)
        else:
            rows[row[-1]].append(row[:-1])
    return dict(zip(values, rows, strict=True))
