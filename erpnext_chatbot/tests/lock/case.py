"""The demo books, with records that two parties share. What is not the locked party's holds a canary."""

import frappe

from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.books import TRADING, BooksCase, call
from erpnext_chatbot.tests.gate.records import insert

CUSTOMER, NEAR_NAMESAKE = Party("Customer", "Harbor Light Cafe"), Party("Customer", "Harbour Lights Cafes")
SUPPLIER = Party("Supplier", "杭州云峰茶业")
CANARY, AMOUNT = "canary", 987654
_MARK = "lock-test-"
JOURNAL, DROP_SHIP, SALE, PAYMENT = (_MARK + name for name in ("journal", "drop-ship", "sale", "payment"))
OWN_CONTACT, SHARED_CONTACT = _MARK + "own", _MARK + "shared"
DAY = "2025-03-03"
_POSTED = {"docstatus": 1, "company": TRADING}


def locked(party, tool, /, user="controller", **arguments):
    with locked_to(party):
        return call(tool, user, **arguments)


def where(field, value, op="="):
    return [{"field": field, "op": op, "values" if isinstance(value, list) else "value": value}]


class LockCase(BooksCase):
    def leaves(self, party, tool, /, **arguments):
        with self.subTest(tool=tool, arguments=arguments), locked_to(party):
            refusal = self.refused(tool, NoAccess, **arguments)
            self.assertIn("locked to one", refusal)
            return refusal


class SharedRecordsCase(LockCase):
    @classmethod
    def setUpClass(cls):
        frappe.set_user("Administrator")
        cls._planted = set()
        cls.addClassCleanup(cls._remove)
        cls._plant_journal()
        cls._plant_drop_shipment()
        cls._plant_others()
        frappe.db.commit()

    @classmethod
    def _remove(cls):
        frappe.db.rollback()
        for doctype in cls._planted:
            frappe.db.delete(doctype, {"name": ("like", f"{_MARK}%")})
        frappe.db.commit()

    @classmethod
    def _put(cls, doctype, name=None, **values):
        cls._planted.add(doctype)
        insert(doctype, name or _MARK + frappe.generate_hash(length=8), **values)

    @classmethod
    def _row(cls, doctype, parent, table, **values):
        child = frappe.get_meta(doctype).get_field(table).options
        cls._put(child, parent=parent, parenttype=doctype, parentfield=table, **values)

    @classmethod
    def _plant_journal(cls):
        texts = dict.fromkeys(("title", "remark", "user_remark", "pay_to_recd_from", "bill_no"), CANARY)
        totals = dict.fromkeys(("total_debit", "total_credit", "total_amount"), AMOUNT)
        head = {"posting_date": DAY, **_POSTED}
        cls._put("Journal Entry", JOURNAL, voucher_type="Journal Entry", **head, **texts, **totals)
        voucher = {"voucher_type": "Journal Entry", "voucher_no": JOURNAL, "remarks": CANARY, **head}
        for kind, party, account, amount in (
            (*vars(CUSTOMER).values(), "Debtors - MT", 11),
            (*vars(NEAR_NAMESAKE).values(), "Debtors - MT", AMOUNT),
            (*vars(SUPPLIER).values(), "Creditors - MT", 13),
            # A namesake of the Customer.
            ("Supplier", CUSTOMER.name, "Creditors - MT", AMOUNT),
            (None, None, "Cash - MT", AMOUNT),
        ):
            line = {"party_type": kind, "party": party, "account": account, "account_currency": "USD"}
            debit = {"debit": amount, "debit_in_account_currency": amount}
            cls._row("Journal Entry", JOURNAL, "accounts", against_account=CANARY, **line, **debit)
            cls._put("GL Entry", against=CANARY, is_opening="No", **voucher, **line, **debit)
            if kind:
                owed = amount if kind == "Customer" else -amount
                cls._put(
                    "Payment Ledger Entry",
                    account_type="Receivable" if kind == "Customer" else "Payable",
                    against_voucher_type="Journal Entry",
                    against_voucher_no=JOURNAL,
                    amount=owed,
                    amount_in_account_currency=owed,
                    **voucher,
                    **line,
                )

    @classmethod
    def _plant_drop_shipment(cls):
        head = {"transaction_date": DAY, "currency": "USD", "customer": CUSTOMER.name, **_POSTED}
        theirs = dict.fromkeys(
            ("customer_name", "customer_contact_email", "shipping_address_display"), CANARY
        )
        cls._put("Purchase Order", DROP_SHIP, supplier=SUPPLIER.name, grand_total=17, **head, **theirs)
        cls._row("Purchase Order", DROP_SHIP, "items", rate=17, last_purchase_rate=AMOUNT, sales_order=CANARY)
        cls._put("Sales Order", SALE, total_commission=AMOUNT, represents_company=CANARY, **head)
        costs = dict.fromkeys(("valuation_rate", "gross_profit", "margin_rate_or_amount"), AMOUNT)
        cls._row(
            "Sales Order", SALE, "items", rate=19, supplier=SUPPLIER.name, purchase_order=CANARY, **costs
        )

    @classmethod
    def _plant_others(cls):
        # Version 16 has dropped these fields.
        names = ("paid_from_account_balance", "paid_to_account_balance")
        balances = dict.fromkeys(filter(frappe.get_meta("Payment Entry").has_field, names), AMOUNT)
        payer = {"party_type": "Customer", "party": CUSTOMER.name, "posting_date": DAY}
        cls._put("Payment Entry", PAYMENT, **payer, **balances, **_POSTED)
        cls._row("Payment Entry", PAYMENT, "references", reference_name=JOURNAL, total_amount=AMOUNT)
        item = _MARK + "item"
        cls._put("Item", item, valuation_rate=AMOUNT, last_purchase_rate=AMOUNT, customer_code=CANARY)
        cls._row("Item", item, "supplier_items", supplier=SUPPLIER.name, supplier_part_no=CANARY)
        cls._row("Item", item, "customer_items", customer_name=NEAR_NAMESAKE.name, ref_code=CANARY)
        cls._row("Item", item, "item_defaults", default_supplier=SUPPLIER.name)
        for name, company, other in (
            (OWN_CONTACT, "own", ("Lead", CANARY)),
            (SHARED_CONTACT, CANARY, vars(NEAR_NAMESAKE).values()),
        ):
            cls._put("Contact", name, first_name="Pat", company_name=company)
            for kind, linked in (vars(CUSTOMER).values(), other):
                cls._row("Contact", name, "links", link_doctype=kind, link_name=linked)
