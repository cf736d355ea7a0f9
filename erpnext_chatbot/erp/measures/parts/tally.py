"""Reads the parts of a measure for one request, and says how the result was made."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from frappe import _

from erpnext_chatbot import settings
from erpnext_chatbot.erp import asker, time_series
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.measures import dates, request_rules
from erpnext_chatbot.erp.measures.amounts import amounts_of
from erpnext_chatbot.erp.measures.dates import Span
from erpnext_chatbot.erp.measures.doubts import Doubts
from erpnext_chatbot.erp.measures.facts import VOUCHER_TYPE, dimension_name
from erpnext_chatbot.erp.measures.measure import Measure
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.mistakes import no_dimension
from erpnext_chatbot.erp.measures.parts import figures
from erpnext_chatbot.erp.measures.parts.figures import Figure, Groups, no_sums
from erpnext_chatbot.erp.measures.parts.part import Part, PartRows
from erpnext_chatbot.erp.measures.request_rules import ALL_BUT_COMPARING
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query import outputs
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.query.filters.whole_company import sees_whole_company
from erpnext_chatbot.erp.query.outputs import BUCKETS
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.numbers import round_together
from erpnext_chatbot.tables.table import Basis, Cell, Source, Table

# These name a record whose DocType is in the voucher type beside it.
_VOUCHERS = ("voucher", "invoice")


class Tally:
    """`kinds` lists the dimensions, each with the DocType that it names or else its field type."""

    def __init__(
        self,
        measure: Measure,
        request: MeasureRequest,
        kinds: dict[str, str],
        usual_groups: Sequence[str] = (),
    ) -> None:
        request_rules.refuse_other_arguments(measure, request, (*ALL_BUT_COMPARING, "compare_with"))
        self.measure, self.request, self._kinds = measure, request, kinds
        self.groups = list(dict.fromkeys(map(dimension_name, request.group_by))) or list(usual_groups)
        self.filtered = [dimension_name(each.field) for each in request.filters]
        for name in (*self.groups, *self.filtered):
            if name not in (*kinds, *BUCKETS, "company"):
                raise no_dimension(measure, name)
        buckets = [name for name in self.groups if name in BUCKETS]
        if buckets[1:]:
            raise ToolError("Group by one period at most.")
        self.bucket = buckets[0] if buckets else None
        if VOUCHER_TYPE in kinds and VOUCHER_TYPE not in self.groups and set(_VOUCHERS) & set(self.groups):
            self.groups.append(VOUCHER_TYPE)

        self._company = defaults.named_company(request.company) or self._company_if_locked()
        self.calendar = request_rules.calendar_of(request, self._company)
        self.span = dates.span_of(measure, request, self.calendar)
        self.doubts = Doubts()
        self.notes: list[str] = []
        # True once a part has been left out for want of permission.
        self.lacks_parts = False
        self._read: list[PartRows] = []

    @property
    def first(self) -> PartRows:
        """Return the rows that were read first, which give the result its keys, company and currency."""
        return self._read[0]

    @property
    def company(self) -> str | None:
        """Return the one company that the rows read so far are about, if there is one."""
        return self.first.company if self._read else None

    @property
    def is_restricted(self) -> bool:
        return any(rows.selection.restricted for rows in self._read)

    def read(self, parts: Iterable[Part], span: Span, groups: list[str] | None = None) -> Groups:
        """Return the sums by group. Only the measure's own DocType is required: a note names any other."""
        found: Groups = defaultdict(no_sums)
        for part in parts:
            try:
                rows = PartRows(
                    part,
                    self._kinds,
                    self._company,
                    span,
                    self.groups if groups is None else groups,
                    self.request.filters,
                )
            except NoAccess:
                if part.doctype == self.measure.doctype:
                    raise
                self.lacks_parts = True
                self.notes.append(
                    _("Warning: {0} is left out, since you may not read all that is needed of it.").format(
                        _(part.doctype)
                    )
                )
                continue
            for keys, amounts in amounts_of(rows, by_age=False).items():
                for name, amount in zip(part.amounts, amounts, strict=True):
                    found[keys][name] += amount
            if len(found) > settings.max_rows():
                raise outputs.too_many_rows()
            rows.selection.is_whole = sees_whole_company(rows.selection)
            self.doubts.take(rows.doubts, span.words(self.measure) if self.request.compare_with else "")
            self._read.append(rows)
        self._round(found)
        return {keys: sums for keys, sums in found.items() if any(sums.values())}

    def table(
        self, groups: Groups, shown: list[Figure], read: Callable[[Span], Groups], basis: Basis
    ) -> Table:
        """Return the result for groups of the request's own period. `read` gives those of another."""
        words = [self.span.words(self.measure)]
        main = [figure for figure in shown if figure.is_main]
        if self.request.compare_with:
            other = dates.span_to_compare(self.measure, self.span, self.request.compare_with, self.calendar)
            if self.bucket:
                other = replace(other, shift=dates.distance(other, self.span))
                self.notes.append(_("Periods are compared in order: first with first, and so on."))
            if other.last <= self.calendar.today < self.span.last:
                self.notes.append(_("A part of one period is compared with the whole of another."))
            groups, both = figures.side_by_side(groups, read(other)), (words[0], other.words(self.measure))
            shown = [each for figure in main for each in figures.compared(figure, both, is_only=not main[1:])]
            words.append(_("Compared with: {0}").format(both[1]))
        if not groups:
            self.notes.append(defaults.note_on_nothing(self.is_restricted))
        keys = [
            replace(key.column, link=None, link_column=VOUCHER_TYPE)
            if key.column.name in _VOUCHERS and VOUCHER_TYPE in self.groups
            else key.column
            for key in self.first.keys
        ]
        # With no restriction in play, nothing booked is a true zero.
        if not (groups or keys or self.is_restricted):
            groups = {(): no_sums()}
        groups = self._with_every_period(groups)
        source = self._source(words, basis)
        source.leading = [figure.column.name for figure in main]
        source.charted = [each.column.name for each in (shown[:2] if self.request.compare_with else main[:1])]
        return figures.table_of(keys, self.first.unit, groups, shown, self.request, source)

    def _source(self, words: list[str], at_best: Basis) -> Source:
        selection, unit, request = self.first.selection, self.first.unit, self.request
        if self.span.last > self.calendar.today:
            self.notes.append(_("The period has not ended yet."))
        if request.limit and not unit.fixed:
            self.notes.append(_("Each currency is ranked on its own."))
        if request.lowest_first and any(key.column.link for key in self.first.keys):
            self.notes.append(outputs.note_on_absent_groups())
        request_rules.mind_other_years(self.measure, request, self.calendar, self.first)
        doctypes = list(dict.fromkeys(name for rows in self._read for name in rows.selection.doctypes()))
        locked = lock.notes([self.first.measure.doctype])
        notes = [str(self.measure.definition), *self.doubts.notes(), *self.notes, *selection.notes, *locked]
        return Source(
            "measure",
            str(self.measure.label),
            selection.company,
            words + selection.words,
            list(dict.fromkeys(notes)),
            any(rows.selection.narrowed for rows in self._read),
            doctypes,
            hints=list(dict.fromkeys([*self.doubts.hints(), *selection.hints])),
            basis=self.doubts.basis(at_best),
        )

    def _with_every_period(self, groups: Groups) -> Groups:
        request = self.request
        is_ranking = request.limit and not (request.lowest_first and len(self.groups) == 1)
        if not self.bucket or is_ranking or set(_VOUCHERS) & set(self.groups):
            return groups
        at = self.groups.index(self.bucket)
        timeline = time_series.Timeline(self.bucket, self.calendar)
        every = timeline.covering([keys[at] for keys in groups], self.span.first, self.span.last)
        missing = time_series.gaps(groups, at, list(every), units=0 if self.first.unit.fixed else 1)
        if missing is None:
            self.notes.append(time_series.note_on_gaps())
        return groups | {keys: no_sums() for keys in missing or ()}

    def _round(self, groups: Groups) -> None:
        """Round shares of amounts to whole cents that add up to each currency's total."""
        by_currency: dict[Cell, list[figures.Sums]] = defaultdict(list)
        for keys in sorted(groups, key=str):
            by_currency[None if self.first.unit.fixed else keys[-1]].append(groups[keys])
        for rows in by_currency.values():
            for name in {name for sums in rows for name in sums}:
                exact = [round(Decimal(sums[name]), 6) for sums in rows]
                for sums, amount in zip(rows, round_together(exact, money_precision()), strict=True):
                    sums[name] = amount

    def _company_if_locked(self) -> str | None:
        """Return the company of a locked chat's dealings, so that every part has the same."""
        if not party.current() or "company" in (*self.groups, *self.filtered):
            return None
        return defaults.default_company(self.measure.doctype) or asker.ALL_COMPANIES
