import frappe

from erpnext_chatbot.ai_chatbot.doctype.sealed import SealedDocument

exclude_from_linked_with = True


class ChatAuditLog(SealedDocument):
    pass


def on_doctype_update() -> None:
    frappe.db.add_index("Chat Audit Log", ["creation"])
    usage = ["event", "creation", "user", "input_tokens", "output_tokens", "cost"]
    frappe.db.add_index("Chat Audit Log", usage, "usage_index")
