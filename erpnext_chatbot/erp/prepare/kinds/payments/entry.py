"""Types a plan's values into a Payment Entry, and sets what its form would set after each."""

from dataclasses import dataclass
from typing import Any

import frappe
from erpnext.accounts.doctype.payment_entry.payment_entry import get_account_details
from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp import access, versions
from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.cautions.reading import money
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.kinds import ledger
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError

TRANSFER = "Internal Transfer"
# An exchange difference above this share of a payment is more likely a slip.
_LIKELY_DIFFERENCE = 0.1
_LEFT_TO_THE_FORM = (
    *("sales_taxes_and_charges_template", "purchase_taxes_and_charges_template"),
    *("apply_tax_withholding_amount", "apply_tds", "tax_withholding_category"),
)


@dataclass(frozen=True)
class Side:
    """The fieldnames of one side of a payment."""

    account: str
    currency: str
    amount: str
    rate: str


FROM = Side("paid_from", "paid_from_account_currency", "paid_amount", "source_exchange_rate")
TO = Side("paid_to", "paid_to_account_currency", "received_amount", "target_exchange_rate")


class Entry:
    """A payment in the making. Each value is taken out of `asked` when it is entered."""

    def __init__(self, plan: Plan, doc: Any) -> None:
        if refused := [name for name in _LEFT_TO_THE_FORM if name in plan.values]:
            raise ToolError(f"{', '.join(refused)} is left to the form. Call again without it.")
        self.made, self.doc = Prepared(plan, doc), doc
        self.asked = {
            name: value
            for name, value in plan.values.items()
            if name not in ("payment_type", "company", "party_type", "party")
        }
        # In a transfer, the account that the money leaves stands in the party's place.
        self.party, self.bank = (TO, FROM) if doc.payment_type == "Pay" else (FROM, TO)
        doc.posting_date = self.asked.pop("posting_date", doc.posting_date)
        doc.cost_center = self.asked.pop("cost_center", doc.cost_center)
        if self.bank is FROM and _holds_money(self.asked.get(TO.account)):
            self.move(TO.account, FROM.account)

    @property
    def currency(self) -> str:
        return str(self.doc.get(self.party.currency))

    @property
    def converts(self) -> bool:
        return bool(self.doc.paid_from_account_currency != self.doc.paid_to_account_currency)

    def move(self, given: str, meant: str) -> None:
        """Move a value to the other side. An everyday word such as "amount" does not say which it is on."""
        if given in self.asked and meant not in self.asked:
            self.asked[meant] = self.asked.pop(given)
            self.made.moved[given] = meant

    def asked_account(self, side: Side) -> str | None:
        """Return the bank or cash account that the request names, itself or by a mode or a Bank Account."""
        if account := self.asked.pop(side.account, None):
            return str(account)
        if mode := self.asked.get("mode_of_payment"):
            of_mode = {"parent": mode, "company": self.doc.company}
            if account := frappe.db.get_value("Mode of Payment Account", of_mode, "default_account"):
                return str(account)
            # The form says so too, and keeps both the mode and the account that it has.
            warning = _("The mode of payment {0} has no default account. Check the bank or cash account.")
            self.made.warnings.append(warning.format(mode))
        return account_of(self.asked.get("bank_account"))

    def no_bank(self) -> ToolError:
        return ToolError(
            "There is no default bank or cash account to use.",
            advice=f"Ask the user which account or mode of payment,"
            f" and give {self.bank.account} or mode_of_payment.",
        )

    def enter_account(self, side: Side, account: str) -> None:
        doc, is_for_money = self.doc, side is self.bank or self.doc.payment_type == TRANSFER
        # This refuses an account that the form would refuse the user, before it reads the balance.
        details = get_account_details(account, doc.posting_date, doc.cost_center)
        ledger.require_postable(account, doc.company)
        if _holds_money(account) != is_for_money:
            raise ToolError(
                f"With payment_type {doc.payment_type}, {side.account} must be"
                f" {'a bank or cash' if is_for_money else 'a receivable or payable'} account, which {account}"
                " is not.",
                advice="Ask the user which way the money went. Other accounts need a Journal Entry.",
            )
        if details.account_currency != doc.get(side.currency):
            doc.set(side.rate, None)
        doc.set(side.account, account)
        doc.update({f"{side.account}_{name}": value for name, value in details.items()})
        if versions.PAYMENT_FINDS_BANK_ACCOUNT and side is self.bank and doc.payment_type != TRANSFER:
            own = {"company": doc.company, "account": account, "disabled": 0}
            found = access.can_read("Bank Account") and frappe.get_list("Bank Account", own, pluck="name")
            doc.bank_account = found[0] if found else None

    def enter_rates(self) -> None:
        """Give each side the rate that was asked for, or else the one that it has, or else the stored one."""
        doc = self.doc
        if doc.paid_from_account_currency == doc.company_currency != doc.paid_to_account_currency:
            self.move(FROM.rate, TO.rate)
        if not self.converts:
            self.move(TO.rate, FROM.rate)
        for side in (FROM, TO):
            asked, currency = self.asked.pop(side.rate, None), doc.get(side.currency)
            if currency == doc.company_currency:
                doc.set(side.rate, 1.0)
            elif side is TO and not self.converts:
                doc.set(side.rate, doc.source_exchange_rate)
            elif asked is not None:
                doc.set(side.rate, ledger.above_zero(asked, "The exchange rate"))
            elif not doc.get(side.rate):
                doc.set(side.rate, flt(ledger.stored_rate(currency, doc), doc.precision(side.rate)))

    def asked_amounts(self, billed_in: str | None) -> tuple[float | None, float | None]:
        """Return the amounts given for the party's side and the bank's. A lone one is placed by its currency."""
        stated = {side: self.asked.pop(side.currency) for side in (FROM, TO) if side.currency in self.asked}
        given = [side for side in (FROM, TO) if side.amount in self.asked]
        if len(given) == 1:
            named = given[0] if given[0] in stated else next(iter(stated), None)
            meant = self._side_in(stated[named]) if named else self._usual_side(given[0], billed_in)
            if meant is not given[0]:
                self.move(given[0].amount, meant.amount)
            if named and named is not meant:
                self.made.moved[named.currency] = meant.currency
        party, bank = (self.asked.pop(side.amount, None) for side in (self.party, self.bank))
        return (
            None if party is None else ledger.above_zero(party, "The amount"),
            None if bank is None else ledger.above_zero(bank, "The amount"),
        )

    def _side_in(self, currency: str) -> Side:
        for side in (self.party, self.bank):
            if self.doc.get(side.currency) == currency:
                return side
        raise ToolError(
            f"Neither account of this payment is kept in {currency}.",
            advice=f"Ask the user for the amount in {self.currency}, or for an account in {currency}.",
        )

    def _usual_side(self, given: Side, billed_in: str | None) -> Side:
        # "Amount" stands for paid_amount, so only received_amount can have been meant for the bank's side.
        may_be_the_banks = self.doc.payment_type == TRANSFER or given is self.bank is TO
        other = self.doc.get(self.bank.currency) if self.converts and may_be_the_banks else billed_in
        if other and other != self.currency:
            raise ToolError(
                f"The amount could be in {self.currency} or in {other}.",
                advice="Ask the user, unless they said which, and give currency in values.",
            )
        return self.party

    def enter_amounts(self, party: float | None, bank: float | None) -> None:
        """Enter both amounts. One that is not given is worked out from the other."""
        doc = self.doc
        worth = doc.get(self.party.rate) / doc.get(self.bank.rate)
        if party is None:
            party = flt(flt(bank) / worth, doc.precision(self.party.amount))
        if bank is None or not (self.converts or doc.payment_type == TRANSFER):
            # The form leaves an amount in the company's currency unrounded.
            is_foreign = doc.get(self.bank.currency) != doc.company_currency
            bank = flt(party * worth, doc.precision(self.bank.amount)) if is_foreign else party * worth
        doc.update({self.party.amount: party, self.bank.amount: bank})

    def finish(self) -> Prepared:
        doc = self.doc
        new_form.enter(doc, self.asked)
        if self.asked.get("remarks"):
            # Saving would otherwise write ERPNext's own remarks over them.
            doc.custom_remarks = 1
        doc.setup_party_account_field()
        doc.set_bank_account_data()
        doc.set_amounts()
        self.made.currency = self.currency
        self._explain(set(access.fields_of(doc.doctype).readable))
        return self.made

    def _explain(self, readable: set[str]) -> None:
        """Say what the card has no line for."""
        doc, notes = self.doc, self.made.notes
        for side in (FROM, TO) if self.converts else (FROM,):
            if doc.get(side.currency) != doc.company_currency and side.rate in readable:
                rate = f"1 {doc.get(side.currency)} = {doc.get(side.rate):.10g} {doc.company_currency}"
                notes.append(_("The exchange rate is {0}.").format(rate))
        loss = sum(row.amount for row in doc.deductions if row.is_exchange_gain_loss)
        if loss and "deductions" in readable:
            words = (
                _("It books an exchange loss of {0}.") if loss > 0 else _("It books an exchange gain of {0}.")
            )
            is_large = abs(loss) > _LIKELY_DIFFERENCE * doc.base_paid_amount
            text = words.format(money(abs(loss), doc.company_currency))
            (self.made.warnings if is_large else notes).append(text)
        if _becomes_an_advance(doc):
            notes.append(_("Saving moves it to the company's separate account for advances."))
        if doc.difference_amount and "difference_amount" in readable:
            self.made.warnings.append(
                _("The amounts differ by {0}. It cannot be submitted until they agree.").format(
                    money(abs(doc.difference_amount), doc.company_currency)
                )
            )


def account_of(bank_account: str | None) -> str | None:
    return frappe.get_cached_value("Bank Account", bank_account, "account") if bank_account else None


def _becomes_an_advance(doc: Any) -> bool:
    return bool(
        doc.party_type in ("Customer", "Supplier")
        and all(row.reference_doctype.endswith("Order") for row in doc.references)
        and frappe.get_cached_value("Company", doc.company, "book_advance_payments_in_separate_party_account")
    )


def _holds_money(account: str | None) -> bool:
    return bool(account and ledger.account_type(account) in ("Bank", "Cash"))
