"""The values by which a Customer or Supplier can be told, and the fields that hold them.

They are read past the gate, since what a user may not read must be hidden too. None is ever shown.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import frappe
from frappe import _
from frappe.model import data_fieldtypes

from erpnext_chatbot import settings
from erpnext_chatbot.erp import cells, sql
from erpnext_chatbot.erp.access.party import PARTY_TYPES, Party
from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.tables.identifiers import Identifier, squeezed
from erpnext_chatbot.tables.table import plain

# On whichever DocType has them.
_KINDS = {
    "tax_id": "TaxID",
    "iban": "IBAN",
    "bank_party_iban": "IBAN",
    "bank_account_no": "Bank",
    "bank_party_account_number": "Bank",
    "branch_code": "Bank",
    "swift_number": "Bank",
}
_BANK_ACCOUNT = "Bank Account"
_AFTER_COUNTRY = re.compile(r"[A-Za-z]{2,3}\W?(\d.{6,})")


@dataclass(frozen=True)
class Place:
    doctype: str
    fieldname: str
    fieldtype: str
    kind: str


def places() -> list[Place]:
    """The masters come first, so that their spelling of a value is the one that counts."""
    wanted = [("", name, kind) for name, kind in _KINDS.items()]
    wanted += [(_BANK_ACCOUNT, "integration_id", "Bank"), *map(_configured, settings.identifier_fields())]
    names = sql.is_in("fieldname", {name for _doctype, name, _kind in wanted})
    fetched = sql.any_of(f"fetch_from like {sql.literal('%.' + name)}" for _doctype, name, _kind in wanted)
    columns = f"fieldname, fieldtype, ifnull(fetch_from, '') from {{}} where not is_virtual and ({names} or {fetched})"
    rows = sql.fetch(
        f"select f.* from (select parent, {columns.format('tabDocField')}"
        f" union select dt, {columns.format('`tabCustom Field`')}) f"
        " join tabDocType d on d.name = f.parent where not d.issingle and not d.is_virtual order by 1, 2"
    )
    found = []
    for doctype, fieldname, fieldtype, fetch_from in rows:
        if fieldtype not in data_fieldtypes or fieldtype == "Check":
            continue
        link, _dot, original = fetch_from.partition(".")
        for on, name, kind in wanted:
            is_named = name == fieldname and on in ("", doctype)
            if is_named or (name == original and _is_a_copy(doctype, link, on)):
                found.append(Place(doctype, fieldname, fieldtype, kind))
                break
    return sorted(found, key=lambda place: place.doctype not in (*PARTY_TYPES, _BANK_ACCOUNT))


def of_party(party: Party, among: list[Place]) -> list[Identifier]:
    found = [Identifier(party.doctype, party.name)]
    # A payment also copies the number of the company's own account.
    own = [place for place in among if place.doctype == _BANK_ACCOUNT]
    companys = {each.key for each in _values(own, "is_company_account = 1")}
    for doctype, held in _by_doctype(among):
        for tie in _ties(doctype, party):
            is_master = doctype in (party.doctype, _BANK_ACCOUNT)
            found += [each for each in _values(held, tie) if is_master or each.key not in companys]
    return found


def of_everyone(among: list[Place], since: datetime | None) -> Iterator[Identifier]:
    """Those in records that changed since then. Whose they are is not asked, so some are nobody's."""
    changed = f"modified >= {sql.literal(since)}" if since else "true"
    yield from _parties(changed)
    for _doctype, held in _by_doctype(among):
        yield from _values(held, changed)


def parties_among(names: set[str]) -> Iterator[Identifier]:
    return _parties(sql.is_in("name", names)) if names else iter(())


def _parties(condition: str) -> Iterator[Identifier]:
    for doctype in PARTY_TYPES:
        names = sql.column(f"select name from {sql.table_name(doctype)} where {condition}")
        yield from (Identifier("Party", name) for name in names)


