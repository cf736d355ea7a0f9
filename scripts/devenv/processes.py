"""Child processes. Each gets a process group of its own, and none outlives the script."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class SetupError(Exception):
    """Its message is all that the user sees, so it says what to do."""


@dataclass
class Child:
    name: str
    process: subprocess.Popen[bytes]
    log: Path
    stop_signal: signal.Signals

    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def failure(self, what: str = "failed") -> SetupError:
        ending = "\n".join(self.output().splitlines()[-30:])
        return SetupError(f"{ending}\n\n{self.name} {what}. Its whole output is in {self.log}")

    def stop(self) -> None:
        # A worker takes a first signal as "after this job" and a second as "now".
        for number, seconds in ((self.stop_signal, 4), (signal.SIGTERM, 30)):
            if self.process.poll() is None:
                self.process.send_signal(number)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(seconds)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


_began = time.monotonic()
_children: list[Child] = []
_children_lock = threading.Lock()
_stopping = threading.Event()
_mid_line = threading.Event()


def say(text: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - _began), 60)
    line_break = "\n" if _mid_line.is_set() else ""
    _echo(f"{line_break}[{minutes}:{seconds:02}] {text}\n")


def _echo(text: str) -> None:
    if text:
        print(text, end="", flush=True)
        (_mid_line.clear if text.endswith("\n") else _mid_line.set)()


def pause(seconds: float) -> None:
    if _stopping.wait(seconds):
        raise SetupError("Stopped.")


def start(
    name: str,
    command: Command,
    log: Path,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stop_signal: signal.Signals = signal.SIGTERM,
) -> Child:
    log.parent.mkdir(parents=True, exist_ok=True)
    with _children_lock, log.open("wb") as output:
        pause(0)
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, "PYTHONUNBUFFERED": "1", **(env or {})},
            stdin=stdin,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        child = Child(name, process, log, stop_signal)
        _children.append(child)
    return child


def finish(child: Child, *, show: bool = False) -> int:
    """Waits for the exit code, and ends whatever the child left running."""
    next_notice = time.monotonic() + 30
    with child.log.open(errors="replace") as output:
        while True:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(0.2)
            if show:
                _echo(output.read())
            elif time.monotonic() > next_notice:
                latest = child.output().strip().splitlines()[-1:]
                say(f"  {' '.join(latest[0].split())[:90] if latest else 'Still working'}")
                next_notice += 30
            if child.process.returncode is not None:
                break
    child.stop()
    with _children_lock:
        _children.remove(child)
    return child.process.returncode


def succeed(child: Child) -> str:
    say(child.name)
    if finish(child):
        raise child.failure()
    return child.output()


def wait_until(ready: Callable[[], bool], child: Child) -> None:
    deadline = time.monotonic() + 120
    while not ready():
        if child.process.poll() is not None or time.monotonic() > deadline:
            raise child.failure("did not start")
        pause(0.1)


def supervise(script: Callable[[ExitStack], int]) -> int:
    """However `script` ends, its children stop, newest first, and then its stack unwinds."""
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt)
    with ExitStack() as stack:
        try:
            return script(stack)
        except SetupError as error:
            print(f"\n{error}", file=sys.stderr)
            return 1
        finally:
            _ignore_signals()
            with _children_lock:
                _stopping.set()
                running = _children[::-1]
            for child in running:
                child.stop()


def _interrupt(number: int, _frame: object) -> None:
    _ignore_signals()
    os.write(2, b"\nStopping...\n")
    raise SystemExit(128 + number)


def _ignore_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
