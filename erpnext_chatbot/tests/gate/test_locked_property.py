"""The property test under a party lock. It takes the same two environment variables."""

import os
from collections import Counter
from random import Random

import frappe

from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.tests.gate import locked_books, oracle, random_rights, rights
from erpnext_chatbot.tests.gate.doctypes import CHARGE, LINE, ORDER, PARTY, REGION, VISIT
from erpnext_chatbot.tests.gate.locked_books import CUSTOMERS, SUPPLIER, LockedGateCase
from erpnext_chatbot.tests.gate.locked_view import INVOICE, JOURNAL, TYING, LockedView
from erpnext_chatbot.tests.gate.random_queries import PATHS, Queries
from erpnext_chatbot.tests.gate.test_property import CASES_A_USER, SEED, difference, kinds_of, report
from erpnext_chatbot.tests.gate.view import Stored

CASES = int(os.environ.get("CHATBOT_PROPERTY_CASES", 200))
_MORE_PATHS = {
    ORDER: "customer customer customer.territory default_supplier lines.customer charges.party_type",
    PARTY: "party_type party_name",
    VISIT: "charges.party_type charges.party",
    INVOICE: "items.incoming_rate items.item_code.valuation_rate",
    JOURNAL: "name docstatus company posting_date voucher_type title remark total_debit accounts.name"
    " accounts.party accounts.account accounts.debit accounts.debit accounts.against_account",
}
_PATHS = PATHS | {doctype: PATHS.get(doctype, []) + more.split() for doctype, more in _MORE_PATHS.items()}
_TYING = {
    ({"lines": LINE}.get(steps[0], CHARGE) if at else doctype, step)
    for doctype, paths in TYING.items()
    for steps in (path.split(".") for path in paths)
    for at, step in enumerate(steps)
}


def cases(seed, numbers):
    """One user in four is on the demo books, and one in five is locked to a Supplier."""
    frappe.set_user("Administrator")
    locked_books.fill(Random(seed))
    stored = Stored()
    for number in numbers:
        if number % CASES_A_USER == 0:
            random, user = Random(f"locked {seed} {number}"), number // CASES_A_USER
            party = (
                Party("Supplier", SUPPLIER) if user % 5 == 4 else Party("Customer", random.choice(CUSTOMERS))
            )
            if user % 4 == 3:
                make, doctypes = random_rights.on_demo_books, [INVOICE] * 4 + [JOURNAL] * 3 + ["Customer"]
            else:
                make, doctypes = random_rights.on_custom_doctypes, [ORDER] * 5 + [PARTY, VISIT] * 2 + [REGION]
            granted = make(random, stored.names)
            if random.random() < 0.75:
                granted.properties = [each for each in granted.properties if each[:2] not in _TYING]
            rights.grant(granted)
            view = LockedView(stored, party.doctype, party.name)
        query = Queries(random, view, _PATHS).make(doctypes)
        yield party, granted, query, oracle.expect(view, query)
        frappe.clear_messages()


class TestLockedProperty(LockedGateCase):
    def test_every_answer_equals_the_oracles(self):
        mix, differences = Counter(), []
        for number, (party, granted, query, expected) in enumerate(cases(SEED, range(CASES))):
            kinds = kinds_of(query, expected)
            mix.update(kinds + [query["doctype"], f"{party.doctype} lock"] * ("answered" in kinds))
            with locked_to(party):
                if found := difference(query, expected):
                    differences.append(f"{party} {report(number, found, query, granted)}")
        print(f"\n{CASES} locked cases of seed {SEED}: {dict(mix.most_common())}")
        if differences:
            self.fail("\n\n".join([f"{len(differences)} of {CASES} cases differ.", *differences]))
        self.assertGreater(mix["answered"], CASES * 0.3)
        for kind in (
            "refused",
            "related",
            "fields",
            "group_by",
            "Supplier lock",
            ORDER,
            PARTY,
            VISIT,
            INVOICE,
            JOURNAL,
        ):
            self.assertGreater(mix[kind], CASES * 0.01, kind)
