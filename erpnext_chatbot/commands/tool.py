import click

from erpnext_chatbot.commands.site import connected_as
from erpnext_chatbot.conversation import tool_calls


@click.command("tool")
@click.option("--user", required=True, help="Call with this user's permissions.")
@click.argument("name")
@click.argument("arguments", metavar="JSON", default="{}")
def tool(user: str, name: str, arguments: str) -> None:
    """Call one tool and print exactly what the model would get, an error included."""
    with connected_as(user, "tool"):
        click.echo(tool_calls.run(name, arguments, "r1").for_model)
