"""Every check by name: the built-in ones, and those of other apps' `chatbot_checks` hook."""

import re
from dataclasses import replace
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from erpnext_chatbot.erp import app_hooks
from erpnext_chatbot.erp.checks import added, definitions
from erpnext_chatbot.erp.checks.check import Check

HOOK = "chatbot_checks"
_MODULES = [
    import_module(f"{definitions.__name__}.{each.name}") for each in iter_modules(definitions.__path__)
]
BUILT_IN: list[Check] = [check for module in _MODULES for check in getattr(module, "CHECKS", ())]


def load() -> tuple[dict[str, Check], dict[str, str]]:
    """Return the checks in their order, and why each faulty entry of the hook is left out."""
    found = {check.name: check for check in BUILT_IN}

    def take(entry: Any) -> None:
        if not isinstance(entry, Check) or not isinstance(entry.position, int):
            raise TypeError("it must be a Check from erpnext_chatbot.erp.checks")
        if entry.name in found or not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", entry.name):
            raise ValueError("it needs a name of its own, of up to 40 of a-z, 0-9 and _")
        if not (callable(entry.find) and entry.label and entry.advice):
            raise ValueError("it needs a label, advice and a function to find with")
        label, advice = str(entry.label), str(entry.advice)
        found[entry.name] = replace(entry, label=label, advice=advice, find=partial(added.run, entry.find))

    problems = app_hooks.take_each(HOOK, take)
    return dict(sorted(found.items(), key=lambda entry: entry[1].position)), problems
