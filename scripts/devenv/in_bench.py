"""Frappe's web application and scheduler, held to one site. Only the bench's Python imports this."""

import sys
import time
from collections.abc import Callable


def web(site: str) -> Callable[..., object]:
    import frappe.app

    frappe.app._site = site
    return frappe.app.application_with_statics()


def schedule(site: str) -> None:
    from frappe.utils.scheduler import enqueue_events_for_site

    while True:
        time.sleep(60)
        enqueue_events_for_site(site)


if __name__ == "__main__":
    schedule(sys.argv[1])
