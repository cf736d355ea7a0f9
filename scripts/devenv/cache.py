"""Where things are kept, and how a step knows that it is already done."""

import fcntl
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .processes import SetupError, pause, say

APP = "erpnext_chatbot"
CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path.home() / ".cache" / APP


def fingerprint(*inputs: str | Path) -> str:
    """A string counts as it is; a file or folder by its content, wherever it lies."""
    digest = hashlib.sha256()
    for item in inputs:
        if isinstance(item, str):
            digest.update(item.encode())
        else:
            for file in _files(item):
                digest.update(bytes(file.relative_to(item)) + b"\0" + file.read_bytes())
        digest.update(b"\0")
    return digest.hexdigest()[:12]


def when_changed(stamp: Path, inputs: list[str | Path], step: Callable[[], object]) -> None:
    """The stamp is taken after the step, so `inputs` may include what the step writes."""
    if stamp.exists() and stamp.read_text() == fingerprint(*inputs):
        return
    stamp.unlink(missing_ok=True)
    step()
    stamp.write_text(fingerprint(*inputs))


@contextmanager
def lock(name: str, *, refusal: str | None = None, shared: bool = False) -> Iterator[None]:
    """Waits for whoever holds the lock, or fails with `refusal` if there is one."""
    folder = CACHE / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with (folder / name).open("w") as file:
        if not _take(file, mode):
            if refusal:
                raise SetupError(refusal)
            say("Waiting for another run to finish setting up")
            while not _take(file, mode):
                pause(0.5)
        yield


def _take(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return sorted(file for file in found if file.is_file() and file.suffix != ".pyc")
