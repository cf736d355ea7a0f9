import frappe

from erpnext_chatbot.ai_chatbot.doctype.sealed import SealedDocument

exclude_from_linked_with = True


class ChatPinAlert(SealedDocument):
    pass


def on_doctype_update() -> None:
    frappe.db.add_unique("Chat Pin Alert", ["pin", "user"])
