"""Bringing files to a chat, and answering at once."""

import io

from erpnext_chatbot import jobs
from erpnext_chatbot.files import uploads
from erpnext_chatbot.store import sessions
from erpnext_chatbot.tests.conversation.case import ChatCase
from erpnext_chatbot.turns import lifecycle

PRICES = b"Item,Valid from,Price\nBolt,2026-01-15,1.25\nNut,2026-02-20,0.40\n"


class FileCase(ChatCase):
    def bring(self, content=PRICES, name="prices.csv"):
        return uploads.add(sessions.owned(self.chat), name, io.BytesIO(content)).handle

    def ask(self, text="", *handles, context=None):
        context = uploads.with_files(sessions.owned(self.chat), context, list(handles))
        lifecycle.ask(self.chat, text, None, jobs.answer, context)
        return self.last()
