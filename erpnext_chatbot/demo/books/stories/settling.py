"""How an invoice comes to be paid."""

from datetime import timedelta

from frappe.model.document import Document
from frappe.utils import getdate

from erpnext_chatbot.demo.books.money import pay_instalment
from erpnext_chatbot.demo.books.parties import Party
from erpnext_chatbot.demo.books.timeline import Story, Timeline


def settle(timeline: Timeline, party: Party, invoice: Document, days_late: int = 0) -> Story:
    for number, due in enumerate(invoice.payment_schedule):
        yield getdate(due.due_date) + timedelta(days_late)
        pay_instalment(timeline, party, invoice, number)
