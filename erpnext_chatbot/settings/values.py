"""One key as text, a flag, a number or a list. A value of another kind raises BadSetting, naming the key."""

import json
import math
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.exceptions import BadSetting


def as_text(key: str) -> str:
    value = frappe.conf.get(key) or ""
    if not isinstance(value, str):
        raise BadSetting(_("{0} in Site Config must be text.").format(key))
    return value.strip()


def as_flag(key: str, default: bool) -> bool:
    value = str(frappe.conf.get(key)).strip().lower()
    if value not in ("none", "true", "1", "false", "0"):
        raise BadSetting(_("{0} in Site Config must be true or false.").format(key))
    return default if value == "none" else value in ("true", "1")


def as_count(key: str, default: int) -> int:
    return math.ceil(as_number(key, default))


def as_number(key: str, default: float) -> float:
    value = frappe.conf.get(key)
    if value is None:
        return default
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not 0 < number < math.inf:
        raise BadSetting(_("{0} in Site Config must be a number above zero.").format(key))
    return number


def as_list(key: str) -> list[Any]:
    value = frappe.conf.get(key) or []
    # `bench set-config` stores JSON as a string unless it is given --parse.
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            value = None
    if not isinstance(value, list):
        raise BadSetting(_("{0} in Site Config must be a JSON list.").format(key))
    return value


def as_texts(key: str) -> list[str]:
    values = as_list(key)
    if not all(isinstance(value, str) for value in values):
        raise BadSetting(_("{0} in Site Config must be a list of names.").format(key))
    return values
