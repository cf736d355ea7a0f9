"""Chooses among the lines that were mapped from a step's sources, and spreads quantities over them."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import frappe
from erpnext.stock.doctype.item.item import get_uom_conv_factor
from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.plan import Values
from erpnext_chatbot.exceptions import ToolError


@dataclass
class Choice:
    # Each line that was asked for, with what is to be typed on it, in the line's own unit.
    changes: list[tuple[Any, Values]] = field(default_factory=list)
    # The plan's lines for items that no source has.
    added: list[Values] = field(default_factory=list)


@dataclass
class _OpenLine:
    row: Any
    # In the row's unit, and without the sign of a return.
    left: float
    # The rows that stand for it in the document. Two lines of a plan can share one line of a source.
    parts: list[Any] = field(default_factory=list)


def choose_lines(made: Prepared, source_items: set[str]) -> Choice:
    """Leave on the document only the lines that the plan wants, and return what remains to be typed."""
    plan, doc, choice = made.plan, made.doc, Choice()
    open_lines = [_OpenLine(row, abs(flt(row.qty))) for row in doc.items]
    by_item = defaultdict(list)
    for each in open_lines:
        by_item[each.row.item_code].append(each)
    wanted = [line for line in plan.lines if line.get("qty") is None or flt(line["qty"])]
    for line in wanted:
        item = line.get("item_code")
        if flt(line.get("qty")) < 0 and not doc.get("is_return"):
            raise ToolError(f"The quantity of {item} is negative. Ask whether the user means a return.")
        if item in by_item:
            choice.changes += _taken(made, line, by_item[item])
        elif item in source_items:
            raise ToolError(
                f"Nothing of {item} is left open on the source.", advice="Tell the user, and leave it out."
            )
        elif doc.get("is_return"):
            raise ToolError(
                f"{item} is not on the source, so it cannot be returned.", advice="Ask which item is meant."
            )
        else:
            choice.added.append(line)
    named = {line.get("item_code") for line in plan.lines}
    rows = []
    for each in open_lines:
        stays = (plan.keeps_other_lines or not wanted) and each.row.item_code not in named
        rows += [each.row] if stays else each.parts
    if open_lines and not rows and not choice.added:
        raise ToolError(
            "That leaves out every open line of the source.", advice="Ask the user what should stay."
        )
    keep_rows(doc, rows)
    return choice


def keep_rows(doc: Any, rows: list[Any]) -> None:
    doc.items = rows
    for number, row in enumerate(rows, 1):
        row.idx = number


def _taken(made: Prepared, line: Values, open_lines: list[_OpenLine]) -> list[tuple[Any, Values]]:
    first = open_lines[0].row
    unit = line.get("uom") or first.uom
    is_in_a_unit = line.get("qty") is not None or "rate" in line
    if is_in_a_unit and not line.get("uom") and any(each.row.uom != unit for each in open_lines):
        units = ", ".join(dict.fromkeys(each.row.uom for each in open_lines))
        raise ToolError(
            f"{first.item_code} is open in several units ({units}).", advice="Ask which one is meant."
        )
    factor = _stock_units_in(unit, [each.row for each in open_lines])
    changes = []
    for each, qty in _shares(made, line, open_lines, unit, factor):
        row = made.doc.append("items", each.row.as_dict() | {"name": None}) if each.parts else each.row
        each.parts.append(row)
        typed = {name: value for name, value in line.items() if name not in ("item_code", "uom", "rate")}
        typed["qty"] = -qty if made.doc.get("is_return") else qty
        if "rate" in line and not row.get("is_free_item"):
            typed["rate"] = flt(line["rate"]) * _factor(row) / factor
        changes.append((row, typed))
    return changes


def _shares(
    made: Prepared, line: Values, open_lines: list[_OpenLine], unit: str, factor: float
) -> list[tuple[_OpenLine, float]]:
    """Return how much each open line gives, oldest first. The last takes whatever is more than is open."""
    in_all = sum(each.left * _factor(each.row) for each in open_lines)
    needed = in_all if line.get("qty") is None else abs(flt(line["qty"])) * factor
    if flt(needed - in_all, 6) > 0:
        made.warnings.append(
            _("{0}: {1} {3} were asked for, but only {2} {3} are open.").format(
                line["item_code"], _plain(needed / factor), _plain(in_all / factor), unit
            )
        )
    shares = []
    for each in open_lines:
        row = each.row
        qty = needed / _factor(row) if each is open_lines[-1] else min(needed / _factor(row), each.left)
        needed -= qty * _factor(row)
        each.left = max(each.left - qty, 0)
        if qty := flt(qty, row.precision("qty")):
            if (
                qty % 1
                and row.uom != unit
                and frappe.get_cached_value("UOM", row.uom, "must_be_whole_number")
            ):
                raise ToolError(
                    f"The source has {row.item_code} in whole units of {row.uom}, and that would be {qty}.",
                    advice=f"Ask the user how many {row.uom} they mean.",
                )
            shares.append((each, qty))
    return shares


def _stock_units_in(unit: str, rows: list[Any]) -> float:
    """Return how many stock units make one of the unit. A source's own factor beats the item's."""
    if same := [row for row in rows if row.uom == unit]:
        return _factor(same[0])
    item = frappe.get_cached_doc("Item", rows[0].item_code)
    factors = {each.uom: each.conversion_factor for each in item.uoms} | {item.stock_uom: 1}
    if factor := factors.get(unit) or get_uom_conv_factor(unit, item.stock_uom):
        return float(factor)
    raise ToolError(f"{item.name} has no unit {unit}.", advice=f"Ask which is meant: {', '.join(factors)}.")


def _factor(row: Any) -> float:
    return float(row.conversion_factor or 1)


def _plain(number: float) -> str:
    return f"{number:,.6f}".rstrip("0").rstrip(".")
