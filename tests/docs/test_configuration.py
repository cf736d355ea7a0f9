"""The reference pages against the source. Settings need Frappe, so they are parsed and not imported."""

import ast
import re
from pathlib import Path

from erpnext_chatbot import hooks

ROOT = Path(__file__).parents[2]
APP = ROOT / "erpnext_chatbot"
KEY = r"chatbot_\w*[a-z]|gemini_api_key"
SETTINGS = [
    node
    for path in (*APP.glob("settings.py"), *APP.glob("settings/*.py"))
    for node in ast.walk(ast.parse(path.read_text()))
]


def key_in(node):
    is_key = isinstance(node, ast.Constant) and re.fullmatch(KEY, str(node.value))
    return node.value if is_key else None


def keys_read():
    keys = set(filter(None, map(key_in, SETTINGS)))
    # The daily limits' keys are spelt by a generator.
    for node in SETTINGS:
        if isinstance(node, ast.GeneratorExp) and ast.unparse(node.elt).startswith("f'chatbot_"):
            keys.update(eval(ast.unparse(node)))
    return keys


def defaults_read():
    """From `read(key, default)` and `read(key) or default`."""
    constants = {
        ast.unparse(node.targets[0]): node.value for node in SETTINGS if isinstance(node, ast.Assign)
    }
    # Any value but false turns it on.
    found = {"chatbot_preload": True}
    for node in SETTINGS:
        match node:
            case ast.Call(args=[key, default]) | ast.BoolOp(values=[ast.Call(args=[key]), default]):
                default = constants.get(ast.unparse(default), default)
                if key_in(key) and isinstance(default, ast.Constant) and default.value != "":
                    found[key.value] = default.value
    return {key: str(default).lower() for key, default in found.items()}


def test_configuration_lists_every_key_with_its_default():
    rows = re.findall(r"^\| (`.+?`) \| (.+?) \|", (ROOT / "docs/configuration.md").read_text(), re.MULTILINE)
    documented = {key: default.strip("`") for keys, default in rows for key in re.findall(KEY, keys)}
    assert documented == dict.fromkeys(keys_read(), "none") | defaults_read()


def test_operations_lists_every_scheduled_job():
    section = (ROOT / "docs/operations.md").read_text().split("## Scheduled jobs")[1].split("\n## ")[0]
    documented = re.findall(r"^\|[^|]+\| `([\w.]+)` \|", section, re.MULTILINE)
    jobs = [job for jobs in hooks.scheduler_events.values() for job in jobs]
    assert sorted(f"erpnext_chatbot.conversation.{job}" for job in documented) == sorted(jobs)
