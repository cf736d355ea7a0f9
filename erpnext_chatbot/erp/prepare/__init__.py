"""Unsaved documents, for a user to review and save in ERPNext's own form.

A request is resolved to a `Plan`, which is kept with its result. `prepared` builds a document from a plan,
once for the card and once more when the user opens it.
"""
