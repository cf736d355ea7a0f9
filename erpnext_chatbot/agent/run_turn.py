"""The loop of one turn. Importing this loads the Agents SDK and LiteLLM, which takes seconds."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from agents import (
    Agent,
    MaxTurnsExceeded,
    RunConfig,
    Runner,
    RunResult,
    TResponseInputItem,
    set_tracing_disabled,
    usage,
)

from erpnext_chatbot.agent.figures.check import check
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.agent.figures.origin import CheckedAnswer
from erpnext_chatbot.agent.files import file_named_in
from erpnext_chatbot.agent.prompt import about_files, correction, instructions, with_terms
from erpnext_chatbot.agent.providers.enclosures import Enclosures
from erpnext_chatbot.agent.providers.failover import Failover
from erpnext_chatbot.agent.toolbox import Toolbox
from erpnext_chatbot.agent.turn import Answer, Host, Turn, TurnCancelled, TurnFailed
from erpnext_chatbot.agent.watch import Watch, run_on_own_loop

T = TypeVar("T")

MAX_MODEL_CALLS = 15


set_tracing_disabled(True)
# Older SDKs, such as the one that Frappe 15.85 allows, leave out a count that openai 2.45 made required.
try:
    usage.Usage()
except ValueError:
    vars(usage)["InputTokensDetails"] = usage.InputTokensDetails.model_construct


def run_turn(turn: Turn, host: Host) -> Answer:
    """Return the checked answer, or raise TurnFailed, TurnCancelled or whatever the host raised."""
    if not turn.providers:
        raise TurnFailed("no_key", "No provider is set.")
    watch = Watch(host, turn.timeout_seconds)
    try:
        return cleanly(_answer(turn, watch))
    finally:
        watch.hand_back_context()


async def _answer(turn: Turn, watch: Watch) -> Answer:
    evidence = _evidence(turn)
    files = Enclosures(watch.open_file, [*turn.readings, *turn.kept_files])

    def take_in(arguments: str, output: str) -> None:
        if handle := file_named_in(output):
            files.add(handle)
        else:
            evidence.files.see(files.seen)
            evidence.add_call(arguments, output)

    toolbox = Toolbox(turn.tools, watch, take_in)
    for output in turn.readings.values():
        take_in("{}", output)
    for handle in turn.kept_files:
        files.keep(handle)
    items: list[TResponseInputItem] = [
        {"role": past.role, "content": past.text} for past in turn.history if past.text.strip()
    ]
    model = Failover(turn.providers, turn.tools, watch, earlier_messages=len(items), files=files)
    agent = Agent(
        name="ERPNext Chatbot",
        instructions=instructions(turn.asker),
        model=model,
        tools=toolbox.tools(),
        tool_use_behavior=toolbox.after_calls,
    )
    notes = about_files(turn.file_names, turn.readings, has_words=bool(evidence.question.strip()))
    items.append({"role": "user", "content": with_terms(turn.question, turn.terms) + notes})

    async def answer_to(items: list[TResponseInputItem], calls: int) -> tuple[CheckedAnswer, RunResult]:
        result = await Runner.run(agent, items, max_turns=calls, run_config=RunConfig(tracing_disabled=True))
        evidence.files.see(files.seen)
        return check(result.final_output.strip(), evidence), result

    checked, result = await answer_to(items, MAX_MODEL_CALLS)
    provider, seen = model.last_replied, files.seen
    calls_left = MAX_MODEL_CALLS - len(result.raw_responses)
    if checked.unverified and calls_left:
        watch.note_recheck()
        again: TResponseInputItem = {
            "role": "user",
            "content": correction(checked, bool(evidence.files.seen)),
        }
        # If the second try fails, the first answer with its figures marked is better than none.
        with suppress(TurnFailed, MaxTurnsExceeded):
            checked, _ = await answer_to([*result.to_input_list(), again], calls_left)
            provider, seen = model.last_replied, files.seen
    ways = {file.handle: way for file, way in seen.items() if not file.is_kept}
    made_up = frozenset(evidence.made_up)
    return Answer(checked.text, provider, checked.figures, checked.unverified, made_up, ways)


def _evidence(turn: Turn) -> Evidence:
    evidence = Evidence(turn.asker.companies, year[1].month if (year := turn.asker.fiscal_year) else 1)
    version = [f"ERPNext {turn.asker.erpnext_version}"] if turn.asker.erpnext_version else []
    for name in (turn.asker.full_name, *turn.asker.companies, *version, *turn.file_names.values()):
        evidence.add_name(name)
    for past in turn.history:
        if past.role == "user":
            evidence.add_question(past.text)
        elif past.checked:
            evidence.add_answer(past.checked)
    evidence.add_question(turn.question)
    for term in turn.terms:
        evidence.add_term(term.name, term.meaning)
    return evidence


def cleanly(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine, and raise a turn's errors afresh so that no log prints a library frame or cause."""
    ending: Exception
    try:
        return run_on_own_loop(coroutine)
    except TurnFailed as error:
        ending = TurnFailed(error.reason, error.detail)
    except TurnCancelled:
        ending = TurnCancelled()
    except MaxTurnsExceeded:
        ending = TurnFailed("looping", f"No answer after {MAX_MODEL_CALLS} model calls.")
    raise ending
