import click

from erpnext_chatbot.commands.site import chosen_party, connected_as, continued_chat, party_option
from erpnext_chatbot.results.prepared_forms import how_to_open
from erpnext_chatbot.store import sessions
from erpnext_chatbot.turns import tool_calls


@click.command("tool")
@click.option("--user", required=True, help="Call with this user's permissions.")
@party_option
@click.option("--session", "session_id", help="Use and save results in this chat.")
@click.argument("name")
@click.argument("arguments", metavar="JSON", default="{}")
def tool(user: str, party: str | None, session_id: str | None, name: str, arguments: str) -> None:
    """Call one tool and print exactly what the model would get, an error included.

    Without --session, a user's calls share their results with each other, apart for each --party.
    """
    with connected_as(user, "tool", session_id):
        if session_id:
            session_id = continued_chat(session_id, party).name
        else:
            session_id = sessions.of_console(None if party is None else chosen_party(party).party)
        output = tool_calls.run(name, arguments, session_id)
        click.echo(output.for_model)
        for line in how_to_open(session_id, [output.for_page] if output.for_page else []):
            click.echo(line, err=True)
