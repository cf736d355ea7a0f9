"""Finds the company and the party that a file names: by tax ID, or else by exact name."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from frappe import _

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.cautions.reading import equal, select
from erpnext_chatbot.erp.prepare.from_files.paper import Paper, some_of
from erpnext_chatbot.erp.prepare.from_files.printed import squeezed
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.reading.stated import StatedParty

_LABEL = re.compile(r"^(VAT(ID|NO)?|USTIDNR|ABN|EIN|GST(IN)?)(?=.{7})|(?<=\d)(MWST|TVA|IVA|MVA|VAT)$")
_SUGGESTED = 3


@dataclass
class Found:
    by_tax_id: list[str] = field(default_factory=list)
    by_name: str | None = None

    @property
    def candidates(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (*self.by_tax_id, self.by_name))))

    @property
    def only(self) -> str | None:
        """Return the record that all the evidence points at. A name chooses among holders of one tax ID."""
        if self.by_name in self.by_tax_id or len(self.candidates) == 1:
            return self.by_name or self.by_tax_id[0]
        return None


def find(doctype: str, stated: StatedParty) -> Found:
    found = Found()
    with suppress(ToolError):
        in_use = [] if doctype == "Company" else ["not {disabled}"]
        found.by_tax_id = _holders(doctype, stated.tax_ids, *in_use)
    with suppress(ToolError):
        found.by_name = Links().resolve(doctype, stated.name) if stated.name else None
    return found


def is_our_own(paper: Paper) -> bool:
    """Return whether one of our companies wrote the file, for somebody else."""
    return bool(find("Company", paper.theirs).candidates) and not find("Company", paper.ours).candidates


def with_same_tax_id(doctype: str, name: str, stated: StatedParty) -> list[str]:
    """Return a party, and the records that have its tax ID or the file's, disabled or not."""
    with suppress(ToolError):
        return [name, *_holders(doctype, [*stated.tax_ids, tax_id_of(doctype, name) or ""])]
    return [name]


def tax_id_of(doctype: str, name: str) -> str | None:
    return next(iter(sql.column(select(doctype, "{tax_id}", *equal(name=name)))), None)


def is_same_tax_id(one: str, other: str) -> bool:
    """Return whether two differ only in punctuation, a label such as VAT, or one's lack of a country."""
    short, full = sorted((_LABEL.sub("", squeezed(each)) for each in (one, other)), key=len)
    return bool(short) and (short == full or (full.endswith(short) and _is_country(full[: -len(short)])))


def choices(paper: Paper, found: Found) -> list[str]:
    """Return the parties that a user might mean, where the file settles on none."""
    doctype, name = paper.side.party_type, paper.theirs.name
    if found.candidates or not (name and access.can_read(doctype)):
        return found.candidates[:_SUGGESTED]
    return [each for each, _title in record_names.search(doctype, name)[:_SUGGESTED]]


def party_of(paper: Paper) -> str:
    """Return the party, or raise an error that a user can act on with no model."""
    doctype, name = paper.side.party_type, paper.theirs.name
    if (found := find(doctype, paper.theirs)).only:
        return found.only
    if locked := party.current():
        raise NoAccess(
            _("This file is not from the party that this chat is locked to. Bring it to another chat."),
            advice=lock.words(locked, "it prepares nothing for another party"),
        )
    advice = "Ask the user whom it is from. Then call again with that one as party"
    advice += (
        ", and the name on the file as printed_name in values." if paper.document.is_read_by_model else "."
    )
    if found.by_tax_id and found.by_name:
        text = _("The tax ID on this file is that of {0}, but the name is that of {1}. Which is it from?")
        raise ToolError(text.format(some_of(found.by_tax_id), found.by_name), advice=advice)
    if found.by_tax_id:
        text = _("Several have the tax ID on this file: {0}. Which is it from?")
        raise ToolError(text.format(some_of(found.by_tax_id)), advice=advice)
    if not (name or paper.theirs.tax_ids):
        raise ToolError(_("No sender could be read in this file."), advice=advice)
    text = _("This file is from {0}. No {1} that you may use has that name or its tax ID.")
    texts = [text.format((name or _("a party with no name")).rstrip("."), _(doctype))]
    if near := choices(paper, found):
        texts.append(_("Is it one of these: {0}?").format(some_of(near)))
    texts.append(_("If it is new, create the {0} first, and then bring this file again.").format(_(doctype)))
    raise ToolError(" ".join(texts), advice=advice)


def _is_country(text: str) -> bool:
    return text == "CHE" or bool(re.fullmatch("[A-Z]{2}", text))


def _holders(doctype: str, tax_ids: list[str], *tests: str) -> list[str]:
    if not (digits := {re.sub("[^0-9]", "", each) for each in tax_ids} - {""}):
        return []
    alike = sql.is_in("regexp_replace({tax_id}, '[^0-9]', '')", digits)
    rows = sql.fetch(select(doctype, "{name}, {tax_id}", alike, *tests) + " order by 1")
    return [name for name, held in rows if any(is_same_tax_id(held, each) for each in tax_ids)]
