"""Which PDFs and pictures a provider takes as files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from erpnext_chatbot.agent.files import File
from erpnext_chatbot.agent.providers import routes
from erpnext_chatbot.agent.turn import Provider

# Every model of these families reads both kinds, also one that is newer than LiteLLM's list.
_READERS = re.compile(
    r"(gemini|vertex_ai|openrouter/google)/gemini-"
    r"|(anthropic|vertex_ai|bedrock)/.*claude-(haiku|sonnet|opus)"
    r"|(openai|azure)/gpt-[5-9]"
)
# On these routes LiteLLM loses such a part without a word, and the model would answer about nothing.
_TEXT_ONLY = r"(deepseek|docker_model_runner|heroku|publicai|replicate|sambanova)/"
_LOST = {"picture": _TEXT_ONLY, "pdf": rf"{_TEXT_ONLY}|(mistral|ollama_chat)/|azure_ai/(?!.*claude)"}


@dataclass(frozen=True)
class _Limits:
    # In one request. As base64, these bytes stay under 20 MB.
    total_bytes: int = 14_000_000
    pages: int = 100
    pdfs: int = 100
    pictures: int = 20
    # For one file.
    pdf_bytes: int = total_bytes
    picture_bytes: int = 3_750_000


_GEMINI = _Limits(pages=1000, pictures=1000)
_BEDROCK = _Limits(pdfs=5, pdf_bytes=4_500_000)


def reads(provider: Provider, file: File) -> bool:
    """Return whether the model reads this kind of file: as its entry says, or else as LiteLLM's list does."""
    if re.match(_LOST[file.kind], routes.route(provider)):
        return False
    if provider.reads_files is not None:
        return file.kind in provider.reads_files
    route = routes.route(provider).replace("/responses/", "/", 1)
    listed = routes.listing(route).get("supports_pdf_input" if file.kind == "pdf" else "supports_vision")
    return bool(_READERS.match(route) if listed is None else listed)


def has_room(provider: Provider, files: Sequence[File]) -> bool:
    """Return whether the files together are within what the provider takes in one request."""
    limits = _BEDROCK if routes.service(provider) == "bedrock" else _Limits()
    limits = _GEMINI if routes.is_native_gemini(provider) else limits
    parts = [part for file in files for part in file.parts]
    pdfs = [part.size for part in parts if part.is_a_pdf]
    pictures = [part.size for part in parts if not part.is_a_pdf]
    return (
        sum(pdfs + pictures) <= limits.total_bytes
        and sum(each.pages for each in files) <= limits.pages
        and len(pdfs) <= limits.pdfs
        and len(pictures) <= limits.pictures
        and max(pdfs, default=0) <= limits.pdf_bytes
        and max(pictures, default=0) <= limits.picture_bytes
    )
