"""Makes a Table's rows from stored cells, leaving many of them on disk. No sandbox imports this: it starts slowly."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from pydantic_core import to_json

from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.blocks import Lists, Row
from erpnext_chatbot.tables.table import Column


def spooled(columns: list[Column], batches: Iterable[Lists]) -> list[Row]:
    """Return the rows of all the batches. Those of several batches wait in a nameless file."""
    batches = iter(batches)
    first = list(islice(batches, 2))
    if len(first) < 2:
        return [row for lists in first for row in blocks.parsed(columns, lists)]
    made = (blocks.of_lists(lists, len(lists[0]), _as_line) for lists in chain(first, batches))
    return blocks.on_disk(chain.from_iterable(made), columns).for_table()


def _as_line(block: dict[str, Any]) -> bytes:
    """Return what `blocks.as_line` would, in a third of the time. It suits only cells in their stored form."""
    return to_json(block) + b"\n"
