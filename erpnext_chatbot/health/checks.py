"""Checks of the site and its bench. They call no provider, so a web worker can run them."""

from collections.abc import Iterable, Iterator
from importlib.metadata import PackageNotFoundError, requires, version

import frappe
from frappe import _
from frappe.utils import add_to_date
from frappe.utils.background_jobs import get_queue, get_workers
from frappe.utils.scheduler import is_schduler_process_running, is_scheduler_inactive
from packaging.requirements import Requirement
from redis import Redis, RedisError

from erpnext_chatbot import faults, settings
from erpnext_chatbot.agent import prompt
from erpnext_chatbot.erp import identifiers
from erpnext_chatbot.erp.access import secrets
from erpnext_chatbot.erp.checks import registry as checks
from erpnext_chatbot.erp.database import read_only
from erpnext_chatbot.erp.measures import registry as measures
from erpnext_chatbot.erp.prepare import registry as documents
from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.health.finding import Finding, in_site_config, on_the_server, reinstall
from erpnext_chatbot.store import rows
from erpnext_chatbot.tools import added, registry
from erpnext_chatbot.turns import dispatch

PROMPT_TOKENS = 4000
# As measured on the prompt and the built-in tools.
BYTES_A_TOKEN = 4.25


def run() -> Iterator[Finding]:
    for check in (_dependencies, _settings, _redis, _replica, _worker, _scheduler, _tools):
        name = check.__name__.lstrip("_")
        try:
            yield from check()
        except BadSetting as error:
            yield bad_setting(name, error)
        except RedisError as error:
            fix = _("Start Redis, or correct redis_cache and redis_queue in common_site_config.json.")
            hosted = _("On Frappe Cloud or another managed host, ask its support to do so.")
            yield Finding(name, _("Redis cannot be used: {0}").format(error), f"{fix}\n{hosted}")


def bad_setting(name: str, error: BadSetting) -> Finding:
    return Finding(name, str(error), in_site_config(_("Correct that key, or remove it to get its default.")))


def has_worker() -> bool:
    queue = get_queue(settings.queue())
    # A killed worker stays registered for minutes. Jobs that nobody takes give it away.
    return bool(get_workers(queue)) and (queue.is_empty() or dispatch.a_worker_is_active())


def _dependencies() -> Iterator[Finding]:
    ours = requires("erpnext_chatbot") or []
    # The app's requirements repeat Frappe's, as those were when the app was installed.
    theirs = [line for app in ("frappe", "erpnext") for line in requires(app) or []]
    if unmet := dict.fromkeys(unmet_pins([*theirs, *ours])):
        yield Finding("dependencies", "; ".join(unmet), reinstall())
    else:
        yield Finding("dependencies", _("installed packages suit Frappe, ERPNext and this app"))


def _settings() -> Iterator[Finding]:
    settings.validate()
    identifiers.places()
    yield Finding("settings", _("valid"))
    if idle := secrets.denying_nothing():
        detail = _("these name nothing on this site: {0}").format(", ".join(idle))
        fix = in_site_config(_("Correct them in chatbot_denied_doctypes or chatbot_denied_fields."))
        yield Finding("deny lists", detail, fix, warning=True)
    if unknown := documents.allowing_nothing():
        detail = _("these cannot be prepared: {0}").format(", ".join(unknown))
        fix = in_site_config(_("Correct them in chatbot_prepare_doctypes."))
        yield Finding("settings", detail, fix, warning=True)


def _redis() -> Iterator[Finding]:
    frappe.cache.ping()
    queue_redis: Redis = get_queue("default").connection
    queue_redis.ping()
    yield Finding("redis", _("cache and queue answer"))


def _replica() -> Iterator[Finding]:
    if not frappe.conf.read_from_replica:
        return
    try:
        read_only.up_to_date_replica().close()
        yield Finding("replica", _("up to date, so tools read from it"))
    except read_only.Unusable as error:
        fix = _(
            "Check replication, replica_host and replica_db_port, or ask your host's support to. "
            "Until then, tools read from the primary."
        )
        yield Finding("replica", str(error), fix)


