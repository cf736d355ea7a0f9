"""The price that a new quotation or order line would get, with where it comes from and the last one."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import frappe
from erpnext.accounts.doctype.pricing_rule.utils import get_applied_pricing_rules
from erpnext.stock.get_item_details import get_price_list_rate_for
from frappe import _

from erpnext_chatbot.erp import access, asker
from erpnext_chatbot.erp.access import drawn_on, lock, party
from erpnext_chatbot.erp.forms import past_lines, unsaved
from erpnext_chatbot.erp.forms.price_request import PriceRequest, heading_of, line_of
from erpnext_chatbot.erp.forms.unsaved import SELLING, Heading, Line, NoExchangeRate
from erpnext_chatbot.erp.names import titles
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Cell, Column, Source, Table, plain

Row = dict[Column, Cell]


def price_of(request: PriceRequest) -> Table:
    heading = heading_of(request)
    fields = access.fields_of(heading.doctype)
    line_fields = fields.child(fields.require("items"))
    fields.require("currency")
    line_fields.require("rate")
    drawn_on.require_open("Item Price", "price_list_rate")
    drawn_on.require_open("Pricing Rule", "rate", "discount_percentage", "discount_amount")
    line, side = line_of(request, heading.side), heading.side

    source = Source("measure", _("Price"), heading.company, [_("As of {0}").format(heading.day)])
    source.basis, source.leading = "records", ["rate"]
    source.charted = ["price_list_rate", "rate", "last_rate"]
    source.doctypes = [heading.doctype, "Item", *([side.party_type] if heading.party else [])]
    source.notes.append(_("What a line on a new {0} would get. Nothing is saved.").format(_(heading.doctype)))
    if not request.company and heading.company != asker.default_company():
        source.notes.append(
            _("You see no document of this party in the default company, so that of its latest is used.")
        )
    doc = _priced(heading, line, source)
    price = _Price(heading, doc, {*line_fields.readable, *fields.readable.keys() & {side.price_list_field}})
    rows = [price.row(each) for each in (doc.items if price.is_known else doc.items[:1])]
    source.notes += price.notes()
    if not price.is_known:
        source.hints.append("Say that there is no price. Do not say that it is 0 or free.")
    if heading.party:
        rows[0] |= _last_price(heading, doc.items[0], source)
    source.notes += lock.notes(source.doctypes)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return titles.with_titles(Table(columns, [tuple(map(row.get, columns)) for row in rows], source))


def _priced(heading: Heading, line: Line, source: Source) -> Any:
    """Return the document on the form's own price list or, if that gives no price, on the one last used."""
    doc, failure = None, None
    try:
        doc = unsaved.build(heading, [line.values])
        if _has_price(doc.items[0]):
            return doc
    except NoExchangeRate as error:
        failure = error
    past = past_lines.latest(heading, line.item) or (
        past_lines.latest(heading, None) if heading.party else None
    )
    if past and past.price_list and not (doc and past.price_list == doc.get(heading.side.price_list_field)):
        with suppress(ToolError):
            other = unsaved.build(replace(heading, price_list=past.price_list), [line.values])
            if _has_price(other.items[0]):
                note = _(
                    "The form's default price list gives no price. Choose {0}, as on {1}, to get this one."
                )
                source.notes.append(note.format(past.price_list, past.document))
                source.doctypes = list(dict.fromkeys([*source.doctypes, past.doctype]))
                return other
            doc = doc or other
    if failure and not doc:
        raise failure
    return doc


def _has_price(line: Any) -> bool:
    return bool(line.price_list_rate or line.rate)


def _decimal(line: Any, fieldname: str) -> Decimal:
    return Decimal(str(frappe.utils.flt(line.get(fieldname), line.precision(fieldname))))


