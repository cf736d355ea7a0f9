"""Typed queries on one DocType, its child rows and its links, compiled to SQL over the gate's rows."""
