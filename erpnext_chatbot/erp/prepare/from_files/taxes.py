"""Gives a document the file's tax, where just one of the company's templates or accounts has its rate."""

from collections import defaultdict
from contextlib import suppress
from decimal import Decimal
from typing import Any

from erpnext.controllers.accounts_controller import get_taxes_and_charges
from frappe import _

from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.forms import schedule, totals
from erpnext_chatbot.erp.forms.unsaved import BUYING
from erpnext_chatbot.erp.prepare.cautions.reading import equal, exact, figure, select
from erpnext_chatbot.erp.prepare.from_files.paper import CENT, Paper
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.exceptions import ToolError

_BY_RATE = "On Net Total"


def stated_tax(paper: Paper) -> Decimal | None:
    """Return the file's tax, or what its totals leave for tax. An order that mentions none has not stated it."""
    stated = paper.document
    if stated.tax_total is not None:
        return stated.tax_total
    if stated.taxes:
        return sum((each.amount for each in stated.taxes), Decimal(0))
    if stated.grand_total == paper.net_total:
        return Decimal(0) if paper.side is BUYING and stated.grand_total else None
    if stated.grand_total is not None and stated.net_total is not None:
        return stated.grand_total - stated.net_total
    return None


def withheld(doc: Any) -> Decimal:
    """Return the tax that we keep back from the supplier, which no bill states."""
    rows = [row for row in doc.taxes if row.get("is_tax_withholding_account")]
    return sum((exact(row.tax_amount) for row in rows), Decimal(0))


def charged(doc: Any) -> Decimal:
    return exact(doc.grand_total) - exact(doc.net_total) + withheld(doc)


def follow(paper: Paper, made: Prepared) -> None:
    """Keep the form's own taxes if they give the file's, or if nothing else clearly does."""
    doc, tax = made.doc, stated_tax(paper)
    if tax is None or "taxes_and_charges" in made.plan.values:
        return
    _include_as_stated(paper, made)
    # The tax that we charge is not the customer's to choose.
    is_ours = paper.side is not BUYING and (doc.taxes or not tax)
    if is_ours or abs(charged(doc) - paper.as_entered(tax)) <= CENT:
        return
    if not tax:
        _enter(made, "", [])
        made.notes.append(
            _("The file states no tax. If you owe it by reverse charge, choose that template in the form.")
        )
        return
    books, included = _Books(paper, doc), {"included_in_print_rate": int(paper.includes_tax)}
    rates = paper.rates or books.rates_giving(abs(tax))
    if len(rates) == 1:
        [rate] = rates
        if template := books.template_of(rate):
            rows = get_taxes_and_charges(books.templates_doctype, template)
            _enter(made, template, [row | included for row in rows])
        elif account := books.account_of(rate):
            _enter(
                made,
                "",
                [_row(doc, account, rate) | {"charge_type": _BY_RATE, "rate": float(rate)} | included],
            )
        return
    # Each rate is on a part of the lines, so its amount is entered as the file states it.
    parts = [
        (each, each.rate and books.account_of(each.rate)) for each in paper.document.taxes if each.amount
    ]
    if parts and not paper.includes_tax and all(account for _each, account in parts):
        rows = [
            _row(doc, str(account), each.rate)
            | {"charge_type": "Actual", "tax_amount": float(paper.as_entered(each.amount))}
            for each, account in parts
        ]
        _enter(made, "", rows)


def _include_as_stated(paper: Paper, made: Prepared) -> None:
    """Have the form's own tax be inside the prices, or on top of them, as the file's is."""
    rows = [row for row in made.doc.taxes if not row.get("is_tax_withholding_account")]
    is_plain = all(row.charge_type == _BY_RATE and row.get("category") != "Valuation" for row in rows)
    if is_plain and any(bool(row.included_in_print_rate) != paper.includes_tax for row in rows):
        for row in rows:
            row.included_in_print_rate = int(paper.includes_tax)
        work_out(made)


