"""Which digits are figures, and what they are worth."""

import random
import subprocess
import sys

import pytest
from cases import evidence_of

from erpnext_chatbot.agent.figures.check import check


@pytest.mark.parametrize(
    "text",
    [
        "On 2026-03-09, 09/03/2026, 9.3.26, 9 March, March 9, 2026, 09-Mar-26 and from 1 to 15 May",
        "vom 1.3. bis 15. März, le 1er août, el 9 de marzo, 2026年3月9日, ٩ مارس ٢٠٢٦",
        "At 14:30, 14:30:05 or 3 pm in 2025, 2025-26, FY25, FY 25, 03/2026, Q3 '25 and 2026-Q1",
        "ACC-SINV-2026-00035, SO/2026/12, PKG-12, r1, r12_items, #4711, 00035, A4, 3D and 7-Eleven",
        "The 1st, 22nd and 3º, in step 4 of version 15 (v15.85.0), among the top 5",
        "The last 30 days, a 90-day term, the past 12 months, the 31-60 bucket",
        "1. One\n2. Two\n\n## 3. Three\n\nEither (1) this or (2) that",
        "[[table r1]]\n\n[[chart r1 bar x=month top=10]]",
        "```sql\nselect 1234 limit 10\n```",
        "Write to sales24@example.com or see https://example.com/a/123",
    ],
)
def test_these_digits_are_no_figures(text):
    assert check(text, evidence_of()).figures == ()


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("We sold $2026 worth", "$2026"),
        ("We sold 2,026 cups", "2,026"),
        ("In July 17 invoices were late", "17"),
        ("It is 45 days late", "45"),
        ("In Q3 120 orders came", "120"),
        ("42.", "42"),
        ("It is `1,234`", "1,234"),
        ("```\nTotal 1,234\n```", "1,234"),
        ("It is **1.2** million", "1.2 million"),
        ("It is 1&#44;234", "1,234"),
        ("It is USD-1,234", "USD-1,234"),
        ("It is 24,3540.06", "24,3540.06"),
        ("We hold 12kg", "12"),
        ("[[note 1,234]]", "1,234"),
        ("Sales in March 1,200 and more", "1,200"),
        ("It is 1 000 045", "1 000 045"),
        ("It is 0.05", "0.05"),
    ],
)
def test_a_figure_cannot_hide(text, figure):
    assert check(text, evidence_of()).unverified == [figure]


@pytest.mark.parametrize(
    "text",
    [
        *("12,345,678.90", "1,23,45,678.9", "12.345.678,90 €", "12\u202f345\u202f678,9", "12’345’678.90"),
        *("١٢٬٣٤٥٬٦٧٨٫٩٠", "१,२३,४५,६७८.९", "１２３４５６７８.９", "EUR12345679", "€12.3M", "12,35 Mio. €"),
        *(
            "1.23 crore",
            "123.46 lakh",
            "1 crore 23 lakh",
            "1234.6万",
            "1234万5679",
            "0.012bn",
            "12 millones de euros",
        ),
        *("about 12,300,000", "over 12.3M", "nearly 12.4M", "between 12.3 and 12.35M"),
    ],
)
def test_spellings_of_one_amount_match(text):
    checked = check(f"It comes to {text}", evidence_of({"amount (EUR)": "12345678.9"}))
    assert {figure.origin and figure.origin.value for figure in checked.figures} == {"12345678.9"}


@pytest.mark.parametrize(
    "text",
    [
        *("12,345,678.80", "12,345,678", "12,345,000", "12.4M", "12.30M", "12.3K", "12.3 crore", "12.3%"),
        *("about 10,000,000", "over 12.4M", "under 12.3M", "$12.3M", "12,345,678.90 GBP"),
    ],
)
def test_rounding_holds_only_at_the_precision_written(text):
    assert len(check(f"It comes to {text}", evidence_of({"amount (EUR)": "12345678.9"})).unverified) == 1


def test_the_answers_other_numbers_settle_the_decimal_mark():
    evidence = evidence_of({"qty": "1234", "rate": "5.25"})
    assert check("1.234 at 5,25", evidence).unverified == []
    assert check("1.234 at 5.25", evidence).unverified == ["1.234"]


def test_no_text_breaks_the_check():
    rng = random.Random(1)
    bits = [
        *"0123456789" * 3,
        *".,' -–()%$€万|*`\n\0\u200f٫",
        "9" * 60,
        " M",
        "USD",
        "|-|-|\n",
        " about ",
        "1. ",
    ]
    for _ in range(400):
        text, question, cell = ("".join(rng.choices(bits, k=40)) for _ in range(3))
        evidence = evidence_of({"rows": [{"name": cell, "value": "1"}]}, question=question)
        assert all(figure.text for figure in check(text, evidence).figures)


def test_the_check_loads_no_heavy_library():
    code = "import sys, erpnext_chatbot.agent.figures.check; print({'agents', 'litellm', 'frappe', 'sqlglot'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
