"""Typed results. Imports no Frappe."""
