"""Renders an answer as HTML, adding only marks on its figures and slots for its results and offers."""

import json
from collections import defaultdict
from dataclasses import asdict
from html import escape
from typing import Any

from markdown_it.token import Token

from erpnext_chatbot.agent.figures import placements, prose

_WRAPPERS = {"text": "{}", "code_inline": "<code>{}</code>"}
_CODE_BLOCK = "<pre><code>{}</code></pre>\n"


def html(text: str, figures: list[dict[str, Any]]) -> str:
    """Return the HTML. Each mark's `data-figure` indexes `figures`; emphasis can split a figure's mark."""
    tokens, blocks = prose.parse(text)
    by_block = defaultdict(list)
    for index, figure in enumerate(figures):
        by_block[figure["block"]].append((index, figure))
    for at, block in enumerate(blocks):
        start = 0
        for piece in block.pieces if at in by_block else []:
            length = len(prose.text_of(piece))
            if piece.content:
                _mark(piece, start, by_block[at])
            start += length
    _make_slots(tokens, placements.offers(text))
    return prose.MARKDOWN.renderer.render(tokens, prose.MARKDOWN.options, {})


def _make_slots(tokens: list[Token], offers: list[placements.Offer]) -> None:
    for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if opening.type == "paragraph_open" and (placement := placements.read(inline.content)):
            opening.tag = closing.tag = "div"
            inline.children = []
            if isinstance(placement, placements.Offer) and placement in offers:
                opening.attrSet("data-offer", offers.index(placement))
            else:
                opening.attrSet("data-placement", json.dumps(asdict(placement)))


def _mark(piece: Token, offset: int, figures: list[tuple[int, dict[str, Any]]]) -> None:
    text, done, parts = piece.content, 0, []
    for index, figure in figures:
        start = max(figure["start"] - offset, done)
        end = min(figure["start"] + len(figure["text"]) - offset, len(text))
        if start < end:
            tag = "span" if figure["origin"] else "mark"
            opening = f'<{tag} class="chatbot-figure" data-figure="{index}">'
            parts += [escape(text[done:start]), opening, escape(text[start:end]), f"</{tag}>"]
            done = end
    piece.content = _WRAPPERS.get(piece.type, _CODE_BLOCK).format("".join(parts) + escape(text[done:]))
    piece.type = "html_inline"
