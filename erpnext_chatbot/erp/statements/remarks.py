"""Says what is known of a line that found no match, or whose amounts differ."""

from collections.abc import Iterable, Iterator

from frappe import _

from erpnext_chatbot.erp.statements.ledger import Ledger
from erpnext_chatbot.tables.statements.lines import Line, total
from erpnext_chatbot.tables.statements.matching import BY_NUMBER, Matching, look_alikes
from erpnext_chatbot.tables.statements.pairing import Match
from erpnext_chatbot.tables.statements.reconciling import Reconciliation

# A remark, and the document of ours that it is about.
Remark = tuple[str, Line | None]


def on_unmatched(done: Reconciliation, ledger: Ledger) -> dict[Line, Remark]:
    remarks: dict[Line, Remark] = {}
    for line, first in done.repeats.items():
        if line.voucher:
            remarks[line] = _("May be a duplicate of {0}.").format(first.voucher), None
        else:
            remarks[line] = _("May be a duplicate of their row {0}.").format(first.row), None
    outside = [
        line for line in ledger.lines if line.day and not (done.start or line.day) <= line.day <= done.end
    ]
    settled = []
    if not done.start:
        shown = [
            *done.only_ours,
            *(line for match in (*done.matched, *done.different) for line in match.ours),
        ]
        unpaid = {line.voucher for line in shown}
        settled = [
            line for line in ledger.lines if line.voucher not in unpaid and line.day and line.day <= done.end
        ]
    for words, ours in (
        (_("We booked it on {0}, outside the statement's dates."), outside),
        (_("It is settled in our books."), settled),
        (_("We have it as a draft."), ledger.unposted(0)),
        (_("We have cancelled it."), ledger.unposted(2)),
    ):
        for match in _matches((line for line in done.only_theirs if line not in remarks), ours):
            found = match.ours[0]
            doubt = [_("Only the amount and date say so.")] * (match.how in ("date", "date_alone"))
            other = [_("Our amount is {0}.").format(f"{total(match.ours):,f}")] * bool(match.difference)
            remarks |= dict.fromkeys(
                match.theirs, (" ".join([words.format(found.day), *doubt, *other]), found)
            )
    left = ([line for line in side if line not in remarks] for side in (done.only_theirs, done.only_ours))
    for theirs, own in look_alikes(*left):
        remarks[theirs] = _("We have the same amount under another reference."), own
        remarks[own] = (
            _("Their row {0} has the same amount under another reference.").format(theirs.row),
            None,
        )
    for line in done.only_ours:
        if line not in remarks and (words := _on_ours(line, done)):
            remarks[line] = words, None
    return remarks


def on_different(match: Match, ledger: Ledger) -> str | None:
    if match.difference and (currency := ledger.billed_in(match.ours[0])) != ledger.currency:
        return str(_("Ours was converted from {0}.").format(currency))
    if match.ours[0].withheld and match.difference == -match.ours[0].withheld:
        return str(_("The difference is the tax that we withheld."))
    return None


def _matches(theirs: Iterable[Line], ours: list[Line]) -> Iterator[Match]:
    for match in Matching(theirs, ours).in_full().matches if ours else ():
        if not match.difference or match.how in BY_NUMBER:
            yield match


def _on_ours(line: Line, done: Reconciliation) -> str | None:
    if line.kind == "payment" and line.voucher_type.endswith("Invoice"):
        return str(_("This was paid or written off on the invoice itself."))
    if done.start and line.written_on and not done.start <= line.written_on <= done.end:
        return str(_("The document is dated {0}, outside the statement's dates.").format(line.written_on))
    return None
