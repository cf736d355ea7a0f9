from datetime import date
from itertools import pairwise

import pytest
from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.tests.loopback import Call, Say

MARKUP = '<img src="http://chart.invalid/a.png"> & <b>Co</b>'
ORDERS = "from `tabSales Order` where docstatus = 1 and company = %s"


def orders_by(*group_by, **more):
    total = {"fn": "sum", "field": "grand_total", "alias": "amount"}
    return Call("query", {"doctype": "Sales Order", "group_by": group_by, "aggregates": [total], **more})


def rows(values, columns):
    return Call("analyze", {"sql": f"select * from (values {values}) t({columns})"})


def points(card):
    """A chart's labels and figures, as a screen reader gets them."""
    return card.get_by_role("img").get_attribute("aria-label").partition(". ")[2].split("; ")


def test_charts_are_placed_and_hold_every_amount(site, chat, model):
    by_customer = site.sql(
        f"select customer, sum(base_grand_total) {ORDERS} group by 1 order by 2 desc", TRADING.name
    )
    currencies = site.sql(f"select distinct currency {ORDERS}", TRADING.name)
    months = site.sql(
        f"select min(transaction_date), sum(base_grand_total) {ORDERS} group by extract(year_month from transaction_date)",
        TRADING.name,
    )
    assert len(by_customer) > 8
    model.script(
        orders_by("customer"),
        orders_by("transaction_date:month"),
        orders_by("transaction_date:year", as_entered=True),
        rows("('2025', 'Tea', 1), ('2025', 'Cups', 2), ('2026', 'Tea', 4)", "year, kind, sold"),
        rows("('Tea', 5), ('Cups', -2)", "kind, profit"),
        rows("('Tea'), ('Cups')", "kind"),
        rows("(1)", "unplaced"),
        Say(
            "Before\n`[[Chart R1 pie]]`\nBetween\n[[chart r2 line]]\n[[chart r3 bar]]\n[[chart r4 bar x=nonsense]]\n"
            "[[table r4]]\n[[chart r5 share]]\n[[chart r6 bar]]\n[[table r99]]\nAfter"
        ),
    )
    chat.ask("Chart our orders")
    share, line, split, pivot, negative, words, unplaced = (chat.results.nth(at) for at in range(7))

    amounts = [*by_customer[:7], ("Others", sum(amount for _, amount in by_customer[7:]))]
    assert points(share) == [f"{name}: $ {amount:,.2f}" for name, amount in amounts]
    expect(share.locator("svg .donut-path")).to_have_count(8)
    # A month with no orders is a point too, up to the present one.
    ordered = {day.year * 12 + day.month - 1: amount for day, amount in months}
    span = range(min(ordered), date.today().year * 12 + date.today().month)
    assert len(span) > len(ordered)
    assert points(line)[:12] == [
        f"{date(at // 12, at % 12 + 1, 1):%b %Y}: $ {ordered.get(at, 0):,.2f}" for at in span[:12]
    ]
    assert line.locator("tbody tr").count() >= len(span)
    expect(line.locator("svg circle")).to_have_count(line.locator("tbody tr").count())
    expect(split.get_by_role("img")).to_have_count(len(currencies))
    assert points(pivot) == ["2025: Tea 1, Cups 2", "2026: Tea 4, Cups –"]
    expect(pivot.get_by_role("table")).to_be_visible()
    expect(negative.get_by_role("img", name="Bar chart")).to_be_visible()
    expect(negative).to_contain_text("shares need amounts above zero")
    expect(words).to_contain_text("no figures to chart")
    expect(words.get_by_role("table")).to_be_visible()
    expect(unplaced).to_contain_text("Unplaced")
    expect(chat.answers).to_contain_text("does not exist or has expired")
    expect(chat.answers).not_to_contain_text("[[")
    expect(chat.answers.locator("> *").nth(2)).to_have_text("Between")

    expect(share.get_by_role("table")).to_be_hidden()
    share.get_by_role("button", name="Table").click()
    expect(share.locator("tbody tr:visible")).to_have_count(len(by_customer))

    model.script(Say("[[chart r1 bar]]"))
    chat.ask("As bars")
    expect(chat.answers).to_have_count(2)
    assert points(chat.answers.last)[0] == f"{by_customer[0][0]}: $ {by_customer[0][1]:,.2f}"


