import json
import os

import click

from erpnext_chatbot.benchmark import sections
from erpnext_chatbot.commands.site import connected, failing_on


@click.command("benchmark")
@click.option(
    "--only", type=click.Choice(sections.NAMES), multiple=True, help="Run this section. Repeatable."
)
@click.option("--invoices", type=click.IntRange(200, 10**7), default=100_000, show_default=True)
@click.option("--customers", type=click.IntRange(10, 10**6), default=100_000, show_default=True)
@click.option("--repeats", type=click.IntRange(1), default=9, show_default=True, help="Timed runs of a case.")
@click.option(
    "--users", type=click.IntRange(1, 100), default=25, show_default=True, help="Size of the crowd."
)
@click.option("--turns", type=click.IntRange(4), default=1000, show_default=True, help="Length of the soak.")
@click.option(
    "--lines",
    type=click.IntRange(1, 200),
    default=200,
    show_default=True,
    help="Length of a prepared document.",
)
@click.option("--clean", is_flag=True, help="Remove the benchmark's data, and measure nothing.")
@click.option("--json", "as_json", is_flag=True, help="End with the ratios and every timing as JSON.")
def benchmark(
    only: tuple[str, ...],
    invoices: int,
    customers: int,
    repeats: int,
    users: int,
    turns: int,
    lines: int,
    clean: bool,
    as_json: bool,
) -> None:
    """Time the tools on large books, loading them into a test site if need be, and whole turns on workers."""
    from erpnext_chatbot.benchmark import data
    from erpnext_chatbot.benchmark.findings import WrongAnswer, as_lines, as_object
    from erpnext_chatbot.benchmark.rig.bench import Stuck
    from erpnext_chatbot.demo.books import UnsuitableSite
    from erpnext_chatbot.exceptions import ToolError

    with connected():
        chosen = {name: sections.named(name) for name in only or sections.NAMES}
        findings = {}
        with failing_on(UnsuitableSite, Stuck, WrongAnswer, ToolError, as_json=as_json):
            if clean:
                data.remove(click.echo)
                chosen = {}
            elif on_large_books := [
                section for name, section in chosen.items() if name not in sections.ON_DEMO_BOOKS
            ]:
                ledgers = any(section.NEEDS_LEDGERS for section in on_large_books)
                data.load(data.Size(invoices, customers, ledgers), click.echo)
            else:
                data.load_demo_books(click.echo)
            for name, section in chosen.items():
                click.echo(f"{name} (load average {os.getloadavg()[0]:.1f})")
                sizes = {"turns": (users, turns), "prepare": (lines,)}.get(name, ())
                findings[name] = section.run(repeats, *sizes)
                click.echo("\n".join(as_lines(findings[name])))
        if as_json:
            click.echo(json.dumps(as_object(findings)))
