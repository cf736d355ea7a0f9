"""The checks of a bill or an order against the books. Each is a line on the card, whatever its outcome."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from frappe import _
from frappe.utils import flt, getdate

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.checks.shared import bill_numbers
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.forms.unsaved import BUYING, date_field
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.prepare.cautions import duplicates
from erpnext_chatbot.erp.prepare.cautions.reading import equal, exact, figure, money, require_shown, select
from erpnext_chatbot.erp.prepare.from_files import arithmetic, items, parties, planning, units
from erpnext_chatbot.erp.prepare.from_files.paper import Paper, Wanted, sentences, some_of
from erpnext_chatbot.erp.prepare.from_files.printed import squeezed
from erpnext_chatbot.erp.prepare.kind import Check, Prepared
from erpnext_chatbot.erp.prepare.plan import FILE_LINE, Values
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading.stated import StatedParty

_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}")
_SUGGESTED_FOR = 4


def add(paper: Paper, made: Prepared, against_ours: Callable[[], Check]) -> None:
    """Add the checks. `against_ours` compares a bill with its order, or an order with our prices."""
    plan, is_bill = made.plan, paper.side is BUYING
    party_type = paper.side.party_type
    made.warnings[:0] = paper.warnings
    steps: list[tuple[str, Callable[[], Check | None]]] = [
        (_("Bank account"), lambda: _bank_account(paper, made) if is_bill and not paper.is_return else None),
        (_("Reading"), partial(_reading, paper)),
        (_("The file's sums"), partial(arithmetic.own_sums, paper, made.doc.currency)),
        (_("Company"), partial(_identity, "Company", str(plan.company), paper.ours)),
        (_(party_type), partial(_identity, party_type, str(plan.party), paper.theirs)),
        (_("Duplicates"), partial(_not_entered, paper, made)),
        (_("Items"), partial(_items, paper, made)),
        (_("Units"), partial(_units, paper, made)),
        (_("Order and receipt") if is_bill else _("Prices"), against_ours),
        (_("Currency"), partial(_currency, paper, made)),
        (_("Changes"), partial(_changes, paper, made)),
        (_("Totals"), partial(arithmetic.against_document, paper, made)),
        (_("Amount to pay"), lambda: arithmetic.amount_to_pay(paper, made) if is_bill else None),
    ]
    for label, step in steps:
        try:
            made.checks += filter(None, [step()])
        except ToolError:
            made.checks.append(Check(label, "not_checked", _("You may not read what this check needs.")))
    made.doctypes += filter(access.can_read, (party_type, "Item", *(["Bank Account"] if is_bill else [])))
    made.notes += _notes(paper, made)


def our_prices(made: Prepared, ours: Any) -> Check:
    """Compare an order's prices with those of the same lines in `ours`, which ERPNext has priced."""
    require_shown(made.doc, on_lines=["rate", "price_list_rate"])
    rows = [row for row in ours.items if not row.get("is_free_item")]
    priced = [(line, row) for line, row in zip(made.plan.lines, rows, strict=True) if "rate" in line]
    differences = [
        _("{0}: the order's price is {1}, and ours is {2}.").format(
            row.item_code, money(line["rate"], ours.currency), money(row.rate, ours.currency)
        )
        for line, row in priced
        if row.rate and flt(line["rate"], row.precision("rate")) != row.rate
    ]
    if discount := made.plan.values.get("discount_amount"):
        differences.insert(0, _("The order takes {0} off its total.").format(money(discount, ours.currency)))
    if differences:
        return Check(_("Prices"), "differs", sentences(differences))
    if unpriced := [row.item_code for _line, row in priced if not row.rate]:
        return Check(_("Prices"), "not_checked", _("We have no price for {0}.").format(some_of(unpriced)))
    if not priced:
        return Check(_("Prices"), "not_checked", _("The order states no prices, so ours are used."))
    return Check(_("Prices"), "passed", _("The order's prices are ours."))


def _bank_account(paper: Paper, made: Prepared) -> Check:
    label, stated = _("Bank account"), paper.document.bank_accounts
    if not stated and paper.document.is_read_by_model:
        return Check(
            label, "not_checked", _("The model read none. If the file names one, compare it yourself.")
        )
    if not stated:
        return Check(label, "not_checked", _("The file names no bank account."))
    own = (*equal(party_type="Supplier", party=made.plan.party), "not {disabled}")
    rows = sql.fetch(select("Bank Account", "{iban}, {bank_account_no}, {branch_code}", *own))
    if not (known := [each for row in rows for each in _spellings(*(squeezed(cell or "") for cell in row))]):
        text = _("You can see none on file for this supplier. Confirm the account with them before you pay.")
        return Check(label, "not_checked", text)
    unknown = [each for each in stated if squeezed(each).removeprefix("IBAN").lstrip("0") not in known]
    if not unknown:
        return Check(label, "passed", _("It is on file for this supplier."))
    if len(unknown) < len(stated):
        text = _("The file also names a bank account that is not on file. Pay only to the one on file.")
    else:
        text = _(
            "The bank account on this file is NOT the one on file for this supplier. This can be fraud. Before"
            " you pay, confirm it by a telephone number that you already have."
        )
    made.warnings.insert(0, text)
    return Check(label, "differs", text)


