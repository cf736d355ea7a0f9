"""The method that gives a prepared document to the desk, which opens it unsaved."""

import json
from typing import Any

import frappe

from erpnext_chatbot.api.admission import request
from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.store import rows, sessions


@frappe.whitelist(methods=["POST"])
def open_form(session_id: str, result_id: str) -> dict[str, Any]:
    """Work a prepared document out afresh for the chat's owner, and return it as `doc`. It saves nothing."""
    with request("reads", "open_prepared", session_id):
        address = {"session": sessions.owned(session_id).name, "number": result_id[1:]}
        source = json.loads(frappe.db.get_value(rows.RESULT, address, "source"))
        with read_only():
            doc = prepared(Plan(**source["prepared"]["plan"])).doc
        return {"doc": doc.as_dict() | {"__islocal": 1, "__unsaved": 1}}
