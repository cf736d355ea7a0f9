"""The choice, among the values that a figure's number fits, of the one that its sentence is about."""

from collections.abc import Sequence

from erpnext_chatbot.agent.figures.binding import direction, signs, totals, units
from erpnext_chatbot.agent.figures.binding.calendar import Calendar
from erpnext_chatbot.agent.figures.binding.claims import Claim, Sentence
from erpnext_chatbot.agent.figures.binding.mentions import Mention, cues
from erpnext_chatbot.agent.figures.binding.rivals import Rivals
from erpnext_chatbot.agent.figures.binding.rows import Rows
from erpnext_chatbot.agent.figures.binding.subjects import COMPANY, Subject, Subjects
from erpnext_chatbot.agent.figures.matching import Match
from erpnext_chatbot.agent.figures.origin import Origin
from erpnext_chatbot.agent.figures.outputs import Shown

_LIMITING = {"limit", "exceeds", "lacks", "than", "than_after"}
_AMOUNTS = {"total", "largest", "smallest", "top"}
_PREFERENCE = ("total", "cell", "count", "note", "text", "read", "typed", "term", "worked", "filter")


class Binder:
    def __init__(
        self,
        subjects: Subjects,
        sentences: list[Sentence],
        asked: list[Mention],
        language: str | None,
        first_month: int,
    ) -> None:
        self._subjects = subjects
        self._calendar = Calendar(subjects, asked, first_month)
        self._rivals = Rivals(subjects, asked, self._calendar)
        self._rows = Rows(subjects, sentences, asked, language)
        self._language = language

    def bind(self, claim: Claim) -> tuple[Shown | None, str | None]:
        """Return the value that the figure stands for, or else why the nearest one is not it."""
        reasons = []
        # A copy says less about a value than its first place does, so it cannot overrule that.
        firsts = {each.value.origin.number for each in claim.matches if not _is_a_copy(each.value.origin)}
        matches = [
            each
            for each in claim.matches
            if not (_is_a_copy(each.value.origin) and each.value.origin.number in firsts)
        ]
        for match in sorted(matches, key=lambda match: self._rank(claim, match)):
            if not (objection := self._objection(claim, match)):
                return match.value, None
            reasons.append(f"{_described(match.value.origin)}: {objection}")
        return None, reasons[0] if reasons else None

    def may_be_of(self, claim: Claim, value: Shown) -> bool:
        """Return whether the figure's words leave it open that it is about the value's row."""
        subject = self._subjects.of(value)
        return not (
            self._rivals.objection(claim, value, subject.telling) or self._rows.stranger(claim, subject)
        )

    def may_be_among(self, claim: Claim, values: Sequence[Shown]) -> bool:
        """Return whether the figure's measure, period and company are those of any of the values."""
        return not all(
            self._rivals.objection(claim, value, {"measure", "month", "year", COMPANY} - subject.telling)
            for value in values
            for subject in [self._subjects.of(value)]
        )

    def _objection(self, claim: Claim, match: Match) -> str | None:
        value, subject = match.value, self._subjects.of(match.value)
        if not signs.agrees(claim, value, subject, self._language):
            return f"its sign is {'minus' if value.origin.number < 0 else 'plus'}"
        if value.origin.kind == "filter":
            # Nobody looked it up, so it can stand as a threshold and never as an amount.
            is_limit = (
                claim.figure.hedge in ("over", "under")
                or claim.before.endswith(" the ")
                or cues(claim.in_clause) & _LIMITING
                or (self._language != "en" and not any(each.values & _AMOUNTS for each in claim.in_clause))
            )
            return None if is_limit else "that is a filter's limit, not an amount"
        if value.origin.kind not in ("cell", "total", "count"):
            return units.objection(claim, Subject(currency=value.origin.currency), value.origin.number)
        return (
            units.objection(claim, subject, value.origin.number)
            or self._rivals.objection(claim, value)
            or self._calendar.objection(claim, value)
            or self._of_its_scope(claim, match)
            or direction.objection(claim, value, self._subjects, self._language)
        )

    def _of_its_scope(self, claim: Claim, match: Match) -> str | None:
        origin = match.value.origin
        if origin.earlier:
            return None
        if name := self._rows.outsider(claim, match.value):
            return f"you say it of {name}, which is in no result"
        if origin.kind == "cell":
            return self._rows.objection(claim, match)
        judge = totals.of_a_count if origin.kind == "count" else totals.of_a_total
        return judge(claim, match.value, self._subjects)

    def _rank(self, claim: Claim, match: Match) -> tuple[int, ...]:
        origin, subject = match.value.origin, self._subjects.of(match.value)
        named = [
            facet
            for facet in subject.telling
            if any(each.fits(subject) for each in claim.share(facet).mentions)
        ]
        measures = claim.share("measure").mentions
        return (
            origin.is_given or origin.kind == "filter",
            origin.earlier,
            -len(named),
            not match.exact,
            not any(each.fits(subject) for each in measures)
            and (origin.column or "").replace("_", " ") not in f"{claim.before} {claim.after}".lower(),
            # The total of a single row says less than its cell.
            origin.kind == "total" and match.value.output.get("row_count") == 1,
            _PREFERENCE.index(origin.kind),
        )


def _is_a_copy(origin: Origin) -> bool:
    """Return whether the value may repeat another: it is from an earlier answer, or a document's schedule or taxes."""
    return origin.earlier or (
        (origin.result or "").endswith(("_payment_schedule", "_taxes")) and origin.column != "tax_amount"
    )


def _described(origin: Origin) -> str:
    row = "all rows" if origin.kind == "total" and not origin.row else ", ".join(origin.row)
    return " ".join(
        filter(
            None,
            (
                "matches",
                origin.column or "a value",
                row and f"of {row}",
                origin.result and f"in {origin.result}",
            ),
        )
    )
