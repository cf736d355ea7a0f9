from collections.abc import Iterator, Mapping
from typing import Any

from frappe import _
from pydantic import Field

from erpnext_chatbot.erp import access, documents
from erpnext_chatbot.erp.request import Text
from erpnext_chatbot.erp.timeline import add_timeline
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.reading.contents import ReadAs
from erpnext_chatbot.tables.text import squeeze
from erpnext_chatbot.tools.tool import Arguments, Results, Tool, ToolOutput, file_of, is_file_handle

_NOT_THE_EDITOR = (
    "modified_by need not be who edited it: ERPNext also sets it when a payment or another document updates"
    " this one. For who changed, submitted or cancelled it, call again with timeline true."
)


class GetDocumentArguments(Arguments):
    doctype: str
    name: Text | None = None
    timeline: bool = Field(
        default=False, description="Add who changed what, comments, emails, linked documents"
    )
    read_as: list[ReadAs] = Field(default_factory=list)


def _file(arguments: GetDocumentArguments, results: Results | None) -> BroughtFile | None:
    name = str(arguments.name)
    is_file = squeeze(arguments.doctype) == "file" and is_file_handle(name)
    return file_of(results, name, arguments.read_as) if is_file else None


def _run(arguments: GetDocumentArguments, file: BroughtFile | None) -> ToolOutput:
    if file:
        return file.table or {"file": file.handle, "name": file.name, "kind": file.contents.kind}
    doc, fields = documents.open_document(arguments.doctype, arguments.name)
    table = documents.as_table(doc, fields)
    if arguments.timeline:
        add_timeline(table, doc, fields)
    elif any(column.name == "modified_by" for column in table.columns):
        table.source.hints = [_NOT_THE_EDITOR]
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
