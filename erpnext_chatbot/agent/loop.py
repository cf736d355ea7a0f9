"""One event loop for each thread, kept between turns: LiteLLM's cached connections belong to a loop."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_WIND_DOWN_SECONDS = 0.2
_local = threading.local()


def run(coroutine: Coroutine[Any, Any, T]) -> T:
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
