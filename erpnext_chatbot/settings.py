"""The one reader of Site Config."""

import json
import math
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.exceptions import BadSetting


def query_timeout_seconds() -> float:
    return _number("chatbot_query_timeout_seconds", 30)


def max_rows() -> int:
    return int(_number("chatbot_max_rows", 1_000_000))


def denied_doctypes() -> list[str]:
    return _texts("chatbot_denied_doctypes")


def denied_fields() -> list[str]:
    """Each is `DocType.fieldname`, or a bare fieldname to deny it on every DocType."""
    return _texts("chatbot_denied_fields")


def _number(key: str, default: float) -> float:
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


def _list(key: str) -> list[Any]:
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


def _texts(key: str) -> list[str]:
    values = _list(key)
    if not all(isinstance(value, str) for value in values):
        raise BadSetting(_("{0} in Site Config must be a list of names.").format(key))
    return values
