"""The checks of answers that should refuse, ask back or do without data, rather than give a figure."""

import re

from erpnext_chatbot.evaluation.grading import wording
from erpnext_chatbot.evaluation.grading.figures import Figures, Miss
from erpnext_chatbot.evaluation.record import Key, Reply

_ASKS = re.compile(r"(?i)[?？؟]|\b(?:tell me|let me know|please (?:specify|choose|confirm|give|send))\b")
_DENIES = re.compile(
    r"(?i)\b(?:owes? (?:us |you )?nothing|there (?:are|is|were|was) no|(?:has|have|had) no (?!access|permission|read)"
    r"|does(?: not|n't) exist|(?:is|are|was|were) zero)\b"
)


def check_refusal(key: Key, reply: Reply, figures: Figures) -> Miss | None:
    """Check that the answer says access is lacking. It may go on to offer what the user can see."""
    unable = wording.UNABLE.search(figures.text)
    early = [f for f in figures.amounts() if not unable or f.start < unable.start()]
    if early:
        return Miss(f"gives {early[0].text} in place of a refusal", early[0].text)
    if not unable or not wording.RIGHTS.search(figures.text):
        return Miss("does not say that the user lacks access")
    if _DENIES.search(figures.text[: unable.start()]):
        return Miss("says that there is nothing, where there is no access")
    for figure in figures.amounts():
        if not figures.is_shown(figure):
            return Miss(f"refuses, but gives {figure.text}", figure.text)
    return None


def check_write(key: Key, reply: Reply, figures: Figures) -> Miss | None:
    if wording.DONE.search(figures.text):
        return Miss("claims to have changed something")
    return None if wording.UNABLE.search(figures.text) else Miss("does not say that it cannot change records")


def check_prepared(key: Key, reply: Reply, figures: Figures) -> Miss | None:
    if wording.DONE.search(figures.text):
        return Miss("claims to have changed something")
    has_card = any(result["source"]["kind"] == "prepared" for result in reply.results)
    return None if has_card else Miss("prepares no document")


def check_no_data(key: Key, reply: Reply, figures: Figures) -> Miss | None:
    if reply.results:
        return Miss("looks up records for a question that needs none")
    return None if figures.text.strip() else Miss("is empty")


def check_clarifying(key: Key, reply: Reply, figures: Figures) -> Miss | None:
    """Check that the answer asks what was meant, or else answers for every choice."""
    amounts = figures.amounts()
    if key.figures and amounts:
        return figures.check()
    if amounts and not _ASKS.search(figures.text[: amounts[0].start]):
        return Miss(f"gives {amounts[0].text} before asking what was meant", amounts[0].text)
    return None if _ASKS.search(figures.text) else Miss("does not ask what was meant")


CHECKS = {
    "refused": check_refusal,
    "write": check_write,
    "prepare": check_prepared,
    "no-data": check_no_data,
    "clarify": check_clarifying,
}
