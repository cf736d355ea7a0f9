"""Finds a user's own chats by title and text. The database's collation ignores case and accents."""

import re
from typing import Any

import frappe

from erpnext_chatbot.conversation import chat_list, masks, sessions, steps, texts
from erpnext_chatbot.tables.text import fold

EXCERPT_WIDTH = 100
_WORDS_BEFORE = 2


def page(search: str, start: int, limit: int) -> dict[str, Any]:
    """Chats whose title, or one of whose messages, holds every word."""
    words = texts.checked_search(search).split()
    chat_list.prepare_page(start, limit)
    patterns = {f"word{at}": "%" + re.sub(r"[%_|]", r"|\g<0>", word) + "%" for at, word in enumerate(words)}

    def holds_all(column: str) -> str:
        return " and ".join(f"{column} like %({name})s escape '|'" for name in patterns)

    matching = f"""from `tabChat Session Message` message
        where message.session = chat.name and message.status = 'done' and {holds_all("message.text")}"""
    found = frappe.db.sql(
        f"""select chat.name as session_id, chat.title, chat.status, chat.last_activity,
            chat.party_type, chat.party_label,
            if({holds_all("chat.title")}, null, (select text {matching} order by seq limit 1)) as excerpt
        from `tabChat Session` chat
        where chat.user = %(user)s and chat.name not like %(consoles)s
            and (({holds_all("chat.title")}) or exists (select 1 {matching}))
        order by chat.last_activity desc, chat.name desc limit %(limit)s offset %(start)s""",
        {"user": frappe.session.user, "consoles": sessions.CONSOLE_IDS, "limit": limit + 1, "start": start}
        | patterns,
        as_dict=True,
    )
    for chat in found:
        # Before it is cut, since half an identifier would not be recognised.
        if chat.excerpt and chat.party_type and (session := sessions.read(chat.session_id)):
            chat.excerpt = masks.hide(session, chat.excerpt)
        chat.excerpt = chat.excerpt and _excerpt(chat.excerpt, words[0])
    return chat_list.listed(found, limit)


def _excerpt(text: str, sought: str) -> str:
    words, folded = steps.without_placements(text).replace("**", "").split(), fold(sought)
    at = next(
        (at for at, word in enumerate(words) if (folded in fold(word) if folded else sought in word)), 0
    )
    first = max(at - _WORDS_BEFORE, 0)
    return texts.one_line(("…" if first else "") + " ".join(words[first:]), EXCERPT_WIDTH)
