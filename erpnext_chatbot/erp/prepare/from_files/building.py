"""Builds the document of a plan that was made from a bill or an order."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from html import escape
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp.forms.unsaved import BUYING, NoExchangeRate, price_lists_in
from erpnext_chatbot.erp.prepare.cautions.reading import exact
from erpnext_chatbot.erp.prepare.from_files import checks, planning, taxes
from erpnext_chatbot.erp.prepare.from_files.items import Items
from erpnext_chatbot.erp.prepare.from_files.ordered import Ties
from erpnext_chatbot.erp.prepare.from_files.paper import Paper, restored
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.plan import FILE_LINE, Plan, Values

Build = Callable[[Plan], Prepared]


def build(plan: Plan, usual: Build) -> Prepared:
    """Return what the kind's `usual` build gives, with the file's prices and tax, its ties and its checks."""
    paper = restored(plan.stated or {})
    usual = partial(_with_usable_list, paper, usual)
    currency = plan.values.get("currency") or planning.usual_currency(plan)
    ties = Ties(paper, plan, currency).tie() if paper.side is BUYING else None
    values = (ties.values if ties else {}) | plan.values
    # Saving would undo this for a user who may not set it, and the card must show what saving gives.
    if _may_set(plan.doctype, "ignore_pricing_rule"):
        values = {"ignore_pricing_rule": 1} | values
    if ties:
        values = {"disable_rounded_total": int(not paper.document.rounding)} | values
    lines = _bill_lines(paper, plan, ties.lines) if ties else plan.lines
    made = usual(replace(plan, values=values, lines=lines))
    made.plan = plan
    taxes.follow(paper, made)
    if ties:
        _round_as_stated(paper, made)
        made.doctypes += ties.doctypes
        if not all(row.expense_account or row.item_code for row in made.doc.items):
            made.missing.append(_(made.doc.items[0].meta.get_label("expense_account")))
    checks.add(
        paper,
        made,
        lambda: ties.check(made.doc) if ties else checks.our_prices(made, _at_our_prices(plan, usual)),
    )
    return made


def _with_usable_list(paper: Paper, usual: Build, plan: Plan) -> Prepared:
    """A file has its own prices, so a default price list in a currency with no rate does not stop it."""
    try:
        return usual(plan)
    except NoExchangeRate:
        own = frappe.get_cached_value("Company", plan.company, "default_currency")
        lists = price_lists_in(own, paper.side, plan.doctype)
        # A bill takes nothing from the list. An order is compared with it, so there must be no choice.
        if paper.side is not BUYING and len(lists) != 1:
            raise
    return usual(replace(plan, values={paper.side.price_list_field: next(iter(lists), "")} | plan.values))


def _round_as_stated(paper: Paper, made: Prepared) -> None:
    """Keep ERPNext's rounding only if it gives the bill's own rounded total."""
    stated, doc = paper.document, made.doc
    rounded = (stated.grand_total or Decimal(0)) + (stated.rounding or 0)
    is_other = exact(doc.rounded_total) != paper.as_entered(rounded)
    if stated.rounding and is_other and "disable_rounded_total" not in made.plan.values:
        doc.disable_rounded_total = 1
        taxes.work_out(made)
    # A new form replaces this with the site's default as it opens.
    doc.set_onload("kept_values", ["disable_rounded_total"])


def _may_set(doctype: str, fieldname: str) -> bool:
    meta = frappe.get_meta(doctype)
    levels = {0, *meta.get_permlevel_access("write")}
    return frappe.session.user == "Administrator" or (meta.get_field(fieldname).permlevel or 0) in levels


def _bill_lines(paper: Paper, plan: Plan, lines: list[Values]) -> list[Values]:
    items, wanted = Items(paper, str(plan.party)), {each.number: each for each in paper.wanted}
    entered = []
    for line in lines:
        usual: Values = {}
        if stated := wanted.get(line.get(FILE_LINE, 0)):
            # The supplier's words find the item on their next bill. With no list price, no rule can discount it.
            usual = {"description": stated.line.description and escape(stated.name, quote=False)}
            usual |= (
                {} if line.keys() & {"discount_percentage", "discount_amount"} else {"price_list_rate": 0}
            )
            if not line.get("item_code"):
                usual |= _without_item(plan, line, items.account_of(stated))
        qty = abs(Decimal(line.get("qty", 1)))
        entered.append(usual | line | {"qty": -qty if plan.values.get("is_return") else qty})
    return entered


def _without_item(plan: Plan, line: Values, account: str | None) -> Values:
    is_own = account and frappe.get_cached_value("Account", account, "company") == plan.company
    return {
        "stock_uom": line.get("uom") or "",
        "uom": "",
        "expense_account": account if is_own else None,
        "cost_center": plan.values.get("cost_center")
        or frappe.get_cached_value("Company", plan.company, "cost_center"),
    }


def _at_our_prices(plan: Plan, usual: Build) -> Any:
    lines = [{name: value for name, value in line.items() if name != "rate"} for line in plan.lines]
    return usual(replace(plan, lines=lines)).doc
