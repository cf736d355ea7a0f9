"""The custom DocTypes, each tied to Customers and Suppliers in another way."""

from unittest.mock import patch

import frappe

from erpnext_chatbot.tests.gate import records
from erpnext_chatbot.tests.gate.case import GateCase
from erpnext_chatbot.tests.gate.doctypes import CHARGE, FIELDS, LINE, ORDER, PARTY, VISIT

CUSTOMERS = ("Café Étoile SARL", "Harbor Light Cafe")
SUPPLIER = "杭州云峰茶业"
_KIND = ("party_type", "Select", "\nCustomer\nSupplier\nEmployee")
ADDED = {
    ORDER: [("customer", "Link", "Customer"), ("default_supplier", "Link", "Supplier")],
    LINE: [("customer", "Link", "Customer")],
    CHARGE: [_KIND, ("party", "Dynamic Link", "party_type")],
    PARTY: [_KIND, ("party_name", "Dynamic Link", "party_type")],
}
_PAIRS = (
    *[("Customer", name) for name in CUSTOMERS] * 4,
    *[("Supplier", SUPPLIER)] * 3,
    # Namesakes of a Customer.
    ("Supplier", CUSTOMERS[0]),
    ("Employee", CUSTOMERS[0]),
    (None, None),
)


class LockedGateCase(GateCase):
    @classmethod
    def setUpClass(cls):
        fields = patch.dict(FIELDS, {doctype: FIELDS[doctype] + more for doctype, more in ADDED.items()})
        fields.start()
        cls.addClassCleanup(fields.stop)
        super().setUpClass()


def fill(random):
    records.fill(random)
    pick = random.choice

    def each(doctype, **filters):
        return frappe.get_all(doctype, filters, pluck="name", order_by="name")

    def put(doctype, name, **values):
        frappe.db.set_value(doctype, name, values, update_modified=False)

    for name in each(PARTY):
        kind, party = pick(_PAIRS)
        put(PARTY, name, party_type=kind, party_name=party)
    for name in each(VISIT):
        records.insert_row(VISIT, name, "charges", 9, label=pick(records.LABELS), points=pick((0, 1, 4)))
    for name in each(CHARGE, parenttype=VISIT):
        kind, party = pick(_PAIRS)
        put(CHARGE, name, party_type=kind, party=party)
    for name in each(ORDER):
        customer = pick((*CUSTOMERS * 8, None, ""))
        put(ORDER, name, customer=customer, default_supplier=SUPPLIER)
        for line in each(LINE, parent=name):
            put(LINE, line, customer=pick((*[customer, None, ""] * 3, *CUSTOMERS)))
        for charge in each(CHARGE, parent=name, parenttype=ORDER):
            kind, party = pick(_PAIRS) if random.random() < 0.3 else ("Customer", customer)
            put(CHARGE, charge, party_type=kind, party=party)
    frappe.db.commit()
