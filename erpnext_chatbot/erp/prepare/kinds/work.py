"""Tasks of projects, and to-dos for a user."""

import frappe
from frappe import _

from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError


def _task(plan: Plan) -> Prepared:
    made = new_form.started(plan)
    made.doc.validate_from_to_dates("exp_start_date", "exp_end_date")
    return made


def _todo(plan: Plan) -> Prepared:
    made = new_form.started(plan)
    doc = made.doc
    if plan.party and not doc.reference_name:
        doc.reference_type, doc.reference_name = plan.party_type, plan.party
    elif plan.party and plan.party != doc.reference_name:
        raise ToolError("A ToDo refers to one record. Give party or reference_name, and not both.")
    # Frappe lets most users save only a ToDo that is by them or for them.
    if not (doc.assigned_by or frappe.has_permission(doc.doctype, "create", doc)):
        new_form.enter(doc, {"assigned_by": frappe.session.user})
    if not doc.allocated_to:
        made.notes.append(_("It is allocated to nobody."))
    return made


KINDS = (
    Kind(
        "Task",
        _task,
        shown=("subject", "project", "status", "priority", "exp_end_date"),
        words=words_for(
            subject="name title task",
            exp_start_date="start start_date",
            exp_end_date="date due due_date end_date deadline",
            expected_time="hours",
            description="details notes",
            parent_task="parent",
        ),
        no_field_for={"Assigned To": "assigned_to assign_to assignee allocated_to user"},
    ),
    Kind(
        "ToDo",
        _todo,
        ("Customer", "Supplier", "Lead"),
        shown=(
            "description",
            "allocated_to",
            "assigned_by",
            "date",
            "priority",
            "reference_type",
            "reference_name",
        ),
        words=words_for(
            description="subject title task text note",
            allocated_to="assigned_to assign_to assignee user owner for",
            date="due due_date deadline",
            reference_type="reference_doctype",
            reference_name="reference document",
        ),
        no_field_for={"Time": "time"},
    ),
)
