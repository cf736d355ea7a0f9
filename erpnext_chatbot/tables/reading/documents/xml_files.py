"""Parses XML without entities, and finds the e-invoice in it or says what else it is."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from typing import Any

from lxml import etree

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.reading.documents import einvoices
from erpnext_chatbot.tables.reading.words import CannotRead, _

_OPTIONS = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
_ENVELOPE = "StandardBusinessDocument"
_ENTITIES = _("Its XML has a DOCTYPE with entities, which are never loaded. An e-invoice needs none.")
_OTHERS = {
    "FatturaElettronica": _("It is a FatturaPA invoice. Only UBL and CII are read, so bring its PDF."),
    "Workbook": _("It is an Excel 2003 XML workbook. Save it as XLSX or CSV."),
}


class OtherXml(CannotRead):
    """The XML does not claim to be an e-invoice."""


def read(content: bytes) -> Contents | None:
    """Return the e-invoice, or None for a web page or a text that only starts like XML."""
    content = content.removeprefix(BOM_UTF8).lstrip(b" \t\r\n") if b"\0" not in content[:4] else content
    start = _start(content)
    name = "" if start is None else _name(start)
    if name.lower() in ("html", "table"):
        return None
    is_claimed = start is not None and (name == _ENVELOPE or einvoices.is_one(start))
    refusal = CannotRead if is_claimed else OtherXml
    if start is not None and (dtd := start.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise refusal(_ENTITIES)
    try:
        # An attachment inside an e-invoice may be longer than a text that the parser otherwise takes.
        root = etree.fromstring(content, etree.XMLParser(huge_tree=is_claimed, **_OPTIONS))
    except etree.XMLSyntaxError as error:
        if not is_claimed and not re.search(rb"<\?xml|xmlns", content[:1000].replace(b"\0", b"")):
            return None
        words = _("Its XML is damaged: {0}. Ask its sender for a new copy.").format(error.msg[:200])
        raise refusal(words) from None
    if next(root.iter(etree.Entity), None) is not None:
        raise refusal(_ENTITIES)
    if name == _ENVELOPE and len(root):
        root = root[-1]
    if einvoices.is_one(root):
        return einvoices.read(root)
    words = _("It is XML that starts with {0}, and not an invoice, credit note or order in UBL or CII.")
    raise OtherXml(_OTHERS.get(_name(root)) or words.format(repr(_name(root)[:60])))


def _start(content: bytes) -> Any:
    """Return the first element, even of a damaged file."""
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(content, etree.XMLParser(recover=True, **_OPTIONS))
    return None


def _name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])
