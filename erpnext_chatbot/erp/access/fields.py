"""Which fields of a DocType a user may read."""

from dataclasses import dataclass
from typing import Any

import frappe
from frappe.model import data_fieldtypes, table_fields
from rapidfuzz import fuzz, process

from erpnext_chatbot.erp.access.doctypes import require_read
from erpnext_chatbot.erp.access.secrets import denied_fieldnames, is_denied_doctype
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.text import fold

_STANDARD = (
    ("name", "ID", "Data", None),
    ("docstatus", "Document Status", "Int", None),
    ("owner", "Created By", "Link", "User"),
    ("creation", "Created On", "Datetime", None),
    ("modified_by", "Last Updated By", "Link", "User"),
    ("modified", "Last Updated On", "Datetime", None),
    ("idx", "Index", "Int", None),
    ("_assign", "Assigned To", "Text", None),
    ("_user_tags", "Tags", "Text", None),
)


@dataclass(frozen=True)
class Fields:
    meta: Any
    # DocFields by fieldname, in form order: those with a value, and child tables.
    readable: dict[str, Any]
    hidden: frozenset[str]

    @property
    def values(self) -> list[Any]:
        return [df for df in self.readable.values() if df.fieldtype not in table_fields]

    @property
    def tables(self) -> list[Any]:
        return [df for df in self.readable.values() if df.fieldtype in table_fields]

    def child(self, table: Any) -> "Fields":
        return _fields(frappe.get_meta(table.options), self.meta)

    def lookup(self, name: str) -> Any | None:
        """Return the readable field with this fieldname, or the only one with this label."""
        if name in self.readable:
            return self.readable[name]
        fieldname = frappe.scrub(name.strip())
        if fieldname in self.readable or fieldname in self.hidden:
            return self.readable.get(fieldname)
        wanted = fold(name)
        labelled = [
            df
            for df in self.readable.values()
            if df.label and wanted in (fold(df.label), fold(frappe._(df.label)))
        ]
        return labelled[0] if len(labelled) == 1 else None

    def require(self, name: str) -> Any:
        if df := self.lookup(name):
            return df
        if (fieldname := frappe.scrub(name.strip())) in self.hidden:
            raise NoAccess(f"The user may not read the field {fieldname} of {self.meta.name}.")
        raise ToolError(f"{self.meta.name} has no field {name!r}. Nearest: {', '.join(self._nearest(name))}.")

    def _nearest(self, name: str) -> list[str]:
        fieldname = frappe.scrub(name.strip())
        in_rows = [f"{t.fieldname}.{fieldname}" for t in self.tables if fieldname in self.child(t).readable]
        choices = {df.fieldname: fold(f"{df.fieldname} {df.label or ''}") for df in self.readable.values()}
        wanted = fold(name)
        ranked = process.extract(wanted, choices, scorer=fuzz.partial_token_set_ratio, limit=None)
        # Required fields are the ones that a loose name most often means.
        ranked.sort(
            key=lambda match: (
                -match[1] - fuzz.ratio(wanted, fold(match[2])) - 25 * bool(self.readable[match[2]].reqd)
            )
        )
        return in_rows[:3] + [match[2] for match in ranked[:8]]


def fields_of(doctype: str) -> Fields:
    require_read(doctype)
    meta = frappe.get_meta(doctype)
    return _fields(meta, meta)


def _fields(meta: Any, parent: Any) -> Fields:
    # Frappe's own list of permitted fields skips permlevels on core DocTypes such as User.
    levels = {0, *parent.get_permlevel_access("read")}
    is_administrator = frappe.session.user == "Administrator"
    denied = denied_fieldnames(meta) - {"name"}
    readable, hidden = {}, set()
    for df in _stored_fields(meta):
        is_closed = df.fieldname in denied or (
            df.fieldtype in table_fields and is_denied_doctype(frappe.get_meta(df.options))
        )
        # A masked value could be worked out from filters and sums, so the whole field is withheld.
        is_open = (df.permlevel or 0) in levels and not df.get("mask")
        if is_closed or not (is_administrator or is_open):
            hidden.add(df.fieldname)
        else:
            readable[df.fieldname] = df
    return Fields(meta, readable, frozenset(hidden))


def _stored_fields(meta: Any) -> list[Any]:
    standard = [
        frappe._dict(fieldname=name, label=label, fieldtype=fieldtype, options=options, parent=meta.name)
        for name, label, fieldtype, options in _STANDARD
        if not (name.startswith("_") and (meta.istable or meta.issingle))
    ]
    own = [
        df
        for df in meta.fields
        if not df.is_virtual
        and (
            df.fieldtype in data_fieldtypes
            or (df.fieldtype in table_fields and not frappe.get_meta(df.options).is_virtual)
        )
    ]
    return [standard[0], *own, *standard[1:]]
