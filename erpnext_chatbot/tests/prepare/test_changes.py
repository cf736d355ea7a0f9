"""A change to a draft: what its card lists, what the form is given, and who may have it."""

import json

import frappe

from erpnext_chatbot.api import drafts as api
from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.refusals import Refused
from erpnext_chatbot.tests.prepare.draft_case import DraftCase, acting
from erpnext_chatbot.turns import page_notes

ORDER, CUSTOMER = "Sales Order", "Greenfield Grocers"
ESPRESSO, JUG, MACHINE = "COF-ESP", "ACC-JUG", "EQP-MAC"


def form(name=None, lines=((ESPRESSO, 60), (MACHINE, 1)), party=CUSTOMER):
    held = {"name": name or "new-sales-order-abc", "party_type": "Customer", "party": party}
    page = {"view": "form", "doctype": ORDER, "draft": held | {"lines": {"items": [*map(list, lines)]}}}
    return page | ({"name": name} if name else {})


def lines_of(entries):
    return [
        (line["action"], line["item"], [(each["field"], each["value"]) for each in line["values"]])
        for line in entries["lines"]
    ]


def note(page, user="controller"):
    with acting(user):
        return page_notes.notes([{"page": page}])[0]


class TestChanges(DraftCase):
    def setUp(self):
        super().setUp()
        self.order = frappe.db.get_value(ORDER, {"docstatus": 0, "customer": CUSTOMER})

    def change(self, page, source="open form", **arguments):
        return self.prepare(page=page, doctype=ORDER, source=source, **arguments)

    def test_the_model_is_told_of_a_draft_only_if_the_user_may_change_it(self):
        self.assertIn('source "open form"', note(form()))
        self.assertIn(json.dumps([[ESPRESSO, 60.0], [MACHINE, 1.0]]), note(form(self.order)))
        submitted = frappe.db.get_value(ORDER, {"docstatus": 1})
        self.assertIn(submitted, note(form(submitted)))
        self.assertNotIn("open form", note(form(submitted)))
        self.assertNotIn("open form", note(form(self.order), "warehouse"))
        with locked_to(Party("Customer", "Summit Hotels")):
            self.assertNotIn(ESPRESSO, note(form()))
            self.assertIn(ESPRESSO, note(form(party="Summit Hotels")))

    def test_a_change_is_listed_and_given_to_the_form_in_typing_order(self):
        items = [
            {"item": ESPRESSO, "rate": "12.5", "qty": 80},
            {"item": "Milk Jug", "qty": 2},
            {"item": MACHINE, "qty": 0},
        ]
        card = self.card(self.change(form(), items=items, values=[{"field": "po_no", "value": "A-7"}]))
        self.assertEqual(
            [row[0] for row in card["rows"]], ["Set field", "Change line", "Add line", "Remove line"]
        )
        self.assertIn("Quantity: 80 (was 60)", card["rows"][1][2])
        self.assertEqual(card["rows"][2][1], f"{JUG}: Milk Jug")
        entries = self.click(api.change_form, card, page=form())
        self.assertEqual([(each["field"], each["value"]) for each in entries["values"]], [("po_no", "A-7")])
        self.assertEqual(
            lines_of(entries),
            [
                ("change", ESPRESSO, [("qty", "80"), ("rate", "12.5")]),
                ("add", JUG, [("qty", "2")]),
                ("remove", MACHINE, []),
            ],
        )
        self.assertEqual(self.audited("change_form"), ["Success"])

    def test_a_draft_is_changed_by_its_name_and_stays_as_it_was(self):
        before = frappe.get_doc(ORDER, self.order).as_dict()
        card = self.card(self.change(None, self.order, items=[{"item": ESPRESSO, "qty": 7}]))
        entries = self.click(api.change_form, card, page=form(self.order))
        self.assertEqual(lines_of(entries), [("change", ESPRESSO, [("qty", "7")])])
        self.assertEqual(frappe.get_doc(ORDER, self.order).as_dict(), before)
        with self.assertRaisesRegex(Refused, "is not open"):
            self.click(api.change_form, card, page=form())

    def test_a_click_checks_again_that_it_is_a_draft(self):
        card = self.card(self.change(form(self.order), items=[{"item": JUG, "qty": 2}]))
        self.store(ORDER, self.order, docstatus=1)
        with self.assertRaisesRegex(Refused, "no longer a draft"):
            self.click(api.change_form, card, page=form(self.order))
        self.assertEqual(self.audited("change_form"), ["Refused"])

    def test_what_cannot_be_changed_is_an_error_for_the_model(self):
        more = [{"item": ESPRESSO, "qty": 80}]
        cases = {
            "No draft is open": self.change(None, items=more),
            "several lines": self.change(form(lines=[(ESPRESSO, 1), (ESPRESSO, 2)]), items=more),
            "no line of": self.change(form(), items=[{"item": JUG, "qty": 0}]),
            "Nothing would change": self.change(form(), party=CUSTOMER),
            "no permission": self.change(form(), items=more, user="warehouse"),
            "locked": self.change(form(), items=more, lock=Party("Customer", "Summit Hotels")),
        }
        for words, outcome in cases.items():
            with self.subTest(words):
                self.assertIn(words, json.loads(outcome.for_model)["error"])

    def test_a_follow_up_gives_the_form_only_the_difference(self):
        items = [{"item": ESPRESSO, "qty": 60}, {"item": MACHINE, "qty": 1}, {"item": "TEA-GRN", "qty": 3}]
        first = self.card(self.prepare(doctype=ORDER, party=CUSTOMER, items=items))
        second = self.card(self.change(None, first["id"], items=[{"item": ESPRESSO, "qty": 80}]))
        items = [{"item": JUG, "qty": 2}, {"item": MACHINE, "qty": 0}]
        third = self.card(self.change(None, second["id"], items=items))
        entries = self.click(api.change_form, third, page=form(), since=first["id"])
        self.assertEqual(entries["values"], [])
        self.assertEqual(
            lines_of(entries),
            [("remove", MACHINE, []), ("change", ESPRESSO, [("qty", "80")]), ("add", JUG, [("qty", "2")])],
        )
