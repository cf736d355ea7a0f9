import frappe

from erpnext_chatbot.ai_chatbot.doctype.sealed import SealedDocument

exclude_from_linked_with = True


class ChatIdentifier(SealedDocument):
    pass


def on_doctype_update() -> None:
    frappe.db.add_index("Chat Identifier", ["opening", "size"])
