"""Alerts, which run a pin with no model and tell its reader only when something has changed."""
