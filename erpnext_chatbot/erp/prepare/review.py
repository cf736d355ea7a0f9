"""Adds to a prepared document what a careful clerk would notice."""

from erpnext_chatbot.erp.prepare.kind import Kind, Prepared


def review(made: Prepared, kind: Kind) -> None:
    pass
