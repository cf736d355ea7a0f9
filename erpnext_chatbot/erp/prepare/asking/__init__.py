"""Resolves what a model asks for, with its names, values and sources, to a `Plan`."""
