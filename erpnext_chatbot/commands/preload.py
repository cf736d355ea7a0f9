"""A worker forks for every job. What its parent has imported, no job has to import again."""

from importlib import import_module
from itertools import pairwise

WORKER_COMMANDS = ("worker", "worker-pool")


def preload_if_worker(argv: list[str]) -> None:
    if _command(argv) not in WORKER_COMMANDS or "--help" in argv:
        return
    if import_module("erpnext_chatbot.settings").preload():
        load()


def load() -> None:
    """Starts no thread and keeps no connection, so that forking afterwards is safe."""
    import_module("erpnext_chatbot.agent.run")
    import_module("erpnext_chatbot.commands.first_use").prepare()
    # Last, since it freezes all that has been loaded.
    import_module("erpnext_chatbot.agent.preload").preload()


def _command(argv: list[str]) -> str | None:
    """bench runs `bench_helper.py frappe [--site SITE] [--flag ...] COMMAND ...`."""
    if argv[1:2] != ["frappe"]:
        return None
    for previous, word in pairwise(argv[1:]):
        if previous != "--site" and not word.startswith("-"):
            return word
    return None
