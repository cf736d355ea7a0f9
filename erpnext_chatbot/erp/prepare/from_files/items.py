"""Finds the items of a file's lines, by their codes or by the party's earlier documents."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from frappe import _

from erpnext_chatbot.erp import access, asker, cells
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.forms.unsaved import BUYING
from erpnext_chatbot.erp.prepare.cautions.reading import equal, select
from erpnext_chatbot.erp.prepare.from_files.paper import Paper, Wanted
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.spelling import name_key, name_words

_LATEST_LINES = 5000
Index = dict[str, set[str]]


def ways() -> dict[str, str]:
    """Return the words for each way in which a line's item is found."""
    return {
        "part_number": _("their part number"),
        "code": _("our code"),
        "barcode": _("barcode"),
        "earlier": _("an earlier document's description"),
        "name": _("the item's name"),
        "choice": _("choice"),
    }


class Items:
    """What the user may read of the items, and of one party's earlier lines. The rest matches nothing."""

    def __init__(self, paper: Paper, party: str) -> None:
        self._paper, self._party, self._is_bill = paper, party, paper.side is BUYING
        lines = [each.line for each in paper.wanted]
        self._texts = {
            text.strip()
            for line in lines
            for text in (line.description, line.seller_code, line.buyer_code, line.barcode)
            if text
        }

    def find(self, wanted: Wanted) -> tuple[str, str] | None:
        """Return the line's item and the way it was found. Codes that disagree find nothing."""
        line, is_read = wanted.line, self._paper.document.is_read_by_model
        theirs, ours = (
            (line.seller_code, line.buyer_code) if self._is_bill else (line.buyer_code, line.seller_code)
        )
        by_code = {
            "part_number": _at(self._part_numbers, theirs or (line.description if is_read else None)),
            "code": _at(self._codes, ours),
            "barcode": _at(self._barcodes, line.barcode or (theirs if is_read else None)),
        }
        # Where the party has another number for an item, the same words are for another size or colour.
        numbered = set().union(*self._part_numbers.values()) if theirs else set()
        by_words = {
            "code": self._sharing_code(theirs, wanted) or _at(self._codes, line.description),
            "earlier": _at(self._earlier_items, line.description) - numbered,
            "name": _at(self._names, line.description) - numbered,
        }
        if found := {way: items for way, items in by_code.items() if items}:
            way, items = next(iter(found)), set.intersection(*found.values())
        else:
            way, items = next(((way, items) for way, items in by_words.items() if items), ("", set()))
        return (next(iter(items)), way) if len(items) == 1 else None

    def account_of(self, wanted: Wanted) -> str | None:
        """Return the expense account that this supplier's lines with these words and no item have all had."""
        accounts = _at(self._earlier_accounts, wanted.line.description)
        return next(iter(accounts)) if len(accounts) == 1 else None

    def _sharing_code(self, theirs: str | None, wanted: Wanted) -> set[str]:
        """Their 1001 may be ours by chance, so a code of digits alone needs a word of the item's name too."""
        items = _at(self._codes, theirs)
        if not (items and str(theirs).isdigit()):
            return items
        words = set(name_words(wanted.name).split()) - {theirs}
        return {code for code, name in self._named if code in items and words & set(name_words(name).split())}

    @cached_property
    def _named(self) -> list[Any]:
        named = sql.any_of(sql.is_in(each, self._texts) for each in ("{name}", "{item_name}"))
        return self._of_items("{name}, {item_name}", named)

    @cached_property
    def _codes(self) -> Index:
        return _index((code, code) for code, _name in self._named)

    @cached_property
    def _names(self) -> Index:
        return _index((name, code) for code, name in self._named)

    @cached_property
    def _barcodes(self) -> Index:
        return _index(
            self._of_items("{barcodes.barcode}, {name}", sql.is_in("{barcodes.barcode}", self._texts))
        )

    @cached_property
    def _part_numbers(self) -> Index:
        number, holder = (
            ("{supplier_items.supplier_part_no}", "{supplier_items.supplier}")
            if self._is_bill
            else ("{customer_items.ref_code}", "{customer_items.customer_name}")
        )
        return _index(self._of_items(f"{number}, {{name}}", sql.is_in(holder, [self._party])))

    @cached_property
    def _earlier_items(self) -> Index:
        earlier = self._earlier("{items.item_code}", "{items.item_code} <> ''")
        usable = sql.is_in("{name}", {code for _text, code in earlier})
        codes = {code for (code,) in self._of_items("{name}", usable)}
        return _index(each for each in earlier if each[1] in codes)

    @cached_property
    def _earlier_accounts(self) -> Index:
        return _index(self._earlier("{items.expense_account}", sql.is_blank("{items.item_code}")))

    def _earlier(self, column: str, test: str) -> list[tuple[str, str]]:
        """Return the name and the description of the party's latest lines, each with a column's value."""
        party = equal(**{self._paper.side.party_type.lower(): self._party}, docstatus=1)
        columns = f"{{creation}}, {{items.item_name}}, {{items.description}}, {column}"
        rows = _readable(
            self._paper.doctype, columns, *party, test, end=f" order by 1 desc limit {_LATEST_LINES}"
        )
        as_text, distinct = cells.reader("Text Editor"), {row[1:] for row in rows}
        return [
            (text, value) for name, words, value in distinct for text in (name, str(as_text(words or "")))
        ]

    def _of_items(self, columns: str, test: str) -> list[Any]:
        # A form offers only these, also to a user who may not read the fields that say so.
        offered = (
            f"select name from tabItem where {'is_purchase_item' if self._is_bill else 'is_sales_item'}"
            " and not disabled and not has_variants"
            f" and (end_of_life between '1900-01-01' and {sql.literal(asker.today())}) is not true"
        )
        return _readable("Item", columns, test, f"{{name}} in ({offered})")


def _readable(doctype: str, columns: str, *tests: str, end: str = "") -> list[Any]:
    with suppress(ToolError):
        return sql.fetch(select(doctype, columns, *tests) + end) if access.can_read(doctype) else []
    return []


def _index(pairs: Iterable[tuple[str | None, str]]) -> Index:
    found = defaultdict(set)
    for text, value in pairs:
        if text and value and (key := name_key(text)):
            found[key].add(value)
    return found


def _at(index: Index, text: str | None) -> set[str]:
    return index.get(name_key(text), set()) if text else set()
