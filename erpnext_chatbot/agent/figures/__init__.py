"""The figure check. Cheap to import: it needs neither Frappe nor the SDK."""
