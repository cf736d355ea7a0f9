"""A prepared customer, supplier, lead, task or to-do equals one that was typed into its form."""

from datetime import date, timedelta

from desk_form import asked, differences

EMAIL, PHONE = "orders@example.org", "+1 202 555 0142"
NEXT_WEEK = str(date.today() + timedelta(7))


def made_by_hand(form, doctype, **values):
    """Return the saved record, and delete it, so that another may take its name and email address."""
    saved = form.new(doctype).enter(**values).save()
    form.delete_saved()
    form.page.evaluate("pair => frappe.model.remove_from_locals(...pair)", [doctype, saved["name"]])
    return saved


def test_parties_equal_those_made_by_hand(form_of):
    form = form_of("Administrator")
    contact = {"email_id": EMAIL, "mobile_no": PHONE}
    by_hand = made_by_hand(form, "Customer", customer_name="Test Tearoom", customer_group="Cafes", **contact)
    form.prepare(
        doctype="Customer", party="Test Tearoom", values=asked(group="Cafes", email=EMAIL, phone=PHONE)
    )
    from_chat = form.save()
    assert differences(by_hand, from_chat) == {}
    assert from_chat["customer_primary_contact"]
    assert (from_chat["email_id"], from_chat["mobile_no"]) == (EMAIL, PHONE)

    by_hand = made_by_hand(form, "Supplier", supplier_name="Test Estate", supplier_group="Growers")
    form.prepare(doctype="Supplier", values=asked(name="Test Estate", group="Growers"))
    assert differences(by_hand, form.save()) == {}

    by_hand = made_by_hand(
        form, "Lead", first_name="Test", last_name="Buyer", company_name="Test Inn", **contact
    )
    form.prepare(doctype="Lead", party="Test Buyer", values=asked(company_name="Test Inn", **contact))
    assert differences(by_hand, form.save()) == {}


def test_a_task_and_a_to_do_equal_those_made_by_hand(form_of):
    form = form_of("Administrator")
    by_hand = made_by_hand(form, "Task", subject="Fit the bar", project="PROJ-0003", exp_end_date=NEXT_WEEK)
    form.prepare(doctype="Task", values=asked(subject="Fit the bar", project="PROJ-0003", due=NEXT_WEEK))
    assert differences(by_hand, form.save()) == {}

    typed = {"description": "Call them", "allocated_to": "sales@example.com", "date": NEXT_WEEK}
    by_hand = made_by_hand(form, "ToDo", **typed, reference_type="Customer", reference_name="Summit Hotels")
    form.prepare(doctype="ToDo", party="Summit Hotels", values=asked(**typed))
    assert differences(by_hand, form.save()) == {}
