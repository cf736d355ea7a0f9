"""Answers a turn that names a pin or a starter, with no model."""

from frappe import _
from frappe.utils import get_fullname

from erpnext_chatbot.erp.access import party
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.pins import books_check, failures, headline, key_columns, leads, rerun, starters, store
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.store import audit, messages
from erpnext_chatbot.store.messages import Message
from erpnext_chatbot.tables.text import as_markdown
from erpnext_chatbot.turns.host import SiteHost


def answer(host: SiteHost) -> Message | None:
    """Answer a turn that names a pin or a starter, with no model. Return None if it names neither."""
    if (saved := messages.context_of(host.session_id, host.seq).get("saved")) is None:
        return None
    saved = saved if isinstance(saved, dict) else {}
    starter = starters.named(saved.get("starter"))
    try:
        paragraphs = (
            _of_starter(starter, host) if starter else _of_pin(store.get(str(saved.get("pin"))), host)
        )
    except store.PinNotFound as error:
        audit.record("Refusal", "Refused", session=host.session_id, seq=host.seq, detail=str(error))
        return Message("assistant", str(error), "failed")
    except ToolError as error:
        return Message("assistant", str(error), "failed")
    return Message("assistant", "\n\n".join(paragraphs), results=host.results, tool_calls=host.tool_calls)


def run_pin(pin: store.Pin, host: rerun.Host) -> rerun.Run:
    # A step's usual words name its record, before the gate has said whether the reader may see it.
    purpose = None if pin.is_own else _("Running an approved question")
    try:
        return rerun.run(pin.recipe, host, pin.takes_readers_company, purpose)
    except ToolError as error:
        raise (failures.of_own(error) if pin.is_own else failures.of_shared()) from None


def standing(pin: store.Pin) -> str:
    if pin.is_own:
        return str(_("Your pinned question, run just now."))
    return str(
        _("Approved by {0} for {1}, and run just now with your permissions.").format(
            get_fullname(pin.user), _(pin.role)
        )
    )


def _of_starter(starter: starters.Offered, host: SiteHost) -> list[str]:
    try:
        run = rerun.run(starter.recipe(), host)
    except ToolError as error:
        raise failures.of_own(error) from None
    result = run.shown[0]
    sentences = _figures(starter, result) if isinstance(starter, starters.Starter) else _findings(result)
    lead = " ".join(sentences + _narrowing(run))
    return [lead, f"{as_markdown(headline.scope(result))}. " + _("No AI model was used."), *run.lines]


def _figures(starter: starters.Starter, result: Result) -> list[str]:
    sentences = [] if result["row_count"] else [headline.nothing(result)]
    if total := headline.total(result):
        sentences.append(str(starter.headline).format(_bold(total)))
    if first := headline.first_figure(result):
        sentences.append(str(starter.headline).format(_bold("; ".join(first[1])), as_markdown(first[0])))
    if starter.is_ranking and (top := headline.largest(result)):
        sentences.append(_("{0} comes first, with {1}.").format(as_markdown(top[0]), as_markdown(top[1])))
    return sentences


def _of_pin(pin: store.Pin, host: SiteHost) -> list[str]:
    run = run_pin(pin, host)
    paragraphs = []
    for result in run.shown:
        paragraphs.append("\n".join([*_findings(result), as_markdown(headline.scope(result))]).strip())
    closing = [as_markdown(standing(pin)), *_narrowing(run), _("No AI model was used.")]
    return [*paragraphs, " ".join(closing), *run.lines]


def _findings(result: Result) -> list[str]:
    """Return a line for each figure that a measure leads with, or else one on the number of rows."""
    if key_columns.is_books_check(result):
        return [books_check.verdict(result)]
    name = as_markdown(_(result["source"]["name"]))
    if not key_columns.count(result):
        return [f"{name}: {headline.nothing(result)}"]
    figures = leads.figures(result) if result["source"]["kind"] == "measure" else []
    lines = [f"{as_markdown(label)}: {_bold('; '.join(texts))}" for label, texts in figures]
    return lines or [f"{name}: {headline.rows(result)}"]


def _narrowing(run: rerun.Run) -> list[str]:
    if party.current():
        return [_("This covers only the party's records that you may see.")]
    is_narrowed = any(result["source"]["narrowed"] and result["row_count"] for result in run.shown)
    return [_("This covers only the records that you may see.")] if is_narrowed else []


def _bold(text: str) -> str:
    return f"**{as_markdown(text)}**"
