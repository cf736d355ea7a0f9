"""Retakes the README's pictures: ./scripts/screenshots. The model is scripted; every figure comes from the site."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from erpnext_chatbot.demo.books.users import CONTROLLER
from erpnext_chatbot.tests.loopback import Call, Say

IMAGES = Path(__file__).parents[2] / "docs" / "images"


@pytest.fixture
def desk(site, provider, worker, visit):
    # The page names the model that wrote an answer.
    with site.configured(chatbot_providers=[provider.provider() | {"model": "gemini/scripted-model"}]):
        yield visit(CONTROLLER.email, viewport={"width": 1360, "height": 920})


def dollars(value):
    return f"${Decimal(value):,.2f}"


def shoot(desk, name):
    # Charts grow into place.
    desk.page.wait_for_timeout(1500)
    desk.page.screenshot(path=IMAGES / f"{name}.png")


def test_an_answer_with_a_checked_figure(desk, model):
    def words(output):
        result = json.loads(output)
        (first, most), (second, next_most) = [(row[0], row[-1]) for row in result["rows"][:2]]
        return (
            f"**{first}** bought the most this fiscal year, **{dollars(most)}**, ahead of {second} at"
            f" {dollars(next_most)}. Sales to all customers were {dollars(result['totals_of_all'][0]['sales'])},"
            " net of tax and returns.\n\n[[chart r1 bar]]\n\n[[table r1]]"
        )

    model.script(Call("measure", {"name": "sales", "group_by": ["customer"], "limit": 5}), Say(words))
    desk.page.set_viewport_size({"width": 1360, "height": 1260})
    desk.open().ask("Who are our five best customers this year?")
    desk.answers.locator(".chatbot-figure").last.hover()
    expect(desk.page.get_by_role("tooltip")).to_be_visible()
    shoot(desk, "answer")


def test_the_side_panel_over_a_form(desk, model):
    def words(output):
        overdue = json.loads(output)["totals_of_all"][0]["overdue_receivables"]
        return f"Yes. Summit Hotels has **{dollars(overdue)}** overdue."

    only = [{"field": "customer", "value": "Summit Hotels"}]
    model.script(
        Call("measure", {"name": "overdue_receivables", "filters": only, "group_by": ["invoice"]}), Say(words)
    )
    desk.page.goto("/app/customer/Summit Hotels")
    desk.page.get_by_role("button", name="Ask the chatbot").click()
    desk.ask("Is this customer late on anything?")
    expect(desk.answers).to_contain_text("overdue")
    shoot(desk, "side-panel")


def test_a_party_chat(desk):
    desk.page.set_viewport_size({"width": 1360, "height": 800})
    desk.open().list.get_by_role("button", name="New party chat").click()
    chooser = desk.page.get_by_role("dialog", name="New party chat")
    chooser.get_by_role("searchbox").fill("summit")
    chooser.get_by_role("button", name="Summit Hotels").click()
    desk.button("Which invoices are still open?").click()
    expect(desk.answers).to_contain_text("The open balance is")
    shoot(desk, "party-chat")
