"""The cost, depreciation and book value of the assets held on a date."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

import frappe
from frappe import _, _lt

from erpnext_chatbot.erp import access, asker, number_formats, periods, versions
from erpnext_chatbot.erp.access import company_hold
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures import dates, features
from erpnext_chatbot.erp.measures.doubts import weakest
from erpnext_chatbot.erp.measures.facts import dimension_name
from erpnext_chatbot.erp.measures.formulas import over
from erpnext_chatbot.erp.measures.measure import BOOK, Doubt, Measure, Reading, Term
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.run_measure import source_of, summed
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.query.filters.selection import Selection
from erpnext_chatbot.erp.query.query_request import Filter
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Column, Table

_BOOK_VALUE = "book_value"
_AT_COST = "{account.account_type} = 'Fixed Asset'"
_DEPRECIATION = "{account.account_type} = 'Accumulated Depreciation'"
_GONE = ("Sold", "Scrapped", "Capitalized", "Decapitalized")
# An asset keeps only its present value of these.
_MOVABLE = {"location", "custodian", "department", "status"}


def _fixed_assets(request: MeasureRequest) -> Table:
    groups = [name for name in map(dimension_name, request.group_by) if name != BOOK]
    if "asset" in groups:
        groups.insert(groups.index("asset") + 1, "asset_name")
    filters = [each for each in request.filters if dimension_name(each.field) != BOOK]
    own = request.model_copy(update={"group_by": groups, "filters": filters})
    books, words = _books_asked_for(request)
    parts = {book: _of_book(own, book) for book in books}
    if len(parts) == 1 and BOOK not in map(dimension_name, request.group_by):
        [table] = parts.values()
    else:
        table = _side_by_side(parts)
    table.source.filters += words
    return table


def _books_asked_for(request: MeasureRequest) -> tuple[list[str | None], list[str]]:
    """Return the finance books to show, with None for the company's own, and the words of their filters."""
    filters = [each for each in request.filters if dimension_name(each.field) == BOOK]
    if not filters and BOOK not in map(dimension_name, request.group_by):
        return [None], []
    books = Selection("Finance Book", None)
    books.add_filters([Filter(field="name", op=each.op, values=each.given) for each in filters])
    name = books.output("name").sql
    if not (found := sql.column(f"select {name} {books.sql()} order by {name}")):
        raise ToolError(f"No finance book that the user may see matches. Call again without {BOOK}.")
    return found, [_("Finance Book: {0}").format(", ".join(found))] if filters else []


def _of_book(request: MeasureRequest, book: str | None) -> Table:
    table = _without_margin(summed(_register(book), request))
    source = table.source
    source.name = str(FIXED_ASSETS.label)
    source.doctypes = list(dict.fromkeys([*source.doctypes, "GL Entry"]))
    calendar = periods.calendar_of(source.company)
    last = dates.span_of(FIXED_ASSETS, request, calendar).last
    asked = {*request.group_by, *(dimension_name(each.field) for each in request.filters)}
    is_of_past = last < calendar.today or request.compare_with or table.columns[0].name == "as_of"
    if is_of_past and asked & _MOVABLE:
        source.notes.append(
            _("An asset counts under its present location, custodian, department and status.")
        )
    if not book:
        _name_the_book(table)
    closing = MeasureRequest(
        name=request.name, company=source.company or asker.ALL_COMPANIES, to_date=str(last)
    )
    _compare_with_ledger(table, closing, book, is_filtered=bool(request.filters))
    return table


def _register(book: str | None) -> Measure:
    """Return the sums over the assets, with the ledger's entries in one finance book."""
    return replace(
        FIXED_ASSETS,
        name=_BOOK_VALUE,
        label=_lt("Book Value"),
        terms=(
            Term(partial(_cost, book), "cost", _lt("Cost")),
            Term(
                partial(_depreciation, book), "accumulated_depreciation", _lt("Accumulated Depreciation"), -1
            ),
        ),
        where=(_is_held,),
        doubts=(_UNSEEN_REPAIRS, _UNSEEN_ENTRIES),
        compose=None,
    )


def _is_held(reading: Reading) -> str:
    gone, status = reading.formula("{disposal_date}"), reading.formula("{status}")
    return f"if({gone} is null, not {sql.is_in(status, _GONE)}, {gone} > {sql.literal(reading.last_day)})"


def _cost(book: str | None, reading: Reading) -> str:
    """Return the price, with the revaluations and capitalized repairs booked since."""
    asset, booked = reading.formula("{name}"), partial(_booked, reading, book, "{debit} - {credit}", _AT_COST)
    parts = [reading.formula(f"{{{versions.ASSET_COST}}}"), booked(_against(asset))]
    if access.can_read("Asset Repair"):
        # These entries name the repair's bill or stock entry, and not its asset.
        of_repair = "{voucher_type} = 'Asset Repair' and not {against_voucher_type} <=> 'Asset'"
        parts.append(booked(f"{of_repair} and {{voucher_no[Asset Repair].asset}} = {asset}"))
    return reading.rounded(" + ".join(parts))


def _depreciation(book: str | None, reading: Reading) -> str:
    since = _booked(reading, book, "{credit} - {debit}", _DEPRECIATION, _against(reading.formula("{name}")))
    return reading.rounded(f"{reading.formula('{opening_accumulated_depreciation}')} + {since}")


