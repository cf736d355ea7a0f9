"""Reads what an e-invoice or an electronic order states, by the paths of its syntax."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, Literal

from lxml import etree

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.reading.documents.syntaxes import CII, UBL, ZUGFERD_1_NAMES, Syntax
from erpnext_chatbot.tables.reading.stated import (
    StatedCharge,
    StatedDocument,
    StatedLine,
    StatedParty,
    StatedTax,
)
from erpnext_chatbot.tables.reading.words import CannotRead, Words, _

MOST_LINES = 20_000
_LONGEST_TEXT = 1000

_UBL = "urn:oasis:names:specification:ubl:schema:xsd:"
# A pattern for the first element's namespace and name, its syntax, and what it is.
_ROOTS: tuple[tuple[str, Syntax, Literal["invoice", "credit_note", "order"]], ...] = (
    (rf"\{{{_UBL}.*\}}Invoice", UBL, "invoice"),
    (rf"\{{{_UBL}.*\}}CreditNote", UBL, "credit_note"),
    (rf"\{{{_UBL}.*\}}Order", UBL, "order"),
    (r".*\}CrossIndustry(Invoice|Document)", CII, "invoice"),
    # The draft of ZUGFeRD 1
    (r".*:CBFBUY:5\}Invoice", CII, "invoice"),
    (r".*\}SCRDMCCBDACIOMessageStructure", CII, "order"),
)
# Type codes are those of UNTDID 1001.
_CREDIT_NOTES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"}
_NOTES = {
    "230": _("This changes an earlier order."),
    "231": _("This is a seller's response to an order."),
    "261": _("The buyer wrote this credit note, in the seller's name."),
    "325": _("This is a pro forma invoice."),
    "384": _("This corrects an earlier invoice."),
    "386": _("This invoice asks for a payment in advance."),
    "389": _("The buyer wrote this invoice, in the seller's name."),
    "751": _("This is only an aid for bookkeeping, and not the invoice itself."),
}
_NUMBER = re.compile(r"[+-]?(\d{1,15}(\.\d{0,30})?|\.\d{1,30})", re.ASCII)
# A time or a time zone may follow.
_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(\d{4}|\d{6})?([TZ+-].*)?", re.ASCII)
_TOTALS = ("lines_total", "net_total", "tax_total", "grand_total", "prepaid", "rounding", "payable")


def is_one(element: Any) -> bool:
    return any(re.fullmatch(pattern, element.tag) for pattern, _syntax, _kind in _ROOTS)


def read(root: Any) -> Contents:
    """Return the document that starts at this element, of which `is_one` is true."""
    _pattern, syntax, kind = next(each for each in _ROOTS if re.fullmatch(each[0], root.tag))
    for element in root.iter("{*}*"):
        name = element.tag.rpartition("}")[2]
        element.tag = ZUGFERD_1_NAMES.get(name, name)
        if currency := element.attrib.pop("currencyID", "").strip():
            element.set("currencyID", currency.upper())
    top = _Part(root, syntax)
    top = replace(top, currency=(top.text("currency") or "").upper())
    if not re.fullmatch("([A-Z]{3})?", top.currency):
        raise CannotRead(
            _("Its currency is {0}, which is not a code like EUR.").format(repr(top.currency[:40]))
        )
    code = top.text("type_code")
    document = StatedDocument(
        "credit_note" if kind == "invoice" and code in _CREDIT_NOTES else kind,
        number=top.text("number"),
        issued_on=top.day("issued_on"),
        due_on=top.day("due_on"),
        delivery_on=top.day("delivery_on"),
        currency=top.currency or None,
        seller=_party(top, "seller"),
        buyer=_party(top, "buyer"),
        order_number=top.text("order_number"),
        corrects=top.text("corrects"),
        bank_accounts=top.texts("bank_accounts"),
        lines=_lines(top),
        charges=list(_charges(top, "charges")),
        taxes=[
            StatedTax(tax.number("tax.rate"), tax.number("tax.base"), amount)
            for tax in top.parts("taxes")
            if (amount := tax.number("tax.amount")) is not None
        ],
    )
    for total in _TOTALS:
        setattr(document, total, top.number(total))
    if not document.lines and document.grand_total is None and document.payable is None:
        raise CannotRead(_("The e-invoice has neither lines nor a total. Ask its sender for a whole one."))
    return Contents("document", "application/xml", list(_notes(top, document)), document=document)


@cache
def _compiled(path: str) -> Any:
    return etree.XPath(path, regexp=False)


@dataclass
class _Part:
    """An element, whose values are asked for by their keys in the syntax."""

    element: Any
    syntax: Syntax
    currency: str = ""

    def parts(self, key: str) -> list["_Part"]:
        found = next(filter(None, self._found(key)), [])
        return [_Part(each, self.syntax, self.currency) for each in found]

    def texts(self, key: str) -> list[str]:
        return list(dict.fromkeys(text for text, _node in self._values(key)))

    def text(self, key: str) -> str | None:
        return next((text for text, _node in self._values(key)), None)

    def number(self, key: str) -> Decimal | None:
        for text, node in self._values(key):
            if not _NUMBER.fullmatch(text):
                raise _invalid(
                    _("{0} in line {1} of the XML is {2}, which is not a number like 1234.50."), node
                )
            if self.currency and (currency := node.get("currencyID", self.currency)) != self.currency:
                words = _("{0} in line {1} of the XML is in {2}, but the document is in {3}.")
                raise CannotRead(words.format(node.tag, node.sourceline, repr(currency[:40]), self.currency))
            return Decimal(text)
        return None

    def day(self, key: str) -> date | None:
        for text, node in self._values(key):
            with suppress(ValueError):
                if match := _DATE.fullmatch(text):
                    return date(int(match[1]), int(match[2]), int(match[3]))
            raise _invalid(_("{0} in line {1} of the XML is {2}, which is not a year, month and day."), node)
        return None

    def is_true(self, key: str) -> bool:
        for text, node in self._values(key):
            if text.lower() not in ("true", "1", "false", "0"):
                raise _invalid(_("{0} in line {1} of the XML is {2}, which is neither true nor false."), node)
            return text.lower() in ("true", "1")
        return False

    def _found(self, key: str) -> Iterator[list[Any]]:
        paths = self.syntax.get(key, ())
        for path in (paths,) if isinstance(paths, str) else paths:
            yield _compiled(path)(self.element, currency=self.currency)

    def _values(self, key: str) -> Iterator[tuple[str, Any]]:
        return ((text, node) for found in self._found(key) for node in found if (text := _text(node)))


def _text(node: Any) -> str:
    text = " ".join((node if isinstance(node, str) else node.text or "").split())
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _invalid(words: Words, element: Any) -> CannotRead:
    return CannotRead(
        words.format(
            element.tag, element.sourceline, repr(text if len(text := _text(element)) <= 40 else "…")
        )
    )


def _notes(top: _Part, document: StatedDocument) -> Iterator[Words]:
    """Yield what the file says of itself that matters before it is entered or paid."""
    if top.text("is_test") in ("true", "1"):
        yield _("Its sender has marked this as a test.")
    if (code := top.text("type_code")) in _NOTES:
        yield _NOTES[code]
    if document.kind == "credit_note" and (document.grand_total or document.payable or 0) < 0:
        yield _(
            "This credit note has a negative total. Some senders mean a credit by that, and others a charge."
            " Ask which it is."
        )
    sellers = [name.casefold() for each in top.parts("seller") for name in each.texts("party.names")]
    if (payee := top.text("payee")) and payee.casefold() not in sellers:
        yield _("It asks to be paid to {0}, and not to the seller.").format(payee)


def _party(top: _Part, key: str) -> StatedParty:
    for party in top.parts(key):
        return StatedParty(party.text("party.names"), party.texts("party.tax_ids"))
    return StatedParty()


def _lines(top: _Part) -> list[StatedLine]:
    """Return the lines that count towards the total: no headings or remarks, and no amount twice."""
    parts = top.parts("lines")
    if len(parts) > MOST_LINES:
        raise CannotRead(_("The e-invoice has more than {0} lines.").format(f"{MOST_LINES:,}"))
    parts = [each for each in parts if each.text("line.role") not in ("GROUP", "INFORMATION")]
    lines = [(each, _line(each)) for each in parts]
    with_amounts = {each.text("line.id") for each, line in lines if line.amount}

    def is_in_its_parent(part: _Part) -> bool:
        parent = part.text("line.parent")
        is_sub_line = parent not in (None, part.text("line.id"))
        return is_sub_line and parent in with_amounts and part.text("line.role") != "DETAIL"

    return [
        line
        for each, line in lines
        if (line.description or line.qty or line.amount) and not is_in_its_parent(each)
    ]


def _line(line: _Part) -> StatedLine:
    charges = [each.amount for each in _charges(line, "line.charges")]
    return StatedLine(
        description=line.text("line.description"),
        seller_code=line.text("line.seller_code"),
        buyer_code=line.text("line.buyer_code"),
        barcode=line.text("line.barcode"),
        qty=line.number("line.qty"),
        unit=line.text("line.unit"),
        price=_unit_price(line),
        adjustment=sum(charges, Decimal()) if charges else None,
        amount=line.number("line.amount"),
        tax_rate=line.number("line.tax_rate"),
        order_number=line.text("line.order_number"),
    )


def _unit_price(line: _Part) -> Decimal | None:
    for price in line.parts("line.price"):
        if (amount := price.number("price.amount")) is not None:
            net = sum((each.amount for each in _charges(price, "price.charges")), amount)
            if (per := price.number("price.per") or 1) == 1:
                return net
            # A quotient such as 10 / 3 has more decimals than can be shown or calculated with.
            return Decimal(f"{net / per:.10f}".rstrip("0"))
    return None


def _charges(holder: _Part, key: str) -> Iterator[StatedCharge]:
    for each in holder.parts(key):
        if (amount := each.number("charge.amount")) is not None:
            is_charge = each.parts("charge.is_always_charge") or each.is_true("charge.is_charge")
            signed = amount if is_charge else -amount
            yield StatedCharge(each.text("charge.reason"), signed, each.number("charge.tax_rate"))
