"""The site's own terms that bear on a question."""


def relevant(session_id: str, seq: int, question: str) -> list[dict[str, str]]:
    return []


def note(terms: list[dict[str, str]]) -> str:
    """The text to add to the question."""
    return ""
