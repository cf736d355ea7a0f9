"""The parts of the benchmark. Each is a module whose `run` returns Findings."""

from importlib import import_module
from types import ModuleType

# All but `turns` have `run(repeats)`. Those that need the large books also have `NEEDS_LEDGERS`.
NAMES = ("queries", "find", "measures", "memory", "results", "checks", "prepare", "turns")
ON_DEMO_BOOKS = ("prepare", "turns")


def named(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
