"""Permission hooks, as an app would write them."""

import frappe

from erpnext_chatbot.erp.versions import MAJOR

# Version 16 takes a hook that returns nothing as a refusal, and its list formats a query's text with `%`.
NO_OBJECTION = True if MAJOR >= 16 else None
PERCENT = "%%" if MAJOR >= 16 else "%"


def listed_with_points(user, doctype):
    return f"`tab{doctype}`.points <> 2"


def listed_without_brackets(user, doctype):
    return f"`tab{doctype}`.points > 1 or ifnull(`tab{doctype}`.label, '') like '{PERCENT}a{PERCENT}'"


def listed_by_subquery(user, doctype):
    return (
        f"(`tab{doctype}`.owner = {frappe.db.escape(user)}"
        f" or `tab{doctype}`.name in (select name from `tab{doctype}` where points < 4))"
    )


def opens_with_points(doc):
    return False if doc.points == 2 else NO_OBJECTION


def opens_or_raises(doc):
    if doc.points == 3:
        raise frappe.PermissionError(f"{doc.name} ({doc.label}) is closed")
    return True


def opens_or_throws(doc):
    if doc.points == 2:
        frappe.throw(f"{doc.name} ({doc.label}) is closed")
    return NO_OBJECTION


def opens_after_writing(doc):
    frappe.db.set_value(doc.doctype, doc.name, "label", "seen")


def listed_slowly(user, doctype):
    return f"sleep(20 + `tab{doctype}`.points) = 0"
