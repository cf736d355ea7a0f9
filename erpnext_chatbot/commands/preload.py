"""A worker forks for every job. What its parent has imported, no job has to import again."""

from importlib import import_module
from itertools import pairwise

WORKER_COMMANDS = ("worker", "worker-pool")
_JOB_MODULES = ("conversation.job", "tables.analysis", "erp.sql_blocks.run")


def preload_if_worker(argv: list[str]) -> None:
    if _command(argv) not in WORKER_COMMANDS or "--help" in argv:
        return
    if import_module("erpnext_chatbot.settings").preload():
        import_module("erpnext_chatbot.agent.run").preload()
        for name in _JOB_MODULES:
            import_module(f"erpnext_chatbot.{name}")


def _command(argv: list[str]) -> str | None:
    """bench runs `bench_helper.py frappe [--site SITE] [--flag ...] COMMAND ...`."""
    if argv[1:2] != ["frappe"]:
        return None
    for previous, word in pairwise(argv[1:]):
        if previous != "--site" and not word.startswith("-"):
            return word
    return None