def _spellings(iban: str, number: str, branch: str) -> set[str]:
    """Return the ways to name an account on file. A part of an IBAN would also fit one at another bank."""
    within = iban[4:] if _IBAN.fullmatch(iban) else ""
    return {each.lstrip("0") for each in (iban, within, number, number and branch + number)} - {""}


def _reading(paper: Paper) -> Check | None:
    if not paper.document.is_read_by_model:
        return None
    if paper.unprinted is None:
        text = _("The file has no text to compare the model's reading with. Compare it yourself.")
        return Check(_("Reading"), "not_checked", text)
    if paper.unprinted:
        text = _("The model read what is not in the PDF's text: {0}.").format(some_of(paper.unprinted))
        return Check(_("Reading"), "differs", text)
    text = _("The figures, numbers and accounts are in the PDF's text. Dates and names are not compared.")
    return Check(_("Reading"), "passed", text)


def _identity(doctype: str, name: str, stated: StatedParty) -> Check:
    label = _(doctype)
    if not (stated.name or stated.tax_ids):
        return Check(label, "not_checked", _("The file names none, so {0} is taken.").format(name))
    found = parties.find(doctype, stated)
    if name not in found.candidates:
        if stated.tax_ids:
            access.fields_of(doctype).require("tax_id")
        text = _("The file names {0}, which matches neither the name nor the tax ID of {1}.")
        return Check(label, "differs", text.format(stated.name or _("another"), name))
    if found.only != name and (found.by_name or name not in found.by_tax_id):
        others = some_of([each for each in found.candidates if each != name])
        return Check(
            label, "differs", _("{0} is taken, but the file also points at {1}.").format(name, others)
        )
    if name in found.by_tax_id:
        return Check(label, "passed", _("{0} has the file's tax ID.").format(name))
    try:
        has_other = stated.tax_ids and parties.tax_id_of(doctype, name)
    except ToolError:
        return Check(
            label, "passed", _("{0} is the name on the file. You may not read its tax ID.").format(name)
        )
    if has_other:
        return Check(label, "differs", _("{0} is the name on the file, but has another tax ID.").format(name))
    return Check(label, "passed", _("{0} is the name on the file.").format(name))


def _not_entered(paper: Paper, made: Prepared) -> Check:
    """Look in all companies, and under each record that has the party's tax ID."""
    label, doc, party_type = _("Duplicates"), made.doc, paper.side.party_type
    number, dated = ("bill_no", "bill_date") if paper.side is BUYING else ("po_no", "po_date")
    holders = parties.with_same_tax_id(party_type, str(made.plan.party), paper.theirs)
    among = [sql.is_in(f"{{{party_type.lower()}}}", holders), "{docstatus} < 2"]
    if same := next(duplicates.with_its_number(doc, among), None):
        return Check(label, "differs", same.text)
    if doc.get(dated):
        # One that was typed in may have no number, or a slip in it.
        among.append(f"coalesce({{{dated}}}, {{{date_field(doc.doctype)}}}) = {sql.literal(doc.get(dated))}")
        among += equal(grand_total=exact(doc.grand_total), currency=doc.currency)
        if others := sql.column(select(doc.doctype, "{name}", *among) + " order by 1"):
            text = _("This may be a duplicate: {0} has the same party, date and total.")
            return Check(label, "differs", text.format(some_of(others)))
    if not bill_numbers.is_number(doc.get(number)):
        return Check(label, "not_checked", _("The file states no number."))
    return Check(
        label, "passed", _("No document of this party that you can see has its number, draft or not.")
    )


def _paired(paper: Paper, made: Prepared) -> list[tuple[Wanted, Values | None]]:
    lines = {line.get(FILE_LINE): line for line in made.plan.lines}
    return [(each, lines.get(each.number)) for each in paper.wanted]


def _items(paper: Paper, made: Prepared) -> Check:
    pairs, texts = _paired(paper, made), []
    if left_out := [each for each, line in pairs if not line]:
        texts.append(
            _("LEFT OUT, so the document is incomplete: {0}.").format(some_of([w.label for w in left_out]))
        )
        made.warnings.append(texts[0])
    if plain := [each for each, line in pairs if line and not (line.get("item_code") or each.is_charge)]:
        text = _(
            "No single item matches {0}. Such a line keeps its description, and needs an item or an expense account."
            " Choosing an item in the form replaces the line's price."
        )
        texts.append(text.format(some_of([each.label for each in plain])))
    for each in [w for w in (*left_out, *plain) if str(w.number) not in paper.found_by][:_SUGGESTED_FOR]:
        if access.can_read("Item") and (near := record_names.search("Item", each.name[:140])[:2]):
            names = ", ".join(f"{code} ({title})" if title else code for code, title in near)
            texts.append(_("Line {0} may be {1}.").format(each.number, names))
    if texts:
        return Check(_("Items"), "differs", " ".join(texts))
    ways = [text for way, text in items.ways().items() if way in paper.found_by.values()]
    if not ways:
        return Check(_("Items"), "not_checked", _("The file has only charges."))
    return Check(_("Items"), "passed", _("Found by {0}.").format(", ".join(ways)))


