"""Texts for the user, kept apart from their values so that a layer with Frappe can translate them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    template: str
    values: tuple[str, ...] = ()

    def format(self, *values: object) -> "Words":
        return Words(self.template, tuple(map(str, values)))

    def __str__(self) -> str:
        return self.template.format(*self.values)


def _(template: str) -> Words:
    """Mark a text for the translation template."""
    return Words(template)


class CannotRead(Exception):
    """The file is refused. The words name the cause, and what the user can do about it."""

    def __init__(self, words: Words) -> None:
        super().__init__(str(words))
        self.words = words
