"""The arguments of a request to prepare a document, and the plan that they resolve to."""

from typing import Any

import frappe
from pydantic import Field

from erpnext_chatbot.erp import access, asker, periods, values
from erpnext_chatbot.erp.names import catalog, record_names
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.request import Many, Request, Text
from erpnext_chatbot.exceptions import ToolError


class Value(Request):
    field: str
    value: Text


class Item(Request):
    item: Text
    qty: Text | None = None
    uom: str | None = None
    rate: Text | None = None
    values: Many[Value] = Field(default=[])


class PrepareRequest(Request):
    doctype: str
    party: Text | None = None
    items: Many[Item] = Field(default=[])
    values: Many[Value] = Field(default=[])
    source: Many[Text] = Field(default=[])
    company: str | None = None


def plan_of(request: PrepareRequest) -> Plan:
    kind = registry.kind_of(catalog.doctype_named(request.doctype))
    fields = access.fields_of(kind.doctype)
    plan = Plan(kind.doctype, defaults.named_company(request.company) or asker.default_company())
    if request.party:
        plan.party_type = _holder(request.party, kind.party_types)
        plan.party = record_names.resolve(plan.party_type, request.party)
    if request.source:
        steps = [step.source for step in registry._STEPS if step.target == kind.doctype]
        plan.source_doctype, plan.sources = _holder(request.source[0], tuple(steps)), request.source
    plan.values = _typed(kind, fields, request.values)
    for item in request.items:
        own = {kind.line_key: item.item, "qty": item.qty, "uom": item.uom, "rate": item.rate}
        given = [Value(field=name, value=text) for name, text in own.items() if text]
        plan.lines.append(_typed(kind, fields.child(fields.require(str(kind.lines))), given + item.values))
    return plan


def _holder(text: str, doctypes: tuple[str, ...]) -> str:
    if found := [doctype for doctype in doctypes if frappe.db.exists(doctype, text)]:
        return found[0]
    raise ToolError(f"None of {', '.join(doctypes)} is named {text!r}.")


def _typed(kind: Kind, fields: access.Fields, given: list[Value]) -> Values:
    named = [(fields.require(kind.words.get(each.field, each.field)), each.value) for each in given]
    return {df.fieldname: _value(df, text) for df, text in named}


def _value(df: Any, text: str) -> Any:
    if df.fieldtype == "Date":
        return str(periods.calendar_of(None).resolve(text)[0])
    if df.fieldtype == "Check":
        return values.check(text, df.fieldname)
    return str(values.number(text)) if df.fieldtype in ("Int", "Float", "Currency", "Percent") else text
