"""Reconciles a statement, and says each thing that was assumed on the way."""

from collections.abc import Iterator
from datetime import date

from frappe import _

from erpnext_chatbot.erp import asker, periods
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.statements import accounts, ledger, result
from erpnext_chatbot.erp.statements.brought import Brought
from erpnext_chatbot.erp.statements.ledger import GL, PAYMENT_LEDGER, Ledger
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.statements import reconciling
from erpnext_chatbot.tables.statements.reconciling import Reconciliation, SignEvidence
from erpnext_chatbot.tables.statements.statement import Statement, looks_like_one
from erpnext_chatbot.tables.table import THIS_RESULT, Choice, Column, Source, Table

_TOOL = "check_books"


def offer(table: Table) -> None:
    """Offer to reconcile a file's table, if it looks like a statement and the user may read the ledger."""
    if table.source.question or not looks_like_one(table) or not ledger.can_read():
        return
    table.source.choices.append(
        Choice(text=_("Reconcile with the books"), tool=_TOOL, arguments={"statement": THIS_RESULT})
    )
    table.source.hints.append(
        f"To compare this statement with our books, call {_TOOL} with this result as statement. It finds the"
        " party itself. Do not match the rows yourself."
    )


def run_reconciliation(
    brought: Brought, named: str | None, company: str | None, to_date: str | None
) -> Table:
    _require(GL)
    statement = brought.read()
    found = accounts.find(statement, brought.table.source.heading, named, company)
    if found.question:
        return _question(found, brought, to_date)
    [account] = found.ledgers
    if statement.currency not in (None, account.currency):
        statement = brought.read(account.currency)
    if statement.currency not in (None, account.currency):
        words = _("The statement is in {0}, but the account of {1} is kept in {2}. Ask them for one in {2}.")
        raise ToolError(words.format(statement.currency, account.party.name, account.currency))
    asked = periods.calendar_of(account.company).resolve(to_date)[1] if to_date else None
    if asked and (start := statement.start or min(statement.days, default=asked)) > asked:
        raise ToolError(_("The statement begins on {0}, so it shows no balance on {1}.").format(start, asked))
    sign, evidence = reconciling.sign_of_invoices(
        statement, account.lines, account.party.doctype == "Customer"
    )
    done = _reconciled(statement, sign, account, asked or statement.end)
    is_narrowed = account.may_hide(GL if done.start else PAYMENT_LEDGER)
    notes = [
        *[_("Warning: an AI model read the statement's lines, so check them against the file.")]
        * brought.is_typed,
        *_warnings(statement, account),
        *found.notes,
        _on_signs(statement, sign, evidence, account),
        *_on_dates(done, statement, bool(asked)),
        *lock.notes([GL]),
    ]
    source = Source(
        "reconciliation",
        _("Statement of {0}").format(account.party.name),
        account.company,
        [
            _("{0} is {1}").format(_(account.party.doctype), account.party.name),
            _("From {0} to {1}").format(done.start, done.end)
            if done.start
            else _("Open items on {0}").format(done.end),
        ],
        notes,
        narrowed=is_narrowed,
        doctypes=account.doctypes,
        inputs=[brought.handle],
        basis="file",
    )
    return result.table_of(done, account, source, bool(statement.blank or statement.in_other_currencies))


def _require(doctype: str) -> None:
    if not ledger.can_read(doctype):
        words = _(
            "To reconcile this statement, you need permission to read {0} with its parties and amounts."
        )
        raise NoAccess(words.format(_(doctype)))


def _reconciled(statement: Statement, sign: int, account: Ledger, end: date | None) -> Reconciliation:
    def as_open_items() -> Reconciliation:
        day = end or max([*statement.days, asker.today()])
        return reconciling.reconcile(statement, sign, account.open_items(day), day, is_open_items=True)

    if statement.is_open_items:
        _require(PAYMENT_LEDGER)
        return as_open_items()
    done = reconciling.reconcile(
        statement, sign, account.lines, end or max(statement.days, default=asker.today())
    )
    # A list with no opening balance may hold only what is unpaid, and not say so.
    if (
        statement.opening
        or statement.start
        or not done.difference_count
        or not ledger.can_read(PAYMENT_LEDGER)
    ):
        return done
    unpaid = as_open_items()
    is_better = unpaid.difference_count < done.difference_count and 2 * len(unpaid.matched) > len(
        done.matched
    )
    return unpaid if is_better else done


