"""Runs a turn on its thread's event loop, and watches its deadline and its Stop button."""

import asyncio
import contextvars
import os
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeVar

from erpnext_chatbot.agent.files import File
from erpnext_chatbot.agent.turn import Host, ModelCall, TurnCancelled, TurnFailed

POLL_SECONDS = 0.2
T = TypeVar("T")

_WIND_DOWN_SECONDS = 0.2
_local = threading.local()


class Watch:
    """The keeper of a turn's deadline and Stop button. Every call to the host passes through it."""

    def __init__(self, host: Host, seconds: float) -> None:
        self._host = host
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        # Each asyncio task has its own copy of the context variables, where the site keeps its user and
        # connection. One context for all host calls lets each see what the last one set.
        self._context = contextvars.copy_context()
        self._draft = ""

    @property
    def remaining(self) -> float:
        return self._deadline - time.monotonic()

    def is_fair(self, seconds: float) -> bool:
        """Return whether a provider given so long is to blame for a timeout, rather than earlier steps."""
        return seconds >= self._seconds / 4

    def check(self) -> None:
        if self._context.run(self._host.is_cancelled):
            raise TurnCancelled
        if self.remaining <= 0:
            raise TurnFailed("timeout", f"No answer within {self._seconds:g} s.")

    def call_tool(self, name: str, arguments: str) -> str:
        self.check()
        return self._context.run(self._host.call_tool, name, arguments)

    def open_file(self, handle: str) -> File | None:
        self.check()
        return self._context.run(self._host.open_file, handle)

    def record(self, call: ModelCall) -> None:
        self._context.run(self._host.record_model_call, call)

    def wants_drafts(self) -> bool:
        return self._context.run(self._host.wants_drafts)

    def show_draft(self, text: str) -> None:
        if text != self._draft:
            self._draft = text
            self._context.run(self._host.show_draft, text)

    def note_recheck(self) -> None:
        self.show_draft("")
        self._context.run(self._host.note_recheck)

    def chosen_model(self) -> str | None:
        return self._context.run(self._host.chosen_model)

    def cool_downs(self, fingerprints: Sequence[str]) -> Sequence[float]:
        return self._context.run(self._host.cool_downs, fingerprints)

    def cool_down(self, fingerprint: str, seconds: float) -> None:
        self._context.run(self._host.cool_down, fingerprint, seconds)

    def check_limits(self) -> None:
        self._context.run(self._host.check_limits)

    def limits_cost(self) -> bool:
        return self._context.run(self._host.limits_cost)

    async def wait(
        self, task: "asyncio.Future[Any]", seconds: float, meanwhile: Callable[[], None] = lambda: None
    ) -> bool:
        """Return whether the task ended in time. LiteLLM's timeout misses a reply that stalls or drips."""
        end = min(time.monotonic() + seconds, self._deadline)
        while (left := end - time.monotonic()) > 0:
            await asyncio.wait([task], timeout=min(left, POLL_SECONDS))
            if task.done():
                return True
            if self._context.run(self._host.is_cancelled):
                raise TurnCancelled
            meanwhile()
        return False

    async def sleep(self, seconds: float) -> None:
        await self.wait(asyncio.get_running_loop().create_future(), seconds)

    def hand_back_context(self) -> None:
        for variable, value in self._context.items():
            variable.set(value)


def run_on_own_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run on a loop that the thread keeps between turns, since LiteLLM caches connections for each loop."""
    # A forked child must not share its parent's selector.
    loops = vars(_local).setdefault("loops", {})
    if os.getpid() not in loops:
        loops[os.getpid()] = asyncio.new_event_loop()
    loop: asyncio.AbstractEventLoop = loops[os.getpid()]
    try:
        return loop.run_until_complete(coroutine)
    finally:
        loop.run_until_complete(_wind_down())


async def _wind_down() -> None:
    """Hang up on abandoned requests, and leave nothing of this turn to run during the next."""
    await asyncio.sleep(0)
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=_WIND_DOWN_SECONDS)
