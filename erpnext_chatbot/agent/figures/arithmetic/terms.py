"""Sums, differences and quotients of shown values, each with how it was worked out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from erpnext_chatbot.agent.figures.origin import Origin
from erpnext_chatbot.agent.figures.outputs import Shown

_PLACES = 2
_NAMED_ROWS = 6


@dataclass(frozen=True)
class Term:
    number: Decimal
    # A currency code, a unit of measure or "%".
    unit: str | None
    parts: tuple[Shown, ...]
    # Empty for a value as it was shown.
    formula: str = ""
    # For a difference, or a change in percent, the value and its base.
    sides: "tuple[Term, Term] | None" = None

    def __str__(self) -> str:
        text = self.formula or format(self.number, "f")
        return f"({text})" if self.formula or self.number < 0 else text

    @property
    def is_money(self) -> bool:
        return (self.unit or "").isupper()

    @property
    def origin(self) -> Origin:
        origins = [part.origin for part in self.parts]
        first = origins[0]
        if not self.formula:
            return first
        rows = list(dict.fromkeys(origin.row[0] for origin in origins if origin.row))
        shared = first if all(origin.result == first.result for origin in origins) else Origin("worked", "")
        return replace(
            shared,
            kind="worked",
            value=f"{self.number:.{_PLACES}f}".rstrip("0").rstrip("."),
            column=first.column if all(origin.column == first.column for origin in origins) else None,
            label=None,
            row=tuple(rows) if len(rows) <= _NAMED_ROWS else (rows[0], "…", rows[-1]),
            unit=self.unit if self.unit == "%" or self.is_money else None,
            earlier=any(origin.earlier for origin in origins),
            basis="file" if any(origin.basis == "file" for origin in origins) else shared.basis,
            formula=self.formula,
        )


WHOLE = Term(Decimal(100), "%", ())


def added(terms: Sequence[Term]) -> Term:
    if len(terms) == 1:
        return terms[0]
    parts = tuple(part for term in terms for part in term.parts)
    return Term(
        sum((term.number for term in terms), Decimal()), terms[0].unit, parts, " + ".join(map(str, terms))
    )


def less(one: Term, other: Term) -> Term:
    unit = one.unit or other.unit
    return Term(one.number - other.number, unit, one.parts + other.parts, f"{one} − {other}", (one, other))


def divided(one: Term, other: Term, unit: str | None) -> Term:
    number = one.number / other.number * (100 if unit == "%" else 1)
    return Term(number, unit, one.parts + other.parts, f"{one} ÷ {other}", one.sides)


def multiplied(one: Term, other: Term) -> Term:
    if other.unit == "%":
        return Term(one.number * other.number / 100, one.unit, one.parts + other.parts, f"{one} × {other}%")
    return Term(one.number * other.number, one.unit, one.parts + other.parts, f"{one} × {other}")


def constant(number: int) -> Term:
    return Term(Decimal(number), None, ())


def counted(terms: Sequence[Term]) -> Term:
    """Return the number of the terms' rows."""
    return Term(
        Decimal(len(terms)), None, tuple(term.parts[0] for term in terms), " + ".join("1" * len(terms))
    )
