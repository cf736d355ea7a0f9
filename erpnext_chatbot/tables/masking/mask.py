"""The masking of identifiers in texts, JSON and Tables. Amounts and dates are never touched."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from operator import itemgetter
from typing import Any

from erpnext_chatbot.tables import cards
from erpnext_chatbot.tables.masking import identifiers, letters
from erpnext_chatbot.tables.masking.aliases import ALIAS, Aliases
from erpnext_chatbot.tables.masking.identifiers import Identifier
from erpnext_chatbot.tables.table import Cell, Column, ColumnType, Source, Table, plain

_PARTY_FIELD = re.compile(r"(?:\w+[._])?(?:customer|supplier|party)(?:[._](?:name|id))?|against|title", re.I)
_COMPARISONS = (">", ">=", "<", "<=", "between")
_FIGURES = re.compile(r"[-\d.,' \[\]]+")
_WORDED = (
    "company",
    "filters",
    "notes",
    "hints",
    "statements",
    "summary",
    "question",
    "heading",
    "totals_label",
)
_PARTY_TYPES = ("Customer", "Supplier")
# Given some texts, this returns the identifiers that may be in them.
Among = Callable[[Iterable[str]], Iterable[Identifier]]


@dataclass
class Mask:
    aliases: Aliases
    among: Among
    # The kind of identifier that each field holds and the type of its column, by fieldname.
    fields: Mapping[str, tuple[str, ColumnType]] = field(default_factory=dict)

    def text(self, text: str) -> str:
        return self._hidden(text, list(self.among([text])), False)

    def data(self, value: Any, as_written: bool = False) -> Any:
        """Mask a JSON value. With `as_written`, each spelling gets its own alias and maps back the same."""
        known = list(self.among(strings(value)))
        return self._data(value, known, False, as_written) if known else value

    def table(self, table: Table, also: Sequence[Identifier] = ()) -> Table:
        """Return a masked copy of the table. For speed, each distinct text of a column is read once."""
        distinct = [self._texts_of(table, at) for at in range(len(table.columns))]
        frame = [asdict(table.source), table.totals, [[each.name, each.label] for each in table.columns]]
        known = [*also, *self.among(chain(strings(frame), *distinct))]
        names = {column.name: self._name(column.name, known) for column in table.columns}
        columns, totals = [], [dict(total) for total in table.totals]
        changes: dict[int, Mapping[Any, str]] = {}
        for at, column in enumerate(table.columns):
            changed: Mapping[Any, str] = self._changed(distinct[at], known, self._names_one(column))
            if column.type != "text" and self.kind_in(column):
                changed = self._typed(set(map(itemgetter(at), table.rows)), known)
            if changed:
                changes[at] = changed
                # An alias opens no record, and has no total.
                for total in totals if column.type != "text" else []:
                    total.pop(column.name, None)
                column = Column(column.name, column.label)
            columns.append(self._column(column, names, known))
        return Table(
            columns,
            _with(table.rows, changes, table.columns),
            self._source(table.source, known, also),
            [
                {names.get(name, name): self._data(cell, known, False, False) for name, cell in total.items()}
                for total in totals
            ],
            table.matched,
            {name: self.table(child, also) for name, child in table.children.items()},
        )

    def kind_in(self, column: Column) -> str | None:
        """Return the kind of identifier that a column holds. customer.tax_id holds one, count_tax_id none."""
        for fieldname, (kind, column_type) in self.fields.items():
            if column.type == column_type and re.search(rf"(^|[._])(?<!count_){fieldname}$", column.name):
                return kind
        return None

    def _texts_of(self, table: Table, at: int) -> list[str]:
        if table.columns[at].type != "text":
            return []
        return [cell for cell in set(map(itemgetter(at), table.rows)) if isinstance(cell, str)]

    def _names_one(self, column: Column) -> bool:
        if column.link:
            return column.link in _PARTY_TYPES
        # Each row of such a column names a record of its own DocType, which may be a party.
        return bool(column.link_column) or self.is_naming(column.name)

    def is_naming(self, name: Any) -> bool:
        return isinstance(name, str) and (name in self.fields or bool(_PARTY_FIELD.fullmatch(name)))

    def _changed(
        self, texts: Sequence[str], known: list[Identifier], is_name: bool = False
    ) -> dict[str, str]:
        suspects, keys = letters.holding(texts, {each.key for each in known})
        present = [each for each in known if each.key in keys]
        return {text: new for text in suspects if (new := self._hidden(text, present, is_name)) != text}

    def _hidden(self, text: str, known: list[Identifier], is_name: bool, as_written: bool = False) -> str:
        if not (spans := identifiers.spans(text, known, is_name)):
            return text
        parts, done = [], 0
        for start, end, each in spans:
            # A party may be called Bank or Customer, as aliases are.
            if ALIAS.match(text, start):
                continue
            if as_written:
                each = Identifier(each.kind, text[start:end])
            parts += [text[done:start], self.aliases.of(each)]
            done = end
        return "".join(parts) + text[done:]

    def _typed(self, cells: set[Cell], known: list[Identifier]) -> dict[Any, str]:
        """Map number or date cells to texts and aliases, where Site Config makes the field an identifier."""
        texts = {cell: str(plain(cell)) for cell in cells if cell is not None}
        values = {each.value: each for each in known}
        if values.keys().isdisjoint(texts.values()):
            return {}
        return {
            cell: self.aliases.of(values[text]) if text in values else text for cell, text in texts.items()
        }

    def _name(self, name: str, known: list[Identifier]) -> str:
        """Mask a column's name so that SQL can still use it without quotes."""
        hidden = self._hidden(name, known, False, as_written=True)
        return name if hidden == name else ALIAS.sub(lambda alias: alias[0].lower().replace("-", "_"), hidden)

    def _column(self, column: Column, names: dict[str, str], known: list[Identifier]) -> Column:
        return replace(
            column,
            name=names[column.name],
            label=self._hidden(column.label, known, False),
            unit_column=names.get(column.unit_column or "", column.unit_column),
            link_column=names.get(column.link_column or "", column.link_column),
        )

    def _source(self, source: Source, known: list[Identifier], also: Sequence[Identifier]) -> Source:
        hidden = {name: self._data(getattr(source, name), known, False, False) for name in _WORDED}
        hidden["choices"] = [
            choice
            | self._data({"text": choice["text"], "arguments": choice["arguments"]}, known, False, False)
            for choice in source.choices
        ]
        if card := source.prepared:
            parts = {name: cards.packed(self.table(part, also)) for name, part in cards.parts(source).items()}
            shown = source.without_plan().prepared or {}
            texts = {name: shown[name] for name in shown.keys() - {*parts, "party", "doctype"}}
            hidden["prepared"] = card | parts | self._data(texts, known, False, False)
        if source.offer:
            hidden["offer"] = source.offer | self._data(source.without_plan().offer, known, False, False)
        # A link that held an alias would open nothing.
        desk = source.desk if self._data(source.desk, known, False, False) == source.desk else None
        return replace(source, name=self._hidden(source.name, known, False), desk=desk, **hidden)

    def _data(self, value: Any, known: list[Identifier], is_name: bool, as_written: bool) -> Any:
        if isinstance(value, str):
            return self._hidden(value, known, is_name, as_written)
        if isinstance(value, list | tuple):
            # A filter such as ["customer", "=", "12"] says that its value is a name.
            is_name = is_name or (len(value) in (3, 4) and self.is_naming(value[-3]))
            return [self._data(each, known, is_name, as_written) for each in value]
        if not isinstance(value, dict):
            return value
        if value.get("op") in _COMPARISONS and not self.is_naming(value.get("field")):
            bounds = {key: each for key, each in value.items() if _FIGURES.fullmatch(str(each))}
            if bounds:
                return self._data(value | dict.fromkeys(bounds), known, is_name, as_written) | bounds
        is_name = is_name or any(self.is_naming(value.get(key)) for key in ("doctype", "field", "name"))
        return {
            key if _is_a_word(key) else self._hidden(key, known, False, True): self._data(
                each,
                known,
                self.is_naming(key) or (is_name and key in ("name", "record", "value", "values")),
                as_written,
            )
            for key, each in value.items()
        }


def _is_a_word(key: Any) -> bool:
    """Return whether a key must stay unmasked, since code reads such keys as "error" and "rows"."""
    return not isinstance(key, str) or (key.isascii() and key.isalpha() and key.islower())


def _with(
    rows: list[tuple[Cell, ...]], changes: dict[int, Mapping[Any, str]], columns: list[Column]
) -> list[tuple[Cell, ...]]:
    if not changes:
        return rows
    cells = [
        map(changes[at].get, map(itemgetter(at), rows), map(itemgetter(at), rows))
        if at in changes
        else map(itemgetter(at), rows)
        for at in range(len(columns))
    ]
    return list(zip(*cells, strict=True))


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from strings(each)


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Return a copy in which each text has been through `change`. Keys stay as they are."""
    if isinstance(value, dict):
        return {key: with_texts(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
