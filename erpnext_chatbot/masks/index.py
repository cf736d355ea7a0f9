"""An index of every party's identifiers, which finds those in a text without reading the rest."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import islice
from typing import Any, TypeVar
from zlib import crc32

import frappe
from frappe.utils import now_datetime

from erpnext_chatbot import settings
from erpnext_chatbot.erp import identifiers
from erpnext_chatbot.erp.identifiers import Place
from erpnext_chatbot.store.rows import IDENTIFIER
from erpnext_chatbot.tables.masking.identifiers import Identifier
from erpnext_chatbot.tables.masking.letters import edges, squeezed

T = TypeVar("T")

_OPENING = 4
_BATCH = 5000
# A record can be committed some time after its `modified`.
_OVERLAP = timedelta(minutes=2)
# The row that says which fields were read, and when.
_STATE = "state"


def update(places: list[Place]) -> None:
    """Add the identifiers that have changed since the last update, and commit."""
    frappe.db.commit()
    started, since = now_datetime(), _read_at(places)
    if not since:
        _fill(places, unless_current=True)
        return
    changed = set(identifiers.of_everyone(places, since - _OVERLAP))
    if changed or started - since > _OVERLAP:
        _lock()
        _add(changed)
        _mark(places, started)
    frappe.db.commit()


def rebuild() -> None:
    """Rebuild the index daily, to add values written with no new `modified` and drop those now unused."""
    if settings.hide_identifiers():
        _fill(identifiers.places(), unless_current=False)
    else:
        frappe.db.delete(IDENTIFIER)


def note_rename(doc: Any, method: str, old: str, new: str, merge: bool = False) -> None:
    """Add a renamed party's new ID, which `update` would miss since a rename keeps `modified`."""
    if settings.hide_identifiers():
        _add([Identifier("Party", new)])


def among(texts: Iterable[str]) -> list[Identifier]:
    """Return the identifiers in the texts: look up lengths by opening letters, then whole checksums."""
    starts = defaultdict(list)
    for text in set(texts):
        letters, places = squeezed(text), edges(text)
        ends = set(places)
        for start in places:
            for end in range(start + 1, min(start + _OPENING, len(letters)) + 1):
                if end in ends or end == start + _OPENING:
                    starts[_checksum(letters[start:end])].append((letters, start, ends))
    checksums = {
        _checksum(letters[start : start + size])
        for opening, size in _select("distinct opening, size", "opening", starts)
        for letters, start, ends in starts[opening]
        if start + size in ends
    }
    return [Identifier(*row) for row in _select("kind, value", "checksum", checksums)]


def opening_in(text: str) -> list[Identifier]:
    """Return the identifiers whose opening letters are anywhere in the text, even inside a word."""
    letters = squeezed(text)
    openings = {letters[at : at + size] for at in range(len(letters)) for size in (_OPENING - 1, _OPENING)}
    return [Identifier(*row) for row in _select("kind, value", "opening", map(_checksum, openings))]


def _select(columns: str, key: str, numbers: Iterable[int]) -> Iterator[Any]:
    # From 1,000 on, MariaDB turns the list into a table and no longer skips through the index.
    for batch in _batches(numbers, 999):
        listed = ",".join(map(str, batch))
        yield from frappe.db.sql(f"select {columns} from `tabChat Identifier` where {key} in ({listed})")


def _fill(places: list[Place], unless_current: bool) -> None:
    """Refill the index in one transaction, so that no turn sees only a part of it."""
    _lock()
    if not (unless_current and _read_at(places)):
        started = now_datetime()
        frappe.db.delete(IDENTIFIER, {"name": ("!=", _STATE)})
        _add(identifiers.of_everyone(places, None))
        _mark(places, started)
    frappe.db.commit()


def _lock() -> None:
    frappe.db.commit()
    frappe.db.sql(
        "insert into `tabChat Identifier` (name) values (%s) on duplicate key update size = 0", _STATE
    )


def _read_at(places: list[Place]) -> datetime | None:
    return frappe.db.get_value(IDENTIFIER, {"name": _STATE, "value": _described(places)}, "modified")


def _mark(places: list[Place], read_at: datetime) -> None:
    values = {"value": _described(places), "modified": read_at}
    frappe.db.set_value(IDENTIFIER, _STATE, values, update_modified=False)


def _described(places: list[Place]) -> str:
    return sha256(json.dumps([vars(place) for place in places]).encode()).hexdigest()


def _add(found: Iterable[Identifier]) -> None:
    # Rows go in by primary key, which is several times faster.
    for batch in _batches(sorted({_row(each) for each in found if each.key}), _BATCH):
        frappe.db.sql(
            "insert ignore into `tabChat Identifier` (name, opening, size, checksum, kind, value) values "
            + ",".join(["(%s,%s,%s,%s,%s,%s)"] * len(batch)),
            [cell for row in batch for cell in row],
        )


def _row(each: Identifier) -> tuple[Any, ...]:
    name = sha256(each.value.encode()).hexdigest()[:24]
    return name, _checksum(each.key[:_OPENING]), len(each.key), _checksum(each.key), each.kind, each.value


def _checksum(letters: str) -> int:
    return crc32(letters.encode(errors="replace")) >> 1


def _batches(values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
