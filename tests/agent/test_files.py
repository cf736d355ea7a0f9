"""A PDF's or a picture's way to each kind of provider."""

import base64
import json
import random
from dataclasses import replace

import pytest
from turns import ASKER, Site

from erpnext_chatbot.agent.files import File, Part
from erpnext_chatbot.agent.providers import file_support
from erpnext_chatbot.agent.run_turn import run_turn
from erpnext_chatbot.agent.turn import PastMessage, Provider, ToolSpec, Turn, TurnFailed
from erpnext_chatbot.tables.preview import tokens
from erpnext_chatbot.tests.loopback import Call, Calls, Fail, Say

PDF, PNG = b"%PDF-1.7" + bytes(range(256)), b"\x89PNG" + bytes(range(256))[::-1]
TEXT = "Invoice 4711\nTotal 1,190.00 EUR"
OPEN = ToolSpec("open", "Open a file.", {"type": "object", "properties": {"name": {"type": "string"}}})
READERS = ["gemini", "openai", "responses", "azure", "anthropic", "bedrock", "openrouter"]


def part(media_type, data):
    return Part(media_type, base64.b64encode(data).decode())


BILL = File("f1", "bill.pdf", "pdf", 1, [part("application/pdf", PDF)], TEXT)
PHOTO = File("f2", "photo.png", "picture", 1, [part("image/png", PNG)])
SCAN = replace(BILL, text="")


def output(file):
    return json.dumps({"file": file.handle, "name": file.name, "kind": file.kind})


class Chat(Site):
    def __init__(self, files):
        super().__init__()
        self.files = {file.handle: file for file in files}

    def call_tool(self, name, arguments):
        return output(self.files[json.loads(arguments)["name"]])

    def open_file(self, handle):
        return self.files[handle]


def ask(*providers, brought=(), earlier=(), kept=(), history=(), site=None):
    site = site or Chat([*brought, *earlier, *kept])
    turn = Turn("What is this?", history, ASKER, [OPEN], [Provider(**each) for each in providers], 60)
    turn = replace(
        turn,
        file_names={handle: file.name for handle, file in site.files.items()},
        readings={file.handle: output(file) for file in brought},
        kept_files=[file.handle for file in kept],
    )
    return run_turn(turn, site)


def said(request):
    return "".join(text for role, text in request.messages if role == "user")


def opening(*handles):
    return Calls(*(Call("open", {"name": handle}) for handle in handles))


@pytest.mark.parametrize("route", READERS)
def test_a_file_arrives_whole_and_once_whether_it_was_brought_or_a_tool_names_it(serve, route):
    server = serve(opening("f2", "f1"), opening("f2"), Say("A bill."))
    answer = ask(server.provider(route), brought=[BILL], earlier=[PHOTO])
    both = [("application/pdf", PDF), ("image/png", PNG)]
    assert [request.files for request in server.requests] == [both[:1], both, both]
    assert answer.files == {"f1": "file", "f2": "file"}
    assert 'f2 "photo.png"' in said(server.requests[0]) and "4711" not in said(server.requests[-1])


def test_a_model_that_thinks_goes_on_after_a_file(serve):
    server = serve(opening("f1"), opening("f2"), Say("A bill."))
    ask(server.provider("anthropic") | {"reasoning_effort": "low"}, earlier=[BILL, PHOTO])
    assert len(server.requests[-1].files) == 2 and server.requests[-1].body["thinking"]


def test_mistral_gets_a_file_after_a_tools_output(serve):
    server = serve(opening("f1"), Say("A bill."))
    ask(server.provider("openai", "openai/mistral-small"), earlier=[BILL])
    assert "4711" in server.requests[1].messages[-1][1]


@pytest.mark.parametrize("route", ["ollama", "deepseek", "proxy"])
def test_any_other_model_gets_a_pdfs_text_and_is_told_that_it_cannot_see_a_picture(serve, route):
    server = serve(Say("A bill."))
    answer = ask(server.provider(route), brought=[BILL, PHOTO])
    [request] = server.requests
    assert (request.files, answer.files) == ([], {"f1": "text", "f2": "unreadable"})
    assert json.dumps(TEXT) in said(request) and "you cannot see it" in said(request)


@pytest.mark.parametrize(
    ("route", "kinds", "sent"),
    [
        ("proxy", ("pdf", "picture"), [PDF, PNG]),
        ("proxy", ("picture",), [PNG]),
        ("ollama", ("pdf", "picture"), [PNG]),
        ("gemini", (), []),
    ],
)
def test_an_entry_says_what_its_model_reads_as_far_as_the_route_carries_it(serve, route, kinds, sent):
    server = serve(Say("A bill."))
    ask(server.provider(route) | {"reads_files": kinds}, brought=[BILL, PHOTO])
    assert [data for _, data in server.requests[0].files] == sent
    assert ("4711" in said(server.requests[0])) == (PDF not in sent)


@pytest.mark.parametrize("model", ["azure_ai/gpt-5.4-mini", "sambanova/llama", "heroku/claude"])
def test_a_route_on_which_litellm_drops_a_pdf_gets_its_text(model):
    provider = Provider(model, reads_files=("pdf", "picture"))
    assert not file_support.reads(provider, BILL)
    assert file_support.reads(provider, PHOTO) == model.startswith("azure_ai")
    assert file_support.reads(Provider("azure_ai/claude-sonnet-4-5"), BILL)


