"""Turns a bill or an order into a plan, with its own number, dates, quantities and prices."""

import re
from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal

import frappe
from frappe import _

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.forms.price_request import company_dealing_with
from erpnext_chatbot.erp.forms.unsaved import BUYING, SELLING, Heading
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.asking.entry import Entry, Problems
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.asking.request import Item, PrepareRequest, Value, kind_named
from erpnext_chatbot.erp.prepare.from_files import parties, printed, units
from erpnext_chatbot.erp.prepare.from_files.items import Items
from erpnext_chatbot.erp.prepare.from_files.paper import Paper, Wanted, restored, some_of, to_cent
from erpnext_chatbot.erp.prepare.from_files.transcript import ADVICE, Transcript
from erpnext_chatbot.erp.prepare.plan import FILE_LINE, Plan, Values, require_few
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.table import plain

HOW_TO_MAP = (
    'To give a line an item, pass items [{"item": our code, "values": [{"field": "line", "value": 2}]}].'
)
_LONGEST_NAME = 140


def of_file(request: PrepareRequest, file: BroughtFile) -> tuple[Plan, PrepareRequest]:
    """Return the file's plan, and what else the request asks for, as a change to that plan."""
    doctype = kind_named(request.doctype).doctype
    if not frappe.has_permission(doctype, "create"):
        raise NoAccess(_("You have no permission to create a {0}.").format(_(doctype)))
    require_few(len(request.items))
    rest = PrepareRequest(doctype=doctype)
    if file.contents.document:
        paper, party, mappings = Paper(file.contents.document), request.party, request.items
        if request.values or not all(map(_line_number, mappings)):
            raise ToolError(
                _("An e-invoice is entered as it states. Change the document afterwards, if need be."),
                advice=f"Call again with source alone, or with party. {HOW_TO_MAP}",
            )
    else:
        paper, party, rest.values = _as_read(request, file, doctype)
        mappings = []
    paper.warnings = file.notes
    if doctype != paper.doctype:
        raise ToolError(_("This file makes a {0}, and not a {1}.").format(_(paper.doctype), _(doctype)))
    if parties.is_our_own(paper):
        raise ToolError(_("This file was issued by your own company, so it makes no {0}.").format(_(doctype)))
    plan = Plan(doctype, party_type=paper.side.party_type)
    plan.party = Links().resolve(paper.side.party_type, party) if party else parties.party_of(paper)
    plan.company = _company(paper, plan.party, request.company)
    plan.values = values_of(paper, plan)
    plan.file = {"id": file.handle, "name": file.name, "is_read_by_model": paper.document.is_read_by_model}
    _add_lines(paper, plan)
    _map_lines(paper, plan, mappings)
    if not plan.lines:
        raise _no_lines(paper)
    return plan, rest


def with_mapped_lines(request: PrepareRequest, earlier: Plan) -> tuple[Plan, PrepareRequest]:
    """Return a card's plan with the items that the request gives the file's lines, and the request's rest."""
    plan = deepcopy(earlier)
    _map_lines(restored(plan.stated or {}), plan, list(filter(_line_number, request.items)))
    return plan, request.model_copy(update={"items": [i for i in request.items if not _line_number(i)]})


def has_unmatched_lines(plan: Plan) -> bool:
    paper = restored(plan.stated) if plan.stated else None
    return bool(paper and len(paper.found_by) < len(paper.wanted))


def _is_lump(wanted: Wanted) -> bool:
    """Return whether ERPNext cannot hold a line's figures or unit. With no item, it becomes one amount."""
    qty, rate = wanted.qty, wanted.rate or Decimal(0)
    places = [frappe.get_precision("Purchase Invoice Item", name) for name in ("qty", "rate")]
    is_rounded = to_cent(round(qty, places[0]) * round(rate, places[1])) != to_cent(qty * rate)
    if is_rounded or not (unit := units.of_site(wanted.line.unit)):
        return True
    return bool(qty % 1 and frappe.get_cached_value("UOM", unit, "must_be_whole_number"))


def currencies_named(stated: str) -> list[str]:
    """Return the currencies that have this code or sign."""
    named = [("name", "=", stated), ("symbol", "=", stated)]
    found = frappe.get_all("Currency", or_filters=named, fields=["name", "symbol"])
    by_code = [each.name for each in found if stated.upper() == each.name]
    return by_code or [each.name for each in found if stated == each.symbol]


def usual_currency(plan: Plan) -> str:
    return str(
        frappe.get_cached_value(plan.party_type, plan.party, "default_currency")
        or frappe.get_cached_value("Company", plan.company, "default_currency")
    )


def _currency_of(stated: str, plan: Plan) -> str:
    if (usual := usual_currency(plan)) in (names := currencies_named(stated)):
        return usual
    if len(names) != 1:
        text = _("The file's currency, {0}, is not one that this site can tell.").format(stated[:20])
        raise ToolError(text, advice="If you read it, give its three-letter code.")
    return names[0]


def _as_read(
    request: PrepareRequest, file: BroughtFile, doctype: str
) -> tuple[Paper, str | None, list[Value]]:
    advice = ADVICE.format(handle=file.handle)
    if doctype not in (BUYING.invoice, SELLING.order):
        text = _("A PDF or a picture makes only a Purchase Invoice or a Sales Order.")
        raise ToolError(text, advice=f"For a {doctype}, leave source out.")
    if not (request.items or request.values):
        raise ToolError(_("{0} is no e-invoice, so a model must read it.").format(file.name), advice=advice)
    transcript = Transcript(request, is_order=doctype == SELLING.order)
    paper = Paper(transcript.document())
    if file.contents.text.strip():
        paper.unprinted = printed.missing_from(file.contents.text, paper.document)
    return paper, transcript.chosen_party, transcript.other_values


