"""Runs a tool under a chat's masks, so that its SQL cannot hand on a part of a hidden identifier."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from frappe import _

from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.masks import cut_texts
from erpnext_chatbot.masks.chat import Masks
from erpnext_chatbot.tables.masking import sql_masks
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tables.masking.mask import Mask
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.reading.contents import ReadAs
from erpnext_chatbot.tables.saved import Row, SavedTable
from erpnext_chatbot.tables.table import Cell, Column, Source, Table
from erpnext_chatbot.tools import registry
from erpnext_chatbot.tools.tool import Cards, Results, ToolOutput, attachment_of, file_of

# Each cell of a batch is searched for every identifier in that batch.
_BATCH = 200


def run(masks: Masks, tool: str, arguments: dict[str, Any], results: Results) -> ToolOutput:
    found = registry.named(tool)
    # Such a tool compares a file with records, which hold the real values.
    lock = masks.lock if found and found.gather else None
    with sql_masks.using(_SqlMasks(masks.lock, masks.site) if masks else None):
        return registry.run(tool, arguments, _Masked(results, bool(masks.site), lock) if masks else results)


@dataclass
class _Revealed(SavedTable):
    reveal: Callable[[str], str] = str

    def rows(self, start: int = 0, count: int | None = None) -> Iterator[Row]:
        for row in super().rows(start, count):
            yield tuple(self.reveal(cell) if isinstance(cell, str) else cell for cell in row)


@dataclass(frozen=True)
class _Masked:
    """A chat's results. A provider gets none that was made for the user alone, and may have cut an identifier."""

    results: Results
    is_for_provider: bool
    # The mask to lift from the results of files.
    lock: Mask | None

    def handles(self) -> list[str]:
        return self.results.handles()

    def open(self, handle: str) -> SavedTable:
        table = self.results.open(handle)
        if self.is_for_provider and table.source.has_unmasked_parts:
            raise ToolError(f"{handle} was computed with identifiers in view. Make its call again to use it.")
        if not (self.lock and table.source.files):
            return table
        reveal = self.lock.aliases.reveal
        heading = list(map(reveal, table.source.heading))
        source = replace(table.source, name=reveal(table.source.name), heading=heading)
        return _Revealed(**vars(replace(table, source=source)), reveal=reveal)

    def file(self, handle: str, read_as: Sequence[ReadAs] = ()) -> BroughtFile:
        return file_of(self.results, handle, read_as)

    def attachment(self, file_id: str) -> str | None:
        return attachment_of(self.results, file_id)

    def plan_of(self, handle: str) -> Plan | None:
        return self.results.plan_of(handle) if isinstance(self.results, Cards) else None


@dataclass(frozen=True)
class _SqlMasks:
    lock: Mask | None
    site: Mask | None

    def hidden(self, column: Column, cells: Iterable[Cell]) -> dict[Cell, str]:
        masks = [mask for mask in (self.lock, self.site) if mask]
        if column.type != "text" and not masks[0].kind_in(column):
            return {}
        distinct = list(set(cells) - {None})
        changes: dict[Cell, str] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            table = Table([column], [(cell,) for cell in batch], Source("sql", ""))
            table = self.lock.table(table) if self.lock else table
            if self.site:
                table = self.site.table(table, list(cut_texts.by_column(self.site, table)))
            changes |= {old: str(new) for old, (new,) in zip(batch, table.rows, strict=True) if new != old}
        return changes

    def finish(self, table: Table) -> None:
        cells = [list(each) for each in zip(*table.rows, strict=True)]
        for at, column in enumerate(table.columns if cells else ()):
            if column.type == "text":
                revealed = self._revealed(column, {str(cell) for cell in cells[at] if cell})
                cells[at] = [revealed.get(cell, cell) for cell in cells[at]]
                # An alias opens no record.
                if any(ALIAS.search(cell or "") for cell in cells[at]):
                    table.columns[at] = replace(column, link=None, link_column=None)
        table.rows = list(zip(*cells, strict=True))
        note = _(
            "Warning: the SQL applies a function to hidden identifiers, so it ran on their aliases."
            " What it cuts, counts or sorts by their spelling is not true of the real values."
        )
        table.source.notes.insert(0, note)

    def _revealed(self, column: Column, cells: set[str]) -> dict[str, str]:
        """Return the real form of each cell whose identifiers the site's mask will recognise again."""
        if not self.site:
            return {}
        real = {cell: text for cell in cells if (text := self.site.aliases.reveal(cell)) != cell}
        again = self.hidden(column, real.values())
        return {cell: text for cell, text in real.items() if again.get(text, "").lower() == cell.lower()}
