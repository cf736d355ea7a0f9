"""A relative period in the reader's language."""

import re

from frappe import _


def words(phrase: str) -> str:
    if phrase == "1 year ago":
        return str(_("a year ago"))
    units = {
        "day": _("day"),
        "week": _("week"),
        "month": _("month"),
        "quarter": _("quarter"),
        "year": _("year"),
        "fiscal year": _("fiscal year"),
        "fiscal quarter": _("fiscal quarter"),
        "days": _("days"),
        "weeks": _("weeks"),
        "months": _("months"),
        "quarters": _("quarters"),
        "years": _("years"),
        "fiscal years": _("fiscal years"),
        "fiscal quarters": _("fiscal quarters"),
    }
    wordings = {
        r"today": _("today"),
        r"yesterday": _("yesterday"),
        r"tomorrow": _("tomorrow"),
        r"this (\D+)": _("this {0}"),
        r"last (\D+)": _("last {0}"),
        r"next (\D+)": _("next {0}"),
        r"(\D+) to date": _("{0} to date"),
        r"last (\d+) (\D+)": _("the last {0} {1}"),
        r"next (\d+) (\D+)": _("the next {0} {1}"),
        r"(\d+) (\D+) back to last \D+": _("the last {0} full {1}"),
        r"(\d+) (\D+) back to today": _("this and the previous {0} {1}"),
        r"(\d+) (\D+) ago": _("{0} {1} ago"),
        r"(\d+) (\D+) back": _("{0} {1} back"),
    }
    ends = re.split(" to (?!date)", phrase)
    for pattern, wording in wordings.items():
        if (len(ends) == 1 or "back to" in pattern) and (match := re.fullmatch(pattern, phrase)):
            return str(wording.format(*(units.get(part, part) for part in match.groups())))
    return str(_("{0} to {1}").format(*map(words, ends))) if len(ends) == 2 else phrase
