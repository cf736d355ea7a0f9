"""Notes on the advances and credit notes that are allocated to no invoice, where they make a figure puzzling."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from frappe import _

from erpnext_chatbot.erp import number_formats

_MOST_NAMED = 3


@dataclass
class Position:
    """What one party has open in one currency. Credits are positive amounts."""

    balance: Decimal = Decimal(0)
    credits: Decimal = Decimal(0)
    # The unpaid amounts and the credits that the figure counts.
    counted: Decimal = Decimal(0)
    deducted: Decimal = Decimal(0)


# Each key is a party and a currency.
Positions = dict[tuple[str, str], Position]


def note_on_overdue(positions: Positions) -> str | None:
    """Name the parties whose credits bring their balance below what is overdue."""
    over = [
        (party, currency, each)
        for (party, currency), each in positions.items()
        if each.counted and each.credits and each.counted > each.balance
    ]
    if not over:
        return None
    over.sort(key=lambda entry: (-entry[2].credits, entry[0]))
    lines = [_("Overdue exceeds the balance where credits are not allocated.")]
    for party, currency, each in over[:_MOST_NAMED]:
        amounts = (_listed([(currency, amount)]) for amount in (each.counted, each.credits, each.balance))
        # Masks recognise a short ID, such as 12, only after a word that says what it is.
        line = _("The party {0} has {1} overdue, unallocated credits of {2} and a balance of {3}.")
        lines.append(line.format(party, *amounts))
    if others := [(currency, each.credits) for _party, currency, each in over[_MOST_NAMED:]]:
        lines.append(_("Other such parties have unallocated credits of {0}.").format(_listed(others)))
    return " ".join(lines)


def note_on_dated(positions: Positions) -> str | None:
    """Give what falls due before credits, where a figure by due date has any deducted."""
    deducted = [(currency, each.deducted) for (_party, currency), each in positions.items() if each.deducted]
    if not deducted:
        return None
    unpaid = [
        (currency, each.counted)
        for (_party, currency), each in positions.items()
        if each.counted or each.deducted
    ]
    note = _(
        "Unpaid amounts come to {0}. Unallocated advances and credits of {1} are deducted, each on its own date."
    )
    return str(note.format(_listed(unpaid), _listed(deducted)))


def _listed(amounts: Iterable[tuple[str, Decimal]]) -> str:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for currency, amount in amounts:
        sums[currency] += amount
    return "; ".join(
        f"{currency} {number_formats.amount(amount)}" for currency, amount in sorted(sums.items())
    )
