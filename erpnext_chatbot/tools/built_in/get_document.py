from collections.abc import Iterator, Mapping
from typing import Any

from frappe import _
from pydantic import Field

from erpnext_chatbot.erp import access, attachments, documents
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.prepare.from_files import offer
from erpnext_chatbot.erp.request import Text
from erpnext_chatbot.erp.timeline import add_timeline
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.reading.contents import ReadAs
from erpnext_chatbot.tables.text import squeeze
from erpnext_chatbot.tools.tool import (
    Arguments,
    Results,
    Tool,
    ToolOutput,
    attachment_of,
    file_of,
    is_file_handle,
)

_NOT_THE_EDITOR = (
    "modified_by need not be who edited it: ERPNext also sets it when a payment or another document updates"
    " this one. For who changed, submitted or cancelled it, call again with timeline true."
)
_COPIED = "This attachment is now the chat's file {0}. For its File record, call again with timeline true."
_ONLY_THE_RECORD = (
    "This is the File's record, without its contents. Those can be read only in a chat on the site, and only"
    " for a file that the site itself holds, attached to a record that the user may read."
)


class GetDocumentArguments(Arguments):
    doctype: str
    name: Text | None = None
    timeline: bool = Field(
        default=False, description="Add who changed what, comments, emails, linked documents"
    )
    read_as: list[ReadAs] = Field(default_factory=list)


def _file(arguments: GetDocumentArguments, results: Results | None) -> BroughtFile | str | None:
    """Return the chat's file or the attachment that the call names, or why an attachment cannot be read."""
    name = str(arguments.name or "").strip()
    if squeeze(arguments.doctype) != "file" or not name:
        return None
    if is_file_handle(name):
        return file_of(results, name, arguments.read_as)
    try:
        handle = None if arguments.timeline else attachment_of(results, name)
        file = file_of(results, handle, arguments.read_as) if handle else None
    except ToolError as error:
        # A lock keeps the File's record closed, so there is nothing to give in place of its contents.
        if party.current():
            raise
        return str(error)
    if file and file.table:
        file.table.source.hints.append(_COPIED.format(file.handle))
    return file


def _run(arguments: GetDocumentArguments, file: BroughtFile | str | None) -> ToolOutput:
    if isinstance(file, BroughtFile):
        offer.add_to(file)
        about = {"file": file.handle, "name": file.name, "kind": file.contents.kind}
        about |= {"note": " ".join(file.notes)} if file.notes else {}
        return file.table or about | offer.advice(file)
    doc, fields = documents.open_document(arguments.doctype, arguments.name)
    table = documents.as_table(doc, fields)
    if arguments.timeline:
        add_timeline(table, doc, fields)
    elif any(column.name == "modified_by" for column in table.columns):
        table.source.hints = [_NOT_THE_EDITOR]
    if file:
        table.source.notes.append(file)
    elif doc.doctype == "File":
        table.source.hints.insert(0, _ONLY_THE_RECORD)
    if found := attachments.of_record(doc.doctype, doc.name):
        listed = ", ".join(f"{each.id} ({each.name})" for each in found)
        table.source.hints.insert(0, f"Its attachments, by File ID: {listed}")
    return table


def _step(texts: Mapping[str, str]) -> str:
    if is_file_handle(texts["name"]):
        return str(_("Reading the file"))
    return texts["doctype"] and _("Opening {0} {1}").format(_(texts["doctype"]), texts["name"])


def _follow_ups(arguments: dict[str, Any], row_count: int) -> Iterator[str]:
    doctype = squeeze(str(arguments.get("doctype")))
    for about, needs, text in (
        ("customer", "Sales Invoice", _("Which of this customer's invoices are unpaid?")),
        ("customer", "Sales Order", _("Show this customer's latest orders")),
        ("supplier", "Purchase Invoice", _("Which of this supplier's invoices are unpaid?")),
        ("supplier", "Purchase Order", _("Show our latest orders from this supplier")),
        ("item", "Bin", _("How much of this item is in stock?")),
        ("salesinvoice", "Payment Entry", _("Which payments were made against this invoice?")),
        ("purchaseinvoice", "Payment Entry", _("Which payments were made against this invoice?")),
        ("salesorder", "Delivery Note", _("What has been delivered of this order?")),
        ("purchaseorder", "Purchase Receipt", _("What has been received of this order?")),
    ):
        if about == doctype and access.can_read(needs):
            yield text


TOOL = Tool(
    "get_document",
    "One record with its child rows. Empty and hidden fields are left out.",
    GetDocumentArguments,
    _run,
    gather=_file,
    position=40,
    step=_step,
    follow_ups=_follow_ups,
)
