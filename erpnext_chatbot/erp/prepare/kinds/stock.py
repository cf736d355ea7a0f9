"""Material requests, and stock entries that issue, receive or transfer."""

from dataclasses import replace
from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import get_accounting_dimensions
from erpnext.setup.doctype.terms_and_conditions.terms_and_conditions import get_terms_and_conditions
from erpnext.stock.get_item_details import get_conversion_factor, get_item_details
from erpnext.stock.utils import get_incoming_rate
from frappe import _
from frappe.utils import cint, flt, nowdate
from frappe.utils.caching import request_cache

from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.exceptions import ToolError

_RECEIPT, _TRANSFER = "Material Receipt", "Material Transfer"
# The warehouses that a line needs for each purpose, and the field above the lines that fills each.
_NEEDED = {
    "Material Issue": ("s_warehouse",),
    _RECEIPT: ("t_warehouse",),
    _TRANSFER: ("s_warehouse", "t_warehouse"),
}
_ABOVE = {"s_warehouse": "from_warehouse", "t_warehouse": "to_warehouse"}
# A Material Request's form takes these from the item even where the line has them.
_ALWAYS_FETCHED = {"item_name", "stock_uom", "uom", "conversion_factor", "stock_qty"}


def _material_request(plan: Plan) -> Prepared:
    made = new_form.started(plan)
    doc = made.doc
    if plan.party:
        doc.customer = plan.party
    if "material_request_type" not in plan.values:
        if doc.set_from_warehouse or any(line.get("from_warehouse") for line in plan.lines):
            doc.material_request_type = _TRANSFER
        elif plan.party:
            raise ToolError("Only a Customer Provided request has a party. Give that type, or no party.")
    if doc.material_request_type == "Material Issue":
        # The form has one warehouse for an issue, and people call it the source.
        made.plan = plan = _moved(
            plan, ("set_from_warehouse", "set_warehouse"), ("from_warehouse", "warehouse")
        )
        doc.set_warehouse = plan.values.get("set_warehouse", doc.set_warehouse)
    if doc.material_request_type != _TRANSFER:
        doc.set_from_warehouse = None
    if doc.material_request_type != "Customer Provided":
        doc.customer = None
    dates = [line["schedule_date"] for line in plan.lines if line.get("schedule_date")]
    shared = {
        "schedule_date": doc.schedule_date or next(iter(dates), None),
        "warehouse": doc.set_warehouse,
        "from_warehouse": doc.set_from_warehouse,
    }
    for values in plan.lines:
        _fill_requested_line(doc, _added(doc, shared | values))
    if doc.items and doc.items[0].schedule_date:
        doc.validate_schedule_date()
    doc.reset_default_field_value("set_warehouse", "items", "warehouse")
    doc.reset_default_field_value("set_from_warehouse", "items", "from_warehouse")
    if doc.tc_name and not doc.terms:
        doc.terms = get_terms_and_conditions(doc.tc_name, doc.as_dict())
    doc.set_onload("kept_on_lines", get_accounting_dimensions())
    return made


def _fill_requested_line(doc: Any, line: Any) -> None:
    typed = ("item_code", "from_warehouse", "warehouse", "qty", "rate", "uom", "conversion_factor", "project")
    asked = frappe._dict({name: line.get(name) or None for name in typed})
    asked.update({name: doc.get(name) for name in ("doctype", "company", "material_request_type")})
    asked.update(
        buying_price_list=doc.buying_price_list,
        currency=frappe.defaults.get_user_default("currency"),
        conversion_rate=1,
        plc_conversion_rate=1,
    )
    for name, value in get_item_details(asked, overwrite_warehouse=False).items():
        if line.meta.has_field(name) and (name in _ALWAYS_FETCHED or not line.get(name)):
            line.set(name, value)
    line.rate = flt(line.rate, line.precision("rate"))
    line.amount = flt(line.qty * line.rate, line.precision("amount"))


