"""The model side of a turn. Imports no Frappe."""