class _Books:
    """The company's templates and tax accounts that the user may read, by their rate."""

    def __init__(self, paper: Paper, doc: Any) -> None:
        self._paper, self._doc = paper, doc
        self.templates_doctype = doc.meta.get_options("taxes_and_charges")
        self._templates: dict[Decimal, dict[str, list[str]]] = defaultdict(dict)
        self._accounts: dict[Decimal, list[str]] = defaultdict(list)
        # A lock closes these masters, which the party's documents name all the same.
        for read in (self._read_templates, self._read_accounts):
            with suppress(ToolError), party.lifted():
                read()

    def rates_giving(self, tax: Decimal) -> set[Decimal]:
        net = abs(self._paper.net_total or exact(self._doc.net_total))
        found = {rate for rate in (*self._templates, *self._accounts) if abs(net * rate / 100 - tax) <= CENT}
        return found if len(found) == 1 else set()

    def template_of(self, rate: Decimal) -> str | None:
        """Return the only template with the rate, or the only one of them that this party has had."""
        names = list(self._templates.get(rate, ()))
        if len(names) > 1:
            field = self._paper.side.party_type.lower()
            own = equal(**{field: self._doc.get(field)}, docstatus=1)
            with suppress(ToolError):
                used = select(
                    self._doc.doctype, "{taxes_and_charges}", *own, sql.is_in("{taxes_and_charges}", names)
                )
                names = sql.column(f"select distinct * from ({used}) used") or names
        return names[0] if len(names) == 1 else None

    def account_of(self, rate: Decimal) -> str | None:
        if templates := self._templates.get(rate):
            chosen = self.template_of(rate)
            found = {each for name in ([chosen] if chosen else templates) for each in templates[name]}
        else:
            found = set(self._accounts.get(rate, ()))
        return found.pop() if len(found) == 1 else None

    def _read_templates(self) -> None:
        is_plain = f"{{taxes.charge_type}} = '{_BY_RATE}' and not {{taxes.included_in_print_rate}}"
        if self._paper.side is BUYING:
            is_plain += " and {taxes.add_deduct_tax} = 'Add' and {taxes.category} <> 'Valuation'"
        columns = f"{{name}}, {{taxes.account_head}}, {{taxes.rate}}, {is_plain}"
        rows = defaultdict(list)
        tests = (*equal(company=self._doc.company), "not {disabled}")
        for name, *row in sql.fetch(select(self.templates_doctype, columns, *tests)):
            rows[name].append(row)
        for name, own in rows.items():
            if all(plain for _account, _rate, plain in own):
                self._templates[sum((exact(row[1]) for row in own), Decimal(0))][name] = [
                    row[0] for row in own
                ]

    def _read_accounts(self) -> None:
        tests = (*equal(company=self._doc.company, account_type="Tax"), "not {disabled} and not {is_group}")
        rows = sql.fetch(select("Account", "{name}, {tax_rate}, {root_type}", *tests, "{tax_rate} > 0"))
        # Where a chart keeps tax that was paid apart, as an asset, a bill's goes there and an order's never.
        is_bill = self._paper.side is BUYING
        is_apart = is_bill and any(root == "Asset" for _name, _rate, root in rows)
        for name, rate, root in rows:
            if (root == "Asset") == is_apart:
                self._accounts[exact(rate)].append(name)


def _row(doc: Any, account: str, rate: Decimal | None) -> dict[str, Any]:
    row = {
        "account_head": account,
        "description": f"{account.rpartition(' - ')[0] or account} ({figure(rate)}%)",
    }
    return row | ({"category": "Total", "add_deduct_tax": "Add"} if doc.doctype == BUYING.invoice else {})


def _enter(made: Prepared, template: str, rows: list[dict[str, Any]]) -> None:
    doc = made.doc
    kept = [row for row in doc.taxes if row.get("is_tax_withholding_account")]
    doc.taxes_and_charges = template
    doc.set("taxes", [*rows, *kept])
    for idx, row in enumerate(doc.taxes, 1):
        row.idx, row.cost_center = idx, row.cost_center or doc.items[0].get("cost_center")
    work_out(made)


def work_out(made: Prepared) -> None:
    totals.work_out(made.doc)
    schedule.set_dates(made.doc, made.plan.values)
