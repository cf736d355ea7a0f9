import click

from erpnext_chatbot.commands.site import connected_as
from erpnext_chatbot.conversation import sessions, tool_calls


@click.command("tool")
@click.option("--user", required=True, help="Call with this user's permissions.")
@click.option("--session", "session_id", help="Use and save results in this chat.")
@click.argument("name")
@click.argument("arguments", metavar="JSON", default="{}")
def tool(user: str, session_id: str | None, name: str, arguments: str) -> None:
    """Call one tool and print exactly what the model would get, an error included.

    Without --session, a user's calls share their results with each other.
    """
    with connected_as(user, "tool", session_id):
        session_id = sessions.owned(session_id).name if session_id else sessions.of_console()
        click.echo(tool_calls.run(name, arguments, session_id).for_model)