def _warnings(statement: Statement, account: Ledger) -> Iterator[str]:
    for currency, count in statement.in_other_currencies.items():
        yield _("Warning: their lines in {0} are left out ({1}), and so are their stated balances.").format(
            currency, count
        )
    if statement.blank:
        yield _("Warning: rows with a reference and no amount are left out ({0}).").format(statement.blank)
    if statement.sums:
        yield _("These rows are taken for balances or totals, and not for lines: {0}.").format(
            result.listed(map(str, statement.sums))
        )
    if statement.unsigned:
        yield _(
            "Warning: a line with no sign and no known type counts as a charge, unless it matches a credit of ours."
        )
    if account.lacks_numbers:
        yield _(
            "You may not read the references of some of our documents, so those are matched by amount and date."
        )


def _on_signs(statement: Statement, sign: int, evidence: SignEvidence, account: Ledger) -> str:
    if statement.layout.credits or statement.layout.figures[0].sides:
        written = (
            _("They write an invoice as a debit") if sign > 0 else _("They write an invoice as a credit")
        )
    else:
        written = _("They write an invoice as a plus") if sign > 0 else _("They write an invoice as a minus")
    sentences = {
        "references": _("{0}, as the lines that match by reference show."),
        "amounts": _("{0}, as the lines that match by amount and date show."),
        "words": _("{0}, as their own words for the lines show."),
        "custom": _("{0}. That is assumed, since no line shows it."),
    }
    owed = (
        _("Here, a positive amount is owed to us.")
        if account.party.doctype == "Customer"
        else _("Here, a positive amount is owed by us.")
    )
    return f"{owed} {sentences[evidence].format(written)}"


def _on_dates(done: Reconciliation, statement: Statement, is_asked: bool) -> Iterator[str]:
    if not done.start:
        yield _("It lists open items, so it is compared with what was unpaid in our books.")
    elif done.is_opening_implied:
        yield _("It states no opening balance, so one is worked back from its closing balance.")
    elif statement.opening is None and done.our_opening:
        yield _("It states no opening balance, so that counts as zero.")
    if statement.closing is None:
        yield _("It states no closing balance, so their balance is what its lines come to.")
    if not (is_asked or statement.end):
        yield _("It states no date, so our books are taken up to {0}.").format(done.end)
    if done.later:
        yield _("Their lines after {0} are left out ({1}), and taken off their balance.").format(
            done.end, done.later
        )
    yield _(
        "Our drafts and cancelled entries are left out. So is an invoice paid on the spot, unless they list it."
    )


def _question(found: accounts.Found, brought: Brought, to_date: str | None) -> Table:
    """Return the accounts that it may be, each with the call that reconciles it."""
    choices = []
    for each in found.ledgers:
        named = None if party.current() else accounts.argument_for(each.party)
        arguments = {"statement": brought.handle, "party": named, "company": each.company, "to_date": to_date}
        account = (
            each.company if party.current() else f"{_(each.party.doctype)} {each.party.name}, {each.company}"
        )
        given = {name: value for name, value in arguments.items() if value}
        choices.append(Choice(text=_("Reconcile with {0}").format(account), tool=_TOOL, arguments=given))
    source = Source(
        "query",
        _("Accounts that the statement may show"),
        doctypes=[GL],
        inputs=[brought.handle],
        basis="records",
        hints=[
            'Ask the user. Then call again with company, and with party as "Supplier: name" or "Customer: name".'
        ],
        summary=_("Nothing is reconciled yet."),
        question=found.question,
        choices=choices,
    )
    columns = [
        Column("party", _("Party"), link_column="party_type"),
        Column("party_type", _("Party Type")),
        Column("company", _("Company")),
        Column("currency", _("Currency")),
    ]
    rows = [(each.party.name, each.party.doctype, each.company, each.currency) for each in found.ledgers]
    return Table(columns, list(rows), source)
