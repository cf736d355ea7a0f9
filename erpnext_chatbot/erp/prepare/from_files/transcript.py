"""Takes what a model read in a PDF or a picture, from the arguments of its call."""

import re
from collections.abc import Sequence
from decimal import Decimal

import frappe

from erpnext_chatbot.erp.prepare.asking.request import Item, PrepareRequest, Value
from erpnext_chatbot.erp.prepare.from_files import printed
from erpnext_chatbot.erp.prepare.from_files.paper import multiplies, to_cent
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading.stated import (
    StatedCharge,
    StatedDocument,
    StatedLine,
    StatedParty,
    StatedTax,
)

ADVICE = (
    "To enter a supplier's bill or credit note (Purchase Invoice) or a customer's order (Sales Order), call"
    ' prepare with source ["{handle}"] and what you read, exactly as printed. Look nothing up and correct'
    " nothing: code matches and checks it. party: the sender's name. items: item (the description), qty, uom,"
    " rate, and in each one's values part_number, amount, discount. values, where printed: number, date and"
    " due_date or delivery_date (YYYY-MM-DD), currency, tax_id (the sender's), order_number, bank_account,"
    " addressee, charges, discount, net, tax_rate, tax, total; for a credit note, credit_note 1 and corrects"
    " (its bill's number)."
)
_COMMON = words_for(
    number="number no invoice_number invoice_no bill_no bill_number document_number credit_note_number reference",
    date="date bill_date invoice_date issue_date issued_on order_date po_date document_date",
    due="due_date due due_on payment_due",
    delivery="delivery_date delivery deliver_by required_by delivery_on",
    currency="currency",
    their_name="printed_name sender",
    their_tax_id="tax_id vat_id vat_number vat_no tax_number gstin",
    our_name="addressee recipient company company_name",
    our_tax_id="addressee_tax_id recipient_tax_id company_tax_id our_tax_id",
    order="order_number order_no order po po_no po_number purchase_order purchase_order_no customer_po",
    bank="bank_account bank_accounts iban account_number bank_account_no bank_account_number",
    charge="charges charge freight shipping shipping_charges delivery_charge postage packing handling surcharge",
    discount="discount discount_amount allowance",
    subtotal="subtotal sub_total lines_total",
    net="net net_total net_amount total_net",
    tax_rate="tax_rate vat_rate tax_percent",
    tax="tax taxes tax_total total_tax tax_amount vat vat_amount gst sales_tax total_taxes_and_charges",
    total="total grand_total gross gross_total total_amount invoice_total amount",
    payable="payable amount_due balance_due total_due",
    prepaid="prepaid paid amount_paid",
    rounding="rounding round_off",
    is_credit="credit_note is_credit_note is_return",
    kind="kind type document_type",
    corrects="corrects return_against original_invoice",
)
_SELLER, _BUYER = ("seller", "supplier", "vendor"), ("buyer", "customer", "bill_to")
_ON_LINES = words_for(
    description="description item_name name",
    code="part_number part_no supplier_part_no supplier_part_number customer_item_code sku code article_number",
    our_code="item_code our_code",
    barcode="barcode ean gtin",
    qty="qty quantity",
    unit="uom unit",
    price="rate price unit_price",
    amount="amount total line_total net net_amount",
    discount="discount discount_amount",
    percent="discount_percentage discount_percent",
    tax_rate="tax_rate vat_rate vat tax",
    order="order_number po_number purchase_order",
    number="line",
)
_REPEATABLE = ("their_tax_id", "our_tax_id", "bank", "charge", "discount", "tax", "tax_rate")
_AMOUNTS = ("charge", "discount", "subtotal", "net", "tax", "total", "payable", "price", "amount", "qty")
_NOTHING = ("", "-", "n/a", "none", "null")


class _Given:
    """Values by what they mean. `rest` has those that mean nothing that a file states."""

    def __init__(self, values: Sequence[Value], words: dict[str, str]) -> None:
        self.named: dict[str, list[Value]] = {}
        self.rest: list[Value] = []
        for each in values:
            if not (meaning := words.get(frappe.scrub(each.field))):
                self.rest.append(each)
            elif each.value.lower() not in _NOTHING and each not in self.named.get(meaning, ()):
                self.named.setdefault(meaning, []).append(each)
        for meaning, given in self.named.items():
            if meaning not in _REPEATABLE and len({each.value for each in given}) > 1:
                names = " and ".join(dict.fromkeys(each.field for each in given))
                raise ToolError(f"{names}: one thing is given twice, with different values.")

    def all(self, meaning: str) -> list[str]:
        return [each.value for each in self.named.get(meaning, ())]

    def one(self, meaning: str) -> str | None:
        return next(iter(self.all(meaning)), None)

    def listed(self, meaning: str) -> list[str]:
        return [part.strip() for text in self.all(meaning) for part in re.split("[,;]", text) if part.strip()]


