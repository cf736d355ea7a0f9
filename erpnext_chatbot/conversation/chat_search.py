"""Finds a user's own chats by title and text. The database's collation ignores case and accents."""

import re
import unicodedata
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.conversation import sessions, steps, texts
from erpnext_chatbot.conversation.errors import InvalidInput
from erpnext_chatbot.tables.text import fold

MAX_CHARACTERS = 140
EXCERPT_WIDTH = 100
_WORDS_BEFORE = 2


def page(search: str, start: int, limit: int) -> dict[str, Any]:
    """Chats whose title, or one of whose messages, holds every word."""
    if len(search) > MAX_CHARACTERS:
        raise InvalidInput(_("A search can have at most {0} characters.").format(MAX_CHARACTERS))
    texts.check_unicode(search)
    sessions.prepare_page(start, limit)
    words = unicodedata.normalize("NFC", search).split()
    patterns = {f"word{at}": "%" + re.sub(r"[%_|]", r"|\g<0>", word) + "%" for at, word in enumerate(words)}

    def holds_all(column: str) -> str:
        return " and ".join(f"{column} like %({name})s escape '|'" for name in patterns)

    matching = f"""from `tabChat Session Message` message
        where message.session = chat.name and message.status = 'done' and {holds_all("message.text")}"""
    found = frappe.db.sql(
        f"""select chat.name as session_id, chat.title, chat.status, chat.last_activity,
            if({holds_all("chat.title")}, null, (select text {matching} order by seq limit 1)) as excerpt
        from `tabChat Session` chat
        where chat.user = %(user)s and (({holds_all("chat.title")}) or exists (select 1 {matching}))
        order by chat.last_activity desc, chat.name desc limit %(limit)s offset %(start)s""",
        {"user": frappe.session.user, "limit": limit + 1, "start": start, **patterns},
        as_dict=True,
    )
    for chat in found:
        chat.excerpt = chat.excerpt and _excerpt(chat.excerpt, words[0])
    return {"sessions": found[:limit], "more": len(found) > limit}


def _excerpt(text: str, sought: str) -> str:
    words, folded = steps.without_placements(text).replace("**", "").split(), fold(sought)
    at = next(
        (at for at, word in enumerate(words) if (folded in fold(word) if folded else sought in word)), 0
    )
    first = max(at - _WORDS_BEFORE, 0)
    return texts.one_line(("…" if first else "") + " ".join(words[first:]), EXCERPT_WIDTH)
