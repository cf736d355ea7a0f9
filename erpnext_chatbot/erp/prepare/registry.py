"""The kinds of document that can be prepared, and the steps between them."""

from importlib import import_module
from pkgutil import iter_modules

from erpnext_chatbot.erp.prepare import kinds
from erpnext_chatbot.erp.prepare.kind import Kind, Step
from erpnext_chatbot.exceptions import ToolError

_MODULES = [import_module(f"{kinds.__name__}.{each.name}") for each in iter_modules(kinds.__path__)]
_KINDS: dict[str, Kind] = {kind.doctype: kind for module in _MODULES for kind in getattr(module, "KINDS", ())}
_STEPS: list[Step] = [step for module in _MODULES for step in getattr(module, "STEPS", ())]


def kind_of(doctype: str) -> Kind:
    if doctype not in _KINDS:
        raise ToolError(f"A {doctype} cannot be prepared. These can: {', '.join(_KINDS)}.")
    return _KINDS[doctype]


def step_to(target: str, source: str) -> Step:
    steps = {step.source: step for step in _STEPS if step.target == target}
    if source not in steps:
        raise ToolError(
            f"A {target} cannot be made from a {source}. Its sources: {', '.join(steps) or 'none'}."
        )
    return steps[source]
