"""Changes the plan of an earlier card: its DocType, party, values and lines."""

from copy import deepcopy

import frappe
from frappe import _

from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.asking.entry import Entry, Problems
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import Plan, Values, is_removal
from erpnext_chatbot.exceptions import ToolError

_SAME_DAY = {"transaction_date": "posting_date", "posting_date": "transaction_date"}
_PRICES = ("rate", "price_list_rate", "discount_percentage", "discount_amount")
_FOR_EVERY_LINE = {"set_warehouse", "set_from_warehouse", "delivery_date", "schedule_date"}
_OF_THE_PARTY = ("Address", "Contact")


def as_kind(earlier: Plan, kind: Kind, notes: list[str]) -> Plan:
    """Return a copy of the plan for this kind, with a note on whatever that kind cannot take."""
    plan = deepcopy(earlier)
    if plan.doctype == kind.doctype:
        return plan
    before, plan.doctype = registry.kind_of(plan.doctype), kind.doctype
    if not (before.lines and kind.lines and before.line_key == kind.line_key):
        raise ToolError(f"A {before.doctype} cannot be turned into a {kind.doctype}. Leave source out.")
    if plan.stated:
        raise ToolError(f"That card is a file's {before.doctype}. For a {kind.doctype}, leave source out.")
    if plan.source_doctype:
        registry.step_to(kind.doctype, plan.source_doctype)
    is_same_side = bool(set(before.party_types) & set(kind.party_types))
    if plan.party_type not in kind.party_types:
        plan.party_type = plan.party = None
    head, line = Entry(kind), Entry(kind, of_lines=True)
    plan.values = {
        name if head.has(name) else _SAME_DAY.get(name, name): value for name, value in plan.values.items()
    }
    dropped = []
    for entry, values in ((head, plan.values), *((line, each) for each in plan.lines)):
        for name in [name for name in values if not _carries_over(entry, name, is_same_side)]:
            del values[name]
            dropped.append(name)
    if dropped:
        labels = ", ".join(_(frappe.unscrub(name)) for name in dict.fromkeys(dropped))
        notes.append(_("Not taken over from the {0}: {1}.").format(_(before.doctype), labels))
    return plan


def forget_party(plan: Plan) -> None:
    """Drop the addresses and contacts that were chosen for another party."""
    meta = frappe.get_meta(plan.doctype)
    theirs = {df.fieldname for df in meta.get_link_fields() if df.options in _OF_THE_PARTY}
    plan.values = {name: value for name, value in plan.values.items() if name not in theirs}


def forget_on_lines(plan: Plan, changes: Values) -> None:
    """Let a new warehouse or date for the whole document replace those that its lines were given."""
    for name in changes.keys() & _FOR_EVERY_LINE:
        for line in plan.lines:
            line.pop(name.removeprefix("set_"), None)


def check_links(entry: Entry, values: Values, links: Links, problems: Problems) -> None:
    """Note each earlier value that another company's form does not offer."""
    for df in entry.fields.meta.get_link_fields():
        if values.get(df.fieldname) and frappe.get_meta(df.options).has_field("company"):
            with problems.noted():
                links.resolve(df.options, values[df.fieldname])


def changed(values: Values, changes: Values) -> Values:
    """Return the values with the changes, where None takes one back."""
    return {name: value for name, value in (values | changes).items() if value is not None}


def change_lines(plan: Plan, key: str, changes: list[Values]) -> None:
    """Change the line that each names, or add it. A quantity of 0 removes it."""
    if not changes:
        return
    is_whole = bool(plan.sources) and (plan.keeps_other_lines or all(map(is_removal, plan.lines)))
    if is_whole and key != "item_code":
        # Such lines name the sources themselves, as a payment's do.
        left_out = {line[key] for line in plan.lines}
        plan.lines, is_whole = [{key: name} for name in plan.sources if name not in left_out], False
    earlier, added = list(plan.lines), []
    for change in changes:
        same = [line for line in earlier if line.get(key) == change[key]]
        if len(same) > 1 and change.get("warehouse"):
            same = [line for line in same if line.get("warehouse") == change["warehouse"]]
        if is_removal(change):
            if not (same or is_whole):
                raise ToolError(f"{change[key]!r} is not on the earlier card, so it cannot be removed.")
            earlier = [line for line in earlier if line not in same]
            added += [{key: change[key], "qty": "0"}] if is_whole else []
        elif len(same) > 1:
            raise ToolError(
                f"{change[key]!r} is on several lines. Give its warehouse, or remove it with qty 0 and list"
                " its lines again after that."
            )
        elif same:
            _change_line(same[0], change)
        else:
            added.append(changed({}, change))
    if plan.lines and not (earlier or added):
        raise ToolError(
            "That would remove every line. Tell the user that they can just leave the card unopened."
        )
    plan.lines, plan.keeps_other_lines = earlier + added, is_whole and bool(earlier or added)


def _change_line(line: Values, change: Values) -> None:
    # A price was for the earlier unit, and a line that was left out comes back whole.
    stale = (
        dict.fromkeys(_PRICES) if change.get("uom") not in (None, line.get("uom")) and "uom" in line else {}
    )
    stale |= {"qty": None} if is_removal(line) else {}
    after = changed(line, stale | change)
    line.clear()
    line.update(after)


def _carries_over(entry: Entry, name: str, is_same_side: bool) -> bool:
    if not entry.takes(name):
        return False
    df = entry.field(name)
    other_side = df.fieldtype in ("Currency", "Percent") or (
        df.fieldtype == "Link" and df.options not in ("Item", "UOM", "Warehouse", "Project", "Cost Center")
    )
    return df.fieldname == name and name != "naming_series" and (is_same_side or not other_side)