@pytest.fixture
def marked_up_customer(site):
    [(name, before)] = site.sql("select name, customer_name from tabCustomer order by name limit 1")
    site.sql("update tabCustomer set customer_name = %s where name = %s", MARKUP, name)
    yield
    site.sql("update tabCustomer set customer_name = %s where name = %s", before, name)


def test_markup_in_labels_stays_text(marked_up_customer, worker, visit, model):
    query = {"doctype": "Customer", "group_by": ["customer_name"], "order_by": ["customer_name"], "limit": 3}
    model.script(
        Call("query", query),
        rows(f"('a', '{MARKUP}', 1), ('a', 'x', 2), ('b', '{MARKUP}', 3), ('b', 'x', 4)", "at_, kind, sold"),
        rows(f"('{MARKUP}', 1), ('x', 2)", "kind, sold"),
        Say("[[chart r1 bar]]\n[[chart r2 line]]\n[[chart r3 share]]"),
    )
    chat = visit(SALES).open()
    chat.ask("Chart them")

    expect(chat.results.first).to_contain_text("Drawn from the first 3 of")
    expect(chat.results.first.locator(".chatbot-rank-name")).to_contain_text([MARKUP])
    chat.results.nth(1).locator("circle").first.hover(force=True)
    tip = chat.results.nth(1).locator(".graph-svg-tip")
    expect(tip).to_contain_text("img src=")
    assert MARKUP in tip.text_content().replace("\u2060", "")
    expect(chat.results.last.locator(".chatbot-legend")).to_contain_text(MARKUP)
    expect(chat.results.last.locator(".donut-path")).to_have_count(2)
    expect(chat.answers.locator("img, b")).to_have_count(0)


def test_a_series_that_leaves_out_its_empty_days_is_no_line(site, chat, model):
    # Up to 200 days, the empty ones would be filled in.
    ((customer, days),) = site.sql(
        f"""select customer, count(distinct transaction_date) days {ORDERS} group by 1
        having days > 1 and datediff(curdate(), min(transaction_date)) > 200 order by days, customer limit 1""",
        TRADING.name,
    )
    theirs = [{"field": "customer", "op": "=", "value": customer}]
    model.script(orders_by("customer", "transaction_date:day", filters=theirs), Say("[[chart r1 line]]"))
    chat.ask("Chart their orders by day")
    expect(chat.results.first.get_by_role("img", name="Bar chart")).to_be_visible()
    assert len(points(chat.results.first)) == days


def test_an_overview_is_shown_as_a_table_when_a_chart_is_asked_for(chat, model):
    model.script(Call("measure", {"name": "overview"}), Say("[[chart r1 bar]]"))
    chat.ask("Chart how we are doing")
    expect(chat.results).to_contain_text("Each row is a different figure")
    expect(chat.results.get_by_role("table")).to_be_visible()
    expect(chat.results.get_by_role("img", name="Bar chart")).to_have_count(0)


def test_a_measure_charts_its_own_figures_with_labels_that_stay_apart(worker, visit, model):
    compared = {"period": "last quarter", "compare_with": "previous period"}
    model.script(
        Call("measure", {"name": "sales", "uom": "stock", "limit": 3, **compared}),
        Call("measure", {"name": "cash_forecast"}),
        Say("[[chart r1 bar]]\n[[chart r2 bar]]"),
    )
    chat = visit("controller@example.com", viewport={"width": 390, "height": 800}).open()
    chat.ask("Chart sales by item, and our cash")
    sales, forecast = chat.results.first, chat.results.last

    expect(sales.locator("figcaption")).to_have_text(["Sales by Item (USD)"])
    expect(sales.locator(".chatbot-legend li")).to_have_count(2)
    expect(forecast.locator("figcaption")).to_have_text(["Closing Cash by Date (USD)"])
    closing = points(forecast)[-1].partition(": ")[2]
    expect(forecast.locator(".chatbot-chart-note")).to_have_text(f"Closing Cash (Whole period): {closing}")
    labels = ".x.axis text:not(:empty)"
    expect(forecast.locator(labels).last).to_be_visible()
    # In one step, since the chart may draw its labels anew between two.
    places = forecast.evaluate(
        "(card, labels) => [...card.querySelectorAll(labels)].map(each => each.getBoundingClientRect().toJSON())",
        labels,
    )
    assert len(places) > 1
    assert all(before["right"] < after["left"] for before, after in pairwise(places))
