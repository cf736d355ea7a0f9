"""Puts what a file holds into a form in which masks recognise its identifiers."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from erpnext_chatbot.masks import chat, index
from erpnext_chatbot.store import chat_files
from erpnext_chatbot.store.sessions import Session
from erpnext_chatbot.tables.masking import extracted
from erpnext_chatbot.tables.masking.mask import Mask, with_texts
from erpnext_chatbot.tables.reading.stated import StatedDocument
from erpnext_chatbot.tables.table import Column, Table, plain

# No amount has so many of an account's digits by chance.
_TELLING_DIGITS = 8
# A spreadsheet drops the zeros that lead a number.
_LOST_ZEROS = ("", "0", "00")


def note_stated(session: Session, document: StatedDocument) -> None:
    """Have the chat's masks hide an e-invoice's tax IDs and accounts, also those that no record holds."""
    tax_ids = [("TaxID", each) for each in (*document.seller.tax_ids, *document.buyer.tax_ids)]
    accounts = [("IBAN" if each[:2].isalpha() else "Bank", each) for each in document.bank_accounts]
    chat_files.note_identifiers(session.name, tax_ids + accounts)


def maskable(session: Session, table: Table, has_sheets: bool) -> Table:
    """Return the table with identifiers only as whole texts, which a mask knows. This may commit."""
    masks = chat.towards_provider(session, chat.of(session))
    if masks and has_sheets:
        sheets = {f"sheet{at}": child for at, child in enumerate(table.children.values(), 2)}
        table.source.hints += [f"{name} is {child.source.name}." for name, child in sheets.items()]
        table.children = sheets
    for part in (table, *table.children.values()):
        part.source.has_unmasked_parts = not masks.site
        for mask in filter(None, (masks.lock, masks.site)):
            _retype(session, part, mask, is_lock=mask is masks.lock)
        if masks:
            _rename(part, masks)
            for name in ("notes", "heading", "question", "summary"):
                setattr(part.source, name, with_texts(getattr(part.source, name), partial(_uncut, masks)))
    return table


def _rename(table: Table, masks: chat.Masks) -> None:
    """Number each column whose header holds an identifier, since its name is a cut or respelt header."""
    labels = masks.for_provider([column.label for column in table.columns])
    taken = {column.name for column in table.columns}
    names = {}
    for at, (column, label) in enumerate(zip(table.columns, labels, strict=True), 1):
        if label != column.label:
            names[column.name] = f"column_{at}"
            while names[column.name] in taken:
                names[column.name] += "_"
            table.source.hints.append(f"{names[column.name]} is headed {column.label}.")

    def new(name: Any) -> Any:
        return names.get(name, name)

    table.columns = [
        replace(each, name=new(each.name), unit_column=new(each.unit_column)) for each in table.columns
    ]
    table.totals = [{new(name): cell for name, cell in total.items()} for total in table.totals]
    table.source.leading = list(map(new, table.source.leading))


def _uncut(masks: chat.Masks, text: str) -> str:
    if extracted.CUT not in text:
        return text
    known = [each for mask in (masks.lock, masks.site) if mask for each in mask.among([text])]
    return extracted.without_cut_ends(text, known + (index.opening_in(text) if masks.site else []))


def _retype(session: Session, table: Table, mask: Mask, is_lock: bool) -> None:
    places = [at for at, column in enumerate(table.columns) if column.type in ("integer", "decimal")]
    numbers: dict[int, set[str]] = {at: set() for at in places}
    for row in table.rows if places else ():
        for at in places:
            if isinstance(cell := row[at], int | Decimal) and cell > 0 and cell == int(cell):
                numbers[at].add(str(int(cell)))
    codes = set()
    for at in places:
        is_named = mask.is_naming(table.columns[at].name)
        found = list(_identifiers(mask, numbers[at], is_named))
        # Among all the parties' short numbers, some amount is sure to equal one.
        is_telling = any(len(digits) >= _TELLING_DIGITS for _kind, digits in found)
        if found and (is_named or is_lock or is_telling or len(found) * 2 > len(numbers[at])):
            chat_files.note_identifiers(session.name, [each for each in found if each[0]])
            codes.add(at)
        elif table.columns[at].name in mask.fields:
            codes.add(at)
    if codes:
        _as_text(table, codes)


def _identifiers(mask: Mask, numbers: set[str], is_named: bool) -> Iterator[tuple[str, str]]:
    """Yield the numbers that are identifiers. One that has lost its zeros is new to the mask, and has a kind."""
    spellings = {
        zeros + digits: digits
        for digits in numbers
        for zeros in (_LOST_ZEROS if len(digits) >= _TELLING_DIGITS - 1 else ("",))
        if is_named or len(digits) >= _TELLING_DIGITS - 2
    }
    for each in mask.among(spellings):
        if (digits := spellings.get(each.key)) and (is_named or not each.is_weak):
            yield ("" if digits == each.key else each.kind), digits


def _as_text(table: Table, places: set[int]) -> None:
    names = {table.columns[at].name for at in places}
    table.columns = [Column(each.name, each.label) if each.name in names else each for each in table.columns]
    table.rows = [
        tuple(str(plain(cell)) if at in places and cell is not None else cell for at, cell in enumerate(row))
        for row in table.rows
    ]
    totals = ({name: cell for name, cell in total.items() if name not in names} for total in table.totals)
    table.totals = list(filter(None, totals))
