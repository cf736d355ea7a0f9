"""Warns of a rate that is far from the one that the party last had for the item."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from frappe import _

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.forms.unsaved import SIDES, date_field
from erpnext_chatbot.erp.prepare.cautions.reading import (
    Caution,
    equal,
    exact,
    money,
    naming,
    party_of,
    require_shown,
    select,
)
from erpnext_chatbot.erp.prepare.kind import Prepared

FAR_PERCENT = 20


def far_from_last(made: Prepared) -> Iterator[Caution]:
    doc, party = made.doc, party_of(made.doc)
    if not party or party.doctype not in SIDES or doc.get("is_return"):
        return
    # A rate that comes from a source was agreed there.
    changed = {line.get("item_code") for line in made.plan.lines if "rate" in line}
    lines = [
        line
        for line in doc.get("items") or ()
        if line.item_code
        and not line.get("is_free_item")
        and (line.item_code in changed or not made.plan.sources)
    ]
    if not lines:
        return
    require_shown(doc, ["currency"], on_lines=["rate"])
    last = _last_rates(doc, party, {line.item_code for line in lines})
    for line in lines:
        if line.item_code in last:
            doctype, name, per_stock_unit = last[line.item_code]
            before = per_stock_unit * exact(line.conversion_factor or 1)
            if 100 * abs(exact(line.rate) - before) > FAR_PERCENT * before:
                text = _("{0}: the rate of {1} is more than {2}% from the last one, {3} on {4}.")
                now, then = (money(rate, doc.currency) for rate in (line.rate, before))
                yield Caution(text.format(line.item_code, now, FAR_PERCENT, then, name), doctype)


def _last_rates(doc: Any, party: Party, items: set[str]) -> dict[str, tuple[str, str, Decimal]]:
    """Return each item's last invoice or order in the document's currency, and its rate for a stock unit."""
    side = SIDES[party.doctype]
    doctypes = list(filter(access.can_read, (side.invoice, side.order))) or [side.invoice]
    past = []
    for doctype in doctypes:
        day = "{" + date_field(doctype) + "}"
        columns = (
            f"{{items.item_code}} item, {sql.literal(doctype)} doctype, {{name}} document, {day} day,"
            " {creation} made, {items.idx} position, {items.rate} / {items.conversion_factor} rate"
        )
        tests = (
            *naming(doctype, party),
            *equal(docstatus=1, company=doc.company, currency=doc.currency),
            f"{day} <= {sql.literal(doc.get(date_field(doc.doctype)))}",
            sql.is_in("{items.item_code}", items),
            "{items.qty} > 0 and {items.rate} > 0 and {items.conversion_factor} > 0 and not {items.is_free_item}",
        )
        past.append(select(doctype, columns, *tests))
    rows = sql.fetch(
        "select item, doctype, document, rate from (select past.*, row_number() over"
        " (partition by item order by day desc, made desc, position) place"
        f" from ({' union all '.join(past)}) past) ranked where place = 1"
    )
    return {item: (doctype, document, exact(rate)) for item, doctype, document, rate in rows}
