"""Stands in for another app's hooks.py."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import frappe


@contextmanager
def hooked(**hooks):
    get_hooks = frappe.get_hooks

    def with_ours(hook=None, *args, **kwargs):
        found = get_hooks(hook, *args, **kwargs)
        return [*found, *(path for path in hooks[hook] if path not in found)] if hook in hooks else found

    with patch.object(frappe, "get_hooks", with_ours):
        yield


@contextmanager
def documented_app():
    """The files in docs/extending.md, as written."""
    page = Path(frappe.get_app_source_path("erpnext_chatbot", "docs", "extending.md")).read_text()
    modules = {"my_app": ModuleType("my_app")}
    for name, code in re.findall(r"```python\n# my_app/(\w+)\.py\n(.*?)```", page, re.DOTALL):
        module = modules.setdefault(f"my_app.{name}", ModuleType(f"my_app.{name}"))
        sys.modules[module.__name__] = module
        exec(code, vars(module))
    sys.modules.update(modules)
    get_attr = frappe.get_attr

    def installed(path):
        module, _, name = path.rpartition(".")
        return getattr(modules[module], name) if module in modules else get_attr(path)

    try:
        hooks = {name: paths for name, paths in vars(modules["my_app.hooks"]).items() if "chatbot_" in name}
        with patch.object(frappe, "get_attr", installed), hooked(**hooks):
            yield
    finally:
        for name in modules:
            del sys.modules[name]
