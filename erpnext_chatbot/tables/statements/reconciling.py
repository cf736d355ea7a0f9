"""Sets a statement against our ledger, and bridges their balance to ours."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from erpnext_chatbot.tables.statements import running
from erpnext_chatbot.tables.statements.lines import Line, total
from erpnext_chatbot.tables.statements.matching import Matching
from erpnext_chatbot.tables.statements.pairing import Match
from erpnext_chatbot.tables.statements.statement import Statement

SignEvidence = Literal["references", "amounts", "words", "custom"]
_SAMPLE = 300
# How long before its first line a statement that states no period may begin.
_MOST_DAYS_BEFORE = 62


@dataclass
class Reconciliation:
    # None for open items, which have no opening balance.
    start: date | None
    end: date
    their_opening: Decimal
    their_balance: Decimal
    our_opening: Decimal
    our_balance: Decimal
    # What their opening balance and lines come to, less their closing balance.
    unexplained: Decimal
    matched: list[Match]
    different: list[Match]
    only_theirs: list[Line]
    only_ours: list[Line]
    repeats: dict[Line, Line]
    # How many of their lines are dated after the end.
    later: int = 0
    # True if it states no opening balance, so that one was worked back from its closing balance.
    is_opening_implied: bool = False

    @property
    def bridge(self) -> dict[str, Decimal]:
        """Return the steps that lead from their balance to ours."""
        return {
            "unexplained": self.unexplained,
            "opening": self.our_opening - self.their_opening,
            "matched": Decimal(0),
            "different_amount": sum((match.difference for match in self.different), Decimal(0)),
            "only_theirs": -total(self.only_theirs),
            "only_ours": total(self.only_ours),
        }

    @property
    def difference_count(self) -> int:
        lines = len(self.different) + len(self.only_theirs) + len(self.only_ours)
        return lines + bool(self.unexplained) + (self.our_opening != self.their_opening)


def sample(lines: Sequence[Line]) -> list[Line]:
    """Return enough lines to judge by, the same ones in whatever order they come."""
    return sorted(lines, key=lambda line: line.order)[:: len(lines) // _SAMPLE + 1]


def turned(lines: Sequence[Line], sign: int) -> list[Line]:
    return [replace(line, amount=-line.amount) for line in lines] if sign < 0 else list(lines)


def like_in_amount(ours: Sequence[Line], theirs: Sequence[Line]) -> list[Line]:
    amounts = {abs(line.amount) for line in theirs}
    return [line for line in ours if abs(line.amount) in amounts]


def sign_of_invoices(
    statement: Statement, ours: Sequence[Line], is_customers: bool
) -> tuple[int, SignEvidence]:
    """Return 1 if the statement writes an invoice as a debit or a plus, or else -1, and what shows it."""
    lines = sample([line for line in statement.lines if line.row not in statement.unsigned])
    ours = like_in_amount(ours, lines)
    tried = {sign: Matching(turned(lines, sign), ours).by_number() for sign in (1, -1)}
    if lead := len(tried[1].matches) - len(tried[-1].matches):
        return (1 if lead > 0 else -1), "references"
    if sign := running.sign_of_most(
        line.amount if line.kind == "invoice" else -line.amount for line in lines if line.kind
    ):
        return sign, "words"
    counts = {
        sign: sum(not match.difference for match in Matching(turned(lines, sign), ours).in_full().matches)
        for sign in (1, -1)
    }
    if lead := counts[1] - counts[-1]:
        return (1 if lead > 0 else -1), "amounts"
    if statement.layout.credits:
        # In a customer's own books, our invoice is a credit.
        return (-1 if is_customers else 1), "custom"
    return running.sign_of_most(line.amount for line in lines) or 1, "custom"


def reconcile(
    statement: Statement, sign: int, ours: Sequence[Line], end: date, is_open_items: bool = False
) -> Reconciliation:
    """`ours` is the party's whole ledger, or for open items what was unpaid at the end."""
    lines = _signed_by_ours(turned(statement.lines, sign), statement.unsigned, ours)
    theirs = [line for line in lines if not line.day or line.day <= end]
    ours = [line for line in ours if line.day and line.day <= end]
    moved = total(lines)
    first = min([*statement.days, end + timedelta(1)])
    openings = _readings(statement.opening or Decimal(0), statement.opening_signs, sign)
    closings = (
        {} if statement.closing is None else _readings(statement.closing, statement.closing_signs, sign)
    )
    is_open_ended = statement.opening is None and moved not in closings
    implied = {each - moved: True for each, is_likely in closings.items() if is_likely and is_open_ended}
    likely = [each for each, is_likely in (openings | implied).items() if is_likely]
    start = None if is_open_items else _start(statement.start, first, likely, ours)
    our_opening = total(line for line in ours if start and line.day and line.day < start)
    is_implied = bool(implied and our_opening)
    # Their own sums decide between the readings, and then what they wrote. Our books come last.
    *_reasons, opening, closing = min(
        (bool(gap), 2 - is_likely - is_also, gap + abs(our_opening - opening), opening, closing)
        for opening, is_likely in (implied if is_implied else openings).items()
        for closing, is_also in (closings or {opening + moved: True}).items()
        for gap in [abs(opening + moved - closing)]
    )
    within = [line for line in ours if not start or (line.day and line.day >= start)]
    matching = Matching(theirs, within).in_full()
    return Reconciliation(
        start,
        end,
        opening,
        closing - moved + total(theirs),
        our_opening,
        total(ours),
        opening + moved - closing,
        [match for match in matching.matches if not match.difference],
        [match for match in matching.matches if match.difference],
        list(matching.theirs),
        _one_line_a_voucher(list(matching.ours)),
        matching.repeats,
        len(lines) - len(theirs),
        is_implied,
    )


