"""Reads and writes Chat Session rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Literal
from uuid import NAMESPACE_URL, uuid4, uuid5

import frappe
from frappe import _
from frappe.utils import now_datetime

from erpnext_chatbot import settings
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.refusals import ChatExpired, ChatNotFound
from erpnext_chatbot.store import audit, chat_files, result_files, rows, texts

# Only a Chat is in its user's list. The others exist because results are saved and audited by chat.
Kind = Literal["Chat", "Console", "Email"]


@dataclass
class Session:
    name: str
    user: str
    kind: Kind
    status: str
    title: str | None
    last_activity: datetime
    last_seq: int
    last_result: int
    pending_seq: int
    queued_at: datetime | None
    started_at: datetime | None
    due_at: datetime | None
    progress: str | None
    steps: str | None
    draft: str | None
    title_is_provisional: int
    party_type: str | None
    party: str | None
    party_label: str | None
    party_is_gone: int

    @property
    def lock(self) -> Party | None:
        return Party(self.party_type, self.party) if self.party_type and self.party else None


SELECT = f"select {', '.join(field.name for field in fields(Session))} from `tabChat Session` where name = %s"
# A provisional chat with no question or title yet. It is in no list.
UNUSED = {"kind": "Chat", "last_seq": 0, "title_is_provisional": 1}


def create(
    lock: Party | None = None, label: str | None = None, kind: Kind = "Chat", *, provisional: bool = False
) -> str:
    session_id = str(uuid4())
    rows.insert(
        rows.SESSION,
        name=session_id,
        user=frappe.session.user,
        kind=kind,
        status="Active",
        last_activity=now_datetime(),
        party_type=lock and lock.doctype,
        party=lock and lock.name,
        party_label=label,
        title_is_provisional=int(provisional),
    )
    frappe.db.commit()
    return session_id


def of_console(lock: Party | None = None) -> str:
    """Return the ID of the unlisted chat that holds the results of a user's calls from outside the page."""
    user, now = frappe.session.user, now_datetime()
    party_type, party = (lock.doctype, lock.name) if lock else (None, None)
    # Each lock has its own chat, so that no call reaches a result that was read outside its lock.
    key = f"chatbot:console:{user}" + (f"\n{party_type}\n{party}" if lock else "")
    session_id = str(uuid5(NAMESPACE_URL, key))
    frappe.db.sql(
        """insert into `tabChat Session`
        (name, creation, modified, owner, modified_by, user, kind, status, last_activity, party_type, party)
        values (%(name)s, %(now)s, %(now)s, %(user)s, %(user)s, %(user)s, 'Console', 'Active', %(now)s,
            %(type)s, %(party)s)
        on duplicate key update status = 'Active', last_activity = %(now)s""",
        {"name": session_id, "user": user, "now": now, "type": party_type, "party": party},
    )
    frappe.db.commit()
    return session_id


def read(session_id: str, *, for_update: bool = False) -> Session | None:
    found = frappe.db.sql(SELECT + (" for update" if for_update else ""), (session_id,))
    return Session(*found[0]) if found else None


@contextmanager
def locked(session_id: str) -> Iterator[Session | None]:
    """Lock the session's row for one transaction. Every change to a turn happens inside one."""
    # An older snapshot would hide what the previous holder of the lock wrote.
    frappe.db.commit()
    try:
        yield read(session_id, for_update=True)
        frappe.db.commit()
    except BaseException:
        frappe.db.rollback()
        raise


def owned(session_id: str) -> Session:
    """Return the current user's session, with its expiry brought up to date, or raise ChatNotFound."""
    session = read(session_id) if audit.SESSION_ID.fullmatch(session_id) else None
    if not session or session.user != frappe.session.user or session.kind == "Email":
        raise not_found()
    if session.status == "Active" and expiry(session) < now_datetime():
        expire_idle(name=session_id)
        return read(session_id) or session
    return session


def require_active(session: Session) -> None:
    if session.status == "Expired":
        raise ChatExpired(_("This chat has expired. You can still read it; start a new one to ask more."))


def not_found() -> ChatNotFound:
    return ChatNotFound(_("This chat does not exist. Start a new one."))


def expiry(session: Session) -> datetime:
    return session.last_activity + _idle_limit(bool(session.lock))


def expire_idle(**filters: str) -> None:
    for has_lock in (False, True):
        idle = {"status": "Active", "last_activity": ("<", now_datetime() - _idle_limit(has_lock)), **filters}
        if has_lock:
            idle["party"] = ("is", "set")
        for name in frappe.get_all(rows.SESSION, idle, pluck="name"):
            with locked(name) as session:
                if session and expiry(session) < now_datetime():
                    rows.update_session(name, status="Expired")


def rename(session: Session, title: str) -> None:
    title = texts.checked_title(title)
    with locked(session.name):
        rows.update_session(session.name, title=title, title_is_provisional=0)


def erase(session_ids: list[str]) -> None:
    # Sessions go first: that waits for a turn being stored, and leaves none that could store another.
    frappe.db.delete(rows.SESSION, {"name": ("in", session_ids)})
    frappe.db.delete(rows.MESSAGE, {"session": ("in", session_ids)})
    frappe.db.delete(rows.RESULT, {"session": ("in", session_ids)})
    result_files.remove(session_ids)
    # A file cannot be made again, and a user's deletion is often refused after its hooks have run.
    frappe.db.after_commit.add(lambda: chat_files.remove(session_ids))


def _idle_limit(has_lock: bool) -> timedelta:
    usual = timedelta(hours=settings.session_expiry_hours())
    return min(usual, timedelta(minutes=settings.party_expiry_minutes())) if has_lock else usual