def _stock_entry(plan: Plan) -> Prepared:
    entry_type = plan.values.get("stock_entry_type") or _type_of_transfer(plan)
    purpose = frappe.get_cached_value("Stock Entry Type", entry_type, "purpose")
    if purpose not in _NEEDED:
        raise ToolError(f"A Stock Entry for {purpose} cannot be prepared. These can: {', '.join(_NEEDED)}.")
    if purpose == _RECEIPT:
        # A bare "warehouse" is read as the source, which a receipt has none of.
        plan = _moved(plan, ("from_warehouse", "to_warehouse"), ("s_warehouse", "t_warehouse"))
    made = new_form.started(plan)
    doc = made.doc
    new_form.enter(doc, {"stock_entry_type": entry_type})
    if str(doc.posting_date) != nowdate() or "posting_time" in plan.values:
        doc.set_posting_time = 1
    # ERPNext would parse these texts again for every line.
    new_form.enter(doc, {name: doc.get(name) for name in ("posting_date", "posting_time")})
    # ERPNext's valuation leaves out this entry's own ledger rows by name, and with no name every entry's.
    doc.name = "new-stock-entry"
    shared = {name: doc.get(above) for name, above in _ABOVE.items()}
    # Version 16 has a cost center above the lines too.
    shared |= {
        name: plan.values[name]
        for name in ("cost_center", *get_accounting_dimensions())
        if name in plan.values
    }
    for values in plan.lines:
        line = _added(doc, shared | _with_serial_numbers(values))
        line.update(dict.fromkeys(_ABOVE.keys() - _NEEDED[purpose]))
        _fill_moved_line(doc, line, values)
        if purpose == _RECEIPT and "basic_rate" in values and line.conversion_factor != 1:
            warning = _("Row {0}: the rate is for one {1}, and not for one {2}.")
            made.warnings.append(warning.format(line.idx, line.stock_uom, line.uom))
    doc.update({above: None for name, above in _ABOVE.items() if name not in _NEEDED[purpose]})
    doc.set_transfer_qty()
    # Stock has a value only in a warehouse, so an entry that still lacks one has none.
    if all(line.get(name) for line in doc.items for name in _NEEDED[purpose]):
        doc.set_actual_qty()
        doc.calculate_rate_and_amount(raise_error_if_no_rate=False)
        if any(line.s_warehouse == line.t_warehouse for line in doc.items):
            made.warnings.append(_("A line has the same source and target warehouse."))
    # Opening the form gives every line the company's cost center.
    doc.set_onload("kept_on_lines", ["cost_center", *get_accounting_dimensions()])
    doc.name = None
    for name, above in _ABOVE.items():
        doc.reset_default_field_value(above, "items", name)
    for line in doc.items:
        line.parent = None
    return made


def add_to_mapped(doc: Any, entries: list[Values]) -> None:
    """Add lines to a request or an entry that was made from another document, and value the entry again."""
    if doc.doctype == "Material Request":
        for values in entries:
            shared = {"schedule_date": doc.schedule_date, "warehouse": doc.set_warehouse}
            _fill_requested_line(doc, _added(doc, shared | values))
        return
    shared = {
        name: doc.get(above) or next((line.get(name) for line in doc.items), None)
        for name, above in _ABOVE.items()
    }
    for values in entries:
        _fill_moved_line(doc, _added(doc, shared | values), values)
    doc.set_transfer_qty()
    doc.set_actual_qty()
    doc.calculate_rate_and_amount(raise_error_if_no_rate=False)


def _type_of_transfer(plan: Plan) -> str:
    """Return the type for a plan that names none. With one warehouse, that is a question."""
    named = {*plan.values, *(name for line in plan.lines for name in line)}
    found = frappe.db.get_value("Stock Entry Type", {"purpose": _TRANSFER, "is_standard": 1})
    if found and all(named & set(pair) for pair in _ABOVE.items()):
        return str(found)
    raise ToolError(f"Give stock_entry_type: {', '.join(_NEEDED)}. Ask the user if it is not clear.")


def _with_serial_numbers(values: Values) -> Values:
    """List the serial numbers one to a line, and count them for the quantity, as the form does."""
    numbers = [each.strip() for each in values.get("serial_no", "").replace(",", "\n").splitlines()]
    if not (numbers := [each for each in numbers if each]):
        return values
    return values | {"serial_no": "\n".join(numbers), "qty": len(numbers) / _factor(values)}


