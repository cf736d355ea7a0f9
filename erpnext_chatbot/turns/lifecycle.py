"""Opens a turn with a question, and closes it with exactly one answer, whoever races to write it."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from frappe import _
from frappe.utils import now_datetime
from redis import RedisError

from erpnext_chatbot import masks
from erpnext_chatbot.agent.turn import Reason
from erpnext_chatbot.limits import rate_limits
from erpnext_chatbot.refusals import AnswerPending
from erpnext_chatbot.store import audit, messages, rows, sessions, texts
from erpnext_chatbot.store.messages import Message
from erpnext_chatbot.store.sessions import Session
from erpnext_chatbot.turns import endings, titles

OUTCOMES: dict[str, audit.Outcome] = {"done": "Success", "failed": "Failed", "cancelled": "Cancelled"}


def ask(
    session_id: str,
    text: str,
    request_id: str | None,
    start: Callable[[str, int], None],
    context: dict[str, Any] | None = None,
) -> int:
    """Store the question and `start` its turn, unless it is a repeat. Return the question's seq."""
    texts.check_question(text, has_files=bool(_files(context)))
    request_hash = sha256(request_id.encode(errors="replace")).hexdigest() if request_id else None
    with sessions.locked(session_id) as session:
        if not session:
            raise sessions.not_found()
        mask = masks.of(session)
        context = masks.hidden_context(mask, context)
        question = Message("user", mask.for_user(text), request_hash=request_hash, context=context)
        if seq := _repeated(session, question):
            return seq
        _require_open(session)
        try:
            rate_limits.spend_message()
        except RedisError as error:
            seq = _open(session, question, text)
            _close(session, _ending("no_queue"), f"no_queue: {type(error).__name__}")
            return seq
        seq = _open(session, question, text)
    start(session_id, seq)
    return seq


def finish(session_id: str, seq: int, answer: Message, detail: str | None = None) -> None:
    """Close the turn with this answer, unless it is already closed or its chat was deleted."""
    with sessions.locked(session_id) as session:
        if session and session.pending_seq and session.pending_seq == seq:
            _close(session, answer, detail)


def end(session_id: str, seq: int, reason: Reason | endings.SiteReason, detail: str = "") -> None:
    finish(session_id, seq, _ending(reason), f"{reason}: {detail}" if detail else reason)


def delete_chat(session_id: str) -> None:
    with sessions.locked(session_id) as session:
        if session and session.pending_seq:
            _close(session, _ending("cancelled"), "cancelled: the chat was deleted")
        sessions.erase([session_id])


def _repeated(session: Session, question: Message) -> int | None:
    if question.request_hash and (seq := messages.seq_of_request(session.name, question.request_hash)):
        return seq
    is_pending = (
        (seq := session.pending_seq)
        and messages.text_of(session.name, seq).strip() == question.text.strip()
        and _files(messages.context_of(session.name, seq)) == _files(question.context)
    )
    return seq if is_pending else None


def _files(context: dict[str, Any] | None) -> list[dict[str, Any]]:
    return (context or {}).get("files", [])


def _require_open(session: Session) -> None:
    sessions.require_active(session)
    if session.pending_seq:
        raise AnswerPending(_("Your last question is still being answered. Wait for it, or stop it first."))


def _open(session: Session, question: Message, typed: str) -> int:
    session.pending_seq = messages.append(session, question)
    session.queued_at = now_datetime()
    rows.update_session(
        session.name,
        pending_seq=session.pending_seq,
        queued_at=session.queued_at,
        **_title(session, question),
    )
    audit.record("Question", "Success", session=session.name, seq=session.pending_seq, arguments=typed)
    return session.pending_seq


def _title(session: Session, question: Message) -> dict[str, Any]:
    if session.title and not session.title_is_provisional:
        return {}
    names = ", ".join(file["name"] for file in _files(question.context))
    title = titles.of(question.text) or texts.one_line(names, titles.WIDTH)
    return {
        "title": title or texts.one_line(question.text, titles.WIDTH),
        "title_is_provisional": int(not title),
    }


def _close(session: Session, answer: Message, detail: str | None) -> None:
    # A failed or stopped turn may be closed by another process than the one that made its model calls.
    if answer.status != "done":
        answer.usage = audit.audited(session.name, session.pending_seq)
    messages.append(session, answer)
    cleared = dict.fromkeys(("queued_at", "started_at", "due_at", "progress", "steps", "draft"))
    rows.update_session(session.name, pending_seq=0, **cleared)
    audit.record(
        "Answer",
        OUTCOMES[answer.status],
        user=session.user,
        session=session.name,
        seq=session.pending_seq,
        model=answer.provider,
        duration=(now_datetime() - session.queued_at).total_seconds(),
        detail=detail,
        unverified=len(answer.unverified),
        **answer.usage or {},
    )


def _ending(reason: Reason | endings.SiteReason) -> Message:
    return Message("assistant", endings.text(reason), "cancelled" if reason == "cancelled" else "failed")
