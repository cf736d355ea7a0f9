"""Gives a saved result's owner all its rows as a file."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any

import frappe
from frappe import _
from frappe.core.doctype.access_log.access_log import make_access_log
from frappe.permissions import can_export
from frappe.utils import escape_html, now_datetime
from werkzeug import Response
from werkzeug.utils import send_file

from erpnext_chatbot import masks
from erpnext_chatbot.limits import rate_limits
from erpnext_chatbot.refusals import ExportNotAllowed, ExportTooLarge, InvalidInput
from erpnext_chatbot.results import result_pages, saved_results
from erpnext_chatbot.store import audit, rows, sessions
from erpnext_chatbot.tables.export import exports, xlsx
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import plain

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(session_id: str, result_id: str, file_format: str) -> Response:
    started = time.monotonic()
    result_id, file_format = result_id.strip().lower(), file_format.strip().lower()
    if file_format not in MEDIA_TYPES:
        raise InvalidInput(_("file_format must be csv or xlsx."))
    table = result_pages.owned(session_id, result_id)
    if table.source.prepared:
        raise ExportNotAllowed(_("A prepared document cannot be downloaded. Open it in its form instead."))
    if not table.source.is_of_files_alone:
        _require_export(table.source.doctypes)
    rate_limits.spend_export()
    # The whole file comes first: once a reply has begun, a fault could only cut it short.
    with ExitStack() as on_fault:
        file = on_fault.enter_context(TemporaryFile())
        # An email's chat is in no user's list, and `owned` has checked whose the result is.
        session = sessions.read(session_id)
        _write(file, table, file_format, masks.names_in_label(session) if session else {})
        _record(session_id, result_id, file_format, table, time.monotonic() - started)
        on_fault.pop_all()
    name = exports.file_name(_(table.source.name), f"{now_datetime():%Y-%m-%d}-{result_id}.{file_format}")
    return _attachment(file, name, MEDIA_TYPES[file_format])


def _require_export(doctypes: list[str]) -> None:
    if not doctypes:
        raise ExportNotAllowed(
            _("This result is not tied to any records, so your Export permission cannot be checked.")
        )
    if missing := [_(doctype) for doctype in doctypes if not can_export(doctype)]:
        raise ExportNotAllowed(
            _("To download this result you need Export permission on {0}. Ask your administrator.").format(
                escape_html(", ".join(missing))
            )
        )


def _write(file: IO[bytes], table: SavedTable, file_format: str, names: dict[str, str]) -> None:
    """Write the file with `names` in place of their aliases, as the page shows them."""

    def named(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        return ALIAS.sub(lambda alias: names.get(alias[0], alias[0]), cell)

    columns = [replace(column, label=named(_(column.label))) for column in table.columns]
    cells = (tuple(map(named, row)) for row in table.rows()) if names else table.rows()
    if file_format == "csv":
        exports.write_csv(file, columns, cells)
        return
    about = [(label, named(text)) for label, text in _about(table)]
    try:
        xlsx.write_xlsx(file, columns, cells, table.row_count, about)
    except xlsx.TooLarge:
        raise ExportTooLarge(_("This result is too large for an Excel file. Download it as CSV.")) from None
    except xlsx.CellTooLong as error:
        raise ExportTooLarge(
            _(
                "Row {0} has a text longer than the {1} characters of an Excel cell. Download it as CSV."
            ).format(error.row, xlsx.MAX_CHARACTERS)
        ) from None


def _about(table: SavedTable) -> list[tuple[str, str]]:
    source = table.source
    notes = list(source.notes)
    if table.matched:
        notes.append(
            _("Only the first {0} of {1} rows were asked for.").format(table.row_count, table.matched)
        )
    if source.narrowed:
        notes.append(_("Limited to the records that you may see. Others may get different figures."))
    return [
        (_("Source"), _(source.name)),
        (_("Company"), source.company or ""),
        *_named_totals(table),
        *((_("Filter"), line) for line in source.filters),
        *((_("SQL"), line) for line in source.statements),
        *((_("Note"), line) for line in notes),
        (_("Basis"), saved_results.basis_words(source.basis)),
        (_("Exported"), f"{now_datetime():%Y-%m-%d %H:%M}"),
    ]


def _named_totals(table: SavedTable) -> Iterator[tuple[str, str]]:
    """Yield a totals row that has a name of its own, since adding up the sheet's rows would not give it."""
    for total in table.totals if table.source.totals_label else ():
        cells = [
            f"{exports.heading(replace(column, label=_(column.label)))}: {plain(total[column.name])}"
            for column in table.columns
            if total.get(column.name) is not None
        ]
        yield str(table.source.totals_label), "; ".join(cells)


def _record(session_id: str, result_id: str, file_format: str, table: SavedTable, seconds: float) -> None:
    source = table.source
    audit.record(
        "Export",
        "Success",
        session=session_id,
        arguments=rows.dump({"result_id": result_id, "file_format": file_format}),
        detail=", ".join([*source.doctypes, *source.files]),
        row_count=table.row_count,
        duration=seconds,
    )
    for doctype in source.doctypes:
        # The filters are left out, since they can hold names and amounts.
        make_access_log(doctype=doctype, method="Chatbot Export", file_type=file_format.upper())
    frappe.db.commit()


def _attachment(file: IO[bytes], name: str, media_type: str) -> Response:
    size = file.tell()
    file.seek(0)
    response = send_file(file, {}, media_type, as_attachment=True, download_name=name, conditional=False)
    response.content_length = size
    response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
    return response
