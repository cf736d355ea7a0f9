import json
import os

import click

from erpnext_chatbot.commands.site import connected
from erpnext_chatbot.demo.benchmark import sections


@click.command("benchmark")
@click.option(
    "--only", type=click.Choice(sections.NAMES), multiple=True, help="Run this section. Repeatable."
)
@click.option("--invoices", type=click.IntRange(200, 10**7), default=100_000, show_default=True)
@click.option("--customers", type=click.IntRange(10, 10**6), default=100_000, show_default=True)
@click.option("--repeats", type=click.IntRange(1), default=9, show_default=True, help="Timed runs of a case.")
@click.option("--clean", is_flag=True, help="Remove the benchmark's data, and measure nothing.")
@click.option("--json", "as_json", is_flag=True, help="End with the ratios and every timing as JSON.")
def benchmark(
    only: tuple[str, ...], invoices: int, customers: int, repeats: int, clean: bool, as_json: bool
) -> None:
    """Load large books into a test site, unless it has them, and time the tools on them."""
    from erpnext_chatbot.demo.benchmark import data, summary
    from erpnext_chatbot.demo.benchmark.findings import WrongAnswer
    from erpnext_chatbot.demo.books import UnsuitableSite
    from erpnext_chatbot.exceptions import ToolError

    with connected():
        chosen = {name: sections.named(name) for name in only or sections.NAMES}
        findings = {}
        try:
            if clean:
                data.remove(click.echo)
                chosen = {}
            else:
                ledgers = any(section.NEEDS_LEDGERS for section in chosen.values())
                data.load(data.Size(invoices, customers, ledgers), click.echo)
            for name, section in chosen.items():
                click.echo(f"{name} (load average {os.getloadavg()[0]:.1f})")
                findings[name] = section.run(repeats)
                click.echo("\n".join(summary.lines(findings[name])))
        except (UnsuitableSite, WrongAnswer, ToolError) as error:
            if as_json:
                click.echo(json.dumps({"error": str(error), "exc_type": type(error).__name__}))
            raise click.ClickException(str(error)) from None
        if as_json:
            click.echo(json.dumps(summary.as_object(findings)))
