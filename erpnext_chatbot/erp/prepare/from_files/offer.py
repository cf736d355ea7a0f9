"""What the reading of a file says about entering it: the calls to offer, and advice for a model."""

import frappe
from frappe import _

from erpnext_chatbot.erp.access.party import current as current_lock
from erpnext_chatbot.erp.forms.unsaved import BUYING, SELLING
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.from_files import parties
from erpnext_chatbot.erp.prepare.from_files.paper import Paper
from erpnext_chatbot.erp.prepare.from_files.transcript import ADVICE
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.table import Choice


def advice(file: BroughtFile) -> dict[str, str]:
    """Return how a model passes on what it reads in a PDF or a picture, if the user may have it entered."""
    is_of_use = any(map(_may_prepare, (BUYING.invoice, SELLING.order)))
    return {"to_enter": ADVICE.format(handle=file.handle)} if is_of_use else {}


def add_to(file: BroughtFile) -> None:
    """Have an e-invoice's result offer its document, and each party that it may be from if that is unclear."""
    if not (file.table and file.contents.document):
        return
    paper, source = Paper(file.contents.document), file.table.source
    if not _may_prepare(doctype := paper.doctype):
        return
    if parties.is_our_own(paper):
        source.notes.append(_("This file was issued by your own company."))
        return
    arguments = {"doctype": doctype, "source": [file.handle]}
    text = _("Prepare the {0}").format(_(doctype))
    source.choices.append(Choice(text=text, tool="prepare", arguments=arguments, is_made_at_once=True))
    if not (found := parties.find(paper.side.party_type, paper.theirs)).only:
        for party in parties.choices(paper, found):
            text = _("Prepare the {0} for {1}").format(_(doctype), party)
            source.choices.append(Choice(text=text, tool="prepare", arguments=arguments | {"party": party}))
    if paper.theirs.name and not (found.candidates or current_lock()) and _may_prepare(paper.side.party_type):
        source.choices.append(_new_party(paper))
    source.hints.append(
        f'To enter or check this file, call prepare with doctype "{doctype}" and source ["{file.handle}"] alone.'
    )


def _new_party(paper: Paper) -> Choice:
    doctype, theirs = paper.side.party_type, paper.theirs
    given = {"name": theirs.name, "tax_id": next(iter(theirs.tax_ids), None)}
    values = [{"field": field, "value": value} for field, value in given.items() if value]
    text = _("Prepare a new {0}").format(_(doctype))
    return Choice(text=text, tool="prepare", arguments={"doctype": doctype, "values": values})


def _may_prepare(doctype: str) -> bool:
    return registry.is_allowed(doctype) and bool(frappe.has_permission(doctype, "create"))
