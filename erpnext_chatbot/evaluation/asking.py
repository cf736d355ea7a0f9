"""Asks questions as their users would, through the same turn as the page, and keeps all that was sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any
from unittest.mock import patch

import frappe

from erpnext_chatbot import settings
from erpnext_chatbot.agent import prompt
from erpnext_chatbot.agent.turn import Answer, Turn
from erpnext_chatbot.chats import shown_messages
from erpnext_chatbot.evaluation.question import EvaluationError
from erpnext_chatbot.evaluation.record import Reply, ToolCall
from erpnext_chatbot.store import chat_users, rows, sessions
from erpnext_chatbot.turns import answering, lifecycle, tool_calls


def login_of(user: str) -> str:
    name = frappe.db.get_value("User", user)
    if not name:
        raise EvaluationError(f"User {user} does not exist. Give the address they log in with.")
    if not chat_users.may_chat(name):
        raise EvaluationError(f"User {user} must be enabled, with desk access and the Chatbot User role.")
    return name


@contextmanager
def chat_of(user: str) -> Iterator[str]:
    """Act as the user in a new chat that is deleted afterwards. The audit log keeps its rows."""
    previous = frappe.session.user
    chat_users.act_as(login_of(user))
    session_id = sessions.create()
    try:
        yield session_id
    finally:
        frappe.db.rollback()
        lifecycle.delete_chat(session_id)
        chat_users.act_as(previous)


@contextmanager
def using(model: str | None, timeout_seconds: float) -> Iterator[str]:
    """Give this process one model with no fallback, no rate limit, and the given time for a turn."""
    providers = settings.providers()
    if not providers:
        raise EvaluationError("No AI model is set up. Set gemini_api_key in Site Config, or use --reference.")
    model = model or providers[0]["model"]
    if not (chosen := [entry for entry in providers if entry["model"] == model]):
        known = ", ".join(dict.fromkeys(entry["model"] for entry in providers))
        raise EvaluationError(f"The model {model} is not set up on this site. Choose from: {known}.")
    own = frappe.local.conf
    frappe.local.conf = frappe._dict(
        own,
        chatbot_providers=chosen,
        chatbot_messages_per_minute=10**6,
        chatbot_turn_timeout_seconds=timeout_seconds,
    )
    try:
        yield model
    finally:
        frappe.local.conf = own


def ask(session_id: str, text: str) -> Reply:
    reply = Reply()
    with _recording(reply):
        started = monotonic()
        seq = lifecycle.ask(session_id, text, None, answering.answer)
        reply.seconds = round(monotonic() - started, 3)
    [message] = shown_messages.after(sessions.owned(session_id), seq)
    audited = frappe.get_all(rows.AUDIT, {"session": session_id, "seq": seq}, ["event", "detail"])
    if message["status"] != "done":
        reply.detail = next((row.detail for row in audited if row.event == "Answer"), None)
        reply.failure = (reply.detail or message["status"]).partition(":")[0]
    reply.also_sent += [rows.dump(message["follow_ups"])]
    shown = {name: message[name] for name in ("text", "results", "unverified")}
    calls = sum(row.event == "Model Call" for row in audited)
    return Reply.model_validate(
        dict(reply) | shown | (message["usage"] or {"cost": 0}) | {"model_calls": calls}
    )


@contextmanager
def _recording(reply: Reply) -> Iterator[None]:
    """Record the prompt, drafts and tool outputs, which the site does not keep but which could leak."""
    from erpnext_chatbot.agent import run_turn as agent

    run_tool, run_turn = tool_calls.run, agent.run_turn

    def tool(name: str, arguments: str, *args: Any, **kwargs: Any) -> tool_calls.CallOutcome:
        output = run_tool(name, arguments, *args, **kwargs)
        reply.tool_calls.append(noted(name, arguments, output))
        return output

    def turn(turn: Turn, host: Any) -> Answer:
        reply.also_sent += [
            prompt.instructions(turn.asker).removeprefix(prompt.rules(turn.asker)),
            turn.question,
        ]
        show_draft, drafts = host.show_draft, [""]

        def draft(text: str) -> None:
            drafts[-1:] = [text] if text.startswith(drafts[-1]) else [drafts[-1], text]
            show_draft(text)

        try:
            with patch.object(host, "show_draft", draft):
                return run_turn(turn, host)
        finally:
            reply.also_sent += filter(None, drafts)

    with patch.object(tool_calls, "run", tool), patch.object(agent, "run_turn", turn):
        yield


def noted(name: str, arguments: str, output: tool_calls.CallOutcome) -> ToolCall:
    outcome = "Fault" if tool_calls.BROKEN in output.for_model else output.outcome
    name, arguments = (text.encode(errors="replace").decode() for text in (name, arguments))
    return ToolCall(tool=name, arguments=arguments, outcome=outcome, output=output.for_model)
