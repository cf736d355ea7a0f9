"""A prepared document as a result. Its rows are the lines, and `source.prepared` has the rest of its card.

It holds only fields that the user may read.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from decimal import Decimal
from hashlib import sha256
from typing import Any

import frappe
from frappe import _
from frappe.utils import cint, flt, get_datetime, get_time, getdate

from erpnext_chatbot.erp import access, cells
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.cautions.reading import money
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.tables import cards
from erpnext_chatbot.tables.table import DECIMALS, Cell, Column, Source, Table

# Each field that can hold a document's party, with the one that holds its name.
_PARTY_FIELDS = {
    "customer": "customer_name",
    "supplier": "supplier_name",
    "party": "party_name",
    "party_name": "customer_name",
}
_OWN_CURRENCY = "__currency"
_UNIT_FIELDS = {"qty": "uom", "stock_qty": "stock_uom", "transfer_qty": "stock_uom"}
# A document that was never stored holds its values as they were set, often as text.
_PARSERS: dict[str, Callable[[Any], Cell]] = {
    "integer": cint,
    "date": getdate,
    "datetime": get_datetime,
    "time": get_time,
}

Cells = dict[Column, list[Cell]]


def as_table(made: Prepared, replaces: str | None = None) -> Table:
    """Return the card. `replaces` is the handle of an earlier card that this one is a change to."""
    plan, doc = made.plan, made.doc
    kind, fields = registry.kind_of(plan.doctype), access.fields_of(plan.doctype)
    closed, closed_on_lines = _hidden_in_source(plan)
    head = {name: doc.get(name) for name in fields.readable if name not in closed} | {
        _OWN_CURRENCY: made.currency
    }
    doctypes = list(dict.fromkeys(filter(None, [kind.doctype, plan.source_doctype, *made.doctypes])))
    source = Source("prepared", kind.doctype, head.get("company"), doctypes=doctypes, basis="records")
    party = _party_fields(fields, head)
    heading = _without(closed, _heading(made, kind, fields, head, party))
    lines = _without(closed_on_lines, _lines(made, kind, fields, head))
    # A discount or included tax parts the net total from the lines' sum. Only then are both shown.
    is_repeated = "total" in kind.totals and doc.get("total") == doc.get("net_total")
    amounts = [name for name in kind.totals if not (is_repeated and name == "net_total")]
    totals = _without(closed, _read([doc], fields, amounts, head, kept=kind.totals[-1:]))
    taxes = {} if "taxes" in closed else _taxes(doc, fields, head)
    parts = {"heading": heading, "taxes": taxes, "totals": totals}
    table = _table(lines or heading, source)
    source.notes = [*made.notes, *_about_totals(head)]
    source.prepared = {name: cards.packed(_table(part, source)) for name, part in parts.items()} | {
        "party": party,
        "has_lines": bool(lines),
        "warnings": list(made.warnings),
        "missing": list(made.missing),
        "replaces": replaces,
        "plan": asdict(plan),
        "lines_hash": sha256(json.dumps(cards.packed(table)["rows"] if lines else []).encode()).hexdigest(),
    }
    if plan.file:
        source.basis = "file"
        source.prepared |= {"file": plan.file, "checks": list(map(asdict, made.checks))}
        if labels := [each.label for each in made.checks if each.outcome == "differs"]:
            text = _("This {0} is not saved yet. Look at these checks before you open it: {1}.")
            source.summary = text.format(_(plan.doctype), ", ".join(labels))
    return table


def _table(found: Cells, source: Source) -> Table:
    return Table(list(found), list(zip(*found.values(), strict=True)), source)


def _hidden_in_source(plan: Plan) -> tuple[set[str], set[str]]:
    """Return the fields of the source and of its lines that are hidden. A mapper copies them by name."""
    if not plan.source_doctype:
        return set(), set()
    fields = access.fields_of(plan.source_doctype)
    if not (table := fields.meta.get_field("items")):
        return set(fields.hidden), set()
    if "items" in fields.hidden:
        return set(fields.hidden), {df.fieldname for df in frappe.get_meta(table.options).fields}
    return set(fields.hidden), set(fields.child(table).hidden)


def _without(names: set[str], found: Cells) -> Cells:
    return {
        replace(column, unit_column=None) if column.unit_column in names else column: values
        for column, values in found.items()
        if column.name not in names
    }


def _about_totals(head: dict[str, Any]) -> Iterator[str]:
    if head.get("discount_amount") and head.get("apply_discount_on") == "Grand Total":
        yield _("The discount is on the grand total, so a part of it lowers the tax.")
    if head.get("rounding_adjustment") and head.get("rounded_total") and head.get("currency"):
        yield _("ERPNext rounds the total to {0}.").format(money(head["rounded_total"], head["currency"]))


def _party_fields(fields: access.Fields, head: dict[str, Any]) -> list[str]:
    """Return the field that holds the party, and the one with its name if that says more."""
    for name, title in _PARTY_FIELDS.items():
        if head.get(name) and fields.readable[name].fieldtype in ("Link", "Dynamic Link"):
            return [name, title] if head.get(title) not in (None, "", head[name]) else [name]
    return []


def _heading(
    made: Prepared, kind: Kind, fields: access.Fields, head: dict[str, Any], party: list[str]
) -> Cells:
    plan = made.plan
    asked = [made.moved.get(name, name) for name in plan.values if name not in kind.totals]
    # A party's name that repeats its ID would only take room.
    repeats = {_PARTY_FIELDS[party[0]]} if len(party) == 1 else set()
    shown = [name for name in kind.shown if name not in repeats]
    found = _read([made.doc], fields, [*party, *shown, *asked, "company"], head, kept=asked)
    if plan.sources:
        link = plan.source_doctype if len(plan.sources) == 1 else None
        label = _("From {0}").format(_(plan.source_doctype))
        found[Column("made_from", label, link=link)] = [", ".join(plan.sources)]
    return found


def _lines(made: Prepared, kind: Kind, fields: access.Fields, head: dict[str, Any]) -> Cells:
    if kind.lines not in fields.readable or not (records := made.doc.get(kind.lines)):
        return {}
    asked = [name for line in made.plan.lines for name in line]
    child = fields.child(fields.readable[kind.lines])
    return _read(records, child, [*kind.shown_on_lines, *asked], head, kept=[*asked, "qty", "rate", "amount"])


def _taxes(doc: Any, fields: access.Fields, head: dict[str, Any]) -> Cells:
    if "taxes" not in fields.readable or not (records := doc.get("taxes")):
        return {}
    child = fields.child(fields.readable["taxes"])
    names = [name for name in ("tax_amount_after_discount_amount", "tax_amount") if name in child.readable]
    if not (found := _read(records, child, names[:1], head, kept=names)):
        return {}
    column, amounts = next(iter(found.items()))
    rows = [{name: record.get(name) for name in child.readable} for record in records]
    return {
        Column("tax", _("Tax")): list(map(_tax_name, rows)),
        Column("tax_rate", _("Rate"), "decimal", unit="%"): [
            Decimal(str(row["rate"])) if row.get("rate") else None for row in rows
        ],
        replace(column, name="tax_amount", unit_column=None): [
            -amount if isinstance(amount, Decimal) and row.get("add_deduct_tax") == "Deduct" else amount
            for row, amount in zip(rows, amounts, strict=True)
        ],
    }


def _tax_name(row: dict[str, Any]) -> str:
    name = cells.reader("Text Editor")(row.get("description")) or row.get("account_head") or _("Tax")
    if row.get("category") == "Valuation":
        return str(_("{0} (in the stock value only)").format(name))
    return str(_("{0} (included in the rates)").format(name) if row.get("included_in_print_rate") else name)


def _read(
    records: list[Any], fields: access.Fields, names: Iterable[str], head: dict[str, Any], kept: Iterable[str]
) -> Cells:
    """Return the cells of each readable field that is filled in or `kept`. `head` has the document's values."""
    readable, kept = {df.fieldname: df for df in fields.values}, set(kept)
    found: Cells = {}
    for df in (readable[name] for name in dict.fromkeys(names) if name in readable):
        if df.fieldname in kept or any(record.get(df.fieldname) for record in records):
            found[_column(df, records, readable, head)] = _cells(df, records)
    for name in sorted({column.unit_column or "" for column in found} - {"", *(each.name for each in found)}):
        found[_column(readable[name], records, readable, head)] = _cells(readable[name], records)
    return found


