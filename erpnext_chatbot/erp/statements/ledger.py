"""Our side of an account: a party's ledger in one company, as the user may read it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

import frappe

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.access import company_hold
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.statements.lines import Kind, Line
from erpnext_chatbot.tables.table import plain

GL, PAYMENT_LEDGER = "GL Entry", "Payment Ledger Entry"
PAYMENT, JOURNAL = "Payment Entry", "Journal Entry"
INVOICES = {"Customer": "Sales Invoice", "Supplier": "Purchase Invoice"}
_DEBIT = "g.debit_in_account_currency - g.credit_in_account_currency"
_OF_BOTH_LEDGERS = ("company", "party_type", "party", "posting_date", "voucher_type", "voucher_no")
_NEEDED = {
    GL: ("account_currency", "debit_in_account_currency", "credit_in_account_currency", "is_cancelled"),
    PAYMENT_LEDGER: (
        *("account_currency", "account_type", "amount_in_account_currency", "delinked"),
        *("against_voucher_type", "against_voucher_no"),
    ),
}
_TOTALS = ("grand_total", "rounded_total", "base_grand_total", "base_rounded_total")
_OF_INVOICES = ("currency", "is_return", "return_against", "amended_from", *_TOTALS)
_FIELDS = {
    "Sales Invoice": ("po_no", *_OF_INVOICES),
    "Purchase Invoice": (
        *(
            "bill_no",
            "bill_date",
            "apply_tds",
            "taxes_and_charges_deducted",
            "base_taxes_and_charges_deducted",
        ),
        *_OF_INVOICES,
    ),
    PAYMENT: ("reference_no", "reference_date", "payment_type", "paid_amount", "received_amount"),
    JOURNAL: ("cheque_no", "cheque_date", "bill_no", "bill_date"),
}
_NUMBERS = ("bill_no", "reference_no", "cheque_no")
Voucher = tuple[str, str]


def can_read(ledger: str = GL) -> bool:
    needed = {*_OF_BOTH_LEDGERS, *_NEEDED[ledger]}
    return access.can_read(ledger) and needed <= access.fields_of(ledger).readable.keys()


def accounts_of(parties: list[Party]) -> list["Ledger"]:
    """Return a ledger for each company and currency in which these parties have entries."""
    return [
        Ledger(party, company, currency)
        for party in parties
        for company, currency in select(
            GL,
            "g",
            "distinct g.company, g.account_currency",
            ["g.is_cancelled = 0", *_of(party, "g")],
            "order by 1, 2",
        )
    ]


def select(doctype: str, alias: str, columns: str, tests: list[str], rest: str = "") -> list[tuple[Any, ...]]:
    rows = access.rows_of(doctype).table(alias, tests)
    return sql.fetch(f"select {columns} from {rows} where {sql.all_of(tests)} {rest}")


@dataclass(frozen=True)
class Ledger:
    party: Party
    company: str
    currency: str

    @property
    def invoice(self) -> str:
        return INVOICES[self.party.doctype]

    @cached_property
    def lines(self) -> list[Line]:
        """Return a line for each voucher, and a second for what an invoice settles by itself.

        Entries that cancel out within a voucher leave no line: an advance that moves between two accounts,
        and a gain or loss on exchange, which is nothing in the party's currency.
        """
        tests = [*self._tests("g"), "g.is_cancelled = 0", *self._in_main_book()]
        keys = "g.voucher_type, g.voucher_no, g.posting_date"
        sums = select(GL, "g", f"{keys}, {sql.exactly(f'sum({_DEBIT})')}", tests, f"group by {keys}")
        sign = 1 if self.party.doctype == "Customer" else -1
        return [
            line
            for doctype, name, day, amount in sums
            for line in self._in_parts(self._line((doctype, name), day, sign * _money(amount)))
            if line.amount
        ]

    def open_items(self, end: date) -> list[Line]:
        """Return what was left of each invoice, and of each payment or credit that was set against none."""
        own = "Receivable" if self.party.doctype == "Customer" else "Payable"
        keys = "p.against_voucher_type, p.against_voucher_no"
        amount = sql.exactly(f"sum(if(p.account_type = '{own}', 1, -1) * p.amount_in_account_currency)")
        tests = [*self._tests("p"), "p.delinked = 0", f"p.posting_date <= {sql.literal(end)}"]
        sums = select(
            PAYMENT_LEDGER, "p", f"{keys}, min(p.posting_date), {amount}", tests, f"group by {keys}"
        )
        days = {
            (line.voucher_type, line.voucher): line.day for line in self.lines if line.day and line.day <= end
        }
        return [
            self._line((doctype, name), days.get((doctype, name)) or day, _money(left))
            for doctype, name, day, left in sums
            if _money(left)
        ]

    def unposted(self, docstatus: int) -> list[Line]:
        """Return the party's drafts or cancelled documents, of those whose amounts the user may read."""
        amounts = {
            voucher: self._total(document) if voucher[0] == self.invoice else self._paid(document)
            for voucher, document in self._documents.items()
            if document["docstatus"] == docstatus and voucher[0] != JOURNAL
        }
        return [
            self._line(voucher, self._documents[voucher].get("posting_date"), amount)
            for voucher, amount in amounts.items()
            if amount
        ]

    def may_hide(self, doctype: str) -> bool:
        """Return whether the user's rights may hide one of the party's records. It reads no record."""
        named = {"Company": [self.company], self.party.doctype: [self.party.name]}
        return not access.can_read(doctype) or company_hold.may_hide_any(doctype, named)

    @cached_property
    def lacks_numbers(self) -> bool:
        """Return whether the user may not read the document of some voucher, or the number on it."""
        return any(
            (line.voucher_type, line.voucher) not in self._documents
            or not set(_NUMBERS) & set(_FIELDS[line.voucher_type])
            <= self._documents[line.voucher_type, line.voucher].keys()
            for line in self.lines
            if line.voucher_type in (self.invoice, PAYMENT)
        )

    def billed_in(self, line: Line) -> str:
        return self._documents.get((line.voucher_type, line.voucher), {}).get("currency") or self.currency

    @property
    def doctypes(self) -> list[str]:
        return list(filter(access.can_read, (GL, PAYMENT_LEDGER, self.invoice, PAYMENT, JOURNAL)))

    def _tests(self, alias: str) -> list[str]:
        own = (
            sql.is_in(f"{alias}.company", [self.company]),
            sql.is_in(f"{alias}.account_currency", [self.currency]),
        )
        return [*_of(self.party, alias), *own]

    def _in_main_book(self) -> list[str]:
        if "finance_book" not in access.fields_of(GL).readable:
            return []
        book = frappe.get_cached_value("Company", self.company, "default_finance_book")
        return [sql.is_in("coalesce(g.finance_book, '')", ["", book or ""])]

    @cached_property
    def _documents(self) -> dict[Voucher, dict[str, Any]]:
        entries = [*self._tests("g"), sql.is_in("g.voucher_type", [JOURNAL])]
        journals = [name for (name,) in select(GL, "g", "distinct g.voucher_no", entries)]
        link, company = frappe.scrub(self.party.doctype), sql.is_in("d.company", [self.company])
        found = {}
        for doctype, needed, tests in (
            (self.invoice, {link, "company"}, [sql.is_in(f"d.{link}", [self.party.name]), company]),
            (PAYMENT, {"party_type", "party", "company"}, [*_of(self.party, "d"), company]),
            (JOURNAL, set(), [sql.is_in("d.name", journals)]),
        ):
            readable = access.fields_of(doctype).readable if access.can_read(doctype) else {}
            if not needed | {"name", "docstatus"} <= readable.keys():
                continue
            names = [
                name for name in ("name", "docstatus", "posting_date", *_FIELDS[doctype]) if name in readable
            ]
            columns = [
                sql.exactly(f"d.{name}") if readable[name].fieldtype == "Currency" else f"d.{name}"
                for name in names
            ]
            for row in select(doctype, "d", ", ".join(columns), tests):
                found[doctype, row[0]] = dict(zip(names, row, strict=True))
        return found

    @cached_property
    def _settled(self) -> dict[Voucher, list[Voucher]]:
        """Return the invoices that each payment, journal or credit note is set against."""
        settled = defaultdict(list)
        if can_read(PAYMENT_LEDGER):
            tests = [*self._tests("p"), "p.delinked = 0", "p.voucher_no <> p.against_voucher_no"]
            columns = "distinct p.voucher_type, p.voucher_no, p.against_voucher_type, p.against_voucher_no"
            for row in select(PAYMENT_LEDGER, "p", columns, tests, "order by 4"):
                settled[row[0], row[1]].append((row[2], row[3]))
        return settled

    def _numbers(self, voucher: Voucher) -> list[str]:
        """Return the numbers by which the party knows a voucher. Of our own names, that is an invoice's to them."""
        document = self._documents.get(voucher, {})
        first = voucher[1].rpartition("-")[0] if (amended := document.get("amended_from")) else ""
        # Each amendment adds a count to the first invoice's name, unless the site names it anew.
        names = [voucher[1], amended, first * f"{amended}-".startswith(f"{first}-")]
        names = [*dict.fromkeys(names)] * (voucher[0] == "Sales Invoice")
        return list(filter(None, (*names, *map(document.get, _NUMBERS))))

    def _line(self, voucher: Voucher, day: date | None, amount: Decimal) -> Line:
        document = self._documents.get(voucher, {})
        against = [*self._settled.get(voucher, ()), (voucher[0], document.get("return_against") or "")]
        quoted = [document.get("po_no"), *(n for each in against for n in (*self._numbers(each), each[1]))]
        kind: Kind | None = "payment" if voucher[0] == PAYMENT else None
        if voucher[0] in INVOICES.values():
            kind = "credit" if document.get("is_return", amount < 0) else "invoice"
        return Line(
            day,
            amount,
            tuple(self._numbers(voucher)),
            tuple(dict.fromkeys(filter(None, quoted))),
            kind=kind,
            voucher_type=voucher[0],
            voucher=voucher[1],
            written_on=next(
                filter(None, map(document.get, ("bill_date", "reference_date", "cheque_date"))), None
            ),
            withheld=self._amount(document, "taxes_and_charges_deducted") * (document.get("apply_tds") or 0),
        )

    def _in_parts(self, line: Line) -> Iterator[Line]:
        invoice = self._documents.get((line.voucher_type, line.voucher), {})
        # An immutable ledger keeps the entries of a cancelled invoice, beside their reversal.
        if abs(whole := self._total(invoice)) <= abs(line.amount) or invoice["docstatus"] != 1:
            yield line
            return
        yield replace(line, amount=whole)
        quoted = (*line.references, line.voucher)
        yield replace(
            line,
            amount=line.amount - whole,
            references=(),
            quoted=quoted,
            kind="payment",
            withheld=Decimal(0),
        )

    def _total(self, invoice: dict[str, Any]) -> Decimal:
        if not invoice.keys() >= {"currency", *_TOTALS}:
            return Decimal(0)
        return self._amount(invoice, "rounded_total") or self._amount(invoice, "grand_total")

    def _amount(self, invoice: dict[str, Any], fieldname: str) -> Decimal:
        """An account is kept either in its invoices' currency or in the company's."""
        return _money(
            invoice.get(fieldname if invoice.get("currency") == self.currency else f"base_{fieldname}")
        )

    def _paid(self, payment: dict[str, Any]) -> Decimal:
        is_received = payment.get("payment_type") == "Receive"
        amount = _money(payment.get("paid_amount" if is_received else "received_amount"))
        return -amount if is_received == (self.party.doctype == "Customer") else amount


def _of(party: Party, alias: str) -> list[str]:
    return [sql.is_in(f"{alias}.party_type", [party.doctype]), sql.is_in(f"{alias}.party", [party.name])]


def _money(text: str | None) -> Decimal:
    return Decimal(plain(Decimal(text or 0)))
