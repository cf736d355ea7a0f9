"""Types a request's values into a document's fields, refusing what its form would not let the user type."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import frappe
from frappe.model import table_fields
from frappe.model.workflow import get_workflow_name

from erpnext_chatbot.erp import access, periods, values
from erpnext_chatbot.erp.forms.price_request import unit_of
from erpnext_chatbot.erp.names import catalog, document_numbers
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import Values
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.spelling import is_same_name

NUMBERS = ("Int", "Float", "Currency", "Percent")
_TEXTS = ("Data", "Small Text", "Text", "Long Text", "Phone", "Autocomplete", "Barcode", "Color")
_OTHERS = ("Link", "Dynamic Link", "Select", "Check", "Date", "Datetime", "Time", "Text Editor")
_PARTY_TYPES = ("Customer", "Supplier", "Employee")
# An amount is a DECIMAL(21, 9), and a Data field a VARCHAR(140).
_TOO_LARGE, _DATA_LENGTH = Decimal("1e12"), 140
# The form draws an unsaved value before the server has cleaned it.
_MARKUP = re.compile(r"<[a-z/!?]", re.IGNORECASE)
_PROBLEMS_NAMED = 12


class Problems:
    """Gathers all that is unclear in a call, so that the user is asked once."""

    def __init__(self) -> None:
        self._found: dict[str, ToolError] = {}

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            self.add(error)

    def add(self, error: ToolError) -> None:
        self._found.setdefault(str(error), error)

    def raise_any(self) -> None:
        if not self._found:
            return
        texts = list(self._found)[:_PROBLEMS_NAMED]
        if more := len(self._found) - len(texts):
            texts.append(f"There are {more} more such problems.")
        is_refusal = any(isinstance(error, NoAccess) for error in self._found.values())
        advice = " ".join(dict.fromkeys(error.advice for error in self._found.values() if error.advice))
        raise (NoAccess if is_refusal else ToolError)("\n".join(texts), advice=advice)


class Entry:
    """The fields of a document, or of its lines."""

    def __init__(self, kind: Kind, *, of_lines: bool = False) -> None:
        self.kind, parent = kind, access.fields_of(kind.doctype)
        self.fields = parent.child(parent.require(str(kind.lines))) if of_lines else parent
        self._levels = {0, *parent.meta.get_permlevel_access("write")}
        # A kind that has a word for a field fills it itself, even where the form does not let it be typed.
        words = kind.words | kind.line_words if of_lines else {"warehouse": "set_warehouse"} | kind.words
        self._vouched = {*words.values(), kind.line_key}
        self._words = {frappe.scrub(word): fieldname for word, fieldname in words.items()}
        self._states = set() if of_lines else _state_fields(parent.meta)

    def has(self, name: str) -> bool:
        meant = self._meant(name)
        return bool(self.fields.lookup(meant)) or frappe.scrub(meant) in self.fields.hidden

    def takes(self, name: str) -> bool:
        try:
            return bool(self.field(name))
        except ToolError:
            return False

    def field(self, name: str) -> Any:
        """Return the field that a fieldname, label or everyday word means, if the user could type in it."""
        df, meta = self.fields.require(self._meant(name)), self.fields.meta
        what = f"The field {df.fieldname} of {meta.name}"
        if not meta.has_field(df.fieldname) or df.fieldname in self._states:
            raise ToolError(
                f"{what} cannot be set: the document is new and unsaved, and only the user saves it."
            )
        if (df.permlevel or 0) not in self._levels and frappe.session.user != "Administrator":
            raise NoAccess(f"{what} is one that the user may not change.")
        if df.fieldtype in table_fields:
            advice = (
                "Give its rows as items." if df.fieldname == self.kind.lines else "Leave it for the form."
            )
            raise ToolError(f"{what} is a table. {advice}")
        is_carried = df.fieldtype == "Read Only" and df.fieldname in self._vouched
        if df.fieldtype not in (*NUMBERS, *_TEXTS, *_OTHERS) and not is_carried:
            raise ToolError(f"{what} can only be filled in on the form.")
        if (df.read_only or df.hidden) and df.fieldname not in self._vouched:
            raise ToolError(f"{what} cannot be typed in, since ERPNext fills it. Leave it out.")
        return df

    def typed(self, given: Mapping[str, Any], links: Links, problems: Problems, beside: Values) -> Values:
        """Return the values by fieldname, with None for an empty one. `beside` holds those typed earlier."""
        named: dict[str, tuple[Any, Any]] = {}
        for name, value in given.items():
            with problems.noted():
                df = self.field(name)
                if named.setdefault(df.fieldname, (df, value))[1] != value:
                    raise ToolError(f"{df.fieldname} is given twice, with different values.")
        found: Values = {}
        # A unit depends on its item, and a Dynamic Link on the field that holds its DocType.
        for df, value in sorted(named.values(), key=lambda each: _depends_on_others(each[0])):
            with problems.noted():
                if value == "":
                    found[df.fieldname] = None
                elif df.fieldtype == "Dynamic Link":
                    found |= self._dynamic(df, value, (beside | found).get(df.options), links)
                elif df.fieldname == "uom" and self.kind.line_key == "item_code":
                    if item := (beside | found).get("item_code"):
                        found["uom"] = unit_of(item, value)
                else:
                    found[df.fieldname] = _value(df, value, links)
        return found

    def typed_line(self, given: Mapping[str, Any], links: Links, problems: Problems) -> Values:
        """Return a line's values. A quantity of 0 also removes a line that has none, such as an account's."""
        if given.get("qty") == "0" and not self.has("qty"):
            return self.typed({self.kind.line_key: given[self.kind.line_key]}, links, problems, {}) | {
                "qty": "0"
            }
        return self.typed(given, links, problems, {})

    def _meant(self, name: str) -> str:
        word = self._words.get(frappe.scrub(name.strip()))
        return word if word and self.fields.meta.has_field(word) else name

    def _dynamic(self, df: Any, text: str, doctype: str | None, links: Links) -> Values:
        if doctype:
            doctypes = [doctype]
        elif df.options == "party_type":
            doctypes = list(_PARTY_TYPES)
        else:
            numbered = document_numbers.numbered(text).items()
            doctypes = [
                each for each, found in numbered if any(is_same_name(text, name) for name, _ in found)
            ]
            if len(doctypes) != 1:
                raise ToolError(f"Give {df.options} too: the DocType of {text!r}.")
        doctype, name = links.one_of(doctypes, text)
        holder = self.fields.meta.get_field(df.options)
        return {df.options: _value(holder, doctype, links), df.fieldname: name}


def _state_fields(meta: Any) -> set[str]:
    """Return the fields that say how far a document has come."""
    found = {"workflow_state", "amended_from", *(["status"] if meta.is_submittable else [])}
    if workflow := get_workflow_name(meta.name):
        found.add(frappe.get_cached_value("Workflow", workflow, "workflow_state_field"))
    return found


def _depends_on_others(df: Any) -> bool:
    return bool(df.fieldtype == "Dynamic Link" or df.fieldname == "uom")


def _value(df: Any, given: Any, links: Links) -> Any:
    if df.fieldtype in NUMBERS:
        return _number(df, given)
    text = str(given)
    if df.fieldtype == "Link":
        return catalog.doctype_named(text) if df.options == "DocType" else links.resolve(df.options, text)
    if df.fieldtype == "Select":
        return values.option(text, [each for each in (df.options or "").split("\n") if each], df.fieldname)
    if df.fieldtype == "Check":
        return values.check(text, df.fieldname)
    if df.fieldtype == "Date":
        return str(_day(df, text, links.company))
    if df.fieldtype == "Datetime":
        day, clock = values.split_moment(text)
        return str(datetime.combine(_day(df, day, links.company), clock or time()))
    if df.fieldtype == "Time":
        return str(values.clock_time(text))
    if df.fieldtype == "Text Editor":
        return "<br>".join(html.escape(line, quote=False) for line in text.splitlines())
    if _MARKUP.search(text):
        raise ToolError(f"{df.fieldname} takes plain text. Leave out the angle brackets.")
    if df.fieldtype == "Data" and len(text) > (most := df.length or _DATA_LENGTH):
        raise ToolError(f"{df.fieldname} takes at most {most} characters.")
    return text


def _number(df: Any, given: str | Decimal | int) -> str:
    if isinstance(given, str):
        given = values.number(given.removesuffix("%") if df.fieldtype == "Percent" else given)
    number = Decimal(given)
    if abs(number) >= _TOO_LARGE:
        raise ToolError(f"{df.fieldname} takes at most 12 digits before the point.")
    if df.fieldtype == "Int" and number != int(number):
        raise ToolError(f"{df.fieldname} takes a whole number.")
    if df.non_negative and number < 0:
        raise ToolError(f"{df.fieldname} cannot be negative.")
    return format(number.normalize(), "f") if number else "0"


def _day(df: Any, text: str, company: str | None) -> date:
    first, last = periods.calendar_of(company).resolve(text)
    if first != last:
        raise ToolError(f"{df.fieldname} is one day, and {text!r} is several. Give it as YYYY-MM-DD, or ask.")
    return first
