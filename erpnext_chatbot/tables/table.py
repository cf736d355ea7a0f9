"""The Table, with its columns and source: the one type in which every layer passes a result on."""

from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal, TypedDict

Cell = str | int | Decimal | date | datetime | time | None
ColumnType = Literal["text", "integer", "decimal", "money", "date", "datetime", "time"]
# How far a result's figures are known to mean what they seem to: they tie to the ledger, they come from
# catalogued fields of records, a user's file states them, or nobody has checked. The strongest comes first.
Basis = Literal["ledger", "records", "file", "unchecked"]
SourceKind = Literal[
    "query",
    "document",
    "report",
    "measure",
    "analysis",
    "search",
    "sql",
    "check",
    "prepared",
    "change",
    "reminder",
    "file",
    "reconciliation",
]
DECIMALS = ("money", "decimal")
NUMBERS = (*DECIMALS, "integer")
_ONLY_IF_SET = (
    "prepared",
    "offer",
    "summary",
    "question",
    "choices",
    "heading",
    "files",
    "is_of_files_alone",
)
# As an argument of a Choice, this stands for the handle of the result that offers it.
THIS_RESULT = "this result"


class Choice(TypedDict, total=False):
    """A call that a result offers. A user who sends its text gets it made with no model."""

    text: str
    tool: str
    arguments: dict[str, Any]
    # True if a file that comes with no question asks for this call by itself, as an e-invoice does.
    is_made_at_once: bool


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    type: ColumnType = "text"
    # The DocType whose records this column names.
    link: str | None = None
    # A currency code or unit of measure: the same for every row, or held in another column.
    unit: str | None = None
    unit_column: str | None = None
    # The column that holds each row's DocType. It replaces `link` where the DocType varies by row.
    link_column: str | None = None


@dataclass
class Source:
    """A description of where the rows came from, written by code and never by the model."""

    kind: SourceKind
    name: str
    company: str | None = None
    filters: list[str] = field(default_factory=list)
    # Defaults that were applied, and anything else a reader must know to trust the figures.
    notes: list[str] = field(default_factory=list)
    # True when the user's own restrictions may leave out rows that others can see.
    narrowed: bool = False
    # The DocTypes that the rows came from, child tables as their parents.
    doctypes: list[str] = field(default_factory=list)
    # The handles of the saved results that this one was made from.
    inputs: list[str] = field(default_factory=list)
    # The SQL of each analysis that led to these rows, the earliest first.
    statements: list[str] = field(default_factory=list)
    # Where the desk shows the same records: {view, name, filters, record, notes}. The model never gets it.
    desk: dict[str, Any] | None = None
    # Advice on the next call, for the model alone. It comes after all the notes, so it names its own subject.
    hints: list[str] = field(default_factory=list)
    basis: Basis = "unchecked"
    # The translated name of the totals row, such as "Closing balance", where "Total" would be wrong.
    totals_label: str | None = None
    # True if SQL ran, or a file was read, without the site's mask, which would now miss some identifiers.
    has_unmasked_parts: bool = False
    # True if each row is a different figure, named in the first column. Such rows have no total and no chart.
    has_unlike_rows: bool = False
    # The one or two columns that a reader looks for first. They stay in view, and a pin leads with them.
    leading: list[str] = field(default_factory=list)
    # The figures that a chart shows unless others are asked for. A date among them is its axis.
    charted: list[str] = field(default_factory=list)
    # For an unsaved document: what its card shows besides the lines, and the `plan` and `lines_hash`
    # that opening it needs. Those two are never masked, so neither the page nor the model gets them.
    prepared: dict[str, Any] | None = None
    # For a change to a draft or a payment reminder: what its card shows besides the rows, and such a `plan`.
    offer: dict[str, Any] | None = None
    # What the result comes to, in plain sentences. An answer with no model leads with it.
    summary: str | None = None
    # What the user must settle before the result can be relied on, and the calls that it offers.
    question: str | None = None
    choices: list[Choice] = field(default_factory=list)
    # For a file's table: its text above the header, such as a title and whose statement it is.
    heading: list[str] = field(default_factory=list)
    # The handles of the chat's files that it draws on, also through other results.
    files: list[str] = field(default_factory=list)
    is_of_files_alone: bool = False

    def for_user(self) -> dict[str, Any]:
        left_out = (
            "hints",
            "has_unmasked_parts",
            *(key for key in _ONLY_IF_SET if not getattr(self, key)),
        )
        return {key: value for key, value in asdict(self.without_plan()).items() if key not in left_out}

    def without_plan(self) -> "Source":
        if self.offer:
            return replace(self, offer={key: value for key, value in self.offer.items() if key != "plan"})
        if not self.prepared:
            return self
        shown = {key: value for key, value in self.prepared.items() if key not in ("plan", "lines_hash")}
        return replace(self, prepared=shown)


@dataclass
class Table:
    columns: list[Column]
    rows: list[tuple[Cell, ...]]
    source: Source
    # Totals over every matching record, also those past a top-N limit: one entry per currency or unit.
    totals: list[dict[str, Cell]] = field(default_factory=list)
    # How many rows matched, when a limit kept only the first of them.
    matched: int | None = None
    # A document's child tables by field name, or the books check's findings by check.
    children: dict[str, "Table"] = field(default_factory=dict)


def plain(value: Any) -> Any:
    """Return a cell as JSON can hold it. Decimals become strings, so that no digit changes."""
    if isinstance(value, Decimal):
        text = format(value, "f")
        return (text.rstrip("0").rstrip(".") if "." in text else text) if value else "0"
    if isinstance(value, datetime):
        return value.isoformat(sep=" ", timespec="seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    return value
