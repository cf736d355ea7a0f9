"""A prepared material request or stock entry equals one that was typed into its form."""

from datetime import date, timedelta

from desk_form import asked, differences

STORES, EAST, WEST = "Stores - MT", "East Depot - MT", "West Depot - MT"
TEA, COFFEE = {"item": "TEA-GRN", "qty": 6}, {"item": "COF-ESP", "qty": 2, "uom": "Sack"}


def in_days(days):
    return str(date.today() + timedelta(days))


def type_tea_and_coffee(form):
    form.enter_line(0, item_code="TEA-GRN", qty=6)
    return form.enter_line(1, item_code="COF-ESP", qty=2, uom="Sack")


def test_material_requests_equal_those_made_by_hand(form_of):
    form, soon, later = form_of(), in_days(7), in_days(14)
    type_tea_and_coffee(form.new("Material Request").enter(schedule_date=soon))
    by_hand = form.enter_line(1, schedule_date=later, warehouse=EAST).save()
    lines = [TEA, COFFEE | {"values": asked(required_by=later, warehouse=EAST)}]
    form.prepare(doctype="Material Request", items=lines, values=asked(required_by=soon))
    assert differences(by_hand, form.save()) == {}

    for request_type, warehouses in (
        ("Material Transfer", {"set_from_warehouse": EAST, "set_warehouse": WEST}),
        ("Material Issue", {"set_warehouse": EAST}),
    ):
        heading = {"material_request_type": request_type, "schedule_date": soon}
        form.new("Material Request").enter(**heading).enter_line(0, item_code="TEA-GRN", qty=6)
        by_hand = form.enter(**warehouses).save()
        form.prepare(doctype="Material Request", items=[TEA], values=asked(**heading, **warehouses))
        assert differences(by_hand, form.save()) == {}


def test_a_transfer_and_a_receipt_equal_those_made_by_hand(form_of):
    form = form_of()
    heading = {"stock_entry_type": "Material Transfer", "from_warehouse": STORES, "to_warehouse": EAST}
    by_hand = type_tea_and_coffee(form.new("Stock Entry").enter(**heading)).save()
    form.prepare(doctype="Stock Entry", items=[TEA, COFFEE], values=asked(**heading))
    assert differences(by_hand, form.save()) == {}

    heading = {"stock_entry_type": "Material Receipt", "to_warehouse": STORES}
    type_tea_and_coffee(form.new("Stock Entry").enter(**heading))
    by_hand = form.enter_line(0, basic_rate=21.5).save()
    form.prepare(doctype="Stock Entry", items=[TEA | {"rate": 21.5}, COFFEE], values=asked(**heading))
    assert differences(by_hand, form.save()) == {}


def test_an_earlier_issue_to_a_cost_center_equals_one_made_by_hand(form_of):
    form, center = form_of(), {"cost_center": "Export - MT"}
    heading = {"stock_entry_type": "Material Issue", "posting_date": in_days(-3), "from_warehouse": STORES}
    form.new("Stock Entry").enter(set_posting_time=1, **heading)
    by_hand = form.enter_line(0, item_code="TEA-GRN", qty=6, **center).save()
    form.prepare(doctype="Stock Entry", items=[TEA | {"values": asked(**center)}], values=asked(**heading))
    assert differences(by_hand, form.save()) == {}


def test_an_issue_of_a_batch_and_serial_numbers_equals_one_made_by_hand(form_of):
    form, serials = form_of("workshop@example.com"), "LC-FRAME-0006,LC-FRAME-0007"
    heading = {"stock_entry_type": "Material Issue", "from_warehouse": "Stores - LC"}
    form.new("Stock Entry").enter(company="Larkfield Cycles", **heading)
    form.page.evaluate("() => { frappe.flags.hide_serial_batch_dialog = true }")
    form.enter_line(0, item_code="CYC-SEA", qty=3, batch_no="SEAL-C")
    by_hand = form.enter_line(1, item_code="CYC-BIK", serial_no=serials).save()
    lines = [
        {"item": "CYC-SEA", "qty": 3, "values": asked(batch="SEAL-C")},
        {"item": "CYC-BIK", "values": asked(serial_no=serials)},
    ]
    form.prepare(doctype="Stock Entry", company="Larkfield Cycles", items=lines, values=asked(**heading))
    assert differences(by_hand, form.save()) == {}
