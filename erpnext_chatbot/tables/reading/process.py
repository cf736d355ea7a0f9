"""The process that reads a file: tells its format from its first bytes, and hands it to that format's reader."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from erpnext_chatbot.tables import confined
from erpnext_chatbot.tables.reading import documents, sheets
from erpnext_chatbot.tables.reading.words import CannotRead

# The status of a process whose native code was refused memory, which `confined.run` understands.
_OUT_OF_MEMORY = 127
# Beautiful Soup only decodes here. It loads these if it can, which takes longer than reading most files.
_NOT_NEEDED = ("soupsieve", "html5lib")


def main() -> None:
    job, limits = confined.take_job()
    path = Path(job["path"])
    sys.modules.update(dict.fromkeys(_NOT_NEEDED))  # type: ignore[arg-type]
    try:
        contents = documents.read(path) or sheets.read(path, job["read_as"], limits, Path(job["output"]))
        reply = asdict(contents)
    except CannotRead as error:
        reply = {"refusal": asdict(error.words)}
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    print(json.dumps(reply, default=str))


if __name__ == "__main__":
    main()
