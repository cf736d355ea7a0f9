"""Requests as a clerk makes them, through the tool: what the card must say, and what a form is then given."""

import json

import frappe

from erpnext_chatbot.api import drafts as api
from erpnext_chatbot.mcp import instructions
from erpnext_chatbot.refusals import Refused
from erpnext_chatbot.results.prepared_forms import how_to_open
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.prepare.card_case import cells
from erpnext_chatbot.tests.prepare.draft_case import DraftCase, acting
from erpnext_chatbot.turns import tool_calls

GROCER, CAFE, ESPRESSO, JUG = "Greenfield Grocers", "Café Étoile SARL", "COF-ESP", "ACC-JUG"
INVOICE, PAYMENT = "Sales Invoice", "Payment Entry"


def values(**given):
    return [{"field": field, "value": value} for field, value in given.items()]


def form(doctype, **held):
    return {"view": "form", "doctype": doctype, "draft": {"name": "new-1", "company": TRADING, **held}}


def payment_form(direction, paid_from, paid_to):
    currencies = {"paid_from_account_currency": paid_from, "paid_to_account_currency": paid_to}
    return form(PAYMENT, payment={"payment_type": direction, **currencies})


def entered(entries):
    return {each["field"]: each["value"] for each in entries}


class ClerkCase(DraftCase):
    def made(self, doctype, **arguments):
        return self.card(self.prepare(doctype=doctype, **arguments))

    def warnings(self, doctype, **arguments):
        return " ".join(self.made(doctype, **arguments)["source"]["prepared"]["warnings"])

    def delivery(self):
        return frappe.get_last_doc("Delivery Note", {"customer": GROCER, "docstatus": 1, "per_billed": 0})

    def open_invoices(self, customer=GROCER):
        unpaid = {"customer": customer, "company": TRADING, "docstatus": 1, "outstanding_amount": (">", 0)}
        return frappe.get_all(INVOICE, unpaid, pluck="name", order_by="due_date, name")


class TestWhatACardSays(ClerkCase):
    def test_an_invoice_from_nothing_names_the_unbilled_delivery_of_its_item(self):
        name = self.delivery().name
        self.assertIn(
            f"{ESPRESSO} is still unbilled on {name}.",
            self.warnings(INVOICE, party=GROCER, items=[{"item": ESPRESSO, "qty": 25}]),
        )
        self.assertNotIn("unbilled", self.warnings(INVOICE, party=GROCER, items=[{"item": JUG, "qty": 1}]))
        self.assertNotIn("unbilled", self.warnings(INVOICE, source=name))

    def test_goods_that_came_back_are_not_unbilled(self):
        returned = frappe.get_last_doc(
            "Delivery Note", {"return_against": ("is", "set"), "customer": "上海晨光咖啡"}
        )
        items = [{"item": returned.items[0].item_code, "qty": 1}]
        self.assertNotIn("unbilled", self.warnings(INVOICE, party=returned.customer, items=items))

    def test_a_list_of_lines_lends_its_rates(self):
        delivery = self.delivery()
        fields = [f"items.{name}" for name in ("item_code", "qty", "uom", "rate")]
        query = {
            "doctype": "Delivery Note",
            "fields": fields,
            "filters": [{"field": "name", "value": delivery.name}],
        }
        self.made("Task", values=values(subject="Start the chat"))
        with acting():
            listed = self.card(tool_calls.run("query", json.dumps(query), self.chat))
        card = self.made("Quotation", party=GROCER, source=listed["id"])
        rates = [float(cells(card, at)["rate"]) for at in range(card["row_count"])]
        self.assertEqual(rates, [row.rate for row in delivery.items])

    def test_a_field_that_is_hidden_on_the_source_is_not_on_the_card(self):
        for doctype, name in (("Delivery Note Item", "rate"), ("Delivery Note", "grand_total")):
            self.addCleanup(frappe.clear_cache, doctype=doctype)
            self.store(
                "DocField",
                frappe.db.get_value("DocField", {"parent": doctype, "fieldname": name}),
                permlevel=7,
            )
            frappe.clear_cache(doctype=doctype)
        card = self.made(INVOICE, source=self.delivery().name)
        shown = {*cells(card), *cells(card["source"]["prepared"]["totals"])}
        self.assertEqual(shown & {"qty", "rate", "total", "grand_total"}, {"qty", "total"})

    def test_an_invoice_for_a_delivery_names_a_draft_that_bills_its_order(self):
        delivery = self.delivery()
        row = frappe.db.get_value("Sales Invoice Item", {"docstatus": 0}, ["name", "parent"], as_dict=True)
        self.store("Sales Invoice Item", row.name, so_detail=delivery.items[0].so_detail, dn_detail=None)
        self.assertIn(
            f"from the same Sales Order: {row.parent}.", self.warnings(INVOICE, source=delivery.name)
        )

    def test_a_step_warns_of_an_added_line_with_no_price(self):
        order = frappe.get_last_doc("Sales Order", {"customer": CAFE, "docstatus": 1, "per_billed": 50})
        items = [{"item": ESPRESSO}, {"item": "CYC-RIM", "qty": 2}]
        warnings = self.warnings(INVOICE, source=order.name, items=items)
        self.assertIn("no price for CYC-RIM.", warnings)

    def test_what_saving_refuses_is_a_warning(self):
        items = [{"item": JUG, "qty": "1.5"}]
        asked = values(valid_until="2020-01-01", discount_amount=999)
        warnings = self.warnings("Quotation", party=GROCER, items=items, values=asked)
        for words in ("Valid Till is 2020-01-01", "total is negative", "will not save 1.5 Nos"):
            self.assertIn(words, warnings)

    def test_a_discount_that_only_rounding_changed_is_no_override(self):
        items = [{"item": JUG, "qty": 3, "values": values(discount=7)}]
        self.assertNotIn("was asked as", self.warnings("Quotation", party=GROCER, items=items))

    def test_a_rounded_total_is_noted(self):
        self.store("Currency", "USD", smallest_currency_fraction_value=0)
        items = [{"item": JUG, "qty": 1, "rate": "10.3"}]
        card = self.made("Sales Order", party=GROCER, items=items, values=values(disable_rounded_total="no"))
        total = float(cells(card["source"]["prepared"]["totals"])["grand_total"])
        self.assertIn(f"ERPNext rounds the total to {round(total)}.00 USD.", card["source"]["notes"])

    def test_an_invoice_that_a_payment_leaves_out_is_noted_and_the_others_stay(self):
        first, second, *others = names = self.open_invoices()
        self.assertTrue(others)
        for none in ({"qty": 0}, {"values": values(amount=0)}):
            card = self.made(PAYMENT, source=names, items=[{"item": first, **none}])
            self.assertEqual(card["source"]["prepared"]["warnings"], [])
            self.assertIn(f"Nothing is paid on {first}.", card["source"]["notes"])
            later = self.made(
                PAYMENT, source=card["id"], items=[{"item": second, "values": values(amount=5)}]
            )
            self.assertEqual([row[0] for row in later["rows"]], [second, *others])

    def test_outside_the_desk_a_change_and_a_reminder_say_where_their_button_is(self):
        change = {"doctype": "Task", "source": "open form", "values": values(subject="Call")}
        for outcome in (
            self.prepare(form("Task"), **change),
            self.prepare(doctype="Payment Reminder", party=GROCER),
        ):
            [for_mcp], [for_terminal] = (
                instructions.reminders(outcome.for_model),
                how_to_open(self.chat, [outcome.for_page]),
            )
            self.assertIn("in the desk's chat", for_terminal)
            self.assertIn(for_terminal, for_mcp)