def _factor(values: Values) -> float:
    if "conversion_factor" in values:
        return float(values["conversion_factor"]) or 1
    if not values.get("uom"):
        return 1
    return float(get_conversion_factor(values["item_code"], values["uom"])["conversion_factor"])


def _fill_moved_line(doc: Any, line: Any, values: Values) -> None:
    if not frappe.get_cached_value("Item", line.item_code, "is_stock_item"):
        raise ToolError(f"{line.item_code} is not kept in stock, so a Stock Entry cannot move it.")
    line.conversion_factor = _factor(values)
    asked = frappe._dict(item_code=line.item_code, company=doc.company, qty=line.qty)
    for name, value in doc.get_item_details(asked).items():
        if value and line.meta.has_field(name) and name not in (*values, "conversion_factor"):
            line.set(name, value)
    line.transfer_qty = line.qty * line.conversion_factor
    line.use_serial_batch_fields = int(bool(_types_batches_on_lines() or line.batch_no or line.serial_no))
    if doc.purpose == _RECEIPT and line.t_warehouse and "basic_rate" not in values:
        rate_of = doc.get_args_for_incoming_rate(line)
        # The form asks what a batch would be worth going out, since one coming in has no rate yet.
        rate_of.update(allow_zero_valuation=1, qty=line.transfer_qty * (-1 if line.batch_no else 1))
        line.basic_rate = get_incoming_rate(rate_of, raise_error_if_no_rate=False)


@request_cache
def _types_batches_on_lines() -> bool:
    return bool(cint(frappe.defaults.get_user_default("use_serial_batch_fields")))


def _added(doc: Any, values: Values) -> Any:
    if flt(values.get("qty")) <= 0:
        raise ToolError(f"{values['item_code']} needs a quantity above 0. Ask the user how many.")
    line = doc.append("items", {})
    new_form.enter(line, {name: value for name, value in values.items() if value is not None})
    return line


def _moved(plan: Plan, above: tuple[str, str], on_lines: tuple[str, str]) -> Plan:
    """Return the plan with the first field of each pair taken as the second, where that is not given."""

    def moved(values: Values, old: str, new: str) -> Values:
        return values if new in values else {new if name == old else name: values[name] for name in values}

    return replace(
        plan, values=moved(plan.values, *above), lines=[moved(each, *on_lines) for each in plan.lines]
    )


KINDS = (
    Kind(
        "Material Request",
        _material_request,
        ("Customer",),
        "items",
        shown=("material_request_type", "transaction_date", "schedule_date"),
        shown_on_lines=(
            "item_code",
            "item_name",
            "qty",
            "uom",
            "from_warehouse",
            "warehouse",
            "schedule_date",
        ),
        words=words_for(
            material_request_type="type purpose request_type",
            transaction_date="date posting_date",
            schedule_date="required_by required_date needed_by due_date delivery_date",
            set_warehouse="warehouse to to_warehouse target_warehouse",
            set_from_warehouse="from from_warehouse source_warehouse",
        ),
        line_words=words_for(
            schedule_date="date",
            warehouse="warehouse to to_warehouse target_warehouse t_warehouse",
            from_warehouse="from from_warehouse source_warehouse s_warehouse",
        ),
    ),
    Kind(
        "Stock Entry",
        _stock_entry,
        lines="items",
        shown=("stock_entry_type", "posting_date"),
        shown_on_lines=("item_code", "item_name", "qty", "uom", "s_warehouse", "t_warehouse", "amount"),
        totals=("total_amount",),
        words=words_for(
            stock_entry_type="type purpose entry_type",
            posting_date="date transaction_date",
            from_warehouse="warehouse from source_warehouse s_warehouse",
            to_warehouse="to target_warehouse t_warehouse",
            remarks="reason note notes",
        ),
        line_words=words_for(
            s_warehouse="warehouse from from_warehouse source_warehouse s_warehouse",
            t_warehouse="to to_warehouse target_warehouse t_warehouse",
            basic_rate="rate price cost valuation_rate",
            batch_no="batch",
            serial_no="serial serials serial_nos serial_numbers",
            expense_account="account difference_account",
        ),
    ),
)
