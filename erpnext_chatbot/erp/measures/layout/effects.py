"""Splits the change between two periods into what prices, volumes and the mix of items did."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from frappe import _

from erpnext_chatbot.erp.measures.amounts import Amounts
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.layout.layouts import Layout, value_of
from erpnext_chatbot.erp.measures.layout.quantities import named, places_of_item, rounded_quantity
from erpnext_chatbot.erp.measures.measure import Measure
from erpnext_chatbot.erp.number_formats import money_precision

_ZERO = Decimal(0)


def with_effects(layout: Layout, facts: Facts, now: Amounts, then: Amounts) -> Layout:
    """Add to a comparison the parts of each row's change, which add up to it exactly."""
    measure, item_at = facts.measure, places_of_item(facts)[0]
    nothing = [_ZERO] * (len(measure.terms) + 1)
    present, earlier = (
        {keys[item_at] for keys, amounts in period.items() if keys[item_at] and amounts[-1] > 0}
        for period in (now, then)
    )
    new_or_lost, rows = present ^ earlier, {}
    for keys, amounts in layout.amounts.items():
        pair = now.get(keys, nothing), then.get(keys, nothing)
        if keys[item_at]:
            parts = split_change(measure, *pair, is_new_or_lost=keys[item_at] in new_or_lost)
        else:
            # Lines with no item have nothing in common whose price could be compared.
            parts = [*nothing, amounts[-1]]
        rows[keys] = [*amounts, *parts]
    headings = [
        ("price_effect", _("Price Effect")),
        *((f"{term.name}_effect", _("{0} Effect").format(term.label)) for term in measure.terms[1:]),
        ("volume_effect", _("Volume Effect")),
        ("mix_effect", _("Mix Effect")),
    ]
    notes = [
        _(
            "Price is the change in each row's unit price on this period's quantity. Volume is the change in quantity"
            " at the compared prices. Mix is new and lost items, and lines with no item."
        )
    ]
    notes += [_("New items: {0}.").format(named(present - earlier))] if present - earlier else []
    notes += [_("Lost items: {0}.").format(named(earlier - present))] if earlier - present else []
    facts.remarks += notes
    return replace(layout, headings=[*layout.headings, *headings], amounts=rows)


def split_change(
    measure: Measure, now: list[Decimal], then: list[Decimal], is_new_or_lost: bool
) -> list[Decimal]:
    """Return the effect of each term's rate, of volume and of mix. Each period is its terms and its quantity."""
    change = value_of(measure, now) - value_of(measure, then)
    quantity, before = rounded_quantity(now[-1]), rounded_quantity(then[-1])
    terms = list(zip(measure.terms, now, then, strict=False))
    if quantity and before:
        step = Decimal(1).scaleb(-money_precision())
        rates = [
            term.sign * (new - old * now[-1] / then[-1]).quantize(step, ROUND_HALF_UP)
            for term, new, old in terms
        ]
    else:
        # An amount with no quantity can only be a correction of a price.
        rates = [
            term.sign * ((_ZERO if quantity else new) - (_ZERO if before else old))
            for term, new, old in terms
        ]
    rest = change - sum(rates)
    return [*rates, _ZERO, rest] if is_new_or_lost else [*rates, rest, _ZERO]
