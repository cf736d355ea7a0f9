"""A bill's way from a drop to a saved invoice, and a statement's to its four groups. Neither needs a model."""

from decimal import Decimal

from axe import findings
from bringing import drop, written
from playwright.sync_api import expect

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.workshop.company import MANAGER, WORKSHOP
from erpnext_chatbot.demo.workshop.masters import HELMET, PARTS
from erpnext_chatbot.tests.files.samples import Line, pdf_with, ubl

BILL, SUPPLIER = "Purchase Invoice", "Brewtech Equipment"
MARKUP = "<img src=x onerror=alert(1)>"


def attachments(site, name):
    return site.sql(
        "select file_url, is_private, owner from tabFile where attached_to_doctype = %s and attached_to_name = %s",
        BILL,
        name,
    )


def test_a_dropped_bill_is_saved_with_its_file_attached_to_that_invoice_alone(site, form_of, tmp_path):
    form = form_of(MANAGER.email)
    chat, page = form.chat, form.page
    stated = {"seller": PARTS.name, "buyer": WORKSHOP.name, "currency": "NZD", "tax_rate": 15, "payable": 999}
    today = page.evaluate("frappe.datetime.get_today()")
    xml = ubl([Line(MARKUP, 4, 60, buyer_code=HELMET.code)], issued_on=today, **stated)
    bill = written(tmp_path, f"{MARKUP} März.pdf", pdf_with(xml))
    drop(chat, bill)
    chat.send.click()
    card = page.get_by_role("group", name=f"Unsaved {BILL}")
    expect(chat.answers).to_contain_text("No AI model was used.")
    expect(card).to_contain_text(bill.name)
    expect(chat.results.first.locator("tbody").first).to_contain_text("$ 240.00 NZD")
    differences, passed = (card.get_by_role("list", name=name) for name in ("Differences", "Passed"))
    expect(differences.get_by_role("listitem").first).to_contain_text("999.00")
    assert differences.bounding_box()["y"] < card.get_by_role("table").bounding_box()["y"]
    expect(passed).to_be_hidden()
    card.get_by_text("checks passed").click()
    expect(passed).to_contain_text(PARTS.name)
    expect(chat.button("Pin this question")).to_have_count(0)
    expect(page.locator(".chatbot img")).to_have_count(0)
    assert findings(page) == []

    chat.button("Open in form").click()
    unsaved = form.opened(BILL).page.evaluate("cur_frm.doc.name")
    page.evaluate("() => { cur_frm.copy_doc() }")
    page.wait_for_function("name => cur_frm.doc.name !== name", arg=unsaved)
    copy = form.opened(BILL).save()

    form.show(BILL, unsaved)
    page.evaluate("() => { cur_frm.doc.items[0].qty = 0 }")
    with page.expect_response("**/frappe.desk.form.save.savedocs") as refused:
        page.locator(".primary-action:visible").filter(has_text="Save").click()
    assert refused.value.status == 417
    # A dialog cannot be closed while it is still opening.
    page.wait_for_function("window.cur_dialog?.display")
    page.locator(".modal.show .btn-modal-close").click()
    expect(page.locator(".msgprint")).to_be_hidden()
    doc = form.enter_line(0, qty=4).save()
    assert (doc["disable_rounded_total"], doc["outstanding_amount"]) == (1, 4 * 60 * 115 / 100)
    assert (doc["supplier"], doc["bill_no"], doc["net_total"]) == (PARTS.name, "INV-1001", 4 * 60)
    expect(page.locator(".attachment-row:visible")).to_contain_text("März.pdf")
    expect(page.locator("img[src=x]")).to_have_count(0)
    with page.expect_response("**/frappe.desk.form.save.savedocs"):
        form.enter(remarks="Saved a second time").page.evaluate("() => cur_frm.save()")
    form.settle()
    [(url, is_private, owner)] = attachments(site, doc["name"])
    assert (is_private, owner, attachments(site, copy["name"])) == (1, MANAGER.email, [])
    assert (site.config_file.parent / url.lstrip("/")).read_bytes() == bill.read_bytes()

    [(session_id,)] = site.sql("select name from `tabChat Session`")
    page.evaluate("id => { frappe.set_route('chatbot', id, 'r2') }", session_id)
    page.route("**/upload_file", lambda route: route.abort())
    page.evaluate("() => { frappe.hide_msgprint = () => {} }")
    unattached = form.opened(BILL).save()["name"]
    expect(page.locator(".msgprint")).to_contain_text(f"{unattached} is saved, but {bill.name} could not be")


