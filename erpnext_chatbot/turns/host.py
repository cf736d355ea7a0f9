"""The agent's link to the site during one turn: it runs tools, audits model calls and stores progress."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot import settings
from erpnext_chatbot.agent.figures.origin import Finding
from erpnext_chatbot.agent.files import File, file_named_in
from erpnext_chatbot.agent.turn import Answer, ModelCall
from erpnext_chatbot.limits import cool_downs, daily_limits
from erpnext_chatbot.masks import NONE
from erpnext_chatbot.masks.turns import draft_for_user
from erpnext_chatbot.store import audit, chat_users, messages, rows, sessions
from erpnext_chatbot.store.messages import Message
from erpnext_chatbot.store.sessions import Session
from erpnext_chatbot.turns import file_notes, lifecycle, steps, tool_calls


class SiteHost:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.masks = NONE
        self.session_id = session.name
        self.seq = session.pending_seq
        self.user = session.user
        self.terms: list[dict[str, str]] = []
        self.results: list[dict[str, Any]] = []
        self.tool_calls: list[dict[str, Any]] = []
        # By handle, what to tell the user of each file that was not sent, or sent only as masked text.
        self.file_notices: dict[str, str] = {}
        self._steps: list[steps.Step] = []
        self._model_calls: list[ModelCall] = []

    def call_tool(self, name: str, arguments: str) -> str:
        parsed = self.masks.arguments_for_user(name, tool_calls.parse(arguments))
        if not (self.is_allowed() and self._begin_step(steps.of_call(name, parsed))):
            return rows.dump({"error": "The turn has ended."})

        output = tool_calls.run(name, arguments, self.session_id, self.seq, masks=self.masks)
        if output.for_page:
            self.results.append(output.for_page)
            # A pin or an SQL block is answered at once, and whole or not at all.
            if self._model_calls:
                self._steps.append({"result": output.for_page["id"]})
                self._update(steps=rows.dump(self._steps))
        if output.outcome == "Success":
            result = output.for_page["id"] if output.for_page else None
            call = {"tool": name, "arguments": parsed, "result": result, "row_count": output.row_count}
            handle = file_named_in(output.for_model)
            self.tool_calls.append(call | {"file": handle} if handle else call)
        return output.for_model

    def open_file(self, handle: str) -> File | None:
        file, self.file_notices[handle] = file_notes.for_agent(self.session_id, handle, self.masks)
        return file

    def record_model_call(self, call: ModelCall) -> None:
        self._model_calls.append(call)
        with sessions.locked(self.session_id):
            frappe.db.sql(
                """update `tabChat Session`
                set input_tokens = least(input_tokens + %s, %s),
                    output_tokens = least(output_tokens + %s, %s)
                where name = %s""",
                (
                    call.input_tokens,
                    audit.LARGEST_COUNT,
                    call.output_tokens,
                    audit.LARGEST_COUNT,
                    self.session_id,
                ),
            )
            audit.record(
                "Model Call",
                "Failed" if call.error else "Success",
                session=self.session_id,
                seq=self.seq,
                model=call.model,
                duration=call.seconds,
                detail=call.error,
                **audit.total([call]) or {},
            )

    def chosen_model(self) -> str | None:
        return messages.context_of(self.session_id, self.seq).get("model")

    def cool_downs(self, fingerprints: Sequence[str]) -> Sequence[float]:
        return cool_downs.seconds_left(fingerprints)

    def cool_down(self, fingerprint: str, seconds: float) -> None:
        cool_downs.start(fingerprint, seconds)

    def check_limits(self) -> None:
        daily_limits.check(self.user)

    def limits_cost(self) -> bool:
        return daily_limits.covers_cost()

    def wants_drafts(self) -> bool:
        return settings.stream()

    def show_draft(self, text: str) -> None:
        text = draft_for_user(self.masks, text)
        self._update(draft=text[: steps.DRAFT_CHARACTERS] or None)

    def note_recheck(self) -> None:
        self._begin_step(_("Checking the figures"))

    def message(self, reply: Answer) -> Message:
        return Message(
            "assistant",
            reply.text,
            provider=reply.provider,
            usage=audit.total(self._model_calls),
            terms=self.masks.for_user(self.terms),
            results=self.results,
            unverified=list(reply.unverified),
            figures=[self._labelled(figure) for figure in reply.figures],
            tool_calls=[
                call | {"made_up": True} if call["result"] in reply.made_up else call
                for call in self.tool_calls
            ],
        )

    def is_cancelled(self) -> bool:
        # Start a new transaction, or this would read the same snapshot for ever.
        frappe.db.commit()
        return not self._is_current(sessions.read(self.session_id))

    def is_allowed(self) -> bool:
        """Return whether the user may still chat, and end the turn if not."""
        frappe.db.commit()
        if chat_users.may_chat(self.user):
            return True
        lifecycle.end(self.session_id, self.seq, "not_allowed")
        return False

    def _labelled(self, figure: Finding) -> dict[str, Any]:
        """Return the figure to store, with its column's label, since the model saw only the name."""
        stored = asdict(figure)
        if origin := figure.origin:
            tables = (table for result in self.results for table in (result, *result.get("children", [])))
            results = [table for table in tables if table["id"] == origin.result]
            labels = {column["name"]: column["label"] for result in results for column in result["columns"]}
            stored["origin"]["label"] = labels.get(origin.column, origin.label)
        return stored

    def _begin_step(self, words: str) -> bool:
        # A call that the model mends and repeats is one step.
        if steps.words_of(self._steps)[-1:] != [words]:
            self._steps.append(words)
        return self._update(progress=words, steps=rows.dump(self._steps))

    def _update(self, **values: Any) -> bool:
        with sessions.locked(self.session_id) as session:
            if current := self._is_current(session):
                rows.update_session(self.session_id, **values)
        return current

    def _is_current(self, session: Session | None) -> bool:
        return session is not None and session.pending_seq == self.seq
