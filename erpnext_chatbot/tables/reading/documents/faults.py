"""Turns a library's failure on a damaged file into a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from erpnext_chatbot.tables.reading.words import CannotRead, Words


@contextmanager
def refused_as(words: Words) -> Iterator[None]:
    """pypdf and Pillow raise errors of nearly every type for bytes that they do not expect."""
    try:
        yield
    except (CannotRead, MemoryError):
        raise
    except Exception as error:
        raise CannotRead(words) from error
