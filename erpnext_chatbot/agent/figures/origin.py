"""What a figure can rest on, and what the check says of each figure."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

# A figure is `read` if only the model vouches that a PDF or picture shows it.
Kind = Literal["cell", "total", "count", "text", "note", "filter", "typed", "term", "worked", "read"]

CHANGE = re.compile(r"(?i)(?<!ex)change|growth|increase|delta")
_PERCENT = re.compile(r"(?i)percent|pct|%|^per_")
_RATIO = re.compile(r"(?i)share|ratio|rate|margin|growth|progress|probability|discount|portion|allowance")


@dataclass(frozen=True)
class Origin:
    """One value that the model was shown. It is stored with the message as a dict."""

    kind: Kind
    # The exact number, with its sign.
    value: str
    # The handle, when a saved result holds it.
    result: str | None = None
    # That result's kind and name. For a number in a site term's meaning, `source` is the term.
    source_kind: str | None = None
    source: str | None = None
    column: str | None = None
    # The column's label on the page, which the site adds.
    label: str | None = None
    # The cells that name its row.
    row: tuple[str, ...] = ()
    # A currency code, a unit of measure or "%".
    unit: str | None = None
    # It comes through a checked figure of an earlier answer.
    earlier: bool = False
    # The amounts that its row compares are negative, as costs are in a profit.
    below_zero: bool = False
    # The basis of that result: ledger, records, file or unchecked.
    basis: str | None = None
    # How code worked it out from shown values, such as "1882 + 9347.18".
    formula: str | None = None

    @property
    def number(self) -> Decimal:
        return Decimal(self.value)

    @property
    def is_given(self) -> bool:
        """Return whether the value came from the user or a site term, and not from the records."""
        return self.kind in ("typed", "term")

    @property
    def is_from_words(self) -> bool:
        return self.is_given or self.kind in ("text", "note", "read")

    @property
    def is_read_by_model(self) -> bool:
        return self.source_kind == "file" and not self.result

    @property
    def is_a_count(self) -> bool:
        return self.kind == "count" or "count" in (self.column or "").split("_")

    @property
    def currency(self) -> str | None:
        return self.unit if re.fullmatch("[A-Z]{3}", self.unit or "") else None

    @property
    def is_percent(self) -> bool:
        return self.unit == "%" or (not self.unit and bool(_PERCENT.search(self.column or "")))

    @property
    def may_be_ratio(self) -> bool:
        """Return whether the value may be a ratio. Any column of an analysis may, as the model names them."""
        if self.unit or self.kind not in ("cell", "total"):
            return False
        return self.source_kind == "analysis" or bool(_RATIO.search(self.column or ""))


@dataclass(frozen=True)
class Finding:
    """One figure of an answer. With no origin it is unverified."""

    text: str
    # Which block of `prose.parse`, and where in its text.
    block: int
    start: int
    origin: Origin | None


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    figures: tuple[Finding, ...] = ()
    # The handles of results whose numbers the model supplied itself.
    made_up: frozenset[str] = frozenset()
    # For the model: why an unverified figure does not stand for the value that its number fits.
    reasons: dict[str, str] = field(default_factory=dict)

    @property
    def unverified(self) -> list[str]:
        return list(dict.fromkeys(figure.text for figure in self.figures if not figure.origin))
