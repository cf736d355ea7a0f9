"""Compares a report's figures with the ledger or the invoices, whatever may have made the two differ."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import frappe
from frappe import _
from frappe.utils import create_batch, flt

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.query.filters.selection import Selection
from erpnext_chatbot.erp.query.filters.whole_company import sees_whole_company
from erpnext_chatbot.erp.query.query_request import Filter
from erpnext_chatbot.erp.reports.choice import Choice, as_texts
from erpnext_chatbot.erp.reports.evidence import Rows
from erpnext_chatbot.erp.reports.report import Caution, Report
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Table

_AGEING = {f"Accounts {side}{form}": side for side in ("Receivable", "Payable") for form in ("", " Summary")}
_PICKS_PARTIES = {
    "customer_group": "party[Customer].customer_group",
    "territory": "party[Customer].territory",
    "supplier_group": "party[Supplier].supplier_group",
}
_NAMES_AT_ONCE = 900
# Converting and rounding a row's taxes can move them by this many cents.
_ROUNDING_CENTS = 3


def compare_outstanding(report: Report, choice: Choice, table: Table) -> list[Caution]:
    """Lower an ageing report's basis unless its total is the ledger's, and return a caution with that."""
    side = _AGEING.get(report.doc.name)
    if not (side and table.source.basis == "ledger"):
        return []
    currency = frappe.get_cached_value("Company", choice.company, "default_currency")
    # The reports give parties' own currencies exactly, since they judge what is settled by those.
    if choice.values.get("in_party_currency") or any(
        column.unit_column or column.unit not in (None, currency) for column in table.columns
    ):
        return []
    try:
        entries = Selection("Payment Ledger Entry", choice.company)
        owed = _balance(entries, choice, side)
    except ToolError:
        table.source.basis = "records"
        return []
    listed = sum(Decimal(str(total.get("outstanding") or 0)) for total in table.totals)
    if not (difference := round(owed - listed, money_precision())):
        return []
    table.source.basis = "records"
    # Entries that the user may not read could be the difference. A lock holds the report to the same ones.
    if entries.restricted and not (party.current() or sees_whole_company(entries)):
        return []
    note = _(
        "The ledger's balance is {0} {1}, which differs from this total by {0} {2}."
        " The usual cause is what settled foreign invoices leave in company currency."
    )
    return [
        Caution(
            note.format(currency, number_formats.amount(owed), number_formats.amount(difference)),
            f"For the ledger's figure, use measure {side.lower()}s by age.",
        )
    ]


def _balance(entries: Selection, choice: Choice, side: str) -> Decimal:
    entries.add_filters(
        [
            Filter(field=path, op="in", values=as_texts(choice.values[name]))
            for name, path in _PICKS_PARTIES.items()
            if choice.values.get(name)
        ]
    )
    defaults.only_submitted(entries)
    defaults.one_company(entries, choice.company)
    among = {name: as_texts(choice.values.get(name) or None) for name in ("party_type", "party")}
    tests = [
        sql.is_in(entries.output(name).sql, values)
        for name, values in (among | {"account_type": [side]}).items()
        if values
    ]
    tests.append(f"{entries.output('posting_date').sql} <= {sql.literal(choice.values['report_date'])}")
    tests += [filled(entries, "{party_type} <> 'Employee'")] if side == "Receivable" else []
    total = sql.exactly(filled(entries, "coalesce(sum({amount}), 0)"))
    return Decimal(sql.column(f"select {total} {entries.sql()} and {sql.all_of(tests)}")[0])


def misstates_taxes(doctype: str, rows: Rows) -> bool:
    """Return whether a register's taxes and charges are not its invoices', or True if that is hidden."""
    listed: dict[str, Rows] = defaultdict(list)
    for row in rows:
        if name := row.get("invoice") or (row.get("voucher_type") == doctype and row["voucher_no"]):
            listed[name].append(row)
    cent = 10.0 ** -money_precision()
    in_part = []
    try:
        for name, net, taxes in _invoices(
            doctype, list(listed), "{base_net_total}, {base_total_taxes_and_charges}"
        ):
            own = listed[name]
            leeway = _ROUNDING_CENTS * cent * len(own)
            if "amount" in own[0] and abs(sum(flt(row["amount"]) for row in own) - flt(net)) > leeway:
                in_part.append(name)
            elif abs(sum(map(_taxes_of, own)) - flt(taxes)) > leeway:
                return True
        return _repeats_description(doctype, in_part)
    except ToolError:
        return True


def _taxes_of(row: dict[str, object]) -> float:
    """Return what a row of any of the four registers gives as taxes and charges."""
    return float(sum(flt(row.get(name)) for name in ("tax_total", "total_tax", "total_other_charges")))


def _repeats_description(doctype: str, names: list[str]) -> bool:
    """Return whether two tax rows share a column, in which the older item-wise registers keep only one."""
    if frappe.get_meta(doctype).has_field("item_wise_tax_details"):
        return False
    described = list(_invoices(doctype, names, "{taxes.description}"))
    return len(set(described)) < len(described)


def _invoices(doctype: str, names: list[str], columns: str) -> Iterator[tuple[Any, ...]]:
    invoices = Selection(doctype, None)
    name, selected = filled(invoices, "{name}"), filled(invoices, columns)
    for batch in create_batch(names, _NAMES_AT_ONCE):
        for row in sql.fetch(f"select {name}, {selected} {invoices.sql()} and {sql.is_in(name, batch)}"):
            yield tuple(row)