class _Price:
    """Shows the lines of a priced document, with only the fields that the user may read."""

    def __init__(self, heading: Heading, doc: Any, readable: set[str]) -> None:
        self.heading, self.doc, self.readable = heading, doc, readable
        self.line = doc.items[0]
        self.price_list = doc.get(heading.side.price_list_field)
        self.is_known = _has_price(self.line)
        self.is_borrowed = self.is_known and not (self._is_listed() or self._is_set_by_rule())
        # ERPNext then takes the item's last purchase, which may be another supplier's.
        if self.is_borrowed and heading.side is not SELLING:
            if party.current():
                self.is_known = self.is_borrowed = False
            else:
                drawn_on.require_open("Item", "last_purchase_rate")

    def row(self, line: Any) -> Row:
        side, currency = self.heading.side, self.doc.currency
        row: Row = {}
        if self.heading.party:
            row[Column(side.party_type.lower(), _(side.party_type), link=side.party_type)] = (
                self.heading.party
            )
        row[Column("item", _("Item"), link="Item")] = line.item_code
        row[Column("qty", _("Quantity"), "decimal", unit_column="uom")] = _decimal(line, "qty")
        row[Column("uom", _("UOM"), link="UOM")] = line.uom
        if not self.is_known or len(self.doc.items) > 1:
            kind = _("Free item") if line.is_free_item else _("Priced") if self.is_known else _("No price")
            row[Column("line", _("Line"))] = kind
        figures = {"rate": _("Rate"), "amount": _("Amount")}
        if self.line.net_amount != self.line.amount:
            figures |= {"net_rate": _("Net Rate"), "net_amount": _("Net Amount")}
        if self.line.price_list_rate != self.line.rate:
            figures["price_list_rate"] = _("Price List Rate")
        for name, label in figures.items():
            if name in self.readable:
                row[Column(name, label, "money", unit=currency)] = (
                    _decimal(line, name) if self.is_known else None
                )
        if self.is_known and line.discount_percentage and "discount_percentage" in self.readable:
            row[Column("discount_percent", _("Discount %"), "decimal")] = _decimal(
                line, "discount_percentage"
            )
        if side.price_list_field in self.readable:
            row[Column("price_list", _("Price List"), link="Price List")] = self.price_list
        if self.is_known and "pricing_rules" in self.readable:
            row[Column("pricing_rule", _("Pricing Rule"))] = ", ".join(map(_titled, _rules(line))) or None
        return row

    def notes(self) -> list[str]:
        doc, line = self.doc, self.line
        if not self.is_known:
            return [_("No price: the price list has none for this item, quantity, unit and date.")]
        is_inclusive = any(tax.included_in_print_rate for tax in doc.taxes)
        notes = [_("The rate includes tax.") if is_inclusive else _("The rate is before tax.")]
        if not self.heading.party:
            notes.append(_("No party is named, so no party's own price list or rule applies."))
        elif frappe.get_cached_value(self.heading.side.party_type, self.heading.party, "disabled"):
            notes.append(_("This party is disabled, so the document could not be saved."))
        if self.is_borrowed:
            notes.append(
                _(
                    "The price list has no price, so ERPNext takes that of the default one in Selling Settings."
                )
                if self.heading.side is SELLING
                else _("The price list has 0, so ERPNext takes the item's last purchase from any supplier.")
            )
        elif doc.price_list_currency != doc.currency and not self._is_set_by_rule():
            note = _("The price list is in {0}, converted to {1} at the site's exchange rates for the date.")
            notes.append(note.format(doc.price_list_currency, doc.currency))
        if line.uom != line.stock_uom:
            factor = plain(_decimal(line, "conversion_factor"))
            notes.append(_("1 {0} is {1} {2}.").format(line.uom, factor, line.stock_uom))
        if doc.discount_amount:
            notes.append(
                _("A rule gives a discount on the whole document, which only the net figures include.")
            )
        return notes

    def _is_listed(self) -> bool:
        heading, line = self.heading, self.line
        asked = frappe._dict(
            {name: line.get(name) for name in ("qty", "uom", "stock_uom", "conversion_factor")}
        )
        asked.update(price_list=self.price_list, transaction_date=str(heading.day))
        asked[heading.side.party_type.lower()] = heading.party
        items = (line.item_code, frappe.get_cached_value("Item", line.item_code, "variant_of"))
        rates = (get_price_list_rate_for(asked, item) for item in items if item)
        return bool(next((rate for rate in rates if rate is not None), None))

    def _is_set_by_rule(self) -> bool:
        rules = (frappe.get_cached_doc("Pricing Rule", name) for name in _rules(self.line))
        return any(
            rule.price_or_product_discount == "Price"
            and rule.rate_or_discount == "Rate"
            and rule.rate
            and rule.currency == self.doc.currency
            for rule in rules
        )


def _rules(line: Any) -> list[str]:
    return list(get_applied_pricing_rules(line.pricing_rules))


def _titled(rule: str) -> str:
    """Add the rule's title for a user who may open it. The form shows others its ID alone."""
    with suppress(NoAccess):
        if "title" in access.fields_of("Pricing Rule").readable and access.rows_of("Pricing Rule").keep(
            [rule]
        ):
            return f"{rule} ({frappe.get_cached_value('Pricing Rule', rule, 'title')})"
    return rule


def _last_price(heading: Heading, line: Any, source: Source) -> Row:
    past = past_lines.latest(heading, line.item_code)
    if not past:
        source.notes.append(_("No document that you may see has an earlier price for this party and item."))
        return {}
    source.doctypes = list(dict.fromkeys([*source.doctypes, past.doctype]))
    if past.is_narrowed or not all(map(access.can_read, (heading.side.invoice, heading.side.order))):
        source.notes.append(_("The last rate is from the documents that you may see."))
    rate = round(past.rate_per_stock_unit * Decimal(str(line.conversion_factor)), 6)
    return {
        Column("last_rate", _("Last Rate"), "money", unit=past.currency): rate,
        Column("last_date", _("Last Date"), "date"): past.day,
        Column("last_document", _("Last {0}").format(_(past.doctype)), link=past.doctype): past.document,
    }
