"""A step that is prepared in the chat saves as one that is made with ERPNext's own Create button."""

import json
from datetime import date, timedelta

import pytest
from desk_form import asked, differences

COMPANY, STORES = "Meridian Trading", "Stores - MT"
CUSTOMER, SUPPLIER = "Crossways Catering Group", "Brew-Tek Packaging"
SOON = (date.today() + timedelta(7)).isoformat()


@pytest.fixture
def books(log_in):
    books = Books(log_in("Administrator"))
    yield books
    books.remove_submitted()


@pytest.fixture
def form(books, form_of):
    """What the form saves is deleted before the sources are."""
    form = form_of()
    yield form
    form.delete_saved()


class Books:
    def __init__(self, client):
        self.client, self.submitted = client, []

    def send(self, method, path, **options):
        reply = self.client.request(method, f"/api/resource/{path}", **options)
        assert reply.ok, reply.text
        return reply.json().get("data")

    def latest(self, doctype, **filters):
        query = {"filters": json.dumps({"company": COMPANY, **filters}), "order_by": "name desc"}
        return self.send("GET", f"{doctype}/{self.send('GET', doctype, params=query)[0]['name']}")

    def submit(self, doctype, **values):
        items = [{"item_code": code, "qty": 6, "warehouse": STORES} for code in ("TEA-GRN", "TEA-BLK")]
        values = {"company": COMPANY, "items": items, "docstatus": 1, **values}
        name = self.send("POST", doctype, json=values)["name"]
        self.submitted.append(f"{doctype}/{name}")
        return name

    def remove_submitted(self):
        for path in reversed(self.submitted):
            self.send("PUT", path, json={"docstatus": 2})
            self.send("DELETE", path)


def card_text(form):
    """The chat's page is hidden behind the form."""
    return form.page.get_by_role("article", name="Answer", include_hidden=True).last.text_content()


def assert_chat_saves_the_same(form, **arguments):
    by_hand = form.save()
    form.prepare(doctype=by_hand["doctype"], **arguments)
    assert differences(by_hand, form.save()) == {}
    if "grand_total" in by_hand:
        assert f"{by_hand['grand_total']:,.2f}" in card_text(form)


def test_selling_steps_equal_those_of_the_create_buttons(form, books):
    lead = books.latest("Lead", status="Open")["name"]
    form.show("Lead", lead).create("Quotation").enter_line(0, item_code="TEA-GRN", qty=6)
    assert_chat_saves_the_same(form, source=[lead], items=[{"item": "TEA-GRN", "qty": 6}])

    quotation = books.submit("Quotation", party_name=CUSTOMER)
    form.show("Quotation", quotation).create("Sales Order").enter(delivery_date=SOON)
    assert_chat_saves_the_same(form, source=[quotation], values=asked(delivery_date=SOON))

    delivery = books.latest("Delivery Note", status="To Bill")["name"]
    form.show("Delivery Note", delivery).create("Sales Invoice")
    assert_chat_saves_the_same(form, source=[delivery])


def test_a_part_of_an_order_and_two_orders_equal_those_made_by_hand(form, books):
    orders = [books.submit("Sales Order", customer=CUSTOMER, delivery_date=SOON) for _each in range(2)]
    form.show("Sales Order", orders[0]).create("Delivery Note").remove_line(0).enter_line(0, qty=2, rate=5)
    form.enter_line(1, item_code="ACC-JUG", qty=3)
    items = [{"item": "TEA-BLK", "qty": 2, "rate": 5}, {"item": "ACC-JUG", "qty": 3}]
    assert_chat_saves_the_same(form, source=orders[:1], items=items)

    form.show("Sales Order", orders[0]).create("Material Request")
    assert_chat_saves_the_same(form, source=orders[:1])

    method = "erpnext.selling.doctype.sales_order.sales_order.make_sales_invoice"
    form.show("Sales Order", orders[0]).create("Sales Invoice").get_items_from(method, orders[1])
    assert_chat_saves_the_same(form, source=orders)


def test_buying_steps_equal_those_of_the_create_buttons(form, books):
    request = books.submit("Material Request", material_request_type="Purchase", schedule_date=SOON)
    form.show("Material Request", request).create("Purchase Order").enter(supplier=SUPPLIER)
    assert_chat_saves_the_same(form, source=[request], party=SUPPLIER)

    order = books.latest("Purchase Order", status="To Receive and Bill")["name"]
    form.show("Purchase Order", order).create("Purchase Receipt")
    assert_chat_saves_the_same(form, source=[order])

    receipt = books.latest("Purchase Receipt", status="To Bill")["name"]
    form.show("Purchase Receipt", receipt).create("Purchase Invoice")
    assert_chat_saves_the_same(form, source=[receipt])


def test_an_issue_and_a_return_equal_those_of_the_create_buttons(form, books):
    request = books.submit("Material Request", material_request_type="Material Issue", schedule_date=SOON)
    form.show("Material Request", request).create("Stock Entry", "Issue Material")
    assert_chat_saves_the_same(form, source=[request])

    invoice = books.latest("Sales Invoice", status="Overdue")
    form.show("Sales Invoice", invoice["name"]).create("Sales Invoice", "Return / Credit Note")
    for _other in invoice["items"][1:]:
        form.remove_line(1)
    form.enter_line(0, qty=-1)
    items = [{"item": invoice["items"][0]["item_code"], "qty": 1}]
    assert_chat_saves_the_same(form, source=[invoice["name"]], items=items)
    assert f"This is a return against Sales Invoice {invoice['name']}" in card_text(form)
