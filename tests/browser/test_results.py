import csv
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from running_site import SALES, SYSTEM_MANAGER, TERRITORY

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.tests.loopback import Call, Say

CUSTOMERS = {"doctype": "Customer", "fields": ["name"]}
LARGEST_ORDERS = {
    "doctype": "Sales Order",
    "fields": ["name", "transaction_date", "base_net_total"],
    "order_by": ["base_net_total desc"],
    "limit": 3,
}


@pytest.fixture
def german_formats(log_in):
    administrator, path = log_in("Administrator"), "/api/resource/System Settings/System Settings"
    formats = {"number_format": "#.###,##", "date_format": "dd.mm.yyyy"}
    before = administrator.request("GET", path).json()["data"]
    assert administrator.request("PUT", path, json=formats).ok
    yield
    assert administrator.request("PUT", path, json={name: before[name] for name in formats}).ok


def test_a_cut_table_says_so_and_follows_the_sites_formats(site, german_formats, worker, visit, model):
    orders = site.sql(
        """select name, transaction_date, base_net_total from `tabSales Order`
        where docstatus = 1 and company = %s order by base_net_total desc""",
        TRADING.name,
    )
    model.script(Call("query", LARGEST_ORDERS), Say("These are the largest."))
    chat = visit(SALES).open()
    chat.ask("What are our three largest orders?")

    expect(chat.results.locator("summary")).to_contain_text(f"3 of {len(orders)} rows")
    german = str.maketrans(",.", ".,")
    assert chat.cells() == [
        [name, f"{date:%d.%m.%Y}", f"$ {amount:,.2f}".translate(german)] for name, date, amount in orders[:3]
    ]


def test_a_format_without_decimals_cuts_none_off(site, chat, model):
    [(order, total)] = site.sql(
        """select name, base_grand_total from `tabSales Order` where docstatus = 1 and company = %s
        and base_grand_total %% 1 >= 0.5 order by name limit 1""",
        TRADING.name,
    )
    query = {
        "doctype": "Sales Order",
        "fields": ["name", "base_grand_total"],
        "filters": [["name", "=", order]],
    }
    more = Call("analyze", {"sql": "select base_grand_total, 0.92 as rate, 1250.5 as kilos from r1"})
    model.script(Call("query", query), more, Say("Here it is."))
    chat.page.evaluate("window.get_number_format = () => '#.###'")
    chat.ask("What is that order worth?")

    expect(chat.results).to_have_count(2)
    assert chat.cells() == [[f"$ {total:,.2f}".translate(str.maketrans(",.", ".,")), "0,92", "1.250,5"]]


def test_each_currency_has_its_own_total(site, chat, model):
    totals = site.sql(
        """select currency.symbol, sum(grand_total) from `tabSales Order` sale
        join tabCurrency currency on currency.name = sale.currency
        where sale.docstatus = 1 and company = %s group by currency.name""",
        TRADING.name,
    )
    assert len(totals) > 1
    query = {
        "doctype": "Sales Order",
        "group_by": ["customer"],
        "aggregates": [{"fn": "sum", "field": "grand_total"}],
        "as_entered": True,
    }
    model.script(Call("query", query), Say("Here they are."))
    chat.ask("What has each customer ordered, in their own currency?")

    expect(chat.results).to_have_count(1)
    shown = [cell for row in chat.cells("tfoot") for cell in row if any(map(str.isdigit, cell))]
    assert sorted(shown) == sorted(f"{symbol} {amount:,.2f}" for symbol, amount in totals)


def test_earlier_results_are_folded_and_open_from_the_keyboard(chat, model):
    model.script(Call("query", CUSTOMERS), Call("query", LARGEST_ORDERS), Say("Done."))
    chat.ask("Customers, then orders")

    expect(chat.results.locator("summary")).to_contain_text(["Customer", "Sales Order"])
    expect(chat.results.last.get_by_role("table")).to_be_visible()
    expect(chat.results.first.get_by_role("table")).to_be_hidden()
    expect(chat.page.get_by_text("Limited to the records")).to_have_count(0)

    chat.results.first.locator("summary").press("Enter")
    expect(chat.results.first.get_by_role("table")).to_be_visible()


def test_a_restricted_user_is_told_that_the_rows_are_narrowed(worker, visit, model):
    model.script(Call("query", CUSTOMERS), Say("Here they are."))
    chat = visit(TERRITORY).open()
    chat.ask("Who are our customers?")

    expect(chat.results).to_contain_text("Limited to the records that you may see")


