"""The lock of a chat to one Customer or Supplier."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import frappe

PARTY_TYPES = ("Customer", "Supplier")


@dataclass(frozen=True)
class Party:
    doctype: str
    name: str


def current() -> Party | None:
    return frappe.flags.chatbot_party


@contextmanager
def locked_to(party: Party | None) -> Iterator[None]:
    """Narrow the gate to the party. None leaves it as it is, so that nothing inside a lock can lift it."""
    outer = current()
    frappe.flags.chatbot_party = outer or party
    try:
        yield
    finally:
        frappe.flags.chatbot_party = outer


@contextmanager
def lifted() -> Iterator[None]:
    """For asking what the user's own rights allow. Nothing that is read inside may reach a result unchecked."""
    outer, frappe.flags.chatbot_party = current(), None
    try:
        yield
    finally:
        frappe.flags.chatbot_party = outer
