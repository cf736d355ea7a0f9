"""Reads a file that a user brings into a Table, a stated bill or order, or what a model needs of it."""
