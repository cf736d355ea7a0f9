import re

import click

from erpnext_chatbot.commands.site import connected_as
from erpnext_chatbot.conversation import dispatch, job, messages, rows, sessions, texts, turns
from erpnext_chatbot.conversation.errors import AnswerPending

# Text from records and models must not drive the terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command("ask")
@click.option("--user", required=True, help="Ask with this user's permissions.")
@click.option("--session", "session_id", help="Continue this chat.")
@click.option("--json", "as_json", is_flag=True, help="Print the message as one JSON object.")
@click.argument("text")
def ask(user: str, session_id: str | None, as_json: bool, text: str) -> None:
    """Answer one question in the foreground. Exits with 1 if there is no answer."""
    with connected_as(user, "ask", session_id, as_json):
        texts.check_question(text)
        session_id = dispatch.checked(sessions.owned(session_id or sessions.create())).name
        seq = turns.ask(session_id, text, None, job.answer)
        answers = messages.after(sessions.owned(session_id), seq)
        if not answers:
            raise AnswerPending("A worker is already answering this question.")
    answer = answers[0]
    if as_json:
        click.echo(rows.dump({"session_id": session_id, **answer}))
    else:
        parts = [answer["text"], f"session_id: {session_id}"]
        if answer["unverified"]:
            parts.insert(1, f"Not verified, so do not rely on: {'; '.join(answer['unverified'])}")
        click.echo(CONTROL_CHARACTERS.sub("", "\n\n".join(parts)))
    if answer["status"] != "done":
        raise SystemExit(1)
