"""Reads a file in a process that can be killed. This side never imports a parser."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter

from erpnext_chatbot.tables import confined, saved
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.contents import Contents, ReadAs
from erpnext_chatbot.tables.reading.words import CannotRead, Words, _
from erpnext_chatbot.tables.table import Table

_CONTENTS = TypeAdapter(Contents)


def read(
    path: Path, read_as: Sequence[ReadAs] = (), limits: Limits | None = None
) -> tuple[Contents, Table | None]:
    """Return what the file holds, with its rows if it is a table, or raise CannotRead.

    The file's bytes decide how it is read, and never its name. The rows of a large table stay on disk.
    """
    limits = limits or Limits()
    with TemporaryDirectory(prefix="chatbot-") as name:
        output = Path(name) / "table.jsonl"
        job = {"path": str(path.absolute()), "read_as": list(read_as), "output": str(output)}
        reply = json.loads(_run(job, output.parent, limits).splitlines()[-1])
        if "refusal" in reply:
            raise CannotRead(Words(reply["refusal"]["template"], tuple(reply["refusal"]["values"])))
        contents = _CONTENTS.validate_python(reply)
        return contents, _table(output) if contents.kind == "table" else None


def _run(job: Mapping[str, object], folder: Path, limits: Limits) -> bytes:
    try:
        return confined.run("erpnext_chatbot.tables.reading.process", job, folder, limits)
    except TimeoutError:
        words = _("Reading it takes more than {0} seconds. Bring a smaller file, or save a table as CSV.")
        raise CannotRead(words.format(f"{limits.seconds:g}")) from None
    except MemoryError:
        words = _("Reading it takes more than {0} MB of memory, so it is too large or damaged.")
        raise CannotRead(words.format(f"{limits.memory_mb:,}")) from None


def _table(output: Path) -> Table:
    first = saved.load(output)
    table = first.lazy_table()
    table.children = {
        name: saved.load(output.with_suffix(f".{name}.jsonl")).lazy_table() for name in first.children
    }
    return table
