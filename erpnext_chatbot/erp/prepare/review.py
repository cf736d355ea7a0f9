"""Adds to a prepared document what a careful clerk would notice."""

from collections.abc import Callable, Iterable

from frappe import _

from erpnext_chatbot.erp.prepare.cautions import duplicates, missing, overrides, parties, prices, stock
from erpnext_chatbot.erp.prepare.cautions.reading import Caution
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.exceptions import ToolError

_MOST_ALIKE = 3


def review(made: Prepared, kind: Kind) -> None:
    """Add the warnings and the missing fields. A note names what the user's rights did not let be checked."""
    _add(made, overrides.overridden(made, kind))
    checks: list[tuple[str, Callable[[Prepared], Iterable[Caution]]]] = [
        (_("the date"), overrides.backdated),
        (_("the party's status"), parties.disabled_or_frozen),
        (_("the credit limit"), parties.over_credit_limit),
        (_("duplicates"), duplicates.same_number),
        (_("duplicates"), duplicates.same_total),
        (_("duplicates"), duplicates.like_name),
        (_("duplicates"), duplicates.same_email_or_tax_id),
        (_("free stock"), stock.short_of_stock),
        (_("earlier prices"), prices.far_from_last),
    ]
    unchecked = []
    for subject, check in checks:
        try:
            _add(made, check(made))
        except ToolError:
            unchecked.append(subject)
    if unchecked:
        subjects = ", ".join(dict.fromkeys(unchecked))
        made.notes.append(_("Not checked, for lack of access: {0}.").format(subjects))
    made.missing = list(dict.fromkeys([*made.missing, *missing.labels(made.doc)]))


def _add(made: Prepared, found: Iterable[Caution]) -> None:
    cautions = list(dict.fromkeys(found))
    texts = [each.text for each in cautions]
    if len(texts) > _MOST_ALIKE + 1:
        more = _("There are {0} more like this.").format(len(texts) - _MOST_ALIKE)
        texts = [*texts[: _MOST_ALIKE - 1], f"{texts[_MOST_ALIKE - 1]} {more}"]
    made.warnings += texts
    made.doctypes = list(
        dict.fromkeys([*made.doctypes, *(each.doctype for each in cautions if each.doctype)])
    )
