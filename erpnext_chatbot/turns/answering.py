"""The job boundary: answers one question as its user. Web workers never import this module."""

from collections.abc import Callable
from dataclasses import replace

import frappe
from frappe.utils import get_fullname, get_system_timezone, now_datetime

from erpnext_chatbot import faults, masks, settings
from erpnext_chatbot.agent.turn import (
    Answer,
    Asker,
    Provider,
    Term,
    ToolSpec,
    Turn,
    TurnCancelled,
    TurnFailed,
)
from erpnext_chatbot.erp import asker, versions
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.database.cache_reset import forget_permissions
from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.masks.turns import answer_for_user, for_agent
from erpnext_chatbot.store import chat_users, messages, rows, sessions
from erpnext_chatbot.store.messages import Message
from erpnext_chatbot.tables.text import as_markdown
from erpnext_chatbot.tools import registry
from erpnext_chatbot.turns import dispatch, file_answers, file_notes, history, lifecycle, sql_blocks, terms
from erpnext_chatbot.turns.host import SiteHost

# A shortcut is tried first, and may answer with no model, as a pinned question does.
Shortcut = Callable[[SiteHost], Message | None]


def answer(session_id: str, seq: int, shortcut: Shortcut = lambda host: None) -> None:
    """Answer the question and close its turn. A second run finds the turn claimed, and answers nothing."""
    with dispatch.running(session_id, seq) as alone:
        if alone and (session := _claim(session_id, seq)):
            # Do this before metadata is loaded, or the first tool call would take it for stale and reload it.
            forget_permissions()
            chat_users.act_as(session.user)
            with party.locked_to(session.lock):
                fault = _attempt(SiteHost(session), shortcut)
            if fault:
                lifecycle.end(session_id, seq, "bug", faults.log("Chatbot turn failed", fault))


def _claim(session_id: str, seq: int) -> sessions.Session | None:
    with sessions.locked(session_id) as session:
        if not session or session.pending_seq != seq:
            return None
        if not session.started_at:
            rows.update_session(session_id, started_at=now_datetime(), due_at=dispatch.due_at())
            return session
    lifecycle.end(session_id, seq, "interrupted", "an earlier run of the job died")
    return None


def _attempt(host: SiteHost, shortcut: Shortcut) -> str | None:
    """Close the turn, or describe the bug that prevented it."""
    try:
        if host.is_allowed():
            host.masks = masks.of(host.session)
            message = shortcut(host) or _answer(host)
            if host.is_allowed():
                lifecycle.finish(host.session_id, host.seq, message)
    except TurnCancelled:
        lifecycle.end(host.session_id, host.seq, "cancelled")
    except TurnFailed as error:
        lifecycle.end(host.session_id, host.seq, error.reason, error.detail)
    except BadSetting as error:
        lifecycle.finish(host.session_id, host.seq, Message("assistant", str(error), "failed"), str(error))
    except Exception as error:  # noqa: BLE001
        return faults.describe(error)
    return None


def _answer(host: SiteHost) -> Message:
    # What is read of the question's files goes to the provider as it is.
    if settings.has_model() and messages.context_of(host.session_id, host.seq).get("files"):
        host.masks = masks.towards_provider(host.session, host.masks)
    readings = file_answers.read(host)
    return (
        file_answers.answer(host, readings)
        or (None if readings else sql_blocks.answer(host))
        or host.message(_ask_agent(host, readings))
    )


def _ask_agent(host: SiteHost, readings: list[file_answers.Reading]) -> Answer:
    providers = [Provider(**entry) for entry in settings.providers()]
    if not providers:
        raise TurnFailed("no_key")
    # This import takes seconds on a worker that did not preload, so it waits until the turn is claimed.
    from erpnext_chatbot.agent.run_turn import run_turn

    if not host.masks.site:
        host.masks = masks.towards_provider(host.session, host.masks)
    question = history.question(host.session_id, host.seq, host.masks)
    host.terms = terms.relevant(host.session_id, host.seq, question)
    turn = Turn(
        question=question,
        history=history.before(host.session_id, host.seq, host.masks),
        asker=_asker(host.user),
        tools=[ToolSpec(**spec) for spec in registry.specs()],
        providers=providers,
        timeout_seconds=settings.turn_timeout_seconds(),
        terms=[Term(each["term"], each["meaning"], each["said_as"]) for each in host.terms],
        file_names=file_notes.names(host.session_id, [each.handle for each in readings], host.masks),
        readings={each.handle: rows.dump(each.output) for each in readings},
        kept_files=[] if readings else file_notes.to_keep(host.session_id, host.seq),
    )
    reply = run_turn(for_agent(host.masks, host.session, turn), host)
    errors = [str(host.masks.for_user(each.output["error"])) for each in readings if "error" in each.output]
    notices = [host.file_notices.get(call.get("file", "")) for call in host.tool_calls]
    told = [
        *errors,
        *dict.fromkeys(notices),
        *file_notes.shortfalls(host.session_id, reply.files, host.masks),
    ]
    reply = answer_for_user(host.masks, reply)
    return replace(reply, text="\n\n".join([reply.text, *map(as_markdown, filter(None, told))]))


def _asker(user: str) -> Asker:
    companies = asker.companies()
    company, dealing = asker.default_company(companies), asker.companies_of_party()
    return Asker(
        full_name=get_fullname(user),
        language=frappe.local.lang,
        time_zone=frappe.get_cached_value("User", user, "time_zone") or get_system_timezone(),
        today=asker.today(),
        fiscal_year=asker.fiscal_year(company),
        companies=companies,
        default_company=None if len(dealing) > 1 else company,
        party_companies=tuple(dealing),
        roles=tuple(asker.roles()),
        erpnext_version=versions.MAJOR,
        held_to=asker.held_to(),
        can_prepare="prepare" in registry.offered(),
    )
