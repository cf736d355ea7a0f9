"""Runs ERPNext with the chatbot and a sample company on this machine, until Ctrl-C."""

import argparse
import os
from contextlib import ExitStack
from typing import Any

from . import books, providers, releases, tools
from .bench import Bench
from .cache import APP, CHECKOUT, fingerprint, when_changed
from .processes import SetupError, pause, supervise
from .servers import free_port
from .site import ADMIN_PASSWORD, DATABASE, Site

USUAL_PORT = 8800


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--port", type=int, help=f"default: {USUAL_PORT}, or a free one if that is taken")
    parser.add_argument("--fresh", action="store_true", help="delete the demo site and make it again")
    releases.add_option(parser)
    options = parser.parse_args()
    release = releases.RELEASES[options.frappe]
    return supervise(lambda stack: _run(stack, release, options.port, options.fresh))


def _run(stack: ExitStack, release: releases.Release, wanted_port: int | None, fresh: bool) -> int:
    environ = dict(os.environ)
    tools.prepare_environment()
    site = Site(Bench.find(release), "demo.localhost")
    site.claim(stack)
    _port(wanted_port)
    site.start_servers(stack)
    _make_or_update(site, fresh)
    company = books.describe(site)
    model = providers.choose(environ, site.settings())
    port = _port(wanted_port)
    address = f"http://{site.name}:{port}"
    # The one worker serves the short queue first, so no question waits behind scheduled jobs.
    site.configure(host_name=address, chatbot_queue="short", **model.settings)
    children = [
        site.database.child,
        site.queue.child,
        site.cache.child,
        site.start("The worker", site.bench.command("worker"), "worker"),
        site.start_task("The scheduler", "schedule"),
        site.serve(port),
    ]
    _welcome(site, address, company, model.description)
    while True:
        pause(0.5)
        for child in children:
            if child.process.poll() is not None:
                raise child.failure("stopped")


def _make_or_update(site: Site, fresh: bool) -> None:
    complete, migrated = site.folder / "complete", site.folder / "migrated.stamp"
    app = CHECKOUT / APP
    schema = fingerprint(
        site.bench.versions, app / "ai_chatbot", app / "patches.txt", *sorted(app.glob("*.py"))
    )
    if fresh or not (complete.exists() and site.database.has(DATABASE)):
        books.fill(site)
        site.run("Turning the scheduler on", "enable-scheduler")
        migrated.write_text(fingerprint(schema))
        complete.touch()
    site.attach()
    when_changed(migrated, [schema], lambda: books.migrate(site))


def _port(wanted: int | None) -> int:
    try:
        return free_port(wanted or USUAL_PORT)
    except (OSError, OverflowError) as error:
        if wanted:
            raise SetupError(f"Port {wanted} cannot be used: {error}") from None
        return free_port()


def _welcome(site: Site, address: str, company: dict[str, Any], model: str) -> None:
    print(f"\n{'Login':25}{'Password':12}Who")
    for login in company["logins"]:
        limits = "".join(f", only {name}" for name in login["restricted_to"].values())
        print(f"{login['email']:25}{login['password']:12}{login['name']}{limits}")
    print(f"{'Administrator':25}{ADMIN_PASSWORD}\n")
    print(f"Model  {model}")
    print(f"Books  up to {company['built_on']}")
    print(f"Bench  {site.bench.path}")
    print(f"Logs   {site.logs}")
    print(f"\nOpen {address} and choose AI Chatbot in the sidebar. Ctrl-C stops the demo.", flush=True)
