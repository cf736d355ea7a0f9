"""Finds whose account a statement shows, and in which company. A near match is only ever offered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from frappe import _

from erpnext_chatbot.erp import access, asker
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.access.party import PARTY_TYPES, Party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.statements import ledger
from erpnext_chatbot.erp.statements.ledger import GL, INVOICES, Ledger
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.spelling import is_same_name, name_words
from erpnext_chatbot.tables.statements import reconciling
from erpnext_chatbot.tables.statements.lines import Line
from erpnext_chatbot.tables.statements.matching import Matching
from erpnext_chatbot.tables.statements.references import number_of, words_with_digits
from erpnext_chatbot.tables.statements.statement import Statement

_MOST = 5
_BILL = INVOICES["Supplier"]
# A line scores for its number, and again for its amount. A few lines can be alike by chance.
_SURE_SCORE = 12
_TYPED = re.compile(r"(customer|supplier)\s*:\s*(.+)", re.IGNORECASE)
# What parts a name from the words around it in a heading, as in "Statement from Acme Ltd, Leeds".
_BETWEEN = re.compile(
    r"[:|·;,\t()]| [-\u2013\u2014] |\b(?:for|from|of|to|statement|account)\b", re.IGNORECASE
)


@dataclass
class Found:
    """The one account, or else a question with the accounts that it may be."""

    ledgers: list[Ledger]
    notes: list[str] = field(default_factory=list)
    question: str | None = None


def argument_for(one: Party) -> str:
    return f"{one.doctype}: {one.name}"


def find(statement: Statement, heading: list[str], named: str | None, company: str | None) -> Found:
    company = defaults.named_company(company)
    company = None if company == asker.ALL_COMPANIES else company
    lines, locked = reconciling.sample(statement.lines), party.current()

    def accounts(parties: list[Party]) -> list[Ledger]:
        return [each for each in ledger.accounts_of(parties) if company in (None, each.company)]

    if not (named or locked):
        return _by_evidence(statement, lines, heading, accounts(_of_documents(lines)), accounts(_in(heading)))
    parties, is_exact = _named(named) if named else (list(filter(None, [locked])), True)
    ledgers = accounts(parties) or _empty(parties, company, statement.currency)
    if not is_exact:
        question = _("No customer or supplier is named {0}. Is it one of these?").format(named)
        return Found(ledgers, question=question)
    return _among(ledgers, statement, lines, heading)


def _named(text: str) -> tuple[list[Party], bool]:
    """Return the parties of exactly this name, or else the nearest."""
    typed = _TYPED.fullmatch(text)
    doctypes, text = ([typed[1].title()], typed[2]) if typed else (list(PARTY_TYPES), text)
    exact: list[Party] = []
    near: list[Party] = []
    for doctype in doctypes:
        if not access.can_read(doctype):
            # The ledger shows its parties' names to a user who may not open their records.
            tests = [sql.is_in("g.party_type", [doctype]), sql.is_in("g.party", [text])]
            names = [name for (name,) in ledger.select(GL, "g", "distinct g.party", tests)]
            exact += [Party(doctype, name) for name in names if is_same_name(name, text)]
        elif name := record_names.exact(doctype, text):
            exact.append(Party(doctype, name))
        else:
            for name, title in record_names.search(doctype, text)[:_MOST]:
                is_same = is_same_name(text, name) or is_same_name(text, title or name)
                (exact if is_same else near).append(Party(doctype, name))
    if not exact and (locked := party.current()):
        raise lock.refuse(locked, "it can reconcile only that party's statement")
    if not (exact or near):
        raise ToolError(_("No customer or supplier that you may see is named {0}.").format(text))
    return exact or near, bool(exact)


def _empty(parties: list[Party], company: str | None, currency: str | None) -> list[Ledger]:
    """Return accounts for parties with no entry yet, whose first bills may be on the statement."""
    companies = asker.companies()
    if not (company := company or asker.default_company(companies)) or company not in companies:
        raise ToolError(_("This party has no entries that you may see. Say which company it deals with."))
    return [Ledger(each, company, currency or companies[company]) for each in parties]


def _among(ledgers: list[Ledger], statement: Statement, lines: list[Line], heading: list[str]) -> Found:
    """Choose among the accounts of a name that is both a customer and a supplier, or has several companies."""
    if len(ledgers) == 1:
        return Found(ledgers)
    fitting = [each for each in ledgers if each.currency == statement.currency] or ledgers
    if len(fitting) == 1:
        return Found(fitting, [_("Of this party's accounts, this is the one in the statement's currency.")])
    if best := _clear_lead({each: _matches(lines, each, by_number=False) for each in fitting}):
        return Found(
            [best], [_("Of this party's accounts, this is the one that the statement's lines match.")]
        )
    if len(titled := [each for each in fitting if _is_named(each.company, heading)]) == 1:
        return Found(
            titled, [_("Of this party's accounts, this is the one whose company the heading names.")]
        )
    return Found(fitting, question=_("Which of these accounts does the statement show?"))


def _by_evidence(
    statement: Statement, lines: list[Line], heading: list[str], likely: list[Ledger], titled: list[Ledger]
) -> Found:
    scores = {each: _matches(lines, each, by_number=True) for each in dict.fromkeys([*likely, *titled])}
    exact = [each for each in titled if any(_is_named(name, heading) for name in _names_of(each.party))]
    if (best := _clear_lead(scores)) and scores[best] >= min(len(lines) / 2, _SURE_SCORE):
        notes = [_("The party is the one whose documents the statement's references name.")]
        if exact and best.party not in (each.party for each in exact):
            notes.append(_("Warning: the statement's heading names {0}.").format(exact[0].party.name))
        return Found([best], notes)
    if len({each.party.name for each in exact}) == 1:
        found = _among(exact, statement, lines, heading)
        found.notes.insert(0, _("The party is the one that the statement's heading names."))
        return found
    offered = [each for each in scores if scores[each] or each in titled or _matches(lines, each, False)]
    if not offered:
        raise ToolError(
            _(
                "Neither its references nor its heading tell whose statement this is. Name the supplier or"
                " customer, or bring it to a chat with that party. For a bank's statement, use the Bank"
                " Reconciliation Tool in ERPNext."
            )
        )
    question = _("Whose statement is this?")
    if len({each.party for each in offered if scores[each]}) > 1:
        question = _(
            "Its lines name documents of several parties. Whose statement is it? For a bank's statement, use"
            " the Bank Reconciliation Tool in ERPNext."
        )
    return Found(sorted(offered, key=lambda each: -scores[each]), question=question)


def _matches(lines: list[Line], account: Ledger, by_number: bool) -> int:
    ours = reconciling.like_in_amount(account.lines, lines)
    tried = (Matching(reconciling.turned(lines, sign), ours) for sign in (1, -1))
    found = (each.by_number() if by_number else each.in_full() for each in tried)
    equal = max(sum(not match.difference for match in each.matches) for each in found)
    own = [text for line in account.lines for text in (*line.references, line.voucher)]
    return equal + len(_telling(text for line in lines for text in line.references) & _telling(own))


def _telling(references: Iterable[str]) -> set[str]:
    """Return the numbers that are too long for two parties to share by chance, whatever their amounts."""
    numbers = filter(None, map(number_of, references))
    return {each.whole for each in numbers if each.whole != each.bare or len(each.whole) > 5}


def _clear_lead(scores: dict[Ledger, int]) -> Ledger | None:
    best, second = [*sorted(scores.values(), reverse=True), 0, 0][:2]
    return max(scores, key=scores.__getitem__) if best > 3 * second else None


def _of_documents(lines: list[Line]) -> list[Party]:
    """Return the parties most worth comparing: those with the statement's very numbers, or its amounts."""
    texts = {text for line in lines for text in (*line.references, *words_with_digits(line.description))}
    of_parties = ["g.is_cancelled = 0", sql.is_in("g.party_type", PARTY_TYPES)]
    named = ledger.select(GL, "g", "g.party_type, g.party", [*of_parties, sql.is_in("g.voucher_no", texts)])
    if access.can_read(_BILL) and {"supplier", "bill_no"} <= access.fields_of(_BILL).readable.keys():
        named += ledger.select(_BILL, "d", "'Supplier', d.supplier", [sql.is_in("d.bill_no", texts)])
    numbered = Counter(Party(*row) for row in sorted(named))
    size = "abs(g.debit_in_account_currency - g.credit_in_account_currency)"
    tests = [*of_parties, sql.is_in(size, sorted({abs(line.amount) for line in lines}))]
    rest = f"group by 1, 2 order by count(distinct {size}) desc, 1, 2 limit {_MOST}"
    alike = [Party(*row) for row in ledger.select(GL, "g", "g.party_type, g.party", tests, rest)]
    found = dict.fromkeys([*(each for each, _count in numbered.most_common(_MOST)), *alike])
    # A User Permission for some parties does not hide the others' ledger, but it says that they are not the user's.
    return [each for each in found if not access.can_read(each.doctype) or _names_of(each)]


def _in(heading: list[str]) -> list[Party]:
    """Return the parties whose names are like a part of the heading."""
    parts = [part for part in _parts(heading) if len(part) > 2 and not part[0].isdigit()][:12]
    words = f" {name_words(' '.join(heading))} "
    found = [
        Party(doctype, name)
        for doctype in filter(access.can_read, PARTY_TYPES)
        for part in parts
        for name, title in record_names.search(doctype, part)[:_MOST]
        if f" {name_words(title or name)} " in words or name_words(part) in name_words(title or name)
        if not any(is_same_name(title or name, company) for company in asker.companies())
    ]
    return list(dict.fromkeys(found))[: 2 * _MOST]


def _names_of(one: Party) -> list[str]:
    found = record_names.where(one.doctype, sql.is_in("r.name", [one.name]))
    return [name for match in found for name in match if name]


def _parts(heading: list[str]) -> Iterator[str]:
    for line in heading:
        # A name can hold a comma or an "of" itself.
        pieces = (line, *re.split(r"[:|·;\t]", line), *_BETWEEN.split(line))
        yield from dict.fromkeys(filter(None, map(str.strip, pieces)))


def _is_named(name: str, heading: list[str]) -> bool:
    return any(is_same_name(name, part) for part in _parts(heading))
