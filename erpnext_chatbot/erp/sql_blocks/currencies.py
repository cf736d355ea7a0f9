"""The currencies of the amounts that were read. SQL adds amounts up whatever their currency."""

from dataclasses import dataclass

import frappe

from erpnext_chatbot.erp import access, sql
from erpnext_chatbot.erp.sql_blocks.selection import Selection, table_of


@dataclass(frozen=True)
class Currencies:
    # The field that settles a row's currency, in the row or in its parent.
    holder: str
    codes: list[str]


class CurrencyFinder:
    """Asks once for all the amounts that share a holder."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._found: dict[str, Currencies | None] = {}

    def of(self, fieldname: str) -> Currencies | None:
        df = frappe.get_meta(self._selection.scan.table.doctype).get_field(fieldname)
        if not df or df.fieldtype != "Currency":
            return None
        options = df.options or "Company"
        holder = "company" if options.lower().split(":")[0] == "company" else options
        if holder not in self._found:
            self._found[holder] = self._find(holder)
        return self._found[holder]

    def _find(self, holder: str) -> Currencies | None:
        selection, table = self._selection, table_of(self._selection.scan)
        if holder in table.fields:
            values = sql.column(f"select distinct {selection.column(holder)} {selection.rows}")
        elif table.parents and all(holder in access.fields_of(each).readable for each in selection.doctypes):
            values = [value for parent in selection.doctypes for value in self._in_parent(parent, holder)]
        else:
            return None
        if holder == "company":
            values = sql.column(
                f"select default_currency from tabCompany where {sql.is_in('name', filter(None, values))}"
            )
        return Currencies(holder, sorted(set(filter(None, values))))

    def _in_parent(self, parent: str, holder: str) -> list[str]:
        """One value at a time: DISTINCT would visit the lines of every parent, and this stops at the first."""
        selection, column, found = self._selection, sql.identifier(holder), [""]
        while more := sql.column(
            f"select {column} from {sql.table_name(parent)} where not {sql.is_in(column, found)} and name in"
            f" (select {selection.column('parent')} {selection.rows}"
            f" and {selection.column('parenttype')} = {sql.literal(parent)}) limit 1"
        ):
            found += more
        return found[1:]