def _company(paper: Paper, party: str, asked: str | None) -> str:
    if company := Links().resolve("Company", asked) if asked else parties.find("Company", paper.ours).only:
        return company
    if usual := asker.default_company():
        return company_dealing_with(Heading(paper.side, paper.doctype, usual, asker.today(), party))
    raise ToolError(
        _("This file names none of your companies. Set a default company, or give yours the file's tax ID."),
        advice=f"Ask the user which to give as company: {', '.join(asker.companies())}.",
    )


def values_of(paper: Paper, plan: Plan) -> Values:
    stated = paper.document
    if paper.side is SELLING:
        given = {"po_no": stated.number, "po_date": stated.issued_on}
        given["delivery_date"] = stated.delivery_on or stated.due_on
    else:
        given = {"bill_no": stated.number, "bill_date": stated.issued_on}
        given["due_date"] = None if paper.is_return else stated.due_on
    typed = {name: _plain_text(str(value)) for name, value in given.items() if value}
    if stated.currency:
        typed["currency"] = _currency_of(stated.currency, plan)
    if paper.discount:
        discount = -paper.discount if paper.is_return else paper.discount
        typed |= {"apply_discount_on": "Net Total", "discount_amount": plain(discount)}
    return typed | ({"is_return": 1} if paper.is_return else {})


def _add_lines(paper: Paper, plan: Plan) -> None:
    require_few(len(paper.wanted))
    items = Items(paper, str(plan.party))
    for wanted in paper.wanted:
        item = None
        if found := items.find(wanted):
            item, paper.found_by[str(wanted.number)] = found
        # A Sales Order takes no line without an item.
        if item or paper.side is BUYING:
            plan.lines.append(_line(paper, wanted, item))


def _map_lines(paper: Paper, plan: Plan, mappings: Sequence[Item]) -> None:
    links = Links(plan.company, plan.party if paper.side is BUYING else None)
    by_number = {str(each.number): each for each in paper.wanted}
    for each in mappings:
        if not (wanted := by_number.get(number := str(_line_number(each)))):
            raise ToolError(f"The file has no line {number[:20]}. Its lines: {some_of(list(by_number))}.")
        if each.qty or each.rate or each.uom or len(each.values) > 1:
            raise ToolError("A line keeps the file's own figures. Give only its item and its line.")
        line = _line(paper, wanted, links.resolve("Item", each.item))
        others = [other for other in plan.lines if other.get(FILE_LINE) != wanted.number]
        plan.lines = sorted([*others, line], key=lambda other: other.get(FILE_LINE, float("inf")))
        paper.found_by[number] = "choice"
    plan.stated = paper.stored()


def figures_of(paper: Paper, wanted: Wanted, item: str | None) -> dict[str, Decimal]:
    """Return the quantity and the rate with which a line is entered."""
    qty, rate = wanted.qty, wanted.rate
    if paper.side is BUYING:
        # A bill's line never takes a price from our lists.
        rate = rate or Decimal(0)
        qty, rate = (Decimal(1), to_cent(qty * rate)) if not item and _is_lump(wanted) else (qty, rate)
    return {"qty": -qty if paper.is_return else qty} | ({} if rate is None else {"rate": rate})


def _line(paper: Paper, wanted: Wanted, item: str | None) -> Values:
    figures, unit = figures_of(paper, wanted, item), wanted.line.unit
    problems = Problems()
    line = Entry(registry.kind_of(paper.doctype), of_lines=True).typed(figures, Links(), problems, {})
    problems.raise_any()
    if item:
        line |= {"item_code": item, "uom": unit and units.of_item(item, unit)}
    elif _is_lump(wanted):
        count = f"{plain(wanted.qty)} {units.in_words(unit) if unit and not units.of_site(unit) else 'x'}"
        line |= {"item_name": _plain_text(f"{count} {wanted.name}"), "uom": units.of_site(None)}
    else:
        line |= {"item_name": _plain_text(wanted.name), "uom": units.of_site(unit)}
    return {name: value for name, value in line.items() if value} | {FILE_LINE: wanted.number}


def _line_number(item: Item) -> str | None:
    names = ("line", "line_number", "line_no", FILE_LINE)
    return next((each.value for each in item.values if frappe.scrub(each.field) in names), None)


def _plain_text(text: str) -> str:
    """Return a text that fits a Data field. The form draws an unsaved value before the server has cleaned it."""
    return re.sub(r"<(?=\S)", "< ", " ".join(text.split()))[:_LONGEST_NAME]


def _no_lines(paper: Paper) -> ToolError:
    if not paper.wanted:
        return ToolError(_("This file states no line and no net total, so there is nothing to enter."))
    text = _("No item matches any line of this order: {0}. Add the customer's codes to the items first.")
    how = "Give each line's item_code in its values." if paper.document.is_read_by_model else HOW_TO_MAP
    return ToolError(
        text.format(some_of([each.label for each in paper.wanted])),
        advice=f"Or ask the user which items they are. {how}",
    )
