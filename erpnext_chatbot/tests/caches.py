"""Dropping single keys of Frappe's cache, for tests that write rows directly. `clear_cache` takes far longer."""

import frappe

from erpnext_chatbot.erp.versions import MAJOR


def forget(*keys):
    """Version 16 keeps a copy of some keys in each process."""
    for key in keys:
        (frappe.client_cache if MAJOR >= 16 else frappe.cache).delete_value(key)


def forget_entry(name, key):
    """An entry of a hash on version 15 is a key of its own on 16."""
    if MAJOR >= 16:
        forget(f"{name}::{key}")
    else:
        frappe.cache.hdel(name, key)


def forget_site_config():
    """Version 16 keeps the file for a minute, for web requests."""
    if MAJOR >= 16:
        frappe.config.clear_site_config_cache()
