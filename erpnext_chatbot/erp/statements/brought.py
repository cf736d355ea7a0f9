"""The statement that a call names, with what is known of where its rows came from."""

import re
from dataclasses import dataclass, replace

from frappe import _

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading.words import CannotRead
from erpnext_chatbot.tables.statements import statement
from erpnext_chatbot.tables.statements.statement import Statement
from erpnext_chatbot.tables.table import Source, Table

MOST_LINES = 100_000
_TYPED_ROWS = re.compile(r"\bvalues\s*\(", re.IGNORECASE)
_MOST_COLUMNS_NAMED = 20


@dataclass
class Brought:
    # Such as r1 or f1.
    handle: str
    table: Table
    # The results that it was first made from, or its own source.
    origins: list[Source]

    def __post_init__(self) -> None:
        files = [source for source in self.origins if source.kind == "file"]
        if not (files or self.is_typed):
            raise ToolError(
                _("{0} comes from our own books. Bring the party's statement as a file.").format(self.handle)
            )
        for source in filter(lambda source: source.question, files):
            words = _("{0} cannot be reconciled until this is answered: {1}").format(
                source.name, source.question
            )
            raise ToolError(words, advice="Read the file again with read_as, and give its result.")
        if len(files) == 1:
            self.table = replace(self.table, source=replace(self.table.source, heading=files[0].heading))
        if statement.is_of_a_bank(self.table):
            raise ToolError(
                _("{0} is a bank's statement. Use the Bank Reconciliation Tool in ERPNext for it.").format(
                    self.name
                )
            )

    @property
    def name(self) -> str:
        return self.table.source.name or str(_("The statement"))

    @property
    def is_typed(self) -> bool:
        """Return whether a model wrote out some of the rows, as it does with those of a PDF."""
        is_from_nothing = any(source.kind == "analysis" for source in self.origins)
        return is_from_nothing or any(map(_TYPED_ROWS.search, self.table.source.statements))

    def read(self, currency: str | None = None) -> Statement:
        try:
            return statement.read(self.table, currency)
        except CannotRead as error:
            cause = _(error.words.template).format(*error.words.values)
        # A mask would not know an identifier in a label that was cut short.
        labels = [
            column.label if len(column.label) <= 40 else "…"
            for column in self.table.columns[:_MOST_COLUMNS_NAMED]
        ]
        words = _(
            "{0} cannot be read as a statement. {1} Its columns are: {2}. It needs the columns date, reference"
            " and amount: rename them in the file, or have analyze reshape it and reconcile that result."
        )
        raise ToolError(words.format(self.name, cause, ", ".join(labels)))


def require_few(count: int) -> None:
    if count > MOST_LINES:
        words = _("A statement can have up to {0} lines, and this has {1}. Bring a shorter period.")
        raise ToolError(words.format(f"{MOST_LINES:,}", f"{count:,}"))
