from erpnext_chatbot.ai_chatbot.doctype.sealed import SealedDocument

exclude_from_linked_with = True


class ChatPin(SealedDocument):
    pass
