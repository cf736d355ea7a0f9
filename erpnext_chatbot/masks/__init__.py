"""The masks that hide identifiers behind aliases in a chat's texts, tool calls and results.

A locked chat hides its party's from everyone, so they are replaced before anything is stored.
`chatbot_hide_identifiers` hides every party's from providers only, so they are replaced on the way out.
"""

from erpnext_chatbot.masks.chat import (
    NONE,
    Masks,
    alias_of_party,
    hidden_context,
    hide,
    names_in_label,
    of,
    real_page,
    revealed,
    towards_provider,
)
from erpnext_chatbot.masks.file_texts import MaskedText, masked_text

__all__ = [
    "NONE",
    "MaskedText",
    "Masks",
    "alias_of_party",
    "hidden_context",
    "hide",
    "masked_text",
    "names_in_label",
    "of",
    "real_page",
    "revealed",
    "towards_provider",
]
