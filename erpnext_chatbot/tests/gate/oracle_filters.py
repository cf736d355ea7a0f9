"""Comparisons in plain Python."""

import calendar
import operator
import re
import unicodedata
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache

import frappe

from erpnext_chatbot.tests.gate.view import NUMBERS, Refused

ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_OPPOSITES = {"!=": "=", "not in": "in", "not contains": "contains", "not set": "set"}


def unaccented(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c)).lower()


def same(value):
    """Texts that differ only by case, accents or trailing spaces are one value."""
    return unaccented(value).rstrip() if isinstance(value, str) else value


@cache
def alphabetical(text):
    return frappe.db.sql("select hex(weight_string(%s collate utf8mb4_unicode_ci))", [text])[0][0]


def given(item):
    return item["values"] if "values" in item else [item["value"]] if "value" in item else []


def test_of(item, fieldtype, field=None):
    """Return the function that says whether a value passes."""
    op, texts = _OPPOSITES.get(item["op"], item["op"]), given(item)
    if op == "set":
        test = (lambda value: bool(value)) if fieldtype in NUMBERS else (lambda value: value is not None)
    elif op in ("contains", "like"):
        parts = texts[0].split("%") if op == "like" and "%" in texts[0] else ["", texts[0], ""]
        pattern = re.compile(".*".join(re.escape(unaccented(part)) for part in parts), re.DOTALL)
        test = lambda value: bool(value and pattern.fullmatch(unaccented(value)))  # noqa: E731
    elif field and field.is_text:
        test = _among(field, op, texts)
    else:
        test = _within(op, [_span(fieldtype, text) for text in texts])
    return (lambda value: not test(value)) if item["op"] in _OPPOSITES else test


def fields_agree(op, left, right):
    if {type(left), type(right)} == {date, datetime}:
        left, right = (side.date() if isinstance(side, datetime) else side for side in (left, right))
    if op == "!=":
        return same(left) != same(right)
    return None not in (left, right) and (ORDERS | {"=": operator.eq})[op](same(left), same(right))


def _among(field, op, texts):
    wanted = {same(text) or None for text in texts}
    if field.target:
        for name in wanted - {None}:
            _require_known(field, name)
        # In a tree's own records, = picks one node, or one parent's children.
        of_the_tree = field.holder == field.target and not (field.is_linked and field.name == "name")
        if op == "under" or not (op == "exactly" or of_the_tree or field.target == "Company"):
            wanted |= _below(field, wanted - {None})
    return lambda value: same(value) in wanted


def _require_known(field, name):
    view, target = field.view, field.target
    known = [*field.seen(), *view.records(target), *view.offers(target)]
    if name not in map(same, known):
        raise Refused(view.error_for_unknown(target))


def _below(field, nodes):
    parent = f"parent_{frappe.scrub(field.target)}"
    records = field.view.stored.records(field.target)
    children = {same(name) for name, record in records.items() if same(record.get(parent)) in nodes}
    return children | _below(field, children) if children else set()


def _span(fieldtype, text):
    if fieldtype in NUMBERS:
        return Decimal(text), Decimal(text)
    if fieldtype == "Time":
        return time.fromisoformat(text), time.fromisoformat(text)
    if " " in text:
        return datetime.fromisoformat(text), datetime.fromisoformat(text)
    year, month, *day = map(int, text.split("-"))
    days = day * 2 or (1, calendar.monthrange(year, month)[1])
    first, last = (date(year, month, each) for each in days)
    if fieldtype == "Date":
        return first, last
    return datetime.combine(first, time.min), datetime.combine(last, time.max)


def _within(op, spans):
    if op in ORDERS:
        # After March is after all of it; from March on takes in any day of it.
        ends = all if op in (">", "<") else any
        return lambda value: value is not None and ends(ORDERS[op](value, end) for end in spans[0])
    if op == "between":
        spans = [(spans[0][0], spans[-1][1])]
    return lambda value: value is not None and any(low <= value <= high for low, high in spans)
