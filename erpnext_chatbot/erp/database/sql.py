"""Writes SQL for the site's database, and reads its rows without losing a digit."""

import pickle
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from datetime import date, time
from decimal import Decimal
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any

import frappe

_PLAIN = re.compile(r"[A-Za-z0-9 _.,:@/-]*")
_MOST_BYTES_HELD = 2**20


def identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def table_name(doctype: str) -> str:
    return identifier(f"tab{doctype}")


def literal(value: str | int | Decimal | date | time) -> str:
    if isinstance(value, int | Decimal):
        return format(Decimal(value), "f")
    text = str(value)
    if _PLAIN.fullmatch(text):
        return f"'{text}'"
    # Hex survives every SQL mode, and Frappe's rewriting of `ifnull(` and `%` in a query's text.
    return f"_utf8mb4 x'{text.encode().hex()}'"


def is_in(expression: str, values: Iterable[Any]) -> str:
    listed = ", ".join(literal(value) for value in values)
    return f"{expression} in ({listed})" if listed else "false"


def is_blank(expression: str) -> str:
    return f"({expression} is null or {expression} = '')"


def contains(expression: str, text: str) -> str:
    return f"{expression} like {literal('%' + escape_like(text) + '%')}"


def escape_like(text: str) -> str:
    return re.sub(r"([\\%_])", r"\\\1", text)


def all_of(conditions: Iterable[str]) -> str:
    return " and ".join(f"({condition})" for condition in conditions) or "true"


def any_of(conditions: Iterable[str]) -> str:
    return "(" + (" or ".join(f"({condition})" for condition in conditions) or "false") + ")"


def exactly(expression: str) -> str:
    """Select a DECIMAL as text, since Frappe's driver would turn it into a float."""
    return f"cast({expression} as char)"


def digest(texts: list[str]) -> str:
    """Return one short key for several texts. MariaDB would group by the texts on disk, and join without a key."""
    return f"unhex(md5(concat({', '.join(f'quote({text})' for text in texts)})))"


def fetch(query: str) -> list[tuple[Any, ...]]:
    return list(frappe.db.sql(query))


def column(query: str) -> list[Any]:
    return [row[0] for row in fetch(query)]


def estimated_rows(doctype: str) -> int:
    """Return InnoDB's estimate of the row count, which can be far too low."""
    estimates = column(
        "select table_rows from information_schema.tables"
        f" where table_schema = database() and table_name = {literal(f'tab{doctype}')}"
    )
    return max(filter(None, estimates), default=0)


def stream(query: str) -> Generator[list[Any], None, None]:
    """Yield rows without holding them all. No other query may run until the last is read."""
    with frappe.db.unbuffered_cursor():
        yield from frappe.db.sql(query, as_list=True, as_iterator=True)


def in_batches(query: str, size: int) -> Iterator[list[list[Any]]]:
    """Yield rows a batch at a time. The rest wait in a nameless file, so other queries may run meanwhile."""
    with SpooledTemporaryFile(_MOST_BYTES_HELD) as waiting:
        rows, count = stream(query), 0
        with closing(rows):
            while batch := list(islice(rows, size)):
                pickle.dump(batch, waiting)
                count += 1
        waiting.seek(0)
        for _batch in range(count):
            yield pickle.load(waiting)
