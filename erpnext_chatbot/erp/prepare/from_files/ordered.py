"""Ties a bill's lines to the open order and receipts, or a credit note's to its bill, and compares them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import get_accounting_dimensions
from frappe import _

from erpnext_chatbot.erp.checks.shared import bill_numbers
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.forms.unsaved import without_side_effects
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.cautions.duplicates import may_have_number
from erpnext_chatbot.erp.prepare.cautions.reading import equal, exact, figure, money, select
from erpnext_chatbot.erp.prepare.from_files.paper import CENT, Paper, sentences, some_of
from erpnext_chatbot.erp.prepare.kind import Check
from erpnext_chatbot.erp.prepare.plan import FILE_LINE, Plan, Values
from erpnext_chatbot.exceptions import ToolError

ORDER, RECEIPT, BILL = "Purchase Order", "Purchase Receipt", "Purchase Invoice"
# What a line takes from the one that it is tied to, as it would by ERPNext's Create button.
_TAKEN = (
    *("purchase_order", "po_detail", "purchase_receipt", "pr_detail", "purchase_invoice_item", "uom"),
    *("conversion_factor", "warehouse", "project", "cost_center", "expense_account", "material_request"),
    *("material_request_item", "asset_location", "asset_category", "wip_composite_asset"),
)
_LINKS = ("purchase_invoice_item", "pr_detail", "po_detail")
_MOST_SOURCES = 25


@dataclass
class _Source:
    doctype: str
    name: str
    # The order that it is, or is a receipt of. A receipt with no order has its own name here.
    orders: set[str] = field(default_factory=set)
    quantities: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))


@dataclass
class _Open:
    """A source's line as ERPNext maps it, and how much of it no line has taken."""

    source: _Source
    row: Any
    left: Decimal