def test_a_dropped_statement_is_asked_about_and_reconciled_by_buttons(site, worker, visit, tmp_path):
    ours = site.sql(
        """select min(g.posting_date), coalesce(nullif(p.reference_no, ''), g.voucher_no), sum(g.credit - g.debit)
        from `tabGL Entry` g left join `tabPayment Entry` p on p.name = g.voucher_no
        where g.party = %s and g.company = %s and not g.is_cancelled
        group by g.voucher_no having sum(g.credit - g.debit) <> 0 order by 1, g.voucher_no""",
        SUPPLIER,
        TRADING.name,
    )
    changed, missing = [line for line in ours[1:-1] if line[2] > 0][:2]
    more = Decimal("12.34")
    theirs = [(*line[:2], line[2] + more * (line == changed)) for line in ours if line != missing]
    rows = [f"{day},{number},{amount:.2f}" for day, number, amount in theirs]
    heading = f"{SUPPLIER} {MARKUP}"
    statement = written(tmp_path, "statement.csv", "\n".join([heading, "", "Date,Reference,Amount", *rows]))
    with site.configured(chatbot_providers=None, gemini_api_key=None):
        chat = visit("controller@example.com").open()
        page = chat.page
        prices = "From,Price,Weight,Note\n03/04/2025,€0.0125,1.0625,\n05/06/2025,€2.50,2,New\n"
        drop(chat, written(tmp_path, "prices.csv", prices))
        chat.send.click()
        expect(chat.results.locator(".chatbot-notice")).to_contain_text("the day or the month first?")
        chat.button("The day comes first").click()
        expect(chat.answers).to_have_count(2)
        expect(chat.results.last.locator(".chatbot-notice")).to_have_count(0)
        day = page.evaluate("frappe.datetime.str_to_user('2025-04-03')")
        assert chat.cells()[0] == [day, "€ 0.0125", "1.0625", ""]

        drop(chat, statement)
        chat.send.click()
        expect(chat.answers).to_have_count(3)
        expect(chat.results.last).to_contain_text(heading)
        expect(chat.button("Reconcile with the books")).to_be_in_viewport()
        chat.button("Reconcile with the books").click()
        expect(chat.answers).to_have_count(4)

    balances = [sum(line[2] for line in side) for side in (theirs, ours)]
    expect(page.locator(".chatbot-bridge dd")).to_have_text(
        [f"$ {balances[0]:,.2f}", f"− $ {more}", f"+ $ {missing[2]:,.2f}", f"$ {balances[1]:,.2f}"]
    )
    groups = page.locator(".chatbot-group")
    matched = [line[2] for line in ours if line not in (changed, missing)]
    expect(groups.locator("> :first-child")).to_have_text(
        [
            f"Different amount1 line− $ {more}",
            "Only theirsNone",
            f"Only ours1 line+ $ {missing[2]:,.2f}",
            f"Matched{len(matched)} lines",
        ]
    )
    expect(groups.nth(0).get_by_role("link", name=changed[1])).to_be_visible()
    expect(groups.nth(2).get_by_role("link", name=missing[1])).to_be_visible()
    expect(groups.nth(0).get_by_role("columnheader", name="Remark")).to_have_count(0)
    expect(chat.answers.last).to_contain_text("Their side is from a file, ours from the ledger")
    expect(groups.last.locator("table")).to_be_hidden()
    groups.last.locator("summary").click()
    expect(groups.last.locator("tbody tr")).to_have_count(min(len(matched), 100))
    expect(chat.button("Pin this question")).to_have_count(0)
    expect(page.locator(".chatbot img")).to_have_count(0)
    assert findings(page) == []
