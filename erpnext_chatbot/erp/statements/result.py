"""Lays a reconciliation out as the bridge between the two balances, with the four groups as its children."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from frappe import _, _lt

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.erp.statements import remarks
from erpnext_chatbot.erp.statements.ledger import Ledger
from erpnext_chatbot.tables.statements.lines import Line, total
from erpnext_chatbot.tables.statements.pairing import Match
from erpnext_chatbot.tables.statements.reconciling import Reconciliation
from erpnext_chatbot.tables.table import Cell, Column, Source, Table

_HOW = {
    "reference": _lt("Reference"),
    "variant": _lt("Reference, written another way"),
    "description": _lt("Number in their description"),
    "quoted": _lt("Order or invoice that both name"),
    "parts": _lt("Several lines that add up"),
    "date": _lt("Amount and date"),
    "date_alone": _lt("Amount and date, though the references differ"),
}
_MOST_NAMED = 5
_Row = dict[str, Cell]


def table_of(done: Reconciliation, ledger: Ledger, source: Source, lacks_rows: bool) -> Table:
    """`lacks_rows` says that some of their rows could not be compared.

    `source.narrowed` says that the user's rights may hide some of the party's entries.
    """
    labels = {
        "their_balance": _("Their balance"),
        "unexplained": _("Their lines do not add up to their balance"),
        "opening": _("Difference in the opening balance"),
        "matched": _("Matched"),
        "different_amount": _("Different amount"),
        "only_theirs": _("Not among the entries that you may see") if source.narrowed else _("Only theirs"),
        "only_ours": _("Only ours"),
        "our_balance": _("Our balance, of the entries that you may see")
        if source.narrowed
        else _("Our balance"),
    }
    children = {
        name: _group(rows, ledger.currency, replace(source, name=labels[name], notes=[], hints=[]), name)
        for name, rows in _groups(done, ledger).items()
    }
    amounts = {"their_balance": done.their_balance, **done.bridge, "our_balance": done.our_balance}
    rows: list[tuple[Cell, ...]] = [
        (labels[name], len(children[name].rows) if name in children else None, amount, name)
        for name, amount in amounts.items()
        if amount or name not in ("unexplained", "opening")
    ]
    columns = [
        Column("line", _("Line")),
        Column("count", _("Count"), "integer"),
        Column("amount", _("Amount"), "money", unit=ledger.currency),
        Column("name", _("Name")),
    ]
    source = replace(
        source, summary=_summary(done, ledger, source.narrowed, lacks_rows), has_unlike_rows=True
    )
    return Table(columns, rows, source, children=children)


def money(amount: Decimal, currency: str) -> str:
    return f"{currency} {number_formats.amount_as_stated(amount)}"


def _summary(done: Reconciliation, ledger: Ledger, is_narrowed: bool, lacks_rows: bool) -> str:
    theirs, ours = (money(each, ledger.currency) for each in (done.their_balance, done.our_balance))
    difference = money(abs(done.our_balance - done.their_balance), ledger.currency)
    if done.our_balance != done.their_balance:
        words = _("The statement of {0} shows {2} on {1}, and our books show {3}: a difference of {4}.")
    elif done.difference_count:
        words = _(
            "The statement of {0} and our books both show {2} on {1}, but differences in them cancel out."
        )
    elif is_narrowed or lacks_rows:
        words = _("The statement of {0} could be compared only in part. In that, both sides show {2} on {1}.")
    else:
        words = _("The statement of {0} agrees with our books: both show {2} on {1}.")
    sentences = [words.format(ledger.party.name, done.end, theirs, ours, difference)]
    if done.only_theirs and not (done.matched or done.different):
        words = _("No line matches our entries in {0}. Check that this is the right party and company.")
        sentences.append(words.format(ledger.company))
    if lacks_rows:
        sentences.append(_("Some of their rows are left out, as the notes say."))
    if is_narrowed:
        sentences.append(
            _("Your permissions may hide some of this party's entries, so our side may be incomplete.")
        )
        counts = _("Matched: {0}. Different amount: {1}. Not found: {2}. Only ours: {3}.")
    else:
        counts = _("Matched: {0}. Different amount: {1}. Only theirs: {2}. Only ours: {3}.")
    groups = done.matched, done.different, done.only_theirs, done.only_ours
    sentences.append(counts.format(*(f"{len(group):,}" for group in groups)))
    for amount, words in (
        (done.bridge["opening"], _("The opening balances differ by {0}.")),
        (done.unexplained, _("Their own lines miss their closing balance by {0}.")),
    ):
        sentences += [words.format(money(abs(amount), ledger.currency))] * bool(amount)
    if unsure := sum(match.how == "date_alone" for match in done.matched):
        sentences.append(
            _("Matched by amount and date although their references differ: {0}.").format(unsure)
        )
    return " ".join(sentences)


def _groups(done: Reconciliation, ledger: Ledger) -> dict[str, list[_Row]]:
    said = remarks.on_unmatched(done, ledger)

    def paired(match: Match) -> _Row:
        more = {"matched_by": str(_HOW[match.how]), "remark": remarks.on_different(match, ledger)}
        if len(match.ours) > 1:
            more["remark"] = _("Our documents: {0}.").format(listed(line.voucher for line in match.ours))
        return _theirs(match.theirs) | _ours(match.ours) | more | {"effect": match.difference}

    def theirs_alone(line: Line) -> _Row:
        remark, ours = said.get(line, (None, None))
        document = {"voucher_type": ours.voucher_type, "voucher": ours.voucher} if ours else {}
        return _theirs([line]) | document | {"effect": -line.amount, "remark": remark}

    def ours_alone(line: Line) -> _Row:
        return _ours([line]) | {"effect": line.amount, "remark": said.get(line, [None])[0]}

    def largest_first(rows: Iterable[_Row]) -> list[_Row]:
        return sorted(rows, key=lambda row: -abs(Decimal(str(row["effect"]))))

    def by_date(matches: list[Match]) -> list[Match]:
        return sorted(matches, key=lambda match: match.theirs[0].order)

    return {
        "matched": list(map(paired, by_date(done.matched))),
        "different_amount": largest_first(map(paired, by_date(done.different))),
        "only_theirs": largest_first(
            map(theirs_alone, sorted(done.only_theirs, key=lambda line: line.order))
        ),
        "only_ours": largest_first(map(ours_alone, done.only_ours)),
    }


def _theirs(lines: Sequence[Line]) -> _Row:
    return {
        "their_reference": listed(text for line in lines for text in (*line.references, *line.quoted)),
        "their_date": _first_day(lines),
        "their_amount": total(lines),
        "their_description": listed(line.description for line in lines),
        "their_row": listed(str(line.row) for line in lines),
    }


def _ours(lines: Sequence[Line]) -> _Row:
    return {
        "voucher_type": lines[0].voucher_type,
        "voucher": lines[0].voucher,
        "our_reference": listed(text for line in lines for text in line.references or [line.voucher]),
        "our_date": _first_day(lines),
        "our_amount": total(lines),
    }


def _first_day(lines: Sequence[Line]) -> date | None:
    return min((line.day for line in lines if line.day), default=None)


def listed(texts: Iterable[str]) -> str | None:
    distinct = list(dict.fromkeys(filter(None, texts)))
    return ", ".join(distinct[:_MOST_NAMED] + ["…"] * (len(distinct) > _MOST_NAMED)) or None


def _group(rows: list[_Row], currency: str, source: Source, name: str) -> Table:
    theirs = [
        Column("their_reference", _("Their Reference")),
        Column("their_date", _("Their Date"), "date"),
        Column("their_amount", _("Their Amount"), "money", unit=currency),
    ]
    ours = [
        Column("our_reference", _("Our Reference")),
        Column("our_date", _("Our Date"), "date"),
        Column("our_amount", _("Our Amount"), "money", unit=currency),
    ]
    effect = Column("effect", _("Effect"), "money", unit=currency)
    voucher = Column("voucher", _("Our Document"), link_column="voucher_type")
    how, remark = Column("matched_by", _("Matched By")), Column("remark", _("Remark"))
    about = [Column("their_description", _("Their Description")), Column("their_row", _("Their Row"))]
    columns = {
        "matched": [*theirs, *ours, voucher, how, remark, *about],
        "different_amount": [*theirs, *ours, effect, voucher, how, remark, *about],
        "only_theirs": [*theirs, effect, remark, voucher, *about],
        "only_ours": [*ours, effect, voucher, remark],
    }[name] + [Column("voucher_type", _("Document Type"))]
    totals: _Row = {
        column.name: sum((Decimal(str(row[column.name])) for row in rows), Decimal(0))
        for column in columns
        if column.type == "money"
    }
    cells = [tuple(row.get(column.name) for column in columns) for row in rows]
    return Table(columns, cells, source, [totals] if rows else [])
