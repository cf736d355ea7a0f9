"""What a running balance says of its statement: the order of the rows, and the signs of their amounts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise


@dataclass(frozen=True)
class Chain:
    is_newest_first: bool
    # 1 if a positive amount raises the balance, -1 if it lowers it, and 0 if amounts are written with no sign.
    sign: int
    # True if every balance follows from the one before it.
    is_unbroken: bool


def chain(amounts: Sequence[Decimal], balances: Sequence[Decimal | None]) -> Chain | None:
    """Return how the balances follow from the amounts, or None if most of them do not."""
    rows = [
        (amount, balance) for amount, balance in zip(amounts, balances, strict=True) if balance is not None
    ]
    links: dict[tuple[bool, int], int] = {}
    for is_newest_first in (False, True):
        steps = [
            (amount, after - before)
            for (_amount, before), (amount, after) in pairwise(rows[::-1] if is_newest_first else rows)
            if amount
        ]
        for sign in (1, -1):
            links[is_newest_first, sign] = sum(step == sign * amount for amount, step in steps)
        if sign_of_most(amounts) and min(amounts) >= 0:
            links[is_newest_first, 0] = sum(abs(step) == amount for amount, step in steps)
    best = max(links, key=lambda each: (links[each], abs(each[1])))
    moves = sum(bool(amount) for amount, _balance in rows)
    return Chain(*best, links[best] >= moves - 1) if links[best] and 2 * links[best] >= moves - 1 else None


def sign_of_most(amounts: Iterable[Decimal]) -> int:
    lead = sum((amount > 0) - (amount < 0) for amount in amounts)
    return (lead > 0) - (lead < 0)