def _units(paper: Paper, made: Prepared) -> Check:
    differences, unstated = [], []
    taken = {row.item_code: row.uom for row in made.doc.items}
    for each, line in _paired(paper, made):
        if not (line and (item := line.get("item_code"))):
            continue
        if each.line.unit and not line.get("uom"):
            text = _("{0} has no unit {1}. The quantity is entered unconverted, as {2}. Check it.")
            differences.append(text.format(item, each.line.unit[:30], taken[item]))
        elif each.line.unit and line["uom"] != (stated := units.of_item(item, each.line.unit)) and stated:
            differences.append(
                _("{0} is in {1} here, and in {2} on the file.").format(item, line["uom"], stated)
            )
        elif not line.get("uom"):
            unstated.append(f"{item} ({taken[item]})")
    if differences:
        return Check(_("Units"), "differs", sentences(differences))
    if unstated:
        text = _("The file states none, so these are taken: {0}.").format(some_of(unstated))
        return Check(_("Units"), "not_checked", text)
    if not any(taken):
        return Check(_("Units"), "not_checked", _("No line has an item."))
    return Check(_("Units"), "passed", _("Each item is in the unit that the file states."))


def _currency(paper: Paper, made: Prepared) -> Check:
    label, doc, party_type = _("Currency"), made.doc, paper.side.party_type
    if not paper.document.currency:
        return Check(label, "not_checked", _("The file states none, so {0} is taken.").format(doc.currency))
    if doc.currency not in (named := planning.currencies_named(stated := paper.document.currency)):
        text = _("The file is in {0}, and this document in {1}.")
        return Check(label, "differs", text.format(stated, doc.currency))
    billing = sql.column(select(party_type, "{default_currency}", *equal(name=made.plan.party)))
    converted = []
    if doc.currency != doc.company_currency:
        require_shown(doc, ["conversion_rate"])
        converted = [_("It is booked at {0} {1}.").format(figure(doc.conversion_rate), doc.company_currency)]
    if (usual := next(iter(billing), None) or doc.company_currency) != doc.currency:
        texts = [_("The file is in {0}, but this party's usual currency is {1}.").format(doc.currency, usual)]
        if paper.side is BUYING:
            converted.append(_("ERPNext may ask for a payable account in that currency."))
        return Check(label, "differs", " ".join([*texts, *converted]))
    if len(named) > 1:
        text = _("Several currencies are written {0}. This party's usual one, {1}, is taken.")
        return Check(label, "not_checked", " ".join([text.format(stated, usual), *converted]))
    text = _("{0} is this party's usual currency.").format(usual)
    return Check(label, "passed", " ".join([text, *converted]))


def _changes(paper: Paper, made: Prepared) -> Check | None:
    """Name what a later request has made other than the file states."""
    values, changed = made.plan.values, []
    for name, stated in planning.values_of(paper, made.plan).items():
        if name != "currency" and values.get(name) != stated:
            changed.append(_(made.doc.meta.get_label(name)))
    for each, line in _paired(paper, made):
        figures = planning.figures_of(paper, each, line.get("item_code")) if line else {}
        if line and any(name not in line or Decimal(line[name]) != figures[name] for name in figures):
            changed.append(each.label)
    changed += [line["item_code"] for line in made.plan.lines if FILE_LINE not in line]
    text = _("No longer as the file states: {0}.").format(some_of(changed))
    return Check(_("Changes"), "differs", text) if changed else None


def _notes(paper: Paper, made: Prepared) -> Iterator[str]:
    stated, doc = paper.document, made.doc
    if stated.is_read_by_model:
        yield _(
            "An AI model read this from the file, and can misread. Compare it with the file before you save."
        )
    if paper.is_return:
        yield _("This is a credit note, so it is entered as a return, with negative quantities.")
    if paper.discount:
        yield _("The file's allowances and negative lines are entered as a discount on the net total.")
    if stated.kind == "order" and (bare := [each.label for each in paper.wanted if each.line.qty is None]):
        yield _("No quantity is stated for {0}, so 1 is taken.").format(some_of(bare))
    if doc.get("bill_date") and getdate(doc.bill_date) > getdate(doc.posting_date):
        yield _("The file is dated after the posting date, which ERPNext may refuse.")
    if not doc.ignore_pricing_rule and any(row.pricing_rules for row in doc.items):
        yield _(
            "A pricing rule covers a line, and your role may not switch it off. Check the rates on saving."
        )
