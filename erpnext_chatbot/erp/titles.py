"""The names by which people know the records in a result, where their IDs do not say."""

from dataclasses import replace

from frappe import _

from erpnext_chatbot.erp import access, names, sql
from erpnext_chatbot.tables.table import Column, Table

_TITLED = ("Customer", "Supplier", "Item", "Project", "Employee")
_MAX_ROWS = 5000


def with_titles(table: Table) -> Table:
    """Add a column of titles after each column of IDs such as CUST-0042."""
    for at, column in reversed(list(enumerate(table.columns))):
        if column.link not in _TITLED or len(table.rows) > _MAX_ROWS:
            continue
        titles = _titles(str(column.link), {str(row[at]) for row in table.rows if row[at]})
        if any(title not in name for name, title in titles.items()):
            added = Column(f"{column.name}_name", _("{0} Name").format(column.label))
            table = replace(
                table,
                columns=[*table.columns[: at + 1], added, *table.columns[at + 1 :]],
                rows=[(*row[: at + 1], titles.get(str(row[at])), *row[at + 1 :]) for row in table.rows],
            )
    return table


def _titles(doctype: str, ids: set[str]) -> dict[str, str]:
    title = access.can_read(doctype) and names.title_field(access.fields_of(doctype))
    if not title or not ids:
        return {}
    named, column = sql.is_in("r.name", sorted(ids)), f"r.{sql.identifier(title.fieldname)}"
    source = access.rows_of(doctype).table("r", [named])
    return dict(sql.fetch(f"select r.name, {column} from {source} where {named} and {column} <> ''"))
