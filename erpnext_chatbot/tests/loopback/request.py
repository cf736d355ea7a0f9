import base64
import re
from dataclasses import dataclass, field


@dataclass
class Request:
    """One request as received, and its content in terms that are the same for every wire format."""

    wire: str
    model: str
    key: str | None
    stream: bool
    body: dict
    system: str
    # (role, text) of each user and assistant text, in order.
    messages: list
    # Each declared tool's parameter schema, by name.
    tools: dict
    # (name, arguments) of each call sent back, and the text of each result.
    tool_calls: list
    tool_results: list
    # (media type, bytes) of each PDF and picture, in order. Ollama's have no media type.
    files: list = field(default_factory=list)
    path: str = ""
    headers: object = None
    # Why the server refused it, if it did.
    refusal: str | None = None


def decoded(media_type, data):
    return media_type, base64.b64decode(data, validate=True)


def in_data_url(url):
    """Any other kind of URL fails the test."""
    return decoded(*re.fullmatch(r"data:([\w/]+);base64,(.*)", url).groups())
