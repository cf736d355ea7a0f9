"""A sheet's cells as a DuckDB table of texts. A file's text reaches SQL only as a parameter."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.sheets import refusals
from erpnext_chatbot.tables.reading.sheets.sheet import LAST_LINE, Cells, Sheet

# A row's place in its sheet, and its cells.
Line = tuple[int, Cells]
# A parameter that `as_json` made, as rows of one column, `each`.
EACH = """(select unnest(from_json(?, '[["VARCHAR"]]')) as each)"""
_SPACES = " \t"
_FIRST_ROWS = 400
_LAST_ROWS = 200


class Grid:
    """The rows that have any letter or digit. Column N is `cN`, and `rowid` keeps the sheet's order."""

    def __init__(self, database: Any, name: str, sheet: Sheet) -> None:
        self._database, self.name, self.sheet = database, name, sheet
        self.keys = [f"c{at}" for at in range(sheet.width)]
        self.sample: list[Line] = []

    def run(self, sql: str, *values: object) -> list[Any]:
        """Run a statement in which `{grid}` stands for the table."""
        return list(self._database.execute(sql.replace("{grid}", self.name), values).fetchall())

    def lines(self, condition: str, *values: object) -> list[Line]:
        sql = f"select rowid, {', '.join(self.keys)} from {{grid}} where {condition} order by rowid"
        return [(row[0], row[1:]) for row in self.run(sql, *values)]

    def remove(self, places: Iterable[int]) -> None:
        if rows := [[place] for place in places]:
            self.run(
                f"delete from {{grid}} where rowid in (select each[1]::BIGINT from {EACH})", as_json(rows)
            )

    def add_column(self) -> str:
        key = f"added{len(self.run('describe {grid}'))}"
        self.run(f"alter table {{grid}} add column {key} VARCHAR")
        return key

    def look_up(self, key: str, by: str, pairs: Sequence[tuple[str, str | None]]) -> None:
        """Set column `key` to a pair's second text wherever column `by` has its first."""
        if pairs:
            self.run(f"update {{grid}} set {key} = each[2] from {EACH} where {by} = each[1]", as_json(pairs))

    def keywords(self) -> set[str]:
        """Return the words that SQL does not take as a name."""
        kinds = "keyword_category in ('reserved', 'type_function')"
        return {word for (word,) in self.run(f"select keyword_name from duckdb_keywords() where {kinds}")}

    def _load(self, limits: Limits) -> None:
        columns = ", ".join(f"{key}: 'VARCHAR'" for key in self.keys)
        self.run(
            f"create table {{grid}} as from read_csv($1, delim = $2, columns = {{{columns}}},"
            " header = false, auto_detect = false, quote = $3, escape = $3, new_line = '\\n',"
            " null_padding = true, hive_partitioning = false, buffer_size = 8000000,"
            # DuckDB cannot pad short rows in parallel where a quoted cell may hold a line break.
            f" parallel = {not self.sheet.has_quotes})",
            str(self.sheet.path),
            self.sheet.separator,
            '"' if self.sheet.has_quotes else "",
        )
        self.sheet.path.unlink()
        if not self.run("select 1 from {grid} where c0 = ?", LAST_LINE):
            [(count,)] = self.run("select count(*) + 1 from {grid}")
            raise refusals.broken_quotes(str(count))
        self._tidy()
        [(count, *longest)] = self.run(
            f"select count(*), {', '.join(f'max(strlen({key}))' for key in self.keys)} from {{grid}}"
        )
        if count > limits.rows + refusals.SPARE_ROWS:
            raise refusals.too_many_rows(limits)
        most = refusals.MOST_CELL_CHARACTERS
        for key, size in zip(self.keys, longest, strict=True):
            if (
                size
                and size > most
                and self.run(f"select 1 from {{grid}} where length({key}) > {most} limit 1")
            ):
                raise refusals.too_long_a_cell()
        self.keys = [key for key, size in zip(self.keys, longest, strict=True) if size]
        if count:
            top = self.run(f"select rowid from {{grid}} order by rowid limit {_FIRST_ROWS}")[-1][0]
            end = self.run(f"select rowid from {{grid}} order by rowid desc limit {_LAST_ROWS}")[-1][0]
            self.sample = self.lines(f"rowid <= {top}") + self.lines(f"rowid >= {max(end, top + 1)}")

    def _tidy(self) -> None:
        """Trim the cells, and remove the rows that are empty or only draw a line."""
        for key in self.keys:
            # Trimming every cell would take as long as reading it.
            ends = " or ".join(f"suffix({key}, '{space}')" for space in _SPACES)
            self.run(
                f"update {{grid}} set {key} = nullif(trim({key}, '{_SPACES}'), '')"
                f" where {key} < '!' or {ends}"
            )
        first = f"coalesce({', '.join(self.keys)})"
        is_filled = " or ".join(f"{first} between '{low}' and '{high}~'" for low, high in ("AZ", "09", "az"))
        has_word = f"regexp_matches(concat({', '.join(self.keys)}), '[\\pL\\pN]')"
        self.run(f"delete from {{grid}} where case when {is_filled} then false else not {has_word} end")


def as_json(rows: Sequence[object]) -> str:
    """DuckDB takes one long text many times faster than a list."""
    return json.dumps(rows, ensure_ascii=False)


@contextmanager
def loaded(sheets: Sequence[Sheet], limits: Limits) -> Iterator[list[Grid]]:
    """Load the sheets into a database that can then reach no file."""
    import duckdb

    from erpnext_chatbot.tables import locked_database

    try:
        with locked_database.connect(limits) as database:
            grids = [Grid(database, f"sheet{at}", sheet) for at, sheet in enumerate(sheets)]
            for grid in grids:
                try:
                    grid._load(limits)
                except duckdb.InvalidInputException as error:
                    raise _refusal(str(error)) from None
            locked_database.lock(database)
            yield grids
    except duckdb.OutOfMemoryException:
        raise MemoryError from None


def _refusal(message: str) -> Exception:
    line = re.search(r"CSV Error on Line: (\d+)", message)
    if not line or re.search(r"^Maximum line size", message, re.MULTILINE):
        return refusals.too_long_a_cell()
    if re.search(r"^Expected Number of Columns", message, re.MULTILINE):
        return refusals.too_many_cells(line[1])
    return refusals.broken_quotes(line[1])
