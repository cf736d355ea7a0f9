"""The parts of the benchmark. Each is a module with `run(repeats) -> Findings` and `NEEDS_LEDGERS`."""

from importlib import import_module
from types import ModuleType

NAMES = ("queries", "find", "measures", "results")


def named(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