def _against(asset: str) -> str:
    return f"{{against_voucher_type}} = 'Asset' and {{against_voucher}} = {asset}"


def _booked(reading: Reading, book: str | None, amount: str, *tests: str) -> str:
    # The asset itself holds the amounts that an opening entry repeats.
    so_far = f"{{posting_date}} <= {sql.literal(reading.last_day)} and not {{is_opening}} <=> 'Yes'"
    return over(reading, "GL Entry", f"coalesce(sum({amount}), 0)", *tests, so_far, _in_book(book))


def _in_book(book: str | None) -> str:
    own = sql.literal(book) if book else "coalesce({company.default_finance_book}, '')"
    return f"coalesce({{finance_book}}, '') in ('', {own})"


def _name_the_book(table: Table) -> None:
    source, books = table.source, features.finance_books()
    own = source.company and frappe.get_cached_value("Company", source.company, "default_finance_book")
    if not books or books == [own]:
        return
    if own and defaults.may_know_default_book():
        note = _("This is the default finance book, {0}, with the entries that name no book.").format(own)
    else:
        note = _("Finance books other than the company's default are left out.")
    source.notes.append(note)
    source.hints.append(f"Group or filter by {BOOK} to see another book.")


def _compare_with_ledger(table: Table, closing: MeasureRequest, book: str | None, is_filtered: bool) -> None:
    """Lower the basis unless all the company's assets together equal the balance of their accounts."""
    source = table.source
    ledger = Measure(
        _BOOK_VALUE,
        "",
        "",
        "GL Entry",
        (Term("{debit} - {credit}"),),
        kind="balance",
        where=(f"{_AT_COST} or {_DEPRECIATION}", _in_book(book)),
    )
    parts = [summed(measure, closing) for measure in (ledger, _register(book))]
    # Some of the assets say nothing about some of the entries.
    if any(part.source.narrowed for part in parts):
        source.basis = weakest([source.basis, "records"])
        return
    booked, listed = map(_by_currency, parts)
    differences = [
        f"{currency} {number_formats.amount(difference)}"
        for currency in sorted(booked | listed)
        if (difference := booked.get(currency, 0) - listed.get(currency, 0))
    ]
    if differences:
        source.basis = weakest([source.basis, "records"])
    if differences and not is_filtered:
        note = _("The ledger's fixed asset and depreciation accounts less these assets come to {0}.")
        source.notes.append((f"{book}: " if book else "") + note.format("; ".join(differences)))
        source.hints.append(
            "For the balance sheet's figure, use account_balance on the fixed asset accounts."
        )


def _by_currency(table: Table) -> dict[str, Decimal]:
    at = [column.name for column in table.columns].index(_BOOK_VALUE)
    return {str(table.columns[at].unit or row[0]): Decimal(str(row[at])) for row in table.rows}


def _without_margin(table: Table) -> Table:
    if table.columns[-1].name != "margin_percent":
        return table
    totals = [
        {name: cell for name, cell in total.items() if name != "margin_percent"} for total in table.totals
    ]
    return replace(table, columns=table.columns[:-1], rows=[row[:-1] for row in table.rows], totals=totals)


def _side_by_side(parts: dict[str | None, Table]) -> Table:
    """Return the rows of several books. Each book values the same assets, so they have no total."""
    tables = list(parts.values())
    source = source_of(FIXED_ASSETS, tables)
    source.leading, source.charted = tables[0].source.leading, tables[0].source.charted
    source.hints = list(dict.fromkeys(hint for table in tables for hint in table.source.hints))
    source.notes.append(_("Each finance book values the same assets, so the books have no total."))
    rows = [(book, *row) for book, table in parts.items() for row in table.rows]
    matched = sum(table.matched or len(table.rows) for table in tables)
    columns = [Column(BOOK, _("Finance Book"), link="Finance Book"), *tables[0].columns]
    return Table(columns, rows, source, matched=matched if matched > len(rows) else None)


def _may_lack_entries(reading: Reading) -> str | None:
    own = {"Company": [reading.company] if reading.company else asker.companies()}
    return "true" if any(company_hold.may_hide_any(each, own) for each in ("GL Entry", "Account")) else None


_UNSEEN_ENTRIES = Doubt(
    _lt(
        "Warning: only the depreciation that you may see in the ledger counts, so a book value may be too high."
    ),
    basis="unchecked",
    test=_may_lack_entries,
)
_UNSEEN_REPAIRS = Doubt(
    _lt("Warning: the cost may lack capitalized repairs, since you may not read Asset Repair."),
    test=lambda reading: (
        None if access.can_read("Asset Repair") else reading.formula("{additional_asset_cost} <> 0")
    ),
)
FIXED_ASSETS = Measure(
    "fixed_assets",
    _lt("Fixed Assets"),
    _lt(
        "The assets held on the date, at cost with revaluations, less the depreciation booked by then."
        " A sold or scrapped asset leaves on its date."
    ),
    "Asset",
    (),
    kind="balance",
    date_field="purchase_date",
    dimensions={
        "asset": "name",
        "asset_name": "asset_name",
        "asset_category": "asset_category",
        "category": "asset_category",
        "location": "location",
        "item": "item_code",
        "cost_center": "cost_center",
        "department": "department",
        "custodian": "custodian",
        BOOK: "default_finance_book",
    },
    gloss="by asset, category, location",
    compose=_fixed_assets,
)
MEASURES = (FIXED_ASSETS,)
