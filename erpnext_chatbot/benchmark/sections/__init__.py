"""The parts of the benchmark. Each is a module whose `run` returns Findings."""

from importlib import import_module
from types import ModuleType

# Those that need the large books have `run(repeats)` and `NEEDS_LEDGERS`. The others also take their sizes.
NAMES = ("queries", "find", "measures", "memory", "results", "checks", "prepare", "turns")
ON_DEMO_BOOKS = ("prepare", "turns")


def named(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