def _configured(entry: str) -> tuple[str, str, str]:
    """A misspelt entry would hide nothing, and nobody would notice."""
    path, _dot, field = entry.rpartition(".")
    first, *steps = path.split(".")
    doctype = frappe.db.get_value("DocType", {"name": first.strip()}) if path else ""
    for step in steps:
        df = doctype and frappe.get_meta(doctype).get_field(frappe.scrub(step.strip()))
        doctype = (df and frappe.db.get_value("DocType", {"name": df.options or ""})) or None
    if doctype is not None:
        for key, value in (("fieldname", frappe.scrub(field.strip())), ("label", field.strip())):
            for table, owner in (("DocField", "parent"), ("Custom Field", "dt")):
                filters = {key: value, "fieldtype": ("in", data_fieldtypes)}
                filters |= {owner: doctype} if doctype else {}
                if name := frappe.db.get_value(table, filters, "fieldname"):
                    return doctype, name, "Ref"
    raise BadSetting(
        _("{0} in Site Config names a field that does not exist: {1}.").format(
            "chatbot_identifier_fields", entry
        )
    )


def _is_a_copy(doctype: str, link: str, of: str) -> bool:
    df = frappe.get_meta(doctype).get_field(link)
    originals = [of] if of else [*PARTY_TYPES, _BANK_ACCOUNT]
    return bool(df) and (df.fieldtype == "Dynamic Link" or df.options in originals)


def _by_doctype(among: list[Place]) -> Iterable[tuple[str, list[Place]]]:
    grouped: dict[str, list[Place]] = {}
    for place in among:
        grouped.setdefault(place.doctype, []).append(place)
    return grouped.items()


def _ties(doctype: str, party: Party) -> list[str]:
    """Each is a way in which a row is the party's. They are asked one by one, so that indexes serve."""
    name, party_type = sql.literal(party.name), sql.literal(party.doctype)
    if doctype in PARTY_TYPES:
        return [f"name = {name}"] if doctype == party.doctype else []
    if doctype == "Bank":
        return [
            f"name in (select bank from `tabBank Account` where {tie})" for tie in _ties(_BANK_ACCOUNT, party)
        ]
    meta, ties = frappe.get_meta(doctype), []
    for df in (df for df in meta.fields if not df.is_virtual):
        column = sql.identifier(df.fieldname)
        if (df.fieldtype, df.options) == ("Link", party.doctype):
            ties.append(f"{column} = {name}")
        elif (
            df.fieldtype == "Dynamic Link" and meta.has_field(df.options) and "reference" not in df.fieldname
        ):
            ties.append(f"{column} = {name} and {sql.identifier(df.options)} = {party_type}")
        elif (df.fieldtype, df.options) == ("Table", "Dynamic Link"):
            ties.append(
                f"name in (select parent from `tabDynamic Link` where parenttype = {sql.literal(doctype)}"
                f" and link_doctype = {party_type} and link_name = {name})"
            )
    for parent in _parents(meta):
        ties += [
            f"parenttype = {sql.literal(parent)} and parent in (select name from {sql.table_name(parent)} where {tie})"
            for tie in _ties(parent, party)
        ]
    return ties


def _parents(meta: Any) -> list[str]:
    if not meta.istable:
        return []
    names = sql.column(f"select distinct parenttype from {sql.table_name(meta.name)}")
    return frappe.get_all("DocType", {"name": ("in", names), "issingle": 0, "istable": 0}, pluck="name")


def _values(held: list[Place], condition: str) -> Iterator[Identifier]:
    if not held:
        return
    # The database would take two spellings for one.
    columns = ", ".join(
        f"cast({sql.identifier(each.fieldname)} as char) collate utf8mb4_bin" for each in held
    )
    readers = [cells.reader(place.fieldtype) for place in held]
    for row in sql.fetch(
        f"select distinct {columns} from {sql.table_name(held[0].doctype)} where {condition}"
    ):
        for place, read, stored in zip(held, readers, row, strict=True):
            value = str(plain(stored and read(stored)) or "").strip()
            if not squeezed(value).strip("0"):
                continue
            yield Identifier(place.kind, value)
            # A VAT number is often written without its country.
            if place.kind == "TaxID" and (national := _AFTER_COUNTRY.fullmatch(value)):
                yield Identifier(place.kind, national[1])
