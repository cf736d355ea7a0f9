"""A quotation, order or invoice from the chat is saved just as one that was typed into its form."""

import re
from datetime import date, timedelta
from urllib.parse import quote

from desk_form import asked, differences

CUSTOMER, FRENCH, HOTELS = "Crossways Catering Group", "Café Étoile SARL", "Summit Hotels"
COMPANY = "Meridian Trading"


def add(form, doctype, **values):
    """Store a record that is deleted after the test."""
    reply = form.client.request("POST", f"/api/resource/{doctype}", json=values)
    assert reply.ok, reply.text
    name = reply.json()["data"]["name"]
    form.saved.append(f"/api/resource/{doctype}/{quote(name, safe='')}")
    return name


def add_rule(form, item, **values):
    basics = {"title": "For a test", "company": COMPANY, "selling": 1, "currency": "USD"}
    return add(form, "Pricing Rule", items=[{"item_code": item}], valid_from="2001-01-01", **basics | values)


def in_days(form, days):
    return str(date.fromisoformat(form.page.evaluate("frappe.datetime.get_today()")) + timedelta(days))


def made_both_ways(form, doctype, party, lines, values=None, exempt=()):
    """Enter the party, the values and the lines, ask the chat for the same, and return what it saved."""
    values = values or {}
    form.new(doctype).enter(**party).enter(**values)
    for line in lines:
        form.enter_line(form.page.evaluate("cur_frm.doc.items.filter((row) => row.item_code).length"), **line)
    by_hand = form.save()
    items = [
        {"item": line["item_code"], "values": asked(**{name: line[name] for name in [*line][1:]})}
        for line in lines
    ]
    form.prepare(doctype=doctype, party=[*party.values()][-1], items=items, values=asked(**values))
    opened_total = form.page.evaluate("cur_frm.doc.grand_total")
    from_chat = form.save()
    found = differences(by_hand, from_chat)
    assert {path: pair for path, pair in found.items() if path.split(".")[-1] not in exempt} == {}
    assert opened_total == from_chat["grand_total"]
    card = [text for each in form.model.requests for text in each.tool_results][-1]
    assert opened_total in map(float, re.findall(r"\d+(?:\.\d+)?", card)), card
    return from_chat


def test_a_sales_users_quotations_with_rules_a_second_unit_and_a_lead(form_of):
    form = form_of("sales@example.com")
    add_rule(form, "COF-ESP", min_qty=50, discount_percentage=10)
    add_rule(form, "TEA-GRN", min_qty=5, price_or_product_discount="Product", free_item="ACC-JUG", free_qty=2)
    lines = [{"item_code": "COF-ESP", "uom": "Sack", "qty": 2}, {"item_code": "TEA-GRN", "qty": 6}]
    # A row of applied rules names its line, and no two lines have the same name.
    doc = made_both_ways(form, "Quotation", {"party_name": CUSTOMER}, lines, exempt={"child_docname"})
    assert [line["amount"] for line in doc["items"]] == [2 * 25 * 19.5 * 0.9, 6 * 48, 0]

    lead = form.client.request(
        "GET", "/api/resource/Lead", params={"filters": '{"lead_name": "Maple Leaf Motels"}'}
    )
    party = {"quotation_to": "Lead", "party_name": lead.json()["data"][0]["name"]}
    lines = [{"item_code": "ACC-JUG", "qty": 3, "rate": 15}]
    # By hand, the form ends with a lead's contact name on some runs and without it on others.
    doc = made_both_ways(form, "Quotation", party, lines, exempt={"contact_display"})
    assert doc["contact_display"] == "Maple Leaf Motels"
    assert (doc["quotation_to"], doc["items"][0]["margin_rate_or_amount"]) == ("Lead", 1.1)


def test_a_sales_order_in_euros_with_terms_and_given_rates(form_of):
    form = form_of()
    terms = add(form, "Terms and Conditions", title="For a test", selling=1, terms="For {{ customer }} only.")
    lines = [
        {"item_code": "COF-ESP", "qty": 7, "rate": 15},
        {"item_code": "TEA-GRN", "qty": 2, "discount_percentage": 5, "warehouse": "West Depot - MT"},
        {"item_code": "ACC-JUG", "rate": 0},
    ]
    values = {"delivery_date": in_days(form, 9), "set_warehouse": "East Depot - MT", "tc_name": terms}
    doc = made_both_ways(form, "Sales Order", {"customer": FRENCH}, lines, values=values)
    assert (doc["currency"], doc["items"][0]["amount"], doc["items"][2]["amount"]) == ("EUR", 105, 0)
    assert FRENCH in doc["terms"]


def test_a_sales_invoice_with_included_tax_shipping_and_instalments(form_of):
    form = form_of()
    tax = {"charge_type": "On Net Total", "account_head": "Sales Tax - MT", "description": "Tax", "rate": 25}
    taxes = [tax | {"included_in_print_rate": 1}]
    template = add(form, "Sales Taxes and Charges Template", title="Included", company=COMPANY, taxes=taxes)
    freight = {"account": "Freight and Forwarding Charges - MT", "cost_center": "Main - MT"}
    shipping = add(form, "Shipping Rule", label="Courier", company=COMPANY, shipping_amount=12, **freight)
    values = {"taxes_and_charges": template, "shipping_rule": shipping}
    doc = made_both_ways(
        form, "Sales Invoice", {"customer": HOTELS}, [{"item_code": "TEA-GRN", "qty": 5}], values=values
    )
    assert (doc["net_total"], doc["grand_total"], len(doc["payment_schedule"])) == (240 / 1.25, 252, 3)


def test_a_purchase_order_in_yuan_and_a_purchase_invoice_with_a_bill(form_of):
    form = form_of()
    lines = [
        {"item_code": "TEA-GRN", "uom": "Case", "qty": 4},
        {"item_code": "COF-ESP", "qty": 9, "rate": 70},
    ]
    values = {"schedule_date": in_days(form, 20), "set_warehouse": "East Depot - MT"}
    doc = made_both_ways(form, "Purchase Order", {"supplier": "杭州云峰茶业"}, lines, values=values)
    assert (doc["currency"], doc["items"][0]["stock_qty"]) == ("CNY", 40)

    values = {"bill_no": "B-7731", "bill_date": in_days(form, -3)}
    lines = [{"item_code": "ACC-JUG", "qty": 10, "rate": 6}]
    doc = made_both_ways(form, "Purchase Invoice", {"supplier": "Brew-Tek Packaging"}, lines, values=values)
    assert (doc["total"], doc["due_date"]) == (60, in_days(form, 27))


def test_an_invoice_with_no_customer_takes_the_defaults_of_the_one_entered_in_its_form(form_of):
    form = form_of().prepare(doctype="Sales Invoice", items=[{"item": "TEA-GRN", "qty": 5}])
    form.page.keyboard.press("Shift")
    form.enter(customer=FRENCH)
    assert form.page.evaluate("[cur_frm.doc.currency, cur_frm.doc.due_date]") == ["EUR", in_days(form, 30)]
