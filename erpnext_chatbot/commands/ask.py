import os
from pathlib import Path
from typing import Any

import click

from erpnext_chatbot.chats import party_chats, shown_messages
from erpnext_chatbot.commands.site import chosen_party, connected_as, continued_chat, party_option, printable
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.files import uploads
from erpnext_chatbot.refusals import AnswerPending, InvalidInput
from erpnext_chatbot.results.prepared_forms import how_to_open
from erpnext_chatbot.store import rows, sessions, texts
from erpnext_chatbot.tables.table import NUMBERS
from erpnext_chatbot.turns import answering, dispatch, file_answers, lifecycle

ROWS_SHOWN = 20
CELL_WIDTH = 60


@click.command("ask")
@click.option("--user", required=True, help="Ask with this user's permissions.")
@party_option
@click.option("--session", "session_id", help="Continue this chat.")
@click.option("--json", "as_json", is_flag=True, help="Print the message as one JSON object.")
@click.option(
    "--file",
    "paths",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Bring this file with the question, which may then be empty. Repeat it for more files.",
)
@click.argument("text", required=False)
def ask(
    user: str,
    party: str | None,
    session_id: str | None,
    as_json: bool,
    paths: tuple[Path, ...],
    text: str | None,
) -> None:
    """Answer one question in the foreground. Exits with 1 if there is no answer."""
    if text is None and not paths:
        raise click.UsageError("Missing argument 'TEXT'. Give a question, or --file.")
    text = text or ""
    with connected_as(user, "ask", session_id, as_json):
        texts.check_question(text, has_files=bool(paths))
        files = [_found(path) for path in paths]
        if session_id:
            session_id = dispatch.checked(continued_chat(session_id, party)).name
        else:
            session_id = sessions.create() if party is None else party_chats.start(chosen_party(party))
        context = _with_files(sessions.owned(session_id), files)
        seq = lifecycle.ask(session_id, text, None, answering.answer, context)
        session = sessions.owned(session_id)
        with locked_to(session.lock):
            answers = shown_messages.after(session, seq)
        if not answers:
            raise AnswerPending("A worker is already answering this question.")
        links = how_to_open(session_id, answers[0]["results"])
        choices = file_answers.choices_of(file_answers.open_results(session_id, session.last_seq + 1))
    answer = answers[0]
    if as_json:
        click.echo(rows.dump({"session_id": session_id, **answer}))
    else:
        tables = (
            [] if answer["provider"] else [_first_rows(each) for each in answer["results"] if each["rows"]]
        )
        parts = [answer["text"], *tables, *links, f"session_id: {session_id}"]
        texts_to_send = [each["text"] for each in choices if each["text"] in answer["follow_ups"]]
        parts[-1:-1] = [f'To go on, ask with --session: "{each}"' for each in texts_to_send]
        if answer["offers"]:
            parts.insert(
                1, "No alert is set. To set the one offered, open this chat in the desk and confirm it."
            )
        if answer["unverified"]:
            parts.insert(1, f"Not verified, so do not rely on: {'; '.join(answer['unverified'])}")
        click.echo(printable("\n\n".join(parts)))
    if answer["status"] != "done":
        raise SystemExit(1)


def _found(path: Path) -> Path:
    """Return where a file is. Bench runs commands in its sites folder, and PWD is where it was called."""
    found = Path(os.environ.get("PWD", "")) / path
    if not (found.is_file() and os.access(found, os.R_OK)):
        raise InvalidInput(f"There is no readable file {found}.")
    return found


def _with_files(session: sessions.Session, paths: list[Path]) -> dict[str, Any] | None:
    handles = []
    for path in paths:
        with path.open("rb") as content:
            handles.append(uploads.add(session, path.name, content).handle)
    return uploads.with_files(session, None, handles)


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
