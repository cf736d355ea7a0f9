"""Checks one entry of `chatbot_providers`. No message quotes a value, since it may be a key."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from frappe import _

from erpnext_chatbot.exceptions import BadSetting

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_FILE_KINDS = {"true": ("pdf", "picture"), "pictures": ("picture",), "false": ()}
_AMAZON_KEYS = {"access_key_id", "secret_access_key"}


def checked(entry: Any) -> dict[str, Any]:
    """Return the entry's fields that are set, as `Provider` takes them, or raise BadSetting."""
    if not isinstance(entry, dict) or not str(entry.get("model") or "").strip():
        raise BadSetting(_("Each entry of chatbot_providers in Site Config needs a model."))
    if not entry.keys() <= FIELDS.keys():
        raise BadSetting(
            _("An entry of chatbot_providers in Site Config may have only these fields: {0}.").format(
                ", ".join(FIELDS)
            )
        )
    given = {name: value.strip() if isinstance(value, str) else value for name, value in entry.items()}
    found = {name: FIELDS[name](name, value) for name, value in given.items() if value not in (None, "")}
    prices = {name for name in found if name.endswith("_price")}
    if prices and not prices >= {"input_price", "output_price"}:
        raise BadSetting(
            _(
                "An entry of chatbot_providers in Site Config that has prices needs both input_price and output_price."
            )
        )
    if found.get("ambient_credentials") and found.keys() & {"api_key", "credentials"}:
        raise _unusable("ambient_credentials", _("left out of an entry that has an api_key or credentials"))
    return found


def _unusable(name: str, expected: str) -> BadSetting:
    return BadSetting(_("In chatbot_providers in Site Config, {0} must be {1}.").format(name, expected))


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _unusable(name, _("text"))
    return value


def _identifier(name: str, value: Any) -> str:
    """Return a value that is safe as part of the provider's address."""
    if not isinstance(value, str | int) or not re.fullmatch(r"[\w-]+", str(value), re.ASCII):
        raise _unusable(name, _("a name of letters, digits and hyphens"))
    return str(value).lower()


def _effort(name: str, value: Any) -> str:
    if str(value).lower() not in EFFORTS:
        raise _unusable(name, _("one of {0}").format(", ".join(EFFORTS)))
    return value.lower()


def _flag(name: str, value: Any) -> bool:
    if str(value).lower() not in ("true", "1", "false", "0"):
        raise _unusable(name, _("true or false"))
    return str(value).lower() in ("true", "1")


def _file_kinds(name: str, value: Any) -> tuple[str, ...]:
    if str(value).lower() not in _FILE_KINDS:
        raise _unusable(name, _('true, false or "pictures"'))
    return _FILE_KINDS[str(value).lower()]


def _token_count(name: str, value: Any) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", str(value)):
        raise _unusable(name, _("a whole number of tokens, above zero"))
    return int(value)


def _price(name: str, value: Any) -> Decimal:
    with suppress(InvalidOperation):
        if 0 <= (price := Decimal(str(value))) <= 10**6:
            return price
    raise _unusable(name, _("a number of US dollars for a million tokens, zero or more"))


def _credentials(name: str, value: Any) -> str:
    """Return the credentials as JSON. Refuse Google's other kinds, which read files and run programs."""
    with suppress(ValueError):
        fields = json.loads(value) if isinstance(value, str) else value
        if isinstance(fields, dict) and all(isinstance(each, str) for each in fields.values()):
            is_google = fields.get("type") == "service_account" and {"private_key", "client_email"} <= {
                *fields
            }
            if is_google or fields.keys() - {"session_token"} == _AMAZON_KEYS:
                return json.dumps(fields)
    raise _unusable(
        name,
        _("the JSON in a Google service account's key file, or Amazon's access_key_id and secret_access_key"),
    )


FIELDS: dict[str, Callable[[str, Any], Any]] = {
    "model": _text,
    "api_key": _text,
    "api_base": _text,
    "api_version": _identifier,
    "credentials": _credentials,
    "ambient_credentials": _flag,
    "project": _identifier,
    "region": _identifier,
    "reasoning_effort": _effort,
    "context_window": _token_count,
    "reads_files": _file_kinds,
    "input_price": _price,
    "cached_input_price": _price,
    "output_price": _price,
}
