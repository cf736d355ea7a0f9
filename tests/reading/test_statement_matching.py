"""Pairing a statement's lines with ours, and the bridge between the two balances."""

import random
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from erpnext_chatbot.tables.statements import pairing
from erpnext_chatbot.tables.statements.columns import Layout
from erpnext_chatbot.tables.statements.lines import Line, total
from erpnext_chatbot.tables.statements.matching import Matching
from erpnext_chatbot.tables.statements.reconciling import reconcile
from erpnext_chatbot.tables.statements.statement import Statement

FIRST = date(2025, 3, 1)


def line(amount, reference="", day=0, **more):
    return Line(FIRST + timedelta(day), Decimal(amount), (reference,) if reference else (), **more)


def outcome(theirs, ours):
    """Return each match as the places of its lines, how it was made and its difference."""
    return sorted(
        (
            sorted(map(theirs.index, each.theirs)),
            sorted(map(ours.index, each.ours)),
            each.how,
            each.difference,
        )
        for each in Matching(theirs, ours).in_full().matches
    )


@pytest.mark.parametrize(
    ("written", "how"),
    [
        ("INV-2025-0042", "reference"),
        ("inv 2025/42", "reference"),
        ("INV20250042", "variant"),
        ("2025-0042", "variant"),
        ("RE 2025.42", "variant"),
        ("0042", "variant"),
        ("ACC-PINV-7", "reference"),
    ],
)
def test_a_number_matches_in_its_ordinary_spellings_however_far_the_dates_are(written, how):
    ours = [line(100, "INV-2025-0041", 60), line(100, "INV-2025-0042", voucher="ACC-PINV-7")]
    assert outcome([line(100, written, 60)], ours) == [([0], [1], how, 0)]


def test_a_number_is_found_in_a_description():
    theirs = [
        line(100, description="Beans 2025-03-01, your bill no. 4711.", day=30),
        line(7, description="See 4712"),
    ]
    ours = [line(100, "INV-4711"), line(9, "INV-4712")]
    assert outcome(theirs, ours) == [([0], [0], "description", 0), ([1], [1], "description", 2)]


@pytest.mark.parametrize(
    ("theirs", "ours"), [("INV-8", "INV-9"), ("INV-2024-8", "INV-2025-8"), ("8-A", "8-B")]
)
def test_other_numbers_with_the_same_amount_are_no_silent_match(theirs, ours):
    assert [each[2] for each in outcome([line(50, theirs)], [line(50, ours)])] in ([], ["date_alone"])
    assert len(outcome([line(50, theirs), line(1, "77")], [line(50, ours), line(1, "77")])) == 1


def test_their_number_is_not_taken_for_our_own_name_that_ends_alike():
    assert outcome([line(50, "ACC-SINV-2025-12")], [line(70, "B-9", voucher="ACC-PINV-2025-12")]) == []
    assert outcome([line(50, "PINV12")], [line(70, voucher="PINV-12")]) == [([0], [0], "reference", 20)]


def test_payments_that_each_side_numbers_in_its_own_way_match_by_date_and_say_so():
    ours = [line(-50, "TRF-1", 3, kind="payment"), line(-60, day=11), line(-70, day=2)]
    theirs = [line(-50, "RCPT-9"), line(-60), line(-70)]
    assert outcome(theirs, ours) == [([0], [0], "date_alone", 0), ([2], [2], "date", 0)]


def test_a_payment_that_quotes_an_invoice_is_not_that_invoice_nor_its_credit_note():
    theirs = [line(-100, "INV-1", kind="payment"), line(-30, "INV-1", kind="credit")]
    assert outcome(theirs, [line(100, "INV-1")]) == []
    ours = [line(100, "INV-1"), line(-100, "TRF-5", 20, quoted=("INV-1",), kind="payment")]
    assert outcome(theirs, ours) == [([0], [1], "quoted", 0)]


@pytest.mark.parametrize("references", [("CHQ 88", "CHQ 88"), ("INV-1", "INV-2"), ("", "")])
def test_one_payment_that_they_split_is_one_match(references):
    theirs = [line(-60, references[0]), line(-40, references[1]), line(-5, "X-3", 1)]
    ours = [line(-100, "88", 2, quoted=("INV-1", "INV-2"), kind="payment")]
    assert outcome(theirs, ours) == [([0, 1], [0], "parts", 0)]


