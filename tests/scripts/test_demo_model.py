import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scripts.devenv.providers import choose, ollama_address

MODELS = [
    {"name": "embedder", "capabilities": ["embedding"]},
    {"name": "relayed", "capabilities": ["tools"], "remote_host": "https://ollama.invalid"},
    {"name": "chatty", "capabilities": ["completion"]},
    {"name": "qwen3:8b", "capabilities": ["completion", "tools"]},
]


class Ollama(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"models": MODELS})

    def do_POST(self):
        name = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"]
        self.answer(next(model for model in MODELS if model["name"] == name))

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def ollama():
    with HTTPServer(("127.0.0.1", 0), Ollama) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield {"OLLAMA_HOST": f"127.0.0.1:{server.server_port}"}
        server.shutdown()


@pytest.fixture
def no_ollama():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield {"OLLAMA_HOST": f"127.0.0.1:{deaf.getsockname()[1]}"}


def test_gemini_comes_first_and_gets_no_fallback(ollama):
    choice = choose({**ollama, "GEMINI_API_KEY": " g-secret\n", "OPENAI_API_KEY": "o-secret"}, {})
    assert choice.settings == {"gemini_api_key": "g-secret", "chatbot_providers": None}
    assert "secret" not in repr(choice)


def test_a_blank_key_is_no_key(ollama):
    choice = choose({**ollama, "GEMINI_API_KEY": " ", "OPENAI_API_KEY": "o-secret"}, {})
    [provider] = choice.settings["chatbot_providers"]
    assert provider["model"].startswith("openai/")
    assert provider["api_key"] == "o-secret"
    assert "secret" not in repr(choice)


def test_ollama_gives_its_first_local_model_that_calls_tools(ollama):
    assert choose(ollama, {}).settings["chatbot_providers"] == [
        {"model": "ollama_chat/qwen3:8b", "api_base": f"http://{ollama['OLLAMA_HOST']}"}
    ]


@pytest.mark.parametrize(
    "saved",
    [
        {"gemini_api_key": "g-secret", "chatbot_providers": None},
        {"chatbot_providers": [{"model": "openai/any", "api_key": "o-secret"}]},
        {"chatbot_providers": [{"model": "ollama_chat/chosen", "api_base": "http://127.0.0.1:1"}]},
    ],
)
def test_saved_settings_outlive_a_run_without_a_key(ollama, saved):
    assert saved | choose(ollama, saved).settings == saved


def test_without_a_model_it_says_how_to_get_one(no_ollama):
    choice = choose(no_ollama, {})
    assert choice.settings == {}
    assert "GEMINI_API_KEY" in choice.description


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("localhost", "http://localhost:11434"),
        ("[::1]", "http://[::1]:11434"),
        ("[::1]:8080", "http://[::1]:8080"),
        (" https://ollama.invalid/ ", "https://ollama.invalid"),
    ],
)
def test_spellings_of_ollama_host(host, address):
    assert ollama_address(host) == address