def test_a_provider_that_takes_over_in_mid_turn_gets_the_form_that_it_reads(serve):
    first, second = serve(opening("f1"), Fail(401)), serve(Say("A bill."))
    answer = ask(first.provider(), second.provider("ollama"), earlier=[BILL])
    assert (first.requests[1].files, second.requests[0].files) == ([("application/pdf", PDF)], [])
    assert "4711" in second.requests[0].messages[-1][1] and answer.files == {"f1": "text"}


def test_a_provider_that_can_read_a_scan_is_asked_first_and_only_for_a_scan(serve):
    blind, seeing = serve(Say("From its text.")), serve(Say("From its pages."))
    lineup = blind.provider("deepseek"), seeing.provider()
    assert ask(*lineup, brought=[SCAN]).text == "From its pages."
    assert ask(*lineup, brought=[BILL], kept=[PHOTO]).text == "From its text."


def test_a_provider_that_refuses_the_file_gets_its_text_and_no_error_holds_its_bytes(serve):
    echo = Fail(400, f"Invalid file_data: {BILL.parts[0].data_url} and {BILL.parts[0].base64[8:]}")
    server, site = serve(echo, Say("A bill."), echo, echo), Chat([BILL])
    assert ask(server.provider("openai"), brought=[BILL], site=site).files == {"f1": "text"}
    assert [len(request.files) for request in server.requests] == [1, 0]
    with pytest.raises(TurnFailed) as caught:
        ask(server.provider("openai"), brought=[BILL])
    for text in (site.model_calls[0].error, caught.value.detail):
        assert "Invalid file_data" in text and BILL.parts[0].base64[20:40] not in text
    assert BILL.parts[0].base64[20:40] not in repr(BILL) and "4711" not in repr(BILL)


def test_a_long_text_is_cut_to_the_window_between_words_and_says_so(serve):
    server = serve(Say("A list."))
    text = "".join(f"Line {number} costs 1,234.56\n" for number in range(5000))
    past = [PastMessage("user", "word " * 3000), PastMessage("assistant", "Yes.")]
    answer = ask(server.provider("ollama"), brought=[replace(BILL, text=text)], history=past)
    [request] = server.requests
    sent = json.loads(said(request).rpartition("characters): ")[2][:-1])
    assert text.startswith(sent) and text[len(sent)].isspace() and answer.files == {"f1": "cut"}
    assert f"({len(sent)} of {len(text)} characters)" in said(request)
    assert 8000 < tokens.count([request.system, request.messages]) < 16_384 - 1024


def test_a_files_tokens_go_by_its_pages_and_not_by_its_bytes(serve):
    server = serve(Say("A photo."), Say("A bill."))
    small = server.provider("openai") | {"context_window": 8192}
    heavy = replace(PHOTO, parts=[part("image/png", random.Random(1).randbytes(500_000))])
    assert ask(small, brought=[heavy]).files == {"f2": "file"}
    assert ask(small, brought=[replace(BILL, pages=10)]).files == {"f1": "text"}


@pytest.mark.parametrize(
    ("route", "size", "pages", "text", "way"),
    [
        ("bedrock", 4_600_000, 1, TEXT, "text"),
        ("openai", 300, 101, TEXT, "text"),
        ("gemini", 300, 101, TEXT, "file"),
        ("gemini", 14_100_000, 1, "", "too_large"),
    ],
)
def test_a_file_past_a_providers_limit_is_not_sent_as_a_file(serve, route, size, pages, text, way):
    server = serve(Say("A bill."))
    file = replace(BILL, parts=[part("application/pdf", bytes(size))], pages=pages, text=text)
    assert ask(server.provider(route), brought=[file]).files == {"f1": way}
    assert bool(server.requests[0].files) == (way == "file")


def test_the_same_file_brought_twice_is_sent_once(serve):
    server = serve(Say("A bill."))
    ask(server.provider("bedrock"), brought=[BILL, replace(BILL, handle="f3")])
    assert len(server.requests[0].files) == 1 and "is the same as f1" in said(server.requests[0])


def test_the_previous_questions_file_is_kept_only_if_it_is_short_and_readable(serve):
    server = serve(*[Say("Yes.")] * 3)
    assert ask(server.provider(), kept=[PHOTO]).files == {}
    ask(server.provider(), kept=[replace(BILL, pages=5)])
    ask(server.provider("ollama"), kept=[PHOTO])
    assert [request.files for request in server.requests] == [[("image/png", PNG)], [], []]
    assert "cannot see" not in said(server.requests[2])


def test_a_figure_read_in_a_picture_needs_no_second_answer_unless_the_model_saw_none(serve):
    server = serve(*[Say("It is a bill for €1,190.00.")] * 3)
    [figure] = ask(server.provider(), brought=[PHOTO]).figures
    assert (figure.origin.kind, figure.origin.source, figure.origin.basis) == ("read", "photo.png", "file")
    assert ask(server.provider("ollama"), brought=[PHOTO]).unverified == ["€1,190.00"]
