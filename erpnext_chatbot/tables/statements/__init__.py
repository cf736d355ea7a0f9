"""Reads a table as a party's statement of account, and matches its lines to ours. It needs no Frappe."""
