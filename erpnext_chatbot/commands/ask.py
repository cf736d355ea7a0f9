from typing import Any

import click

from erpnext_chatbot.chats import party_chats, shown_messages
from erpnext_chatbot.commands.site import chosen_party, connected_as, continued_chat, party_option, printable
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.refusals import AnswerPending
from erpnext_chatbot.results.prepared_forms import how_to_open
from erpnext_chatbot.store import rows, sessions, texts
from erpnext_chatbot.tables.table import NUMBERS
from erpnext_chatbot.turns import answering, dispatch, lifecycle

ROWS_SHOWN = 20
CELL_WIDTH = 60


@click.command("ask")
@click.option("--user", required=True, help="Ask with this user's permissions.")
@party_option
@click.option("--session", "session_id", help="Continue this chat.")
@click.option("--json", "as_json", is_flag=True, help="Print the message as one JSON object.")
@click.argument("text")
def ask(user: str, party: str | None, session_id: str | None, as_json: bool, text: str) -> None:
    """Answer one question in the foreground. Exits with 1 if there is no answer."""
    with connected_as(user, "ask", session_id, as_json):
        texts.check_question(text)
        if session_id:
            session_id = dispatch.checked(continued_chat(session_id, party)).name
        else:
            session_id = sessions.create() if party is None else party_chats.start(chosen_party(party))
        seq = lifecycle.ask(session_id, text, None, answering.answer)
        session = sessions.owned(session_id)
        with locked_to(session.lock):
            answers = shown_messages.after(session, seq)
        if not answers:
            raise AnswerPending("A worker is already answering this question.")
        links = how_to_open(session_id, answers[0]["results"])
    answer = answers[0]
    if as_json:
        click.echo(rows.dump({"session_id": session_id, **answer}))
    else:
        tables = (
            [] if answer["provider"] else [_first_rows(each) for each in answer["results"] if each["rows"]]
        )
        parts = [answer["text"], *tables, *links, f"session_id: {session_id}"]
        if answer["offers"]:
            parts.insert(
                1, "No alert is set. To set the one offered, open this chat in the desk and confirm it."
            )
        if answer["unverified"]:
            parts.insert(1, f"Not verified, so do not rely on: {'; '.join(answer['unverified'])}")
        click.echo(printable("\n\n".join(parts)))
    if answer["status"] != "done":
        raise SystemExit(1)


def _first_rows(result: dict[str, Any]) -> str:
    columns, shown = result["columns"], result["rows"][:ROWS_SHOWN]
    headings = [f"{each['label']} ({each['unit']})" if each["unit"] else each["label"] for each in columns]
    grid = [list(map(_cell, row)) for row in (headings, *shown)]
    widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    pads = [str.rjust if each["type"] in NUMBERS else str.ljust for each in columns]
    lines = [
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)).rstrip()
        for row in grid
    ]
    if len(shown) < result["row_count"]:
        lines.append(f"The first {len(shown)} of {result['row_count']:,} rows.")
    return "\n".join(lines)


def _cell(value: Any) -> str:
    line = " ".join(("" if value is None else str(value)).split())
    return texts.one_line(printable(line), CELL_WIDTH)