def _readings(balance: Decimal, signs: tuple[int, ...], sign: int) -> dict[Decimal, bool]:
    """Return a stated balance with either sign, and whether that is how the statement writes it."""
    likely = [each * sign * balance for each in signs or (1, sign)]
    return {each + 0: each in likely for each in (balance, -balance)}


def _start(stated: date | None, first: date, openings: list[Decimal], ours: Sequence[Line]) -> date:
    """Return the stated start, or the last day up to their first line's when our balance was their opening one."""
    if stated:
        # Some date a balance by the last day that it includes.
        days = [stated, stated + timedelta(stated < first)]
        fitting = (
            day for day in days if total(each for each in ours if each.day and each.day < day) in openings
        )
        return next(fitting, stated)
    before: dict[date, Decimal] = defaultdict(Decimal)
    for line in ours:
        if line.day and line.day < first:
            before[line.day] += line.amount
    day, balance = first, sum(before.values(), Decimal(0))
    for earlier in sorted(before, reverse=True):
        if balance in openings or (first - earlier).days > _MOST_DAYS_BEFORE:
            break
        day, balance = earlier, balance - before[earlier]
    return day if balance in openings else first


def _signed_by_ours(lines: list[Line], unsigned: set[int], ours: Sequence[Line]) -> list[Line]:
    """Count a line of no sign and no known type as a charge, unless it is a reduction in our books."""
    if not unsigned:
        return lines
    left = Matching(lines, ours).in_full()
    doubtful = {replace(line, amount=-line.amount): line for line in left.theirs if line.row in unsigned}
    matches = Matching(doubtful, left.ours).in_full().matches
    reductions = {doubtful[line]: line for match in matches if not match.difference for line in match.theirs}
    return [reductions.get(line, line) for line in lines]


def _one_line_a_voucher(lines: list[Line]) -> list[Line]:
    """Join an invoice to what was paid on it at once. If that settles it, a statement need not show it."""
    joined: dict[object, Line] = {}
    for line in sorted(lines, key=lambda line: line.kind == "payment"):
        key = (line.voucher_type, line.voucher, line.day) if line.voucher else line
        joined[key] = replace(joined[key], amount=joined[key].amount + line.amount) if key in joined else line
    return sorted((line for line in joined.values() if line.amount), key=lambda line: line.order)
