"""A change to a draft, which the user's browser enters in its form. Nothing here builds or saves one."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any

import frappe
from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp import access, cells
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.drafts import Draft
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.kinds.payments import in_open_form
from erpnext_chatbot.erp.prepare.plan import Plan, Values, is_removal
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Cell, Column, Source, Table, plain

# A form prices a line again after each of its other fields, so these are entered last.
_PRICES = ("price_list_rate", "discount_percentage", "discount_amount", "rate", "basic_rate")
_HINT = (
    "Nothing has changed yet. The user presses Apply to form, which prices the change, and then saves."
    " Give no new total."
)


@dataclass
class Edit:
    # "add", "change" or "remove"; or "set", which adds a line only if the form has none of the item.
    action: str
    item: str
    values: Values = field(default_factory=dict)


@dataclass
class Change:
    doctype: str
    values: Values
    lines: list[Edit]
    # The saved draft that it is for. Only the browser can tell one new document from another.
    name: str | None = None

    def is_for(self, draft: Draft) -> bool:
        return self.doctype == draft.doctype and self.name in (None, draft.name)

    @classmethod
    def stored(cls, kept: dict[str, Any]) -> "Change":
        return cls(kept["doctype"], kept["values"], [Edit(**each) for each in kept["lines"]], kept["name"])


def of_draft(draft: Draft, plan: Plan) -> Change:
    """Return the plan's values and lines as a change. A line's quantity is its new one, and 0 removes it."""
    counts = Counter(item for item, _qty in draft.lines or ())
    edits = []
    for item, values in _by_item(plan.doctype, plan.lines).items():
        if counts[item] > 1:
            raise ToolError(
                f"The draft has several lines of {item}.", advice="Ask the user to change it in the form."
            )
        is_absent = draft.lines is not None and not counts[item]
        if is_removal(values):
            if is_absent:
                raise ToolError(
                    f"The draft has no line of {item} to remove.", advice="Ask the user which is meant."
                )
            edits.append(Edit("remove", item))
        elif values or not counts[item]:
            edits.append(Edit("add" if is_absent else "change" if counts[item] else "set", item, values))
    new_party = _party_values(plan) if plan.party != draft.party else {}
    change = Change(plan.doctype, new_party | plan.values, edits, None if draft.is_new else draft.name)
    if not (change.values or change.lines):
        raise ToolError("Nothing would change. Give values, or items with their new qty (0 removes one).")
    return change


def between(old: Plan, new: Plan) -> Change:
    """Return what turns a form that was filled from one plan into what another asks for."""
    anew = ToolError(_("This differs too much from the open form. Press Open in form instead."))
    if any(getattr(old, name) != getattr(new, name) for name in ("doctype", "company", "sources")):
        raise anew
    if any(count > 1 for plan in (old, new) for count in _counts(plan).values()):
        raise ToolError(_("There are several lines of one item. Press Open in form instead."))
    was, now = prepared(old), prepared(new)
    before, after, earlier, values = _lines_held(was), _lines_held(now), _values_held(was), _values_held(now)
    # A typed line would lack its link to the source, and what is no longer asked for has no value to enter.
    if (new.sources and after.keys() - before.keys()) or earlier.keys() - values.keys():
        raise anew
    edits = [Edit("remove", item) for item in before if item not in after]
    for item, line in after.items():
        if item not in before:
            edits.append(Edit("add", item, line))
        elif before[item].keys() - line.keys():
            raise anew
        elif differing := _differing(before[item], line):
            edits.append(Edit("change", item, differing))
    # The form does not work a payment's amount out from its lines.
    if edits and new.doctype == "Payment Entry":
        raise anew
    new_party = _party_values(new) if new.party != old.party else {}
    return Change(new.doctype, new_party | _differing(earlier, values), edits)


def entries(change: Change) -> dict[str, Any]:
    """Return the change in the order in which it is typed, if the user may write each of its fields."""
    kind, fields = registry.kind_of(change.doctype), access.fields_of(change.doctype)
    values = change.values
    if "posting_date" in values and fields.meta.has_field("set_posting_time"):
        values = {"set_posting_time": 1} | values
    lines = []
    for edit in change.lines:
        table = _writable(fields, fields, str(kind.lines))
        names = sorted(edit.values, key=lambda name: (name in _PRICES, name != "uom"))
        typed = [_entry(fields, fields.child(table), name, edit.values[name]) for name in names]
        lines.append({"action": edit.action, "item": edit.item, "values": typed})
    return {
        "values": [_entry(fields, fields, name, value) for name, value in values.items()],
        "table": kind.lines,
        "key": kind.line_key,
        "lines": lines,
    }


def as_table(draft: Draft, change: Change) -> Table:
    typed = entries(change)
    actions = {
        "add": _("Add line"),
        "change": _("Change line"),
        "set": _("Change or add line"),
        "remove": _("Remove line"),
    }
    rows: list[tuple[Cell, ...]] = [(_("Set field"), each["label"], _shown(each)) for each in typed["values"]]
    quantities = dict(draft.lines or ())
    for line in typed["lines"]:
        parts = []
        for each in line["values"]:
            was = quantities.get(line["item"]) if each["field"] == "qty" else None
            text = f"{each['label']}: {_shown(each)}"
            parts.append(_("{0} (was {1})").format(text, plain(Decimal(str(was)))) if was else text)
        rows.append((actions[line["action"]], _titled(typed["key"], line["item"]), "; ".join(parts) or None))
    name = _("New {0}").format(_(draft.doctype)) if draft.is_new else draft.name
    source = Source("change", _("Change to {0}").format(name), doctypes=[draft.doctype], hints=[_HINT])
    source.basis, source.has_unlike_rows = "records", True
    source.notes = in_open_form.warnings(change.values, draft.payment)
    source.offer = {
        "warnings": list(source.notes),
        "plan": asdict(change),
        "doctype": draft.doctype,
        "name": draft.name,
        "is_new": draft.is_new,
    }
    columns = [Column("change", _("Change")), Column("of", _("Field or line")), Column("to", _("New value"))]
    return Table(columns, rows, source)


def _writable(parent: access.Fields, fields: access.Fields, name: str) -> Any:
    df = fields.require(name)
    if df.permlevel and df.permlevel not in parent.meta.get_permlevel_access("write"):
        raise NoAccess(_("You have no permission to change {0}.").format(_(df.label)))
    return df


def _entry(parent: access.Fields, fields: access.Fields, name: str, value: Any) -> dict[str, Any]:
    df = _writable(parent, fields, name)
    return {"field": name, "label": _(df.label or name), "type": df.fieldtype, "value": value}


def _shown(entry: dict[str, Any]) -> str:
    if entry["value"] is None:
        return str(_("Not set"))
    if entry["type"] == "Text Editor":
        return str(cells.reader("Text Editor")(entry["value"]))
    if entry["type"] == "Check":
        return str(_("Yes") if entry["value"] else _("No"))
    return str(frappe.format(entry["value"], "Date") if entry["type"] == "Date" else entry["value"])


def _titled(key: str, item: str) -> str:
    is_readable = key == "item_code" and access.can_read("Item") and access.rows_of("Item").keep([item])
    if is_readable and "item_name" in access.fields_of("Item").readable:
        title = frappe.db.get_value("Item", item, "item_name")
        return item if title == item else f"{item}: {title}"
    return item


def _party_values(plan: Plan) -> Values:
    if not plan.party:
        return {}
    meta = frappe.get_meta(plan.doctype)
    for df in filter(None, map(meta.get_field, ("party_name", "party", frappe.scrub(str(plan.party_type))))):
        if df.fieldtype == "Dynamic Link":
            return {df.options: plan.party_type, df.fieldname: plan.party}
        if df.fieldtype == "Link":
            return {df.fieldname: plan.party}
    raise ToolError(f"A {plan.doctype} has no party of its own. Give it on a line.")


def _counts(plan: Plan) -> Counter[str]:
    key = registry.kind_of(plan.doctype).line_key
    return Counter(line.get(key, "") for line in plan.lines)


def _by_item(doctype: str, lines: list[Values]) -> dict[str, Values]:
    key = registry.kind_of(doctype).line_key
    found = {line[key]: {name: value for name, value in line.items() if name != key} for line in lines}
    if len(found) < len(lines):
        raise ToolError(_("There are several lines of one item. Change them in the form."))
    return found


def _values_held(made: Prepared) -> Values:
    """Return the plan's values by the fields in which they ended up."""
    moved = {name: to for name, to in made.moved.items() if made.doc.get(name) != made.doc.get(to)}
    held = {moved.get(name, name): value for name, value in made.plan.values.items()}
    # The form does not work one amount of a payment out again from that in the other currency.
    amounts = in_open_form.AMOUNTS if in_open_form.converts(made.doc) else ()
    return held | {name: str(flt(made.doc.get(name), made.doc.precision(name))) for name in amounts}


def _lines_held(made: Prepared) -> dict[str, Values]:
    """Return the lines that a plan puts in a form. With sources, it may name only a few of them."""
    plan = made.plan
    kind, asked = registry.kind_of(plan.doctype), _by_item(plan.doctype, plan.lines)
    if not (plan.sources and kind.lines):
        return {item: values for item, values in asked.items() if not is_removal(values)}
    lines = []
    for row in made.doc.get(kind.lines):
        if not row.get("is_free_item"):
            line = {kind.line_key: row.get(kind.line_key), **asked.get(row.get(kind.line_key), {})}
            # A source's line keeps its unit, whichever one its quantity and rate were asked in.
            own = {name: row.get(name) for name in ("qty", "uom", *line.keys() & {"rate"})}
            lines.append(line | {name: str(value) for name, value in own.items() if value is not None})
    return _by_item(plan.doctype, lines)


def _differing(before: Values, after: Values) -> Values:
    return {name: value for name, value in after.items() if before.get(name) != value}
