"""A chat's messages in the form that the page shows them, with follow-up questions to offer."""

import json
from dataclasses import asdict
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot import settings
from erpnext_chatbot.agent.figures import placements
from erpnext_chatbot.chats import help_links, rendering
from erpnext_chatbot.results import shown_results
from erpnext_chatbot.store.sessions import Session
from erpnext_chatbot.tables.text import as_markdown
from erpnext_chatbot.tools import registry
from erpnext_chatbot.turns import file_answers

FOLLOW_UPS_SHOWN = 3
MANY_ROWS = 10


def after(session: Session, seq: int) -> list[dict[str, Any]]:
    """Return the messages after `seq`, up to `session.last_seq` so that they agree with `pending_seq`."""
    if seq >= session.last_seq:
        return []
    found = frappe.db.sql(
        """select seq, role, text, status, provider, unverified, figures, results, context, rating, note,
            `usage`, terms, tool_calls, creation as created
        from `tabChat Session Message` where session = %s and seq > %s and seq <= %s order by seq""",
        (session.name, seq, session.last_seq),
        as_dict=True,
    )
    return [_for_page(row, session) for row in found]


def follow_ups(calls: list[dict[str, Any]]) -> list[str]:
    """Return questions to offer about the last call that read rows. Call it under the chat's party lock."""
    read = [call for call in calls if call["result"] and call["row_count"]]
    # Only a model can answer them, so a site with no model offers none.
    if not read or not settings.has_model():
        return []
    tool, arguments, row_count = (
        registry.named(read[-1]["tool"]),
        read[-1]["arguments"],
        read[-1]["row_count"],
    )
    questions = list(tool.follow_ups(arguments, row_count)) if tool else []
    if row_count > MANY_ROWS and not arguments.get("limit") and (not tool or tool.can_be_ranked(arguments)):
        questions.append(_("Show only the ten largest"))
    return questions[:FOLLOW_UPS_SHOWN]


def _choices(session: Session, results: list[dict[str, Any]]) -> list[str]:
    """Return the calls that stand after the last answer's results, less those that have been made."""
    if any(result["source"].get("files") for result in results):
        results = file_answers.open_results(session.name, session.last_seq + 1)
    has_card = any(result["source"]["kind"] == "prepared" for result in results)
    offered = file_answers.choices_of(results)
    return [choice["text"] for choice in offered if not (has_card and choice.get("is_made_at_once"))]


def _for_page(row: Any, session: Session) -> dict[str, Any]:
    figures = json.loads(row.figures or "[]")
    results = json.loads(row.results)
    calls = json.loads(row.pop("tool_calls") or "[]")
    # The reason for a missing answer is plain text, and may quote the user's SQL or a record.
    markdown = row.text if row.status == "done" else as_markdown(row.text)
    offers = placements.offers(markdown) if (row.role, row.status) == ("assistant", "done") else []
    return {
        **row,
        "html": rendering.html(markdown, figures) if row.role == "assistant" else None,
        "unverified": json.loads(row.unverified),
        "figures": figures,
        "results": list(map(shown_results.for_reader, results)),
        "context": json.loads(row.context or "null"),
        "usage": json.loads(row.usage or "null"),
        "terms": json.loads(row.terms or "[]"),
        "rating": row.rating or None,
        "follow_ups": (_choices(session, results) or follow_ups(calls))
        if row.seq == session.last_seq
        else [],
        "links": help_links.of(calls),
        "offers": [{"result": offer.result, **asdict(offer.terms)} for offer in offers],
        "created": str(row.created),
    }
