"""The parts of the benchmark. Each is a module whose `run` returns Findings."""

from importlib import import_module
from types import ModuleType

# All but `turns`, which needs only the demo books, have `run(repeats)` and `NEEDS_LEDGERS`.
NAMES = ("queries", "find", "measures", "memory", "results", "checks", "turns")


def named(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
