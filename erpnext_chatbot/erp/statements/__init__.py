"""Reconciles a supplier's or a customer's statement with their ledger. `tables/statements` does the matching."""
