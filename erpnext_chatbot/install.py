import erpnext
import frappe

from erpnext_chatbot import navigation
from erpnext_chatbot.erp import versions
from erpnext_chatbot.store import chat_files, privacy, result_files, rows
from erpnext_chatbot.store.chat_users import ROLE
from erpnext_chatbot.turns import model_choice


def before_install() -> None:
    if reason := versions.why_unsupported(frappe.__version__, erpnext.__version__, frappe.db.db_type):
        # Frappe would take a return value of False as a refusal, but then bench reports success.
        frappe.throw(reason)
    create_role()


def create_role() -> None:
    if not frappe.db.exists("Role", ROLE):
        frappe.get_doc({"doctype": "Role", "role_name": ROLE, "desk_access": 1}).insert()


def remove_leftovers() -> None:
    """Delete what the app made outside its module, since an uninstall removes only the module's records."""
    # Frappe calls this after a dry run too.
    if frappe.db.exists("DocType", rows.SESSION):
        return
    navigation.remove()
    frappe.delete_doc("Custom HTML Block", "Chatbot Status Notice", force=True, delete_permanently=True)
    frappe.db.delete("Has Role", {"role": ROLE})
    frappe.delete_doc("Role", ROLE, force=True, delete_permanently=True)
    for job in frappe.get_all("Scheduled Job Type", {"method": ("like", "erpnext_chatbot.%")}, pluck="name"):
        frappe.delete_doc("Scheduled Job Type", job, force=True, delete_permanently=True)
    frappe.db.delete("Notification Log", privacy.OF_ALERTS)
    frappe.defaults.clear_default(model_choice.USER_DEFAULT)
    frappe.db.commit()
    result_files.remove_all()
    chat_files.remove_all()