def _worker() -> Iterator[Finding]:
    name = settings.queue()
    queue = get_queue(name)
    if has_worker():
        detail = _("{0} on queue {1}, {2} jobs waiting").format(len(get_workers(queue)), name, queue.count)
        yield Finding("worker", detail)
    else:
        detail = _("no worker is serving queue {0}, so questions get no answer").format(name)
        yield Finding("worker", detail, _start_worker(name))
    if not get_workers(get_queue("long")):
        detail = _("no worker serves it, so pin emails and the daily jobs wait")
        yield Finding("long queue", detail, _start_worker("long"), warning=True)


def _start_worker(queue: str) -> str:
    request = _("start a background worker for queue {0}").format(queue)
    return on_the_server(request, _restart_or(f"bench worker --queue {queue}"))


def _restart_or(command: str) -> str:
    return _("{0} (in production: bench restart)").format(command)


def _scheduled_job_ran_lately() -> bool:
    """Return whether a scheduled job ran lately. The scheduler's lock file misses one on another host."""
    return bool(
        frappe.db.exists("Scheduled Job Type", {"last_execution": (">", add_to_date(None, minutes=-10))})
    )


def _scheduler() -> Iterator[Finding]:
    if is_scheduler_inactive(verbose=False):
        fix = _(
            "As Administrator, open the RQ Job list and choose Actions, then Enable Scheduler. "
            "Or run: bench --site {0} enable-scheduler"
        ).format(frappe.local.site)
        keys = _("Also remove maintenance_mode, pause_scheduler and disable_scheduler from Site Config.")
        detail = _("off for this site, so no pin is emailed, and old chats and audit rows are not deleted")
        yield Finding("scheduler", detail, f"{fix}\n{keys}")
    elif not (is_schduler_process_running() or _scheduled_job_ran_lately()):
        fix = on_the_server(_("start the scheduler"), _restart_or("bench schedule"))
        detail = _("not running, so no pin is emailed, and old chats and audit rows are not deleted")
        yield Finding("scheduler", detail, fix)
    else:
        yield Finding("scheduler", _("running"))


def _tools() -> Iterator[Finding]:
    found = added.load(registry.TOOLS)
    faulty = {added.HOOK: found.problems, measures.HOOK: measures.load()[1], checks.HOOK: checks.load()[1]}
    faulty[documents.HOOK] = documents.load().problems
    for hook, problems in faulty.items():
        for path, problem in problems.items():
            fix = _(
                "Update the app that adds it, or have its developer mend it or take it out of the {0} hook."
            ).format(hook)
            yield Finding("tools", faults.without_keys(_("{0} is left out: {1}").format(path, problem)), fix)
    others = ", ".join(found.tools) or _("none")
    yield Finding("tools", _("{0} built in; added: {1}").format(len(registry.TOOLS), others))
    size = int(len((prompt.RULES + rows.dump(registry.specs())).encode()) / BYTES_A_TOKEN)
    detail = _("about {0} tokens with the tools, sent with every model call").format(f"{round(size, -2):,}")
    if size > PROMPT_TOKENS:
        fix = _("Have the tools and measures that other apps add shortened or removed, to get under {0}.")
        yield Finding("prompt", detail, fix.format(f"{PROMPT_TOKENS:,}"), warning=True)
    else:
        yield Finding("prompt", detail)


def unmet_pins(lines: Iterable[str]) -> list[str]:
    problems = []
    for pin in _in_force(lines):
        try:
            installed = version(pin.name)
        except PackageNotFoundError:
            problems.append(f"{pin.name} is not installed")
            continue
        if not pin.specifier.contains(installed, prereleases=True):
            problems.append(f"{pin.name} is {installed} but must be {pin.specifier}")
    return problems


def _in_force(lines: Iterable[str]) -> list[Requirement]:
    pins = [Requirement(line) for line in lines if line.strip() and not line.startswith("#")]
    return [pin for pin in pins if not pin.marker or pin.marker.evaluate({"extra": ""})]
