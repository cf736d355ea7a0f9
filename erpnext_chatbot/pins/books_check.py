"""Sums up a books check for an answer or an email. It says that all is well only if every check ran in full."""

from collections import Counter

from frappe import _

from erpnext_chatbot.pins import key_columns
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.tables.text import as_markdown

# The checks with these statuses found nothing, and may have missed something.
_UNFINISHED = ("failed", "partial", "hidden")


def verdict(result: Result) -> str:
    """Return a few sentences in Markdown, the first in bold."""
    attention, hints, unfinished, every = _counts(result)
    if attention:
        lead = _counted(attention, _("1 check needs attention."), _("{0} checks need attention."))
    elif unfinished or result["source"]["narrowed"]:
        lead = _("Nothing needs attention in what was checked.")
    else:
        lead = _("Every check ran in full, and none needs attention.")
    others = [
        _counted(
            unfinished,
            _("1 of the {1} was not checked, or only in part."),
            _("{0} of the {1} were not checked, or only in part."),
            every,
        ),
        _counted(hints, _("1 hint is worth a look."), _("{0} hints are worth a look.")),
    ]
    return " ".join([f"**{as_markdown(lead)}**", *map(as_markdown, filter(None, others))])


def leads(result: Result) -> list[tuple[str, list[str]]]:
    """Return the counts that an email leads with."""
    attention, hints, unfinished, every = _counts(result)
    found = [(_("Checks that need attention"), [_("{0} of {1}").format(attention, every)])]
    others = ((_("Not checked, or only in part"), unfinished), (_("Hints"), hints))
    return found + [(label, [str(count)]) for label, count in others if count]


def _counts(result: Result) -> tuple[int, int, int, int]:
    """Return how many checks need attention, have a hint and were not finished, and how many there are."""
    counts = Counter(line["status_key"] for line in key_columns.records(result))
    return counts["attention"], counts["hint"], sum(counts[key] for key in _UNFINISHED), result["row_count"]


def _counted(count: int, one: str, several: str, *others: int) -> str:
    return (one if count == 1 else several).format(count, *others) if count else ""
