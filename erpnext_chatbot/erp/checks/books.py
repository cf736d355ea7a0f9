"""One company's books up to a date, as one check may read them through the gate."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.access import company_hold
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tables.table import DECIMALS, Basis, Cell, Column, Source, Table

AMOUNT = "amount"
_TABLE = re.compile(r"\[([A-Z][\w -]*)(?:\.(\w+))?\] (\w+)")
_QUOTED = re.compile(r"'[^']*'")
_FIELD = re.compile(r"\b(\w+)\.`?(\w+|\*)")
_OF_EVERY_CHILD_ROW = ("parent", "parenttype", "parentfield")


@dataclass
class Books:
    company: str
    to_date: date
    currency: str
    # What the reader must know about this run of the check, such as a state that is only known for today.
    notes: list[str] = field(default_factory=list)
    doctypes: list[str] = field(default_factory=list)
    # True once the check has read a DocType of which the user may see only some of the company's records.
    is_partial: bool = False

    @property
    def day(self) -> str:
        """Return the date as SQL."""
        return sql.literal(self.to_date)

    def fetch(self, query: str, *, of_any_part: bool = False) -> list[tuple[Any, ...]]:
        """Run a SELECT in which `[Sales Invoice] si` stands for the company's invoices that the user may read.

        `[Sales Invoice.items] line` stands for the lines of permitted invoices, and is to be joined to them.
        Write every field with its alias, so that the right to read it is checked.

        A comparison of parts would show false differences, and what the hidden rest adds up to. So a user who
        may see only some records is refused, unless `of_any_part` says that a finding stands without the rest.
        """
        fields: dict[str, access.Fields] = {}

        def permitted(match: re.Match[str]) -> str:
            doctype, child, alias = match.groups()
            own = access.fields_of(doctype)
            read = own.child(own.require(child)) if child else own
            if fields.setdefault(alias, read).meta.name != read.meta.name:
                raise ValueError(f"The alias {alias} stands for two DocTypes.")
            rows = self._rows(doctype, of_any_part)
            return _lines(rows, read, child, alias) if child else self._of_company(rows, own, alias)

        # Quoted texts can come from records, so nothing in them is taken for a table or a field.
        written = _QUOTED.sub("''", query)
        query = re.sub(
            f"{_QUOTED.pattern}|{_TABLE.pattern}", lambda part: permitted(part) if part[1] else part[0], query
        )
        for alias, name in set(_FIELD.findall(written)):
            if alias in fields and not (fields[alias].meta.istable and name in _OF_EVERY_CHILD_ROW):
                fields[alias].require(name)
        return sql.fetch(query)

    def sees_all(self, doctype: str) -> bool:
        """Return whether the user may read every record of this DocType that the company has."""
        if not access.can_read(doctype):
            return False
        rows = access.rows_of(doctype)
        return not rows.restricted or (
            company_hold.is_only_hold(rows, self.company)
            and not company_hold.closes_own_record(rows, self.company)
        )

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def money(self, label: str, name: str = AMOUNT) -> Column:
        return Column(name, label, "money", unit=self.currency)

    def findings(
        self, columns: list[Column], rows: Iterable[Sequence[Any]], basis: Basis = "ledger"
    ) -> Table:
        """Return the rows as a table. Select amounts with `sql.exactly`, so that they lose no digit."""
        is_decimal = [column.type in DECIMALS for column in columns]
        cells = [tuple(map(_cell, row, is_decimal)) for row in rows]
        return Table(columns, cells, Source("check", "", basis=basis))

    def _rows(self, doctype: str, of_any_part: bool) -> access.Rows:
        if not self.sees_all(doctype):
            if not of_any_part:
                raise NoAccess(f"The user may see only some records of {doctype}.")
            self.is_partial = True
        if doctype not in self.doctypes:
            self.doctypes.append(doctype)
        return access.rows_of(doctype)

    def _of_company(self, rows: access.Rows, fields: access.Fields, alias: str) -> str:
        if not (column := company_hold.company_column(fields.meta)):
            return rows.table(alias)
        fields.require(column)
        own = sql.is_in(f"own.{column}", [self.company])
        # MariaDB merges this into the outer query, so indexes still apply.
        return f"(select * from {rows.table('own', [own])} where {own}) {alias}"


def _lines(rows: access.Rows, fields: access.Fields, table_field: str, alias: str) -> str:
    holder = f" join {rows.table('holder')} on holder.name = own.parent" if rows.narrowed else ""
    return (
        f"(select own.* from {sql.table_name(fields.meta.name)} own{holder}"
        f" where own.parenttype = binary {sql.literal(rows.doctype)}"
        f" and own.parentfield = binary {sql.literal(table_field)}) {alias}"
    )


def _cell(value: Any, is_decimal: bool) -> Cell:
    if value in (None, ""):
        return None
    return Decimal(str(value)) if is_decimal else value
