"""Columns that name records of a DocType which another column gives, such as a voucher's number and type."""

from dataclasses import replace

from erpnext_chatbot.tables.table import Column


def linked(columns: list[Column], type_columns: dict[str, str]) -> list[Column]:
    """`type_columns` gives, by a column's name, that of the column with its DocType, which may be absent."""
    names = {column.name for column in columns}
    return [
        replace(column, link_column=type_columns[column.name])
        if type_columns.get(column.name) in names and not column.link
        else column
        for column in columns
    ]