def _cells(df: Any, records: list[Any]) -> list[Cell]:
    values, kind = [record.get(df.fieldname) for record in records], cells.column_type(df.fieldtype)
    if df.fieldtype == "Check":
        return [_("Yes") if cint(value) else _("No") for value in values]
    if kind in DECIMALS:
        places = records[0].precision(df.fieldname)
        return [Decimal(str(flt(value, places))) for value in values]
    read = _PARSERS.get(kind) or cells.reader(df.fieldtype)
    return [None if value in (None, "") else read(value) for value in values]


def _column(df: Any, records: list[Any], readable: dict[str, Any], head: dict[str, Any]) -> Column:
    def held_in(name: str | None) -> set[Any]:
        return (
            {record.get(name) or None for record in records} if name in readable else {head.get(name or "")}
        )

    kind = "text" if df.fieldtype == "Check" else cells.column_type(df.fieldtype)
    column = Column(df.fieldname, _(df.label or frappe.unscrub(df.fieldname)), kind)
    if df.fieldtype == "Link":
        return replace(column, link=df.options)
    if df.fieldtype == "Dynamic Link":
        doctypes = held_in(df.options)
        return replace(column, link=doctypes.pop()) if len(doctypes) == 1 else column
    if df.fieldtype == "Percent":
        return replace(column, unit="%")
    if df.fieldtype == "Currency" and not df.options and head.get(_OWN_CURRENCY):
        return replace(column, unit=head[_OWN_CURRENCY])
    if df.parent == "Payment Entry Reference" and df.fieldname.endswith("_amount"):
        # These name no currency, and are in that of the party's account.
        side = "paid_from" if head.get("payment_type") == "Receive" else "paid_to"
        return replace(column, type="money", unit=head.get(f"{side}_account_currency"))
    if df.fieldtype == "Currency" and (df.options or "").startswith("Company:"):
        company = head.get("company")
        return replace(
            column, unit=company and frappe.get_cached_value("Company", company, "default_currency")
        )
    unit_field = df.options if df.fieldtype == "Currency" else _UNIT_FIELDS.get(df.fieldname)
    units = held_in(unit_field)
    return replace(column, unit=units.pop()) if len(units) == 1 else replace(column, unit_column=unit_field)