def test_our_payments_of_one_day_may_be_one_receipt_of_theirs():
    ours = [line(-60, "TRF-1", kind="payment"), line(-40, "TRF-2")]
    assert outcome([line(-100, "RCPT-9", 2)], ours) == [([0], [0, 1], "parts", 0)]


def test_a_standing_order_that_each_side_lacks_in_another_month_is_two_differences():
    theirs, ours = ([line(-50, "SO-7", day) for day in days] for days in ((1, 91), (0, 30)))
    assert outcome(theirs, ours) == [([0], [0], "reference", 0)]


def test_tax_that_we_withheld_joins_its_bill_and_another_credit_does_not():
    theirs = [line(1000, "INV-1"), line(-100, description="TDS on INV-1", day=25)]
    assert outcome(theirs, [line(900, "INV-1", withheld=Decimal(100))]) == [([0, 1], [0], "parts", 0)]
    assert outcome(theirs, [line(900, "INV-1")]) == [([0], [0], "reference", -100)]


def test_a_duplicate_on_either_side_is_left_over_and_pairs_with_nothing_else():
    twice, once = [line(80, "INV-1"), line(80, "inv 1", 1)], [line(80, "INV-1"), line(80, day=1)]
    for done in (Matching(twice, once).in_full(), Matching(once, twice).in_full()):
        assert (len(done.matches), done.repeats) == (1, {twice[1]: twice[0]})
        assert {*done.theirs, *done.ours} == {twice[1], once[1]}


def test_weekly_payments_that_they_book_days_later_all_match():
    theirs, ours = ([line(-20, day=7 * week + lag) for week in range(6)] for lag in (5, 0))
    assert outcome(theirs, ours) == [([at], [at], "date", 0) for at in range(6)]


def _any_lines(chance, are_ours):
    return [
        line(
            chance.choice(["-100", "-60", "-40", "40", "99.99", "100", "0.005"]),
            chance.choice(["", "", "INV-1", "inv 01", "INV-2", "2", "CHQ 7"]),
            chance.randrange(-20, 50),
            kind=chance.choice([None, "invoice", "payment", "credit"]),
            **{"voucher": f"V-{at}", "quoted": ("INV-1",) * (at % 2), "withheld": Decimal(60 * (at % 3 == 0))}
            if are_ours
            else {"row": at + 1, "description": chance.choice(["", "for INV-2"])},
        )
        for at in range(chance.randrange(14))
    ]


def test_the_bridge_always_closes_and_every_line_is_in_one_group_in_any_order():
    for seed in range(1500):
        chance = random.Random(seed)
        theirs, ours = _any_lines(chance, False), _any_lines(chance, True)
        opening, closing = (chance.choice([None, Decimal(0), Decimal("140.5")]) for _ in range(2))
        statement = Statement(theirs, Layout(), opening, closing, start=chance.choice([None, FIRST]))
        end, is_open = FIRST + timedelta(chance.choice([30, 60])), chance.random() < 0.2
        done = reconcile(statement, 1, ours, end, is_open)
        assert done.our_balance == total(each for each in ours if each.day <= end)
        assert done.their_balance + sum(done.bridge.values()) == done.our_balance, seed
        pairs = [*done.matched, *done.different]
        rows = [each.row for each in (*done.only_theirs, *(one for pair in pairs for one in pair.theirs))]
        assert sorted(rows) == [each.row for each in theirs if each.day <= end], seed
        used = [*done.only_ours, *(one for pair in pairs for one in pair.ours)]
        assert sorted(map(ours.index, used)) == [
            at for at, each in enumerate(ours) if (done.start or date.min) <= each.day <= end
        ], seed
        mixed = replace(statement, lines=chance.sample(theirs, len(theirs)))
        assert reconcile(mixed, 1, chance.sample(ours, len(ours)), end, is_open) == done, seed


@pytest.mark.parametrize("reference", ["INV-{}", "{}/2025", "SAME-1", ""])
def test_the_work_grows_with_the_lines_and_not_with_their_square(reference, monkeypatch):
    compared, days_apart = [], pairing.days_apart
    monkeypatch.setattr(pairing, "days_apart", lambda *pair: compared.append(1) or days_apart(*pair))
    ours = [line(25, reference.format(at + 1), at % 3, voucher=f"V{at}") for at in range(2000)]
    theirs = [line(25, reference.format(at + 1), at % 3 + 1, row=at) for at in range(1990)]
    assert len(Matching(theirs, ours).in_full().matches) == 1990
    assert len(compared) < 100 * len(ours)
