"""Takes a new document's sources or lines from the rows of a saved result, so that the model retypes none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.forms.unsaved import BUYING, SELLING
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import require_few
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import NUMBERS, Column, Table

_QUANTITY = re.compile(r"qty|quantity")
# A file's columns link to nothing, so only their headings say what they hold.
_ITEM_CODES = r"(item|product|article|part)_(code|no|number|id)|item|sku|code|barcode"
_ITEM_NAMES = r"(item|product)_name|product|article|description"
_UNITS, _PRICES = r"units?|unit_of_measure", r"(unit_)?(rate|price|cost)"
_PRICED_IN = {
    "Customer": {SELLING.quotation, SELLING.order, SELLING.invoice, "Delivery Note", "POS Invoice"},
    "Supplier": {BUYING.quotation, BUYING.order, BUYING.invoice, "Purchase Receipt"},
}


@dataclass
class Result:
    handle: str
    # A file's table is not saved, unless it is named by its result.
    table: SavedTable | Table
    # The rows kept and matched, of it or of a result that it was calculated from, if a limit cut them.
    cut: tuple[int, int] | None = None


@dataclass
class Taken:
    """What results give. Its names are still to be resolved, since rights and records may have changed."""

    source_doctypes: set[str] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)
    lines: list[dict[str, Any]] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    companies: set[str] = field(default_factory=set)
    parties: set[tuple[str, str]] = field(default_factory=set)
    currencies: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def take(results: Sequence[Result], kind: Kind, asked: dict[str, str]) -> Taken:
    """Read the results for a kind. A `qty` or `rate` in `asked` that names a column is used and removed."""
    taken = Taken()
    chosen = {
        name: asked.pop(name)
        for name in ("qty", "rate")
        if any(column.name == asked.get(name) for result in results for column in result.table.columns)
    }
    for result in results:
        _Reader(result, kind, taken).read(
            chosen, {kind.words.get(name, name) for name in map(frappe.scrub, asked)}
        )
    return taken


class _Reader:
    def __init__(self, result: Result, kind: Kind, taken: Taken) -> None:
        self._handle, self._kind, self._taken, self._cut = result.handle, kind, taken, result.cut
        self._columns, self._source = result.table.columns, result.table.source
        table = result.table
        require_few(len(table.rows) if isinstance(table, Table) else table.row_count)
        names = [column.name for column in self._columns]
        cells = table.rows if isinstance(table, Table) else table.rows()
        rows = [dict(zip(names, row, strict=True)) for row in cells]
        self._rows = [row for row in rows if row.get("row_type") not in ("group", "total", "blank")]

    def read(self, chosen: dict[str, str], given: set[str]) -> None:
        if not self._rows:
            raise ToolError(f"{self._handle} has no rows, so there is nothing to prepare from it.")
        has_item_lines = self._kind.lines and self._kind.line_key == "item_code"
        items = self._linking("Item") or self._headed(_ITEM_CODES)[:1] or self._headed(_ITEM_NAMES)[:1]
        item = self._one(items, "item", ("item", "item_code")) if has_item_lines else None
        if document := self._document_column(has_items=bool(item)):
            self._take_documents(document, item)
        elif item:
            self._take_lines(item, chosen, given)
        else:
            named = [*registry.sources_of(self._kind.doctype), *(["Item"] if has_item_lines else [])]
            raise ToolError(
                f"No column of {self._handle} names what a {self._kind.doctype} is made from:"
                f" {', '.join(named) or 'it takes no source'}. List those records with their name."
            )
        if self._cut:
            warning = _("The list that this was made from holds only the first {0} of {1} rows.")
            self._taken.warnings.append(warning.format(*self._cut))

    def _document_column(self, has_items: bool) -> Column | None:
        sources = set(registry.sources_of(self._kind.doctype))
        found = [column for column in self._columns if self._doctypes_in(column) & sources]
        own = [column for column in found if column.link in self._source.name.split(", ")]
        # A delivery's lines also name their order, and an invoice its customer, which are not what was listed.
        documents = [column for column in found if column.link not in _PRICED_IN]
        return self._one(own or ([] if has_items else documents or found), "document", ("name",))

    def _take_documents(self, column: Column, item: Column | None) -> None:
        rows = self._having(column)
        self._taken.source_doctypes |= self._doctypes_in(column)
        self._taken.sources += [str(row[column.name]) for row in rows]
        if item:
            items = dict.fromkeys(row[item.name] for row in rows if row[item.name])
            self._taken.lines += [{"item_code": each} for each in items]
            self._taken.notes.append(_("Only the listed items are taken, each with all that is left of it."))

    def _take_lines(self, item: Column, chosen: dict[str, str], given: set[str]) -> None:
        parent = access.fields_of(self._kind.doctype)
        fields = parent.child(parent.require(str(self._kind.lines))).readable
        qty = None if "qty" in given else self._quantity(chosen.get("qty"))
        rate = None if "rate" in given or "rate" not in fields else self._rate(chosen.get("rate"))
        is_placed = "warehouse" in fields and not given & {"warehouse", "set_warehouse"}
        warehouse = self._one(self._linking("Warehouse"), "warehouse", ("warehouse",)) if is_placed else None
        rows = self._having(item, *([qty] if qty else []))
        for row in rows:
            copied = {"item_code": item, "qty": qty, "rate": rate, "warehouse": warehouse}
            line = {name: row[column.name] for name, column in copied.items() if column}
            line["item_code"] = str(line["item_code"])
            line["uom"] = self._unit(row, qty, line["item_code"]) if qty and "uom" not in given else None
            self._taken.lines.append({name: value for name, value in line.items() if value is not None})
            if rate and (currency := rate.unit or row.get(rate.unit_column or "")):
                self._taken.currencies.add(currency)
        if self._kind.doctype == "Material Request" and "material_request_type" not in given:
            self._take_request_type(rows)
        companies = {row[each.name] for each in self._linking("Company") for row in rows}
        self._taken.companies |= (companies or {self._source.company}) - {None}
        for doctype in self._kind.party_types:
            names = {row[each.name] for each in self._linking(doctype) for row in rows}
            self._taken.parties |= {(doctype, name or "") for name in names}

    def _take_request_type(self, rows: list[dict[str, Any]]) -> None:
        """Follow reorder levels, which say whether an item is bought, made or moved."""
        types = sorted({row.get("request_type") or "" for row in rows} - {""})
        if len(types) > 1:
            raise ToolError(
                f"The rows' request_type differs: {', '.join(types)}. Filter, and prepare one for each."
            )
        for each in types:
            self._taken.values["material_request_type"] = "Material Transfer" if each == "Transfer" else each

    def _quantity(self, named: str | None) -> Column:
        numbers = [column for column in self._columns if column.type in NUMBERS and column.type != "money"]
        likely = [each for each in numbers if each.unit or each.unit_column or _QUANTITY.search(each.name)]
        leading = [each for each in likely if each.name in self._source.leading]
        found = [each for each in numbers if each.name == named] if named else leading or likely
        if len(found) != 1:
            raise ToolError(
                f"It is unclear which column of {self._handle} is the quantity. Its numbers:"
                f" {', '.join(each.name for each in numbers) or 'none'}. Ask the user unless they have said,"
                " then give qty in values: a column's name, or one number for every line."
            )
        return found[0]

    def _unit(self, row: dict[str, Any], qty: Column, item_code: str) -> str | None:
        if unit := qty.unit or row.get(qty.unit_column or ""):
            return str(unit)
        units = [each for each in self._columns if each.link == "UOM" or each.name.endswith("uom")]
        units = units or [each for each in self._headed(_UNITS) if each.type == "text"]
        if len(units) == 1 and row[units[0].name]:
            return str(row[units[0].name])
        if frappe.db.count("UOM Conversion Detail", {"parent": item_code, "parenttype": "Item"}) > 1:
            raise ToolError(
                f"{self._handle} does not say which unit {qty.name} is in. Make it again with one column for"
                " the unit, or give uom in values."
            )
        return None

    def _rate(self, named: str | None) -> Column | None:
        """Return the column of prices, if they were made on the same side of trade as the new document."""
        names = (named,) if named else ("rate", "items_rate")
        found = [each for each in self._columns if each.type in NUMBERS and each.name in names]
        if not named and (prices := [each for each in self._headed(_PRICES) if each.type in NUMBERS]):
            self._taken.notes.append(_("The rates are those of the file."))
            return self._one(prices, "rate", ("rate",))
        if not found:
            return None
        sides = {side for side, doctypes in _PRICED_IN.items() if doctypes & set(self._source.doctypes)}
        is_other_side = bool(sides - set(self._kind.party_types))
        if named and is_other_side:
            raise ToolError(f"{named} of {self._handle} is from the other side of trade. Leave the rate out.")
        if named or (sides and not is_other_side):
            self._taken.notes.append(_("The rates are those of the list that this was made from."))
            return found[0]
        self._taken.notes.append(_("The list's rates are not used, since they are not prices of this kind."))
        return None

    def _having(self, *columns: Column) -> list[dict[str, Any]]:
        rows = [row for row in self._rows if all(row[column.name] for column in columns)]
        labels = ", ".join(column.label for column in columns)
        if not rows:
            raise ToolError(f"No row of {self._handle} has a value in each of: {labels}.")
        if left_out := len(self._rows) - len(rows):
            warning = _("Rows of the list that lack a value ({0}) are left out: {1}.")
            self._taken.warnings.append(warning.format(labels, left_out))
        return rows

    def _headed(self, pattern: str) -> list[Column]:
        is_files = self._source.basis == "file" and not self._source.doctypes
        return [column for column in self._columns if is_files and re.fullmatch(pattern, column.name)]

    def _linking(self, doctype: str) -> list[Column]:
        return [column for column in self._columns if column.link == doctype]

    def _doctypes_in(self, column: Column) -> set[str]:
        if column.link_column:
            return {str(row.get(column.link_column) or "") for row in self._rows if row[column.name]} - {""}
        return {column.link} if column.link else set()

    def _one(self, found: list[Column], what: str, usual: tuple[str, ...]) -> Column | None:
        found = [column for column in found if column.name in usual] or found
        if len(found) > 1:
            names = ", ".join(column.name for column in found)
            raise ToolError(f"Several columns of {self._handle} could be the {what}: {names}. Keep one.")
        return found[0] if found else None
