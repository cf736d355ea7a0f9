from desk_form import differences

CUSTOMER = "Crossways Catering Group"


def test_a_quotation_equals_one_made_by_hand(form_of):
    form = form_of()
    form.new("Quotation").enter(party_name=CUSTOMER).enter_line(0, item_code="TEA-GRN", qty=6)
    by_hand = form.save()
    form.prepare(doctype="Quotation", party=CUSTOMER, items=[{"item": "TEA-GRN", "qty": 6}])
    assert differences(by_hand, form.save()) == {}