class Transcript:
    def __init__(self, request: PrepareRequest, is_order: bool) -> None:
        self._request, self._is_order = request, is_order
        self._head = _Given(request.values, _COMMON | _party_words(is_order))
        self._lines = [_Given(_values_of(item), _ON_LINES) for item in request.items]
        if unknown := [each.field for line in self._lines for each in line.rest]:
            raise ToolError(
                f"A line that is read from a file takes no {unknown[0][:50]}. Its values: part_number, barcode,"
                " amount, discount, tax_rate. Set other fields afterwards, as a change to the card."
            )
        self._figures = printed.Figures(
            text for given in (self._head, *self._lines) for name in _AMOUNTS for text in given.all(name)
        )
        # Fields of the form that the user asked for besides, such as a cost center.
        self.other_values = self._head.rest
        # With the printed name given apart, the party is the user's choice.
        self.chosen_party = (
            request.party if self._head.one("their_name") not in (None, request.party) else None
        )

    def document(self) -> StatedDocument:
        head = self._head
        theirs = StatedParty(head.one("their_name") or self._request.party, head.listed("their_tax_id"))
        ours = StatedParty(head.one("our_name"), head.listed("our_tax_id"))
        is_credit = (head.one("is_credit") or "0").lower() not in ("0", "no", "false")
        is_credit = is_credit or "credit" in (head.one("kind") or "").lower()
        stated = StatedDocument(
            "order" if self._is_order else "credit_note" if is_credit else "invoice",
            number=head.one("number"),
            currency=head.one("currency"),
            seller=ours if self._is_order else theirs,
            buyer=theirs if self._is_order else ours,
            order_number=head.one("order"),
            corrects=head.one("corrects"),
            bank_accounts=head.listed("bank"),
            lines=[self._line(*each) for each in zip(self._request.items, self._lines, strict=True)],
            is_read_by_model=True,
        )
        stated.issued_on, stated.due_on, stated.delivery_on = (
            printed.day(text) if (text := head.one(name)) else None for name in ("date", "due", "delivery")
        )
        if self._is_order:
            stated.number, stated.order_number = stated.order_number or stated.number, None
        self._add_totals(stated)
        return stated

    def _add_totals(self, stated: StatedDocument) -> None:
        head, read = self._head, self._figures.read
        stated.lines_total, stated.net_total, total, stated.payable, stated.prepaid, stated.rounding = (
            self._figure(head, name)
            for name in ("subtotal", "net", "total", "payable", "prepaid", "rounding")
        )
        if total is None and stated.payable is not None:
            total = stated.payable + (stated.prepaid or 0)
        # A bill may round its total, or only the amount that it asks for.
        if total is not None and stated.payable in (None, total - (stated.prepaid or 0)):
            total -= stated.rounding or 0
        stated.grand_total = total
        for each in head.named.get("charge", ()):
            if amount := read(each.value):
                stated.charges.append(StatedCharge(frappe.unscrub(each.field), amount))
        lines = sum((each.amount or 0 for each in stated.lines), Decimal(0))
        for text in head.all("discount"):
            amount = to_cent(lines * read(text) / 100) if "%" in text else read(text)
            stated.charges += [StatedCharge(None, amount.copy_sign(-(total or 1)))] if amount else []
        # Bills print a net amount before their charges as often as after them.
        if stated.charges and stated.net_total == lines:
            stated.lines_total, stated.net_total = stated.net_total, None
        taxes = [read(text) for text in head.all("tax") if "%" not in text]
        rates = [read(text) for text in (*head.all("tax_rate"), *(t for t in head.all("tax") if "%" in t))]
        stated.tax_total = sum(taxes, Decimal(0)) if taxes else None
        if len(rates) == len(taxes):
            stated.taxes = [StatedTax(rate, None, amount) for rate, amount in zip(rates, taxes, strict=True)]
        elif len(taxes) > 1:
            stated.taxes = [StatedTax(None, None, amount) for amount in taxes]

    def _line(self, item: Item, given: _Given) -> StatedLine:
        code, our_code, qty = given.one("code"), given.one("our_code"), given.one("qty")
        description = given.one("description") or item.item
        # Where the description comes apart, `item` holds a code.
        code = code or (item.item if item.item != description else None)
        line = StatedLine(
            description,
            seller_code=our_code if self._is_order else code,
            buyer_code=code if self._is_order else our_code,
            barcode=given.one("barcode"),
            qty=self._figure(given, "qty"),
            unit=given.one("unit") or (self._figures.unit_after(qty) if qty else None),
            price=self._figure(given, "price"),
            amount=self._figure(given, "amount"),
            order_number=given.one("order"),
        )
        if (text := given.one("percent") or given.one("discount")) and line.price is not None:
            size, gross = abs(self._figures.read(text)), (line.qty or 1) * line.price
            line.adjustment = -size.copy_sign(gross)
            if given.one("percent") or "%" in text or not multiplies(line):
                line.adjustment = -to_cent(gross * size / 100)
        return line

    def _figure(self, given: _Given, meaning: str) -> Decimal | None:
        return self._figures.read(text) if (text := given.one(meaning)) else None


def _party_words(is_order: bool) -> dict[str, str]:
    theirs, ours = (_BUYER, _SELLER) if is_order else (_SELLER, _BUYER)
    endings = {"": "name", "_name": "name", "_tax_id": "tax_id", "_vat_id": "tax_id", "_vat_number": "tax_id"}
    return {
        word + ending: f"{whose}_{meaning}"
        for whose, words in (("their", theirs), ("our", ours))
        for word in words
        for ending, meaning in endings.items()
    }


def _values_of(item: Item) -> list[Value]:
    own = {"qty": item.qty, "uom": item.uom, "rate": item.rate}
    return [*(Value(field=name, value=text) for name, text in own.items() if text), *item.values]
