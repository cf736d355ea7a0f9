"""The tool boundary: runs one call as the current user, audits it, and words the result for the model."""

import json
import time
from dataclasses import dataclass
from typing import Any

import frappe

from erpnext_chatbot import faults
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.prepare import drafts
from erpnext_chatbot.exceptions import BadSetting, NoAccess, ToolError
from erpnext_chatbot.masks import NONE, Masks, of, towards_provider
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import audit, messages, rows, sessions
from erpnext_chatbot.tables.preview import previews
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.turns import page_notes

BROKEN = "The tool failed because of a fault on the site, which was logged. Tell the user; do not guess."


@dataclass
class CallOutcome:
    for_model: str
    outcome: audit.Outcome = "Success"
    for_page: dict[str, Any] | None = None
    row_count: int = 0
    detail: str | None = None


@dataclass
class _Call:
    name: str
    sent: str
    arguments: dict[str, Any] | None
    session_id: str
    is_of_a_turn: bool
    is_of_a_pin: bool
    masks: Masks = NONE


def parse(arguments: str) -> dict[str, Any] | None:
    try:
        parsed = json.loads(arguments.strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


def purpose_of(arguments: dict[str, Any] | None) -> str | None:
    purpose = (arguments or {}).get("purpose")
    return purpose if isinstance(purpose, str) else None


def run(
    name: str, arguments: str, session_id: str, seq: int = 0, *, masks: Masks | None = None
) -> CallOutcome:
    """Run and audit one call. Without a turn's `masks`, its output is masked as if for a provider."""
    started, parsed = time.monotonic(), parse(arguments)
    is_of_a_pin = bool(seq) and "saved" in messages.context_of(session_id, seq)
    call = _Call(name, arguments, parsed, session_id, bool(seq), is_of_a_pin)
    session = sessions.read(session_id)
    with (
        party.locked_to(session.lock if session else None),
        drafts.beside(page_notes.page_of(session, seq, masks)),
    ):
        output = _attempt(call, session, masks)
    audit.record(
        "Refusal" if output.outcome == "Refused" else "Tool Call",
        output.outcome,
        session=session_id,
        seq=seq,
        # A model can invent any name, markup included. The error in `detail` then quotes it.
        tool=name if name.isidentifier() and len(name) <= 64 else None,
        purpose=purpose_of(call.arguments),
        arguments=arguments if call.arguments == parsed else rows.dump(call.arguments),
        row_count=output.row_count,
        duration=time.monotonic() - started,
        detail=output.detail,
    )
    frappe.db.commit()
    return output


def _attempt(call: _Call, session: sessions.Session | None, masks: Masks | None) -> CallOutcome:
    """Run the call and return its outcome, leaving in `call` the arguments that the tool got."""
    if call.arguments is None:
        return _error(call, "The arguments must be one JSON object.")
    try:
        call.masks = masks = towards_provider(session, of(session)) if masks is None else masks
        call.arguments = masks.arguments_for_tool(call.name, call.arguments)
        saved = saved_results.ChatResults(
            call.session_id, reads_attachments=not call.is_of_a_pin, is_for_a_turn=call.is_of_a_turn
        )
        result = saved.run(masks, call.name, call.arguments)
        if not isinstance(result, Table):
            return CallOutcome(rows.dump(masks.output(result)))
        result = masks.to_save(call.name, result)
        handle = saved_results.save_result(call.session_id, result, call.name, call.arguments)
        for_model = rows.dump(previews.for_model(masks.to_preview(previews.figures_first(result)), handle))
        return CallOutcome(for_model, for_page=previews.for_page(result, handle), row_count=len(result.rows))
    except NoAccess as error:
        return _error(call, str(error), "Refused", error.advice)
    except ToolError as error:
        return _error(call, str(error), advice=error.advice)
    except BadSetting as error:
        return _error(call, str(error))
    except Exception as error:  # noqa: BLE001
        fault = faults.describe(error)
    return CallOutcome(
        rows.dump({"error": BROKEN}), "Failed", detail=faults.log("Chatbot tool failed", fault)
    )


def _error(call: _Call, text: str, outcome: audit.Outcome = "Failed", advice: str = "") -> CallOutcome:
    parts = {"error": text} | ({"advice": advice} if advice else {})
    masked = {name: call.masks.error(each, call.sent) for name, each in parts.items()}
    return CallOutcome(rows.dump(masked), outcome, detail=text)