def test_a_long_result_is_paged_and_downloads_whole(site, worker, visit, model):
    names = [name for (name,) in site.sql("select name from tabCountry order by name")]
    model.script(
        Call("query", {"doctype": "Country", "fields": ["name"], "order_by": ["name"]}), Say("Done.")
    )
    chat = visit(SYSTEM_MANAGER).open()
    chat.ask("List the countries")

    expect(chat.results).to_contain_text(f"Rows 1 to 100 of {len(names)}")
    chat.results.get_by_role("button", name="Next page").click()
    expect(chat.results).to_contain_text("Rows 101 to 200")
    assert chat.cells() == [[name] for name in names[100:200]]
    chat.results.get_by_role("spinbutton", name="Page").fill("99")
    chat.page.keyboard.press("Enter")
    expect(chat.results).to_contain_text(f"Rows 201 to {len(names)} of")

    codes = [code for (code,) in site.sql("select code from tabCountry where code <> '' order by code desc")]
    model.script(
        Call("query", {"doctype": "Country", "fields": ["code"], "order_by": ["code"]}), Say("Done.")
    )
    for kind, read in (("CSV", csv_cells), ("Excel", excel_cells)):
        with chat.page.expect_download() as download:
            chat.results.get_by_role("button", name=kind).click()
        assert download.value.suggested_filename.startswith("Country-")
        assert read(download.value.path().read_bytes()) == ["ID", *names]

    chat.ask("List their codes")
    heading = chat.answers.nth(1).get_by_role("columnheader")
    for order in ("ascending", "descending"):
        heading.get_by_role("button").press("Enter")
        expect(heading).to_have_attribute("aria-sort", order)
    assert chat.cells() == [[code] for code in codes[:100]]
    expect(heading.get_by_role("button")).to_be_focused()
    chat.results.last.get_by_role("button", name="Next page").click()
    expect(chat.results.last).to_contain_text("Rows 101 to 200")
    assert chat.cells() == [[code] for code in codes[100:200]]


def test_a_short_table_sorts_and_keeps_every_digit(chat, model):
    values = "(12345678901234567.891), (null), (-98765432109876543.2105), (12345678901234567.892), (9)"
    model.script(Call("analyze", {"sql": f"select * from (values {values}) t(size)"}), Say("Done."))
    chat.ask("Some long numbers")

    given = [
        "12,345,678,901,234,567.891",
        "",
        "-98,765,432,109,876,543.211",
        "12,345,678,901,234,567.892",
        "9.000",
    ]
    for order in ((3, 0, 4, 2, 1), (2, 4, 0, 3, 1), range(5)):
        chat.results.get_by_role("button", name="Size").click()
        assert chat.cells() == [[given[at]] for at in order]


def csv_cells(content):
    return [cell for (cell,) in csv.reader(content.decode("utf-8-sig").splitlines())]


def excel_cells(content):
    sheet = ElementTree.fromstring(ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml"))
    return [text.text for text in sheet.iterfind(".//{*}t")]


def test_a_document_is_a_list_of_fields_and_its_rows_can_be_analysed(site, chat, model):
    [(name, customer, net, lines)] = site.sql(
        """select sale.name, customer, net_total, count(*) from `tabSales Order` sale
        join `tabSales Order Item` line on line.parent = sale.name
        where sale.docstatus = 1 and currency = 'USD' group by 1 order by 4 desc, 1 limit 1"""
    )
    model.script(Call("get_document", {"doctype": "Sales Order", "name": name}), Say("Here it is."))
    chat.ask("Show that order")
    expect(chat.results.first.get_by_role("row", name=f"Customer {customer}", exact=True)).to_be_visible()
    expect(chat.results.nth(1).locator("summary")).to_have_text(f"Items{lines} rows")
    expect(chat.results.nth(1).locator("tbody tr:visible")).to_have_count(lines)

    statement = "select sum(net_amount) as net from r1_items"
    model.script(Call("analyze", {"sql": statement}), Say("That is the sum."))
    chat.ask("Add up its lines")
    expect(chat.results.last).to_contain_text(statement)
    assert chat.cells() == [[f"$ {net:,.2f}"]]

    # A Sales User may not export orders.
    expect(chat.results.get_by_role("group", name="Download")).to_have_count(0)
