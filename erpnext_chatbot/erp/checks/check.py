"""Defines one check of the books."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.tables.table import Table


class NotApplicable(Exception):
    """The company has nothing of the kind that a check is about. The message tells the user why."""


@dataclass(frozen=True)
class Check:
    # It is part of its findings' handle, as in r1_drafts.
    name: str
    # The fault that it looks for, such as "Bills entered twice".
    label: Any
    # One sentence on what to do about a finding.
    advice: Any
    # Returns a row for each finding. A column named `amount`, in company currency, gives the check's amount.
    find: Callable[[Books], Table]
    # True if a finding is only worth a look, and need not hold up the close.
    is_hint: bool = False
    # True if the amounts add up to one difference, as gains and losses do. Otherwise their signs are ignored,
    # since two faults that cancel out are still two faults.
    is_netted: bool = False
    # Checks with a lower position come first.
    position: int = 1000
