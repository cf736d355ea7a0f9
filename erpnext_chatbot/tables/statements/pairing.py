"""Takes pairs of lines out of two sides, the nearest in date first. `matching` says which may pair."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from erpnext_chatbot.tables.statements.lines import Line, total

How = Literal["reference", "variant", "description", "quoted", "parts", "date", "date_alone"]
# How many days apart two lines may be, if nothing but their amounts or a loose number ties them.
NEAR_DAYS = 10
# How many neighbours in date are tried, so that many equal lines cost no more than few.
MOST_TRIED = 8
Keys = Callable[[Line], Iterable[Hashable]]
Test = Callable[[Line, Line], bool]


@dataclass(frozen=True)
class Match:
    """One side has one line. The other has several only where it shows that line in parts."""

    theirs: tuple[Line, ...]
    ours: tuple[Line, ...]
    how: How

    @property
    def difference(self) -> Decimal:
        return total(self.ours) - total(self.theirs)


class Pairing:
    """What was paired, and what is left on each side. Lines are taken in the order of their content."""

    def __init__(self, theirs: Iterable[Line], ours: Iterable[Line]) -> None:
        self.theirs = dict.fromkeys(sorted(theirs, key=lambda line: line.order))
        self.ours = dict.fromkeys(sorted(ours, key=lambda line: line.order))
        self.matches: list[Match] = []

    def _take(self, theirs: list[Line], ours: list[Line], how: How) -> None:
        for side, lines in ((self.theirs, theirs), (self.ours, ours)):
            for line in lines:
                del side[line]
        self.matches.append(Match(tuple(theirs), tuple(ours), how))

    def _pair(self, how: How, their_keys: Keys, our_keys: Keys, days: int, test: Test | None = None) -> None:
        """Pair lines that have a key in common, the nearest in date first."""
        if not (self.theirs and self.ours):
            return
        ours = grouped(self.ours, our_keys)
        asking = {line: keys for line in self.theirs if (keys := [k for k in their_keys(line) if k in ours])}
        for key, theirs in grouped(asking, asking.__getitem__).items():
            # In a run of like lines that one side books days later, the nearest would be the next one's.
            pairs = list(zip(theirs, ours[key], strict=False))
            if len(theirs) == len(ours[key]) > 1 and all(
                len(asking[one]) == 1
                and other in self.ours
                and days_apart(one, other) <= min(days, NEAR_DAYS)
                and (not test or test(one, other))
                for one, other in pairs
            ):
                for one, other in pairs:
                    self._take([one], [other], how)
        shelves = {key: _Shelf(ours[key]) for key in {key for keys in asking.values() for key in keys}}
        for reach in sorted({min(each, days) for each in (0, 1, 3, NEAR_DAYS, days)}):
            for line, keys in asking.items():
                if line not in self.theirs:
                    continue
                near = (each for key in keys for each in shelves[key].around(line, self.ours))
                fitting = [
                    other
                    for other in near
                    if days_apart(line, other) <= reach and (not test or test(line, other))
                ]
                if fitting:
                    best = min(fitting, key=lambda other: (days_apart(line, other), other.order))
                    self._take([line], [best], how)

    def _take_parts(self, parts: list[Line], wholes: Iterable[Line], is_theirs: bool, days: int) -> None:
        side, other_side = (self.theirs, self.ours) if is_theirs else (self.ours, self.theirs)
        if len(parts) < 2 or not all(part in side for part in parts):
            return
        amount = total(parts)
        for whole in wholes:
            if whole in other_side and whole.amount == amount and days_apart(parts[0], whole) <= days:
                self._take(*((parts, [whole]) if is_theirs else ([whole], parts)), "parts")
                return


class _Shelf:
    """Our lines that share a key, by each of their dates."""

    def __init__(self, lines: list[Line]) -> None:
        dated = sorted(((day, line) for line in lines for day in line.days or [0]), key=lambda each: each[0])
        self._days, self._lines = [day for day, _ in dated], [line for _, line in dated]

    def around(self, line: Line, left: dict[Line, None]) -> list[Line]:
        """Return the nearest that are left on either side of the line's date, dropping those that are not."""
        found = []
        middle = bisect_left(self._days, min(line.days, default=0))
        for at, step in ((middle, 1), (middle - 1, -1)):
            tried = 0
            while 0 <= at < len(self._lines) and tried < MOST_TRIED:
                if self._lines[at] in left:
                    found.append(self._lines[at])
                    at, tried = at + step, tried + 1
                else:
                    del self._days[at], self._lines[at]
                    at -= step < 0
        return found


def days_apart(one: Line, other: Line) -> int:
    return min((abs(day - other_day) for day in one.days for other_day in other.days), default=0)


def grouped(lines: Iterable[Line], keys: Keys) -> dict[Hashable, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        for key in dict.fromkeys(keys(line)):
            groups[key].append(line)
    return dict(groups)
