"""What a provider may get of a PDF or a picture where identifiers are hidden: its masked text, or nothing."""

from dataclasses import dataclass

from frappe import _

from erpnext_chatbot.masks import index
from erpnext_chatbot.masks.chat import Masks
from erpnext_chatbot.store import chat_files
from erpnext_chatbot.tables.masking import extracted
from erpnext_chatbot.tables.reading.brought import BroughtFile


@dataclass(frozen=True)
class MaskedText:
    """Either `text`, for the provider, or `refusal`, which tells the user why the file is not sent."""

    text: str = ""
    refusal: str = ""


def masked_text(masks: Masks, file: BroughtFile) -> MaskedText:
    """Return the file's text under the masks, which must include the site's. Its bytes are never sent."""
    text = file.contents.text
    if file.contents.kind == "picture" or not text.strip():
        return _refused(masks, file, _("They cannot be hidden in a picture or a scan."))
    if extracted.is_garbled(text):
        return _refused(masks, file, _("Some of its letters cannot be read, so one could be missed."))
    chat_files.note_identifiers(file.path.parent.name, [("IBAN", each) for each in extracted.ibans(text)])
    hidden = str(masks.for_provider(text))
    suspects = [each for mask in (masks.lock, masks.site) if mask for each in mask.among([text])]
    if masks.site:
        suspects += index.opening_in(hidden)
    if extracted.still_holds(hidden, suspects):
        return _refused(masks, file, _("Its layout breaks one up, so it cannot be hidden whole."))
    return MaskedText(text=hidden)


def _refused(masks: Masks, file: BroughtFile, cause: str) -> MaskedText:
    lead = _("{0} was not sent to the AI model, since this chat hides identifiers.").format(file.name)
    advice = _("Bring an e-invoice or a spreadsheet instead.")
    return MaskedText(refusal=str(masks.for_user(f"{lead} {cause} {advice}")))
