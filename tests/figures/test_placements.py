import json
import re
from html import unescape

import pytest

from erpnext_chatbot.agent.figures import placements
from erpnext_chatbot.agent.figures.alert_terms import AlertTerms
from erpnext_chatbot.agent.figures.check import check
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.agent.figures.placements import Offer
from erpnext_chatbot.chats import rendering


def slots(text):
    html = rendering.html(text, [])
    assert "[[" not in html
    return [tuple(json.loads(unescape(slot)).values()) for slot in re.findall('data-placement="(.*?)"', html)]


@pytest.mark.parametrize(
    "text",
    [
        "[[chart r1 share]]",
        "`[[ Chart  R1  Pie ]]`",
        "- **[[chart `r1` donut]]**",
        "```\n[[pie chart r1]]\n```",
        "Here:\n[[chart: r1, share]].\nThat is all.",
        r"\[\[chart r1 share\]\]",
    ],
)
def test_spellings_of_a_placement(text):
    assert slots(text) == [("r1", "share", "", [])]


def test_columns_and_child_tables():
    text = (
        '[[chart r12 line X = "Posting Date" y=income, `net_profit`]] [[table r2_items]] [[chart r3 x=a bar]]'
    )
    assert slots(text) == [
        ("r12", "line", "posting_date", ["income", "net_profit"]),
        ("r2_items", "table", "", []),
        ("r3", "bar", "a", []),
    ]


def test_a_placement_holds_no_markup_and_no_figure():
    text = 'Up 7.\n[[graph r1 top 55 x="><img src=x>]]\n[[table]]'
    assert slots(text) == [("r1", "chart", "img_src_x", []), ("", "table", "", [])]
    assert [figure.text for figure in check(text, Evidence()).figures] == ["7"]


def test_other_brackets_stay_text():
    assert rendering.html("[[1, 2]] and [[tablets]]", []) == "<p>[[1, 2]] and [[tablets]]</p>\n"


@pytest.mark.parametrize(
    ("line", "condition", "value"),
    [
        ("[[alert r1 below 20000]]", "below", "20000"),
        ("- **[[ Alert: R1 under $20,000 ]]**.", "below", "20000"),
        ("```\n[[alert r1 < 20000.00]]\n```", "below", "20000.00"),
        ("[[alert r1 falls below 20.000,50 EUR]]", "below", "20000.50"),
        ("[[alert r1 less than -$1.5k]]", "below", "-1500"),
        ("[[alert r1 over 2000]]", "above", "2000"),
        ("[[alert r1 above 1,50,000]]", "above", "150000"),
        ("[[alert r1 above 0.125]]", "above", "0.125"),
        ("[[alert r1 above 2 million]]", "above", "2000000"),
        ("[[alert r1 above [20 000]]]", "above", "20000"),
        (r"\[\[alert r1 new\_rows\]\]", "new_rows", ""),
        ("[alert r1 has rows]", "has_rows", ""),
        ("[[alert r1 below 20000", "below", "20000"),
        ("[[alert r1 below N]]", "below", ""),
        ("[[alert r1 below 5 or 7]]", "below", ""),
        ("[[alert r1 below 1,2,3]]", "below", ""),
        ("[[alert r1 above 5 below 7]]", "", ""),
        ("[[alert r1 not below 7]]", "", ""),
        ("[[alert r1 no new rows]]", "", ""),
        ("[[alert r1 sideways 7]]", "", ""),
    ],
)
def test_an_offer_is_read_or_left_for_the_user_to_fill_in(line, condition, value):
    text = f"Cash is 7.\n{line}\nConfirm it."
    assert placements.offers(text) == [Offer("r1", "table", terms=AlertTerms(condition, value))]
    assert rendering.html(text, []) == '<p>Cash is 7.</p>\n<div data-offer="0"></div>\n<p>Confirm it.</p>\n'
    assert [figure.text for figure in check(text, Evidence()).figures] == ["7"]


def test_offers_are_numbered_once_each_and_keep_their_options():
    text = "[[alert r2 y=over_90 above 5 hourly by e-mail]] [[alert]] [[alert r2 > 5 email hourly y=over_90]]"
    terms = AlertTerms("above", "5", "over_90", "hourly", "email")
    assert placements.offers(text) == [Offer("r2", "table", terms=terms), Offer("", "table")]
    assert re.findall(r'data-offer="(\d)"', rendering.html(text, [])) == ["0", "1", "0"]
    assert placements.offers("[alert] and [[alerts]]") == []
