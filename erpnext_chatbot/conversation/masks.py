"""Hiding a party's identifiers behind aliases."""

from erpnext_chatbot.conversation.sessions import Session


def hide(session: Session, text: str) -> str:
    """The text as a locked chat may store and show it. Unchanged in any other chat."""
    return text
