"""Says where a document differs from what was asked for, since ERPNext's own value wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from frappe import _
from frappe.model import numeric_fieldtypes
from frappe.utils import flt, formatdate, get_datetime, get_time, getdate

from erpnext_chatbot.erp import asker, cells
from erpnext_chatbot.erp.forms.unsaved import date_field
from erpnext_chatbot.erp.prepare.cautions.reading import Caution, figure, require_shown
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.plan import Values
from erpnext_chatbot.tables.spelling import is_same_name

# What one asked line holds of these may be spread over several of a source's lines.
_SPREAD = ("qty", "stock_qty", "received_qty", "rejected_qty", "amount", "allocated_amount")
_PER_UNIT = ("qty", "received_qty", "rejected_qty", "rate", "price_list_rate")
_MOMENTS = {"Date": getdate, "Datetime": get_datetime, "Time": get_time}
_LONGEST = 80


def overridden(made: Prepared, kind: Kind) -> Iterator[Caution]:
    doc = made.doc
    is_return = bool(doc.get("is_return"))
    above = {made.moved.get(name, name): value for name, value in made.plan.values.items()}
    yield from map(Caution, _differences([above], [doc], is_return))
    if not kind.lines:
        return
    for key, asked, rows in _paired(made, kind):
        if rows:
            yield from (Caution(f"{key}: {text}") for text in _differences(asked, rows, is_return))
        elif any("qty" not in line or flt(line["qty"]) for line in asked):
            yield Caution(_("{0} was asked for, but is on no line.").format(key))


def backdated(made: Prepared) -> Iterator[Caution]:
    name = date_field(made.doc.doctype)
    if name not in made.plan.values and (day := made.doc.get(name)) and getdate(day) < asker.today():
        require_shown(made.doc, [name])
        yield Caution(
            _("No date was asked for, and ERPNext dates it {0}, in the past.").format(formatdate(day))
        )


def _paired(made: Prepared, kind: Kind) -> Iterator[tuple[str, list[Values], list[Any]]]:
    """Yield what some asked lines are called, those lines, and the document's lines that came of them."""
    lines, name = made.plan.lines, kind.line_key
    rows = [row for row in made.doc.get(kind.lines) or () if not row.get("is_free_item")]
    if not made.plan.sources and len(lines) == len(rows):
        pairs = list(zip(lines, rows, strict=True))
        if all(line.get(name) in (None, row.get(name)) for line, row in pairs):
            yield from (
                (line.get(name) or _("Row {0}").format(row.idx), [line], [row]) for line, row in pairs
            )
            return
    asked, held = defaultdict(list), defaultdict(list)
    for line in lines:
        asked[line.get(name)].append(line)
    for row in rows:
        held[row.get(name)].append(row)
    free = {row.get(name) for row in made.doc.get(kind.lines) or ()} - held.keys()
    yield from ((key, alike, held[key]) for key, alike in asked.items() if key and key not in free)


def _differences(asked: Sequence[Values], records: Sequence[Any], is_return: bool) -> Iterator[str]:
    first = records[0]
    # Figures in another unit cannot be compared, so only the unit is named.
    is_converted = not {values["uom"] for values in asked if "uom" in values} <= {
        each.get("uom") for each in records
    }
    for name in dict.fromkeys(name for values in asked for name in values):
        if not (df := first.meta.get_field(name)) or (is_converted and name in _PER_UNIT):
            continue
        wanted, held = (
            [values[name] for values in asked if name in values],
            [each.get(name) for each in records],
        )
        if name in _SPREAD:
            if len(wanted) < len(asked):
                continue
            wanted, held = [sum(map(flt, wanted))], [sum(map(flt, held))]
        for value in wanted:
            others = [each for each in held if not _is_same(df, value, each, first, is_return)]
            # One asked line speaks for all the lines of its item. Each of several needs only one of them.
            if others and (len(asked) == 1 or len(others) == len(held)):
                text = _("{0} was asked as {1}, but is {2}.")
                yield text.format(_(df.label), _worded(df, value), _worded(df, others[0]))


def _is_same(df: Any, asked: Any, held: Any, record: Any, is_return: bool) -> bool:
    if asked == held:
        return True
    if df.fieldtype in numeric_fieldtypes:
        # A return's quantities and amounts are negative, however they were typed.
        one, other = (abs(flt(each)) if is_return else flt(each) for each in (asked, held))
        return bool(one == other or flt(one, places := record.precision(df.fieldname)) == flt(other, places))
    if asked and held and df.fieldtype in _MOMENTS:
        return bool(_MOMENTS[df.fieldtype](asked) == _MOMENTS[df.fieldtype](held))
    if asked and held and df.fieldtype == "Dynamic Link":
        return is_same_name(asked, held)
    return _text(df, asked) == _text(df, held)


def _text(df: Any, value: Any) -> str:
    text = cells.reader("Text Editor")(value) if df.fieldtype == "Text Editor" else value
    return " ".join(str(text or "").split())


def _worded(df: Any, value: Any) -> str:
    if df.fieldtype == "Check":
        return str(_("Yes") if flt(value) else _("No"))
    if df.fieldtype in numeric_fieldtypes:
        return figure(value)
    # A text is never cut, since half of an identifier could no longer be hidden.
    text = _text(df, value)
    return str(_("a longer text")) if len(text) > _LONGEST else text or str(_("empty"))
