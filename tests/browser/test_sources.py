import re

import pytest
from playwright.sync_api import expect

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.tests.loopback import Call, Calls, Say

CONTROLLER = "controller@example.com"


def follow(chat, at, name):
    with chat.page.context.expect_page() as opened:
        chat.results.nth(at).get_by_role("link", name=name).click()
    return opened.value


def test_one_click_opens_the_same_records_in_the_desk(site, worker, visit, model):
    [(year,)] = site.sql("select year(min(posting_date)) from `tabSales Invoice`")
    first, last = f"{year}-02-10", f"{year}-05-20"
    filters = [
        ["posting_date", "between", [first, last]],
        ["base_grand_total", "between", ["300", "9000"]],
        ["territory", "!=", "Europe"],
        ["status", "in", ["Paid", "Overdue"]],
        ["is_return", "=", "no"],
        ["items.qty", ">", "5"],
    ]
    dates = [{"name": "from_date", "value": first}, {"name": "to_date", "value": f"{year}-02-28"}]
    model.script(
        Call("query", {"doctype": "Sales Invoice", "fields": ["name"], "filters": filters}),
        Call("measure", {"name": "profit", "from_date": first, "to_date": last}),
        Call(
            "run_report",
            {"report": "General Ledger", "filters": [*dates, {"name": "account", "value": "Debtors - MT"}]},
        ),
        Say("[[table r1]]\n[[table r2]]\n[[table r3]]"),
    )
    chat = visit(CONTROLLER).open()
    chat.ask("Invoices, profit and the ledger")
    expect(chat.results.locator("summary")).to_contain_text(["Sales Invoice", "Net Profit", "General Ledger"])

    names = chat.results.first.locator("tbody tr").all_text_contents()
    assert 1 < len(names) <= 20
    page = follow(chat, 0, "Open Sales Invoice list")
    boxes = page.locator(".list-row-checkbox")
    expect(boxes).to_have_count(len(names))
    assert sorted(boxes.evaluate_all("boxes => boxes.map(box => box.dataset.name)")) == sorted(names)
    assert len(page.evaluate("cur_list.get_filters_for_args()")) == 9
    page.close()

    [(profit,)] = site.sql(
        """select sum(credit - debit) from `tabGL Entry` entry join tabAccount account on account.name = entry.account
        where report_type = 'Profit and Loss' and entry.company = %s and not is_cancelled
        and posting_date between %s and %s""",
        *(TRADING.name, first, last),
    )
    expect(chat.results.nth(1)).to_contain_text(f"{profit:,.2f}")
    page = follow(chat, 1, "Open Profit and Loss Statement")
    expect(page.locator(".report-summary")).to_contain_text(f"{profit:,.2f}")
    page.close()

    vouchers = chat.results.last.locator('a[href*="/sales-invoice/"], a[href*="/payment-entry/"]')
    page = follow(chat, 2, "Open General Ledger")
    page.wait_for_function("window.frappe?.query_report?.data?.length")
    in_desk = page.evaluate("frappe.query_report.data.filter(row => row.voucher_no)")
    expected = {row["voucher_no"] for row in in_desk if row["voucher_type"] != "Journal Entry"}
    assert expected and set(vouchers.all_text_contents()) == expected
    assert {row["account"] for row in in_desk} == {"Debtors - MT"}


def test_a_report_opens_with_the_figures_that_the_desks_own_defaults_would_change(site, worker, visit, model):
    [(supplier,)] = site.sql(
        """select party from `tabPayment Ledger Entry` where party_type = 'Supplier' and company = %s
        and not delinked group by party order by sum(amount) desc, party limit 1""",
        TRADING.name,
    )
    model.script(
        Calls(
            Call("measure", {"name": "receivables", "group_by": ["age"]}),
            Call("measure", {"name": "stock_value"}),
            Call("measure", {"name": "payables", "filters": [["supplier", "=", supplier]]}),
        ),
        Say("[[table r1]]\n[[table r2]]\n[[table r3]]"),
    )
    chat = visit(CONTROLLER).open()
    chat.ask("Ageing, stock and what we owe")
    expect(chat.results).to_have_count(3)

    oldest = chat.results.first.get_by_role("row", name="121+")
    for at, report, field, shown in (
        (0, "Accounts Receivable", "range5", oldest),
        (1, "Stock Balance", "bal_val", chat.results.nth(1)),
        (2, "Accounts Payable", "outstanding", chat.results.nth(2)),
    ):
        page = follow(chat, at, f"Open {report}")
        page.wait_for_function("window.frappe?.query_report?.data?.length")
        rows = page.evaluate("frappe.query_report.data.filter(row => row.voucher_no || row.item_group)")
        page.close()
        in_desk = sum(row[field] for row in rows if not row.get("is_total_row"))
        amount = re.findall(r"[\d,]+\.\d\d", shown.text_content())[0]
        # The report rounds each instalment.
        assert in_desk == pytest.approx(float(amount.replace(",", "")), abs=0.05)