class TestWhatAFormIsGiven(ClerkCase):
    def change(self, page, **arguments):
        card = self.made(page["doctype"], page=page, source="open form", **arguments)
        return entered(self.click(api.change_form, card, page=page)["values"])

    def difference(self, doctype, first, **arguments):
        second = self.made(doctype, source=first["id"], **arguments)
        return self.click(api.change_form, second, page=form(doctype), since=first["id"])

    def test_a_payments_amount_and_rate_go_to_the_side_of_their_currency(self):
        abroad, at_home = payment_form("Pay", "USD", "CNY"), payment_form("Pay", "USD", "USD")
        self.assertEqual(
            self.change(abroad, values=values(amount=500, currency="CNY", exchange_rate="0.2")),
            {"received_amount": "500", "target_exchange_rate": "0.2"},
        )
        self.assertEqual(self.change(abroad, values=values(amount=70, currency="USD")), {"paid_amount": "70"})
        self.assertEqual(
            self.change(at_home, values=values(amount=70, account="Cash")),
            {"paid_amount": "70", "paid_from": "Cash - MT"},
        )
        for page, asked, words in (
            (abroad, {}, "in CNY or in USD"),
            (at_home, {"currency": "CNY"}, "that currency"),
        ):
            outcome = self.prepare(
                page, doctype=PAYMENT, source="open form", values=values(amount=5, **asked)
            )
            self.assertIn(words, json.loads(outcome.for_model)["error"])

    def test_a_follow_up_to_a_payment_enters_its_amount_in_both_currencies(self):
        first = self.made(PAYMENT, party=CAFE, company=TRADING, values=values(amount=100, currency="USD"))
        entries = self.difference(PAYMENT, first, values=values(amount=200))
        typed = {name: float(text) for name, text in entered(entries["values"]).items()}
        in_euros = float(cells(first["source"]["prepared"]["totals"])["paid_amount"])
        self.assertEqual(typed.pop("received_amount"), 200)
        self.assertAlmostEqual(typed.pop("paid_amount"), 2 * in_euros, delta=0.011)
        self.assertEqual(typed, {})

    def test_a_change_to_one_of_a_payments_two_currencies_warns_of_the_other(self):
        asked = {"source": "open form", "values": values(amount=70, currency="USD")}
        for currency, count in (("CNY", 1), ("USD", 0)):
            card = self.made(PAYMENT, page=payment_form("Pay", "USD", currency), **asked)
            self.assertEqual(len(card["source"]["offer"]["warnings"]), count)

    def test_a_follow_up_to_a_payments_lines_needs_a_new_form(self):
        names = self.open_invoices()
        with self.assertRaisesRegex(Refused, "Open in form instead"):
            self.difference(PAYMENT, self.made(PAYMENT, source=names), items=[{"item": names[0], "qty": 0}])

    def test_a_follow_up_in_another_unit_is_entered_in_the_unit_of_the_sources_line(self):
        delivery = self.delivery()
        sack = delivery.getone("items", {"item_code": ESPRESSO}).conversion_factor
        items = [{"item": ESPRESSO, "qty": 2 * sack, "uom": "Kg", "rate": 20}]
        [line] = self.difference(INVOICE, self.made(INVOICE, source=delivery.name), items=items)["lines"]
        self.assertEqual(
            {name: float(text) for name, text in entered(line["values"]).items()},
            {"qty": 2, "rate": 20 * sack},
        )

    def test_the_party_of_a_change_to_a_customer_is_its_name(self):
        changed = self.change(form("Customer"), party="Ridgeline Hire", values=values(tax_id="12"))
        self.assertEqual(changed, {"tax_id": "12", "customer_name": "Ridgeline Hire"})
