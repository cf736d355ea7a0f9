"""Pairs their lines with ours, by the strongest evidence first. No line is used twice."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache

from erpnext_chatbot.tables.statements.lines import Line, total
from erpnext_chatbot.tables.statements.pairing import (
    MOST_TRIED,
    NEAR_DAYS,
    How,
    Keys,
    Match,
    Pairing,
    Test,
    days_apart,
    grouped,
)
from erpnext_chatbot.tables.statements.references import Number, number_of, words_with_digits

BY_NUMBER: tuple[How, ...] = ("reference", "variant", "description", "quoted")
_QUOTED_DAYS, _ANY_DAYS = 45, 10**7


class Matching(Pairing):
    def __init__(self, theirs: Iterable[Line], ours: Iterable[Line]) -> None:
        super().__init__(theirs, ours)
        # Each line that is left, and that repeats another of its side.
        self.repeats: dict[Line, Line] = {}
        self._number = cache(number_of)
        self._own = cache(lambda line: self._numbers(line.references))
        self._quoted = cache(lambda line: self._numbers(line.quoted))
        self._mentioned = cache(self._numbers_in_texts)
        # The signs of the lines for which both sides have been seen to use the same numbers.
        self._shares_numbers: set[bool] = set()

    def by_number(self) -> "Matching":
        """Pair the lines that have the same number and the same amount."""
        their_standing, our_standing = map(self._standing, (self.theirs, self.ours))

        def is_near_if_standing(one: Line, other: Line) -> bool:
            return (
                one not in their_standing or other not in our_standing or days_apart(one, other) <= NEAR_DAYS
            )

        exact = _with_amount(self._exact)
        self._pair("reference", exact, exact, _ANY_DAYS, is_near_if_standing)
        self._pair(
            "variant",
            _with_amount(lambda line: _asking(self._own(line))),
            _with_amount(lambda line: _answering(self._own(line))),
            _ANY_DAYS,
            is_near_if_standing,
        )
        self._shares_numbers = {match.ours[0].is_charge for match in self.matches}
        self._pair(
            "description",
            _with_amount(lambda line: _asking(self._mentioned(line))),
            _with_amount(lambda line: _answering(self._own(line), self._number(line.voucher))),
            _ANY_DAYS,
            lambda one, other: is_near_if_standing(one, other) and not self._are_of_one_series(one, other),
        )
        return self

    def in_full(self) -> "Matching":
        self.by_number()
        self._in_parts_by_number()
        self._pair(
            "quoted",
            _with_amount(lambda line: _asking(self._all(line))),
            _with_amount(lambda line: _answering(self._quoted(line))),
            _QUOTED_DAYS,
            self._may_be_one,
        )
        repeats = self._set_repeats_aside()
        self._with_other_amounts()
        self.by_amount_and_date(self._may_be_one)
        self._in_parts_by_day()
        self._by_quote_alone()
        self._with_tax_withheld()
        for side, line in repeats:
            side[line] = None
        return self

    def by_amount_and_date(self, test: Test | None = None) -> None:
        def keys(line: Line) -> list[Hashable]:
            return [line.amount] if line.day else []

        done = len(self.matches)
        self._pair("date", keys, keys, NEAR_DAYS, test)
        for at, match in enumerate(self.matches[done:], done):
            if self._own(match.theirs[0]) and self._own(match.ours[0]):
                self.matches[at] = Match(match.theirs, match.ours, "date_alone")

    def _standing(self, lines: Iterable[Line]) -> set[Line]:
        """Return the payments whose amount and numbers come again on other days, as a standing order's do."""
        paid = (line for line in lines if not line.is_charge)
        alike = grouped(paid, lambda line: [(line.amount, *(number.whole for number in self._own(line)))])
        return {line for group in alike.values() if len({each.day for each in group}) > 1 for line in group}

    def _numbers(self, texts: Iterable[str]) -> list[Number]:
        return list(filter(None, map(self._number, texts)))

    def _numbers_in_texts(self, line: Line) -> list[Number]:
        return self._numbers(words_with_digits(" ".join((*line.references, line.description))))

    def _all(self, line: Line) -> list[Number]:
        return [*self._own(line), *self._mentioned(line), *self._quoted(line)]

    def _exact(self, line: Line) -> list[str]:
        return [number.whole for number in (*self._own(line), self._number(line.voucher)) if number]

    def _are_of_one_series(self, theirs: Line, ours: Line) -> bool:
        """Return whether the two have different numbers of the same form, as INV-7 and INV-8 have."""
        pairs = [
            (one, other)
            for one in self._own(theirs)
            for other in self._own(ours)
            if one.series == other.series
            and (one.bare != one.whole or ours.is_charge in self._shares_numbers)
        ]
        return bool(pairs) and all(one.whole != other.whole for one, other in pairs)

    def _may_be_one(self, theirs: Line, ours: Line) -> bool:
        if {theirs.kind, ours.kind} == {"credit", "payment"} or self._are_of_one_series(theirs, ours):
            return False
        # Each side numbers a payment in its own way, while an invoice has one number.
        return not (ours.is_charge and True in self._shares_numbers and self._own(theirs) and self._own(ours))

    def _with_other_amounts(self) -> None:
        # A payment whose reference is an invoice's number shares it with all else that settles that invoice.
        every = [*self.theirs, *self.ours, *(line for match in self.matches for line in match.ours)]
        of_invoices = {number.bare for line in every if line.is_charge for number in self._own(line)}

        def own(line: Line, numbers: Iterable[Number]) -> list[Number]:
            return [number for number in numbers if line.is_charge or number.bare not in of_invoices]

        def spelled(line: Line) -> Iterator[Hashable]:
            for number in own(line, self._own(line)):
                yield from ((line.is_charge, key) for key in (number.whole, number.run_together))

        def loose(numbers: Callable[[Line], list[Number]]) -> Keys:
            return lambda line: [(line.is_charge, number.bare) for number in own(line, numbers(line))]

        def named(line: Line) -> list[Hashable]:
            name = self._number(line.voucher)
            return [(line.is_charge, key) for key in (name.whole, name.run_together)] if name else []

        def is_alike(one: Line, other: Line) -> bool:
            return {one.kind, other.kind} != {"credit", "payment"}

        def is_near_if_paid(one: Line, other: Line) -> bool:
            # Every payment of a standing order has the same reference.
            return is_alike(one, other) and (one.is_charge or days_apart(one, other) <= NEAR_DAYS)

        self._pair("reference", spelled, spelled, _ANY_DAYS, is_near_if_paid)
        self._pair("reference", spelled, named, NEAR_DAYS, is_alike)
        self._pair("variant", loose(self._own), loose(self._own), NEAR_DAYS, is_alike)
        self._pair(
            "description",
            loose(self._mentioned),
            loose(self._own),
            NEAR_DAYS,
            lambda one, other: is_alike(one, other) and not self._are_of_one_series(one, other),
        )

    def _by_quote_alone(self) -> None:
        """Pair lines of different amounts that quote a number, if no other line that is left quotes it."""

        def keys(line: Line) -> list[Hashable]:
            return [(line.is_charge, number.whole) for number in self._all(line)]

        ours = grouped(self.ours, keys)
        for key, (line, *more) in grouped(self.theirs, keys).items():
            if more or len(ours.get(key, ())) != 1:
                continue
            [other] = ours[key]
            is_free = line in self.theirs and other in self.ours
            if is_free and days_apart(line, other) <= NEAR_DAYS and self._may_be_one(line, other):
                self._take([line], [other], "quoted")

    def _in_parts_by_number(self) -> None:
        def keys(line: Line) -> list[Hashable]:
            named = filter(None, (*self._own(line), *self._mentioned(line), self._number(line.voucher)))
            return [(line.is_charge, number.bare) for number in named]

        for is_theirs in (True, False):
            wholes, parts = (self.ours, self.theirs) if is_theirs else (self.theirs, self.ours)
            by_number = grouped(wholes, keys)
            for key, group in grouped(parts, keys).items():
                if key in by_number and len(group) > 1:
                    by_amount = grouped(by_number[key], lambda line: [line.amount])
                    for lines in (group, *grouped(group, lambda line: [line.day]).values()):
                        self._take_parts(lines, by_amount.get(total(lines), ()), is_theirs, _QUOTED_DAYS)
        # They may show a payment as one line for each invoice that it settles.
        quoting = grouped(
            filter(_may_be_paid, self.theirs), lambda line: [each.bare for each in self._all(line)]
        )
        for payment in list(filter(_may_be_paid, self.ours)):
            quotes = {
                line
                for number in self._quoted(payment)
                for line in quoting.get(number.bare, ())[:MOST_TRIED]
                if line in self.theirs and days_apart(line, payment) <= NEAR_DAYS
            }
            self._take_parts(sorted(quotes, key=lambda line: line.order), [payment], True, NEAR_DAYS)

    def _in_parts_by_day(self) -> None:
        """Pair a payment with those of one day on the other side that add up to it."""
        for parts, wholes in ((self.theirs, self.ours), (self.ours, self.theirs)):
            payments = grouped(filter(_may_be_paid, wholes), lambda line: [line.amount])
            paid = [line for line in parts if line.day and _may_be_paid(line)]
            for keys in (
                lambda line: [(line.day, each) for each in line.references],
                lambda line: [line.day],
            ):
                for lines in grouped(paid, keys).values():
                    left = [line for line in lines if line in parts]
                    self._take_parts(left, payments.get(total(left), ()), parts is self.theirs, NEAR_DAYS)

    def _with_tax_withheld(self) -> None:
        """Join to a bill the line on which they credit the tax that we withheld from it."""
        by_amount = grouped(self.theirs, lambda line: [line.amount])
        for at, match in enumerate(self.matches):
            bill = match.ours[0]
            if not bill.withheld or match.difference != -bill.withheld:
                continue
            numbers = {number.bare for number in self._own(bill)}
            for line in by_amount.get(-bill.withheld, ()):
                is_named = any(number.bare in numbers for number in self._all(line))
                if line in self.theirs and (is_named or days_apart(line, bill) <= NEAR_DAYS):
                    del self.theirs[line]
                    self.matches[at] = Match((*match.theirs, line), match.ours, "parts")
                    break

    def _set_repeats_aside(self) -> list[tuple[dict[Line, None], Line]]:
        """Note the lines that repeat another, and keep a matched line's copy from pairing with a third."""

        def keys(line: Line) -> list[Hashable]:
            numbers = tuple(number.whole for number in self._own(line))
            if line.is_charge and numbers:
                return [(line.amount, numbers[0])]
            return [(line.amount, line.day, numbers, line.description)] * bool(numbers or line.description)

        aside = []
        for side, paired in (
            (self.theirs, [line for match in self.matches for line in match.theirs]),
            (self.ours, [line for match in self.matches for line in match.ours]),
        ):
            for first, *copies in grouped([*paired, *side] if side else [], keys).values():
                for copy in (each for each in copies if each in side):
                    self.repeats[copy] = first
                    aside += [(side, copy)] * (first not in side)
        for side, line in aside:
            del side[line]
        return aside


def _may_be_paid(line: Line) -> bool:
    return not line.is_charge and line.kind != "credit"


def _with_amount(keys: Keys) -> Keys:
    return lambda line: [(line.amount, key) for key in keys(line)]


def _asking(numbers: Iterable[Number]) -> Iterator[Hashable]:
    """Yield keys that meet those of `_answering` if either number is the other or its ending."""
    for number in numbers:
        yield from (number.run_together, ("all of theirs", number.bare))
        yield from (("all of ours", ending) for ending in number.endings[1:])


def _answering(numbers: Iterable[Number], internal: Number | None = None) -> Iterator[Hashable]:
    """Our own name for a bill or a payment counts only in full, since theirs may well end alike."""
    for number in numbers:
        yield from (number.run_together, ("all of ours", number.bare))
        yield from (("all of theirs", ending) for ending in number.endings)
    if internal:
        yield internal.run_together


def look_alikes(theirs: Iterable[Line], ours: Iterable[Line]) -> list[tuple[Line, Line]]:
    """Return lines that were not matched, although their amounts are equal and their dates near."""
    matching = Matching(theirs, ours)
    matching.by_amount_and_date()
    return [(match.theirs[0], match.ours[0]) for match in matching.matches]
