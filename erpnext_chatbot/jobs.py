"""The jobs that are queued by name. A job can wait through an upgrade, so these names stay as they are."""

from erpnext_chatbot.alerts import runs
from erpnext_chatbot.pins import pin_answers, schedule
from erpnext_chatbot.turns import answering


def answer(session_id: str, seq: int) -> None:
    """Answer one question as the user who asked it."""
    answering.answer(session_id, seq, pin_answers.answer)


def send_pin_email(email: str) -> None:
    """Run the pin of a Chat Pin Email as its reader, and queue the email."""
    schedule.send(email)


def run_alerts() -> None:
    """Run the alerts that are due, each as its reader, for about a minute."""
    runs.run_due()
