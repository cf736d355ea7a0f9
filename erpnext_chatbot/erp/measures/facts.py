"""A measure's rows for one request and span: the definition, dimensions and filters as SQL."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

import frappe
from frappe import _

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.meanings.blind_spots.spot import Test
from erpnext_chatbot.erp.measures import omissions
from erpnext_chatbot.erp.measures.dates import Span
from erpnext_chatbot.erp.measures.dimensions import Dimensions, FirstFilled, books, due_dates, tracking
from erpnext_chatbot.erp.measures.doubts import Doubts
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.measures.measure import (
    AGE,
    BOOK,
    DAYS_OVERDUE,
    DUE_DATE,
    VOUCHER_PARTY,
    Formula,
    Measure,
    OpenItems,
    Term,
)
from erpnext_chatbot.erp.measures.mistakes import no_dimension
from erpnext_chatbot.erp.measures.units_asked import AS_BOOKED, UnitsAsked
from erpnext_chatbot.erp.names import titles
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query import corrections, lookalikes, outputs, spotting, units
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.query.filters.comparisons import Condition, Operand, compare
from erpnext_chatbot.erp.query.filters.selection import Clause, Selection, links_are_visible
from erpnext_chatbot.erp.query.outputs import ResultColumn
from erpnext_chatbot.erp.query.query_request import Comparison
from erpnext_chatbot.erp.query.scope import Ref
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Column
from erpnext_chatbot.tables.text import fold

VOUCHER_TYPE = "voucher_type"
UOM = "uom"
# A period after one of these, as in `due_date:week`, is that date's. After any other it is the measure's own.
_OTHER_DATES = (DUE_DATE, "delivery_date", "expiry_date")
_ALIASES = {
    "item_code": "item",
    "vendor": "supplier",
    "ageing": AGE,
    "aging": AGE,
    "days_past_due": DAYS_OVERDUE,
    "cost_centre": "cost_center",
}


def dimension_name(text: str) -> str:
    """Return a dimension's or period's name as the definitions spell it. A field path is unchanged."""
    path, _colon, last = text.rpartition(":")
    day, name = (fold(part).replace(" ", "_") for part in (path.rpartition(".")[2], last))
    if day in _OTHER_DATES:
        return f"{day}:{name}"
    return text if "." in text and ":" not in text else _ALIASES.get(name, name)


def rounded(amount: str) -> str:
    return f"round({amount}, {money_precision()})"


class Facts:
    def __init__(
        self,
        measure: Measure,
        company: str | None,
        span: Span,
        groups: list[str],
        filters: list[Comparison],
        units_asked: UnitsAsked = AS_BOOKED,
    ) -> None:
        self.measure, self.span, self.last_day = measure, span, span.last
        self._request = company, span, groups, filters, units_asked
        self.in_party_currency = units_asked.in_party_currency
        self.quantity = measure.quantity if units_asked.uom else None
        self.selection = selection = Selection(measure.doctype, company)
        selection.keeps_documents_without_lines = False
        self.dimensions = Dimensions(measure, selection, self.lookup)
        self.due_dates = due_dates.DueDates(selection, span.last)
        # The request's filters, each with its dimension.
        self.conditions: list[tuple[str, Condition]] = []
        # The SQL of the value that each of them tests.
        self._columns: dict[str, str] = {}
        # Those of its filters that are on plain fields, not dimensions.
        self.other_filters: list[Comparison] = []
        self._idle: dict[str, list[Selection]] = {}
        self.doubts = Doubts()
        # Notes that explain the amounts. They come first, and are not given for a span that is only compared.
        self.remarks: list[str] = []
        self.asked = [*(name.partition(":")[0] for name in groups), *map(self._filtered_by, filters)]
        # The field behind each key that may hold names which MariaDB takes for one.
        self._texts: dict[str, Ref] = {}

        self.keys = [self._key(name, span) for name in groups]
        if "invoice" in groups and (
            measure.open_items or measure.at_tills or measure.doctype == "POS Invoice"
        ):
            self._add_voucher_type(groups.index("invoice"))
        for comparison in sorted(filters, key=lambda each: dimension_name(each.field) != "company"):
            self._filter(comparison)
        self._define()
        if any(name.rpartition(":")[2] == "week" for name in groups):
            selection.hints.append(outputs.WEEK_STARTS)
        defaults.one_company(selection, company)
        self.company = selection.company
        if measure.has_books:
            self._keep_books_apart(groups)
        for name in self.asked:
            if name in measure.doubts_by:
                self.doubts.add(measure.doubts_by[name])
        omissions.leave_out(measure, self, selection, self.doubts)
        self.unit = self._unit()
        self.amounts = [self._amount(term) for term in measure.terms]
        if self.quantity:
            self.amounts.append(self.formula(self.quantity.amount))
            self._add_key(selection.output(f"{measure.lines}.stock_uom"), Column(UOM, _("UOM")))
        owner = units_asked.currency and units.company_of(selection.scope, selection.root)
        if owner and not self.company and "company" not in groups:
            self._add_key(owner, Column("company", _("Company"), link="Company"))
        self.keys = [self._told_apart(key) for key in self.keys]
        self.keys += outputs.unit_outputs([self.unit], self.keys)

    @property
    def is_by_line(self) -> bool:
        return bool(self.selection.lines)

    @property
    def share(self) -> str | None:
        return self.dimensions.share

    @property
    def repeats_entries(self) -> bool:
        """Return whether the groups are several finance books, which have entries in common."""
        book = self.dimensions.book
        return bool(book and len(self.selection.pinned.get(book.sql, [])) != 1)

    def of(self, measure: Measure) -> "Facts":
        """Return another measure's rows for the same request."""
        return Facts(measure, *self._request)

    def formula(self, formula: Formula) -> str:
        return formula(self) if callable(formula) else filled(self.selection, formula)

    def in_span(self, day: Ref) -> str:
        end: str | date = f"{self.last_day} 23:59:59.999999" if day.type == "datetime" else self.last_day
        test = f"{day.sql} <= {sql.literal(end)}"
        if self.measure.kind == "flow" and self.span.first:
            test += f" and {day.sql} >= {sql.literal(self.span.first)}"
        return test

    def rounded(self, amount: str) -> str:
        return rounded(amount)

    def corrected(self, path: str) -> str:
        return corrections.corrected(self.selection.scope, self.selection.output(path)).sql

    def lookup(self, doctype: str) -> Selection:
        other = Selection(doctype, self.selection.company, self.selection.scope.aliases)
        other.keeps_documents_without_lines = False
        defaults.only_submitted(other)
        self.selection.related.append(other)
        return other

    @contextmanager
    def borrowed(self, doctype: str) -> Iterator[Selection]:
        idle = self._idle.setdefault(doctype, [])
        rows = idle.pop() if idle else self.lookup(doctype)
        yield rows
        rows.lines = None
        idle.append(rows)

    def has_record(self, test: Test) -> bool | None:
        return spotting.has_record(self.selection, test)

    def lets_through(self, dimension: str, values: Collection[str]) -> bool:
        """Return whether any of these values passes the request's filters on a dimension."""
        tests = [(self._columns[each.sql], each.sql) for name, each in self.conditions if name == dimension]
        passes = sql.all_of(test.replace(column, "tried.value") for column, test in tests)
        tried = " union all ".join(
            f"select {sql.literal(value)} collate utf8mb4_unicode_ci as value" for value in values
        )
        return bool(values and sql.fetch(f"select 1 from ({tried}) tried where {passes} limit 1"))

    def _define(self) -> None:
        measure, selection = self.measure, self.selection
        defaults.only_submitted(selection)
        # Unlike a query's default, this is part of the definition and cannot be lifted.
        selection.clauses = [replace(clause, hint=None) for clause in selection.clauses]
        for formula in measure.where:
            self._require(self.formula(formula))
        if measure.date_field:
            day = selection.output(measure.date_field)
            selection.clauses.append(Clause(self.in_span(day), frozenset([day.node])))
        if measure.open_items:
            self._keep_to_visible_parties(measure.open_items)

    def _keep_books_apart(self, groups: list[str]) -> None:
        if not (book := self.dimensions.book):
            self._require(self.formula(books.IN_MAIN_BOOK))
            return
        # An entry of a book that the user may not read is joined to none, and must not pass for a common one.
        self._require(f"{book.sql} is not null or {sql.is_blank(self.formula('{finance_book}'))}")
        self.selection.note(_("A finance book's figure includes the entries that name no book."))
        if self.repeats_entries and BOOK not in groups:
            self.keys.append(self._key(BOOK, self.span))

    def _told_apart(self, key: ResultColumn) -> ResultColumn:
        ref = self._texts.get(key.sql)
        return replace(key, told_apart=tuple(lookalikes.told_apart(self.selection, ref))) if ref else key

    def _add_key(self, ref: Ref, column: Column) -> None:
        self.keys.append(replace(outputs.group_output(ref, None), column=column))

    def _amount(self, term: Term) -> str:
        if self.in_party_currency:
            return self.formula("{amount_in_account_currency}")
        amount = self.formula(
            term.per_document if term.per_document and not self.selection.lines else term.amount
        )
        entry = self.dimensions.entry
        return tracking.part_of(amount, entry, by_value=self.unit.is_currency) if entry else amount

    def _keep_to_visible_parties(self, items: OpenItems) -> None:
        """Drop rows of hidden parties and invoices. The ledger's permissions ignore territory and group."""
        for link, doctype in (("party", items.party), ("against_voucher_no", items.invoice)):
            if access.can_read(doctype) and access.rows_of(doctype).restricted:
                node = self.selection.scope.step(self.selection.root, f"{link}[{doctype}]")
                self._require(node.is_not_hidden())

    def _require(self, test: str) -> None:
        self.selection.clauses.append(Clause(test, frozenset()))

    def _key(self, name: str, span: Span) -> ResultColumn:
        if name in outputs.BUCKETS:
            day = self.selection.output(self.measure.date_field or "")
            if span.shift:
                day = corrections.Computed(day.node, day.df, f"{day.sql} + {span.shift}", "")
            key = outputs.bucket_output(day, name, self.selection.calendar)
            return replace(key, column=replace(key.column, name=name, label=_(frappe.unscrub(name))))
        name, _colon, bucket = name.partition(":")
        if self.measure.open_items and name in due_dates.NAMES:
            return self.due_dates.key(name, bucket)
        ref = self._dimension(name)
        if name in self.dimensions.other_fields:
            self.selection.grouped.append(ref)
        if bucket:
            key = outputs.bucket_output(ref, bucket, self.selection.calendar)
            return replace(key, column=replace(key.column, name=f"{name}_{bucket}"))
        key = outputs.group_output(ref, None)
        self._texts[key.sql] = ref
        if name not in self.measure.dimensions and not isinstance(ref, corrections.Computed):
            return key
        if name not in self.measure.dimensions:
            return replace(
                key, column=replace(key.column, name=name.replace(".", "_"), label=_(ref.df.label))
            )
        items = self.measure.open_items
        link = items.party if items and ref.df.fieldname == "party" and name != "party" else key.column.link
        return replace(key, column=replace(key.column, name=name, label=_(frappe.unscrub(name)), link=link))

    def _add_voucher_type(self, at: int) -> None:
        """Add the voucher type after the invoice key, which may name a payment, a journal or a POS Invoice."""
        invoice, doctype = self.keys[at], self.measure.doctype
        if self.measure.open_items:
            kind = outputs.group_output(self.selection.output("against_voucher_type"), None)
        else:
            kind = ResultColumn(invoice.column, sql.literal(doctype), lambda _value: doctype)
        self.keys[at : at + 1] = [
            replace(invoice, column=replace(invoice.column, link_column=VOUCHER_TYPE)),
            replace(kind, column=Column(VOUCHER_TYPE, _("Voucher Type"))),
        ]

    def _filtered_by(self, comparison: Comparison) -> str:
        name = dimension_name(comparison.field)
        if name == "party" and VOUCHER_PARTY in self.measure.dimensions:
            return VOUCHER_PARTY
        # A filter on a group of accounts takes in every level below it, not only the first.
        return "account" if name == "account_group" else name

    def _filter(self, comparison: Comparison) -> None:
        name = self._filtered_by(comparison)
        if name in (AGE, *outputs.BUCKETS) or ":" in name:
            advice = f", or filter on {DUE_DATE} or {DAYS_OVERDUE}" if self.measure.open_items else ""
            raise ToolError(
                f"{name} can be grouped by but not filtered. Give dates with period or to_date{advice}."
            )
        if self.measure.open_items and name in due_dates.NAMES:
            condition = self.due_dates.filter(name, comparison)
            self.selection.words.append(condition.words)
            self.conditions.append((name, condition))
            return
        is_for_blank = comparison.op == "not set" or (comparison.op == "=" and comparison.given == [""])
        # No book is blank, but an entry's own field is when all books have it in common.
        is_for_common = name == BOOK and self.measure.has_books and is_for_blank
        ref = self.selection.output(BOOK) if is_for_common else self._dimension(name)
        label = _(frappe.unscrub(name)) if name in self.measure.dimensions else ref.label
        if name in self.dimensions.other_fields:
            self.selection.filtered.append(ref)
            self.other_filters.append(comparison.model_copy(update={"field": name}))
            ref = self._comparable(ref)
        sources = ref.sources if isinstance(ref, FirstFilled) else (ref,)
        condition = self._compare_any(ref, sources, label, comparison)
        self._require(
            sql.all_of([condition.sql, *(test for each in sources for test in links_are_visible(each.node))])
        )
        self.selection.words.append(condition.words)
        self.conditions.append((name, condition))
        self._columns[condition.sql] = ref.sql
        if condition.allows:
            self.selection.pinned[ref.sql] = condition.allows

    def _comparable(self, ref: Ref) -> Ref:
        """Return a number as a query would compare it: in company currency and stock UOM, unless a unit is asked for."""
        columns = [sql.identifier(name.rpartition(".")[2]) for name in self.asked]
        holders = (ref.node, self.selection.root)
        return self.selection.comparable(
            ref, [f"{node.alias}.{each}" for node in holders for each in columns]
        )

    def _compare_any(
        self, ref: Ref, sources: tuple[Ref, ...], label: str, comparison: Comparison
    ) -> Condition:
        """Compile a filter on the first filled of several fields. Its values may be in any of them."""
        errors: list[ToolError] = []
        for source in sources:
            try:
                condition = self._compare(source, label, comparison)
            except ToolError as error:
                errors.append(error)
                continue
            # A text field takes any value, so only a row that has it shows that the value is not a mistake.
            if (
                not errors
                or source.target
                or sql.fetch(f"select 1 from {source.node.permitted()} where {condition.sql} limit 1")
            ):
                return replace(condition, sql=condition.sql.replace(source.sql, ref.sql))
        raise errors[0]

    def _compare(self, ref: Ref, label: str, comparison: Comparison) -> Condition:
        """Compile a filter. `contains` searches titles too, since a measure shows records by title."""
        operand, op = replace(Operand.of(ref), label=label), comparison.op
        is_search = op in ("contains", "not contains") and len(comparison.given) == 1
        items = self.measure.open_items
        doctype = items.party if items and ref.df.fieldname == "party" else ref.target
        titled = is_search and doctype and titles.containing(doctype, comparison.given[0])
        if not titled:
            return self.selection.compare(operand, comparison)
        by_id = compare(operand, comparison, self.selection.calendar, lambda: None)
        by_title = f"{ref.sql} in ({titled})"
        if op == "contains":
            return Condition(sql.any_of([by_id.sql, by_title]), by_id.words)
        return Condition(sql.all_of([by_id.sql, f"({by_title}) is not true"]), by_id.words)

    def _dimension(self, name: str) -> Ref:
        if not (ref := self.dimensions.find(name)):
            raise no_dimension(self.measure, name)
        return ref

    def _unit(self) -> units.Unit:
        selection = self.selection
        if self.measure.unit:
            ref = selection.output(self.measure.unit)
            return units.Unit(ref.column.name, ref.label, ref.sql, is_currency=False)
        if self.in_party_currency:
            selection.note(_("Amounts are in the currency of each party's account."))
            return units.Unit("party_currency", _("Currency"), self.formula("{account_currency}"), True)
        return units.company_currency(units.company_of(selection.scope, selection.root), selection.pinned)
