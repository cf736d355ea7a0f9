"""Chooses the demo's model. There is only ever one, since a fallback sends data to another company."""

import http.client
import json
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

OPENAI_MODEL = "openai/gpt-5.4-mini"


@dataclass
class Choice:
    description: str
    settings: dict[str, object] = field(default_factory=dict, repr=False)


def choose(environ: Mapping[str, str], saved: Mapping[str, Any]) -> Choice:
    if key := environ.get("GEMINI_API_KEY", "").strip():
        return Choice("Gemini, with GEMINI_API_KEY", {"gemini_api_key": key, "chatbot_providers": None})
    if key := environ.get("OPENAI_API_KEY", "").strip():
        providers = [{"model": OPENAI_MODEL, "api_key": key}]
        return Choice(f"{OPENAI_MODEL}, with OPENAI_API_KEY", {"chatbot_providers": providers})
    if saved.get("chatbot_providers") or saved.get("gemini_api_key"):
        return Choice("as saved in the site's config. Set a key, or use --fresh, to change it.")
    address = ollama_address(environ.get("OLLAMA_HOST", ""))
    if model := _ollama_model(address):
        providers = [{"model": f"ollama_chat/{model}", "api_base": address}]
        return Choice(f"{model}, on Ollama", {"chatbot_providers": providers})
    return Choice(
        "none. Set GEMINI_API_KEY or OPENAI_API_KEY, or start Ollama with a model that calls tools, "
        "and run this again."
    )


def ollama_address(host: str) -> str:
    """OLLAMA_HOST may leave out the scheme, the host or the port."""
    host = host.strip().rstrip("/")
    if "://" in host:
        return host
    name, colon, port = host.rpartition(":")
    if not colon or not port.isdigit():
        name, port = host, "11434"
    return f"http://{'127.0.0.1' if name in ('', '0.0.0.0') else name}:{port}"


def _ollama_model(address: str) -> str | None:
    try:
        for model in _ask(f"{address}/api/tags")["models"]:
            # Ollama also lists models that it only relays to its cloud.
            if model.get("remote_host"):
                continue
            if "tools" in _ask(f"{address}/api/show", {"model": model["name"]}).get("capabilities", []):
                return model["name"]
    except (OSError, ValueError, LookupError, TypeError, http.client.HTTPException):
        pass
    return None


def _ask(url: str, body: dict[str, str] | None = None) -> Any:
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=3) as response:
        return json.load(response)