class Ties:
    """After `tie`, this has the lines and values to enter, and what was found on the way."""

    def __init__(self, paper: Paper, plan: Plan, currency: str) -> None:
        self._paper, self._plan, self._currency = paper, plan, currency
        self._own = equal(supplier=plan.party, company=plan.company, currency=currency, docstatus=1)
        self._charges = {each.number for each in paper.wanted if each.is_charge}
        self._orders_of_lines = {
            each.number: each.line.order_number
            for each in paper.wanted
            if bill_numbers.is_number(each.line.order_number) and not paper.is_return
        }
        self._goods: dict[str, Decimal] = defaultdict(Decimal)
        for line in filter(self._is_goods, plan.lines):
            self._goods[line["item_code"]] += abs(Decimal(line.get("qty", 1)))
        self._closed: list[str] = []
        self._differences: list[str] = []
        self.lines, self.values = plan.lines, dict[str, Any]()
        self._used: list[str] = []
        # By the ID of a source's line: the source, and the line's rate and net rate.
        self._prices: dict[str, tuple[str, Decimal, Decimal]] = {}
        # Those that the check was read from.
        self.doctypes: list[str] = []

    def tie(self) -> "Ties":
        sources = self._corrected() if self._paper.is_return else self._ordered()
        rows = self._open_rows(sources[:_MOST_SOURCES])
        if sources and not rows:
            self._differ(_("Nothing is left open on {0}."), some_of([each.name for each in sources]))
        elif rows:
            self.lines = self._joined([part for line in self._plan.lines for part in self._tied(line, rows)])
        return self

    def check(self, doc: Any) -> Check:
        """Return the check of the document that was built from `lines`."""
        label = _("Original bill") if self._paper.is_return else _("Order and receipt")
        texts = [_("Linked to {0}.").format(some_of(self._used))] if self._used else []
        without = {line.get(FILE_LINE) for line in self.lines if not line.get("item_code")}
        skipped = [each for each in self._paper.wanted if each.number in without]
        if skipped:
            texts.append(
                _("Not compared, for lack of an item: {0}.").format(some_of([w.label for w in skipped]))
            )
        if self._closed:
            texts.append(_("You may not read: {0}.").format(", ".join(map(_, self._closed))))
        if differences := [*self._differences, *self._other_prices(doc)]:
            return Check(label, "differs", " ".join([sentences(differences), *texts]))
        if not self._used:
            none = (
                _("It names no bill.")
                if self._paper.is_return
                else _("No open order or receipt has these items.")
            )
            return Check(label, "not_checked", " ".join(texts or [none]))
        texts.insert(1, _("The prices agree, and no quantity is above what is open."))
        is_whole = RECEIPT not in self._closed and all(each.is_charge for each in skipped)
        return Check(label, "passed" if is_whole else "not_checked", " ".join(texts))

    def _other_prices(self, doc: Any) -> Iterator[str]:
        """Compare each line with its receipt and its order. Either may have a discount, or tax in its prices."""
        for row in doc.items:
            rate, net = exact(row.rate), exact(row.net_rate)
            linked = [self._prices[key] for key in map(row.get, _LINKS) if key in self._prices]
            for source, our_rate, our_net in linked:
                # A net rate is rounded.
                room = 0 if (rate, our_rate) == (net, our_net) else CENT
                if rate != our_rate and abs(net - our_net) > room:
                    text, shown = _("{0}: the file's price is {2}, but {1} has {3}."), (rate, our_rate)
                elif net - our_net > room:
                    text = _("{0}: less discounts and tax, the file's price is {2}, but {1} has {3}.")
                    shown = net, our_net
                else:
                    continue
                yield text.format(row.item_code, source, *(money(each, self._currency) for each in shown))
                break
            is_other = not doc.is_return and any(rate != our_rate for _source, our_rate, _net in linked)
            if is_other and frappe.get_single_value("Buying Settings", "maintain_same_rate"):
                yield _("Buying Settings keep one rate throughout, so ERPNext may refuse to save this.")

    def _ordered(self) -> list[_Source]:
        stated = self._paper.document
        is_open = "{per_billed} < 100 and {status} not in ('Closed', 'On Hold')"
        sources = self._read(RECEIPT, "{items.purchase_order}", is_open, "not {is_return}")
        sources += self._read(ORDER, "{name}", is_open)
        numbers = {stated.order_number, *(line.order_number for line in stated.lines)}
        named: list[_Source] = []
        for number in sorted(filter(bill_numbers.is_number, numbers), key=str):
            found = [s for s in sources if any(_is_same(number, each) for each in (s.name, *s.orders))]
            named += [each for each in found if each not in named]
            if not found and ORDER not in self._closed:
                text = _("The bill names the order {0}, which is no open order of this supplier in {1}.")
                self._differ(text, number, self._currency)
        if named:
            return named
        # Goods of one order never stand in for those of another that the bill names.
        if any(map(bill_numbers.is_number, numbers)):
            sources = [each for each in sources if each.doctype == RECEIPT and each.orders == {each.name}]
        return self._matching([each for each in sources if each.quantities.keys() & self._goods.keys()])

    def _matching(self, sources: list[_Source]) -> list[_Source]:
        """Return the only receipt or order with just these quantities, or else the only one with the items."""
        for doctype in (RECEIPT, ORDER):
            same = [each for each in sources if each.doctype == doctype and each.quantities == self._goods]
            if len(same) == 1:
                return same if doctype == RECEIPT else [s for s in sources if same[0].name in s.orders]
        held: dict[str, set[str]] = defaultdict(set)
        for source in sources:
            for order in source.orders:
                held[order] |= source.quantities.keys()
        if len(whole := [order for order, items in held.items() if items >= self._goods.keys()]) == 1:
            return [each for each in sources if whole[0] in each.orders]
        if held:
            text = _("The bill may be for {0}, but matches none clearly, so no line is linked.")
            self._differ(text, some_of(sorted(held)))
        return []

    def _corrected(self) -> list[_Source]:
        if not bill_numbers.is_number(number := self._paper.document.corrects):
            return []
        alike = may_have_number("{bill_no}", str(number))
        bills = self._read(BILL, "{bill_no}", alike, "not {is_return}")
        if len(bills := [each for each in bills if _is_same(number, *each.orders)]) == 1:
            return bills
        if not self._closed:
            self._differ(
                _("It corrects the bill {0}, which is not one submitted bill of this supplier."), number
            )
        return []

    def _read(self, doctype: str, order: str, *tests: str) -> list[_Source]:
        # The unit is selected so that a user from whom it is hidden is told nothing of it.
        of_lines = ("name", "item_code", "qty", "rate", "net_rate", "uom")
        columns = ", ".join(["{creation}", "{name}", order, *(f"{{items.{name}}}" for name in of_lines)])
        try:
            rows = sql.fetch(select(doctype, columns, *self._own, *tests) + " order by 1")
        except ToolError:
            self._closed.append(doctype)
            return []
        self.doctypes.append(doctype)
        found: dict[str, _Source] = {}
        for _created, name, of_order, line, item, qty, rate, net, _unit in rows:
            self._prices[line] = name, exact(rate), exact(net)
            source = found.setdefault(name, _Source(doctype, name))
            source.orders.add(of_order or name)
            source.quantities[item] += exact(qty)
        return list(found.values())

    def _open_rows(self, sources: list[_Source]) -> list[_Open]:
        rows = []
        for source in sources:
            step = Plan(BILL, self._plan.company, source_doctype=source.doctype, sources=[source.name])
            with suppress(ToolError), without_side_effects():
                doc = registry.step_to(BILL, source.doctype).make(step).doc
                rows += [_Open(source, row, abs(exact(row.qty))) for row in doc.items]
                if source.doctype == BILL:
                    self.values = {"return_against": source.name, "conversion_rate": doc.conversion_rate}
                    self._used.append(source.name)
        # What is open of an order includes what its receipts have brought.
        ordered = {each.row.po_detail: each for each in rows if each.source.doctype == ORDER}
        for each in rows:
            if each.source.doctype == RECEIPT and each.row.po_detail in ordered:
                ordered[each.row.po_detail].left -= each.left
        return rows

    def _tied(self, line: Values, rows: list[_Open]) -> list[Values]:
        """Return the line with its ties, in several parts if its goods came on several receipts."""
        item, qty = line.get("item_code"), abs(Decimal(line.get("qty", 1)))
        of_item = [each for each in rows if item and each.row.item_code == item]
        if named := self._orders_of_lines.get(line.get(FILE_LINE, 0)):
            of_item = [each for each in of_item if _is_same(named, each.row.purchase_order or named)]
        fitting = [each for each in of_item if line.get("uom") in (None, each.row.uom)]
        if not fitting:
            if of_item:
                text = _("{0} is billed in {1}, but {2} has it in {3}, so the line is not linked.")
                self._differ(text, item, line["uom"], of_item[0].source.name, of_item[0].row.uom)
            elif self._is_goods(line):
                searched = named or some_of([each.source.name for each in rows])
                self._differ(_("{0} is not open on {1}."), item, searched)
            return [line]
        fitting.sort(key=lambda e: (e.source.doctype == ORDER, not _has_rate(line, e.row), e.left != qty))
        parts, left = [], qty
        for each in fitting:
            if (taken := min(left, each.left)) > 0:
                parts.append((each, taken))
                each.left, left = each.left - taken, left - taken
        for each, taken in parts:
            self._note_unreceived(each, taken)
        if left:
            last, taken = parts.pop() if parts else (fitting[0], Decimal(0))
            parts.append((last, taken + left))
            text = _("{0}: the file has {1}, but only {2} is open on {3}.")
            self._differ(text, item, figure(qty), figure(qty - left), last.source.name)
        return [self._part(line, each, taken) for each, taken in parts]

    def _joined(self, lines: list[Values]) -> list[Values]:
        """Return the lines with at most one for each line of a receipt, since ERPNext saves no more."""
        kept: list[Values] = []
        firsts: dict[str, Values] = {}
        for line in lines:
            first = firsts.setdefault(line["pr_detail"], line) if line.get("pr_detail") else line
            if first is line or self._paper.is_return:
                kept.append(line)
            elif Decimal(str(first["rate"])) == Decimal(str(line["rate"])):
                first["qty"] += line["qty"]
            else:
                text = _(
                    "{0} has two prices on the file, and one line on {1}. Only the first is linked to that."
                )
                self._differ(text, line["item_code"], line["purchase_receipt"])
                kept.append(line | {"purchase_receipt": None, "pr_detail": None})
        return kept

    def _note_unreceived(self, each: _Open, qty: Decimal) -> None:
        item = each.row.item_code
        is_awaited = each.source.doctype == ORDER and RECEIPT not in self._closed
        if is_awaited and frappe.get_cached_value("Item", item, "is_stock_item"):
            self._differ(_("{0}: {1} of the billed quantity is on no open receipt."), item, figure(qty))

    def _part(self, line: Values, each: _Open, qty: Decimal) -> Values:
        row = each.row
        self._used.append(each.source.name)
        taken = {name: row.get(name) for name in (*_TAKEN, *get_accounting_dimensions()) if row.get(name)}
        return {"rate": row.rate} | taken | line | {"qty": qty}

    def _is_goods(self, line: Values) -> bool:
        return bool(line.get("item_code")) and line.get(FILE_LINE) not in self._charges

    def _differ(self, text: str, *values: object) -> None:
        self._differences.append(text.format(*values))


def _is_same(stated: str | None, ours: str | None) -> bool:
    return bill_numbers.is_same_number(stated, ours) or bill_numbers.is_shortened(stated, ours)


def _has_rate(line: Values, row: Any) -> bool:
    return "rate" not in line or bool(frappe.utils.flt(line["rate"], row.precision("rate")) == row.rate)
