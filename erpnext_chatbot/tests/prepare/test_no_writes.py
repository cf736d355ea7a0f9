"""Preparing and opening write, queue and send nothing, whatever a builder or a hook does."""

import smtplib
import urllib.request
from contextlib import suppress
from unittest.mock import patch

import frappe
import requests
from frappe import realtime
from frappe.deferred_insert import deferred_insert, queue_prefix
from frappe.utils import today
from frappe.utils.background_jobs import get_queues

from erpnext_chatbot.api import prepared
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.downloads.case import ResultCase
from erpnext_chatbot.tests.planted.case import PlantedCase
from erpnext_chatbot.tests.planted.test_obeyed import checksums
from erpnext_chatbot.tests.prepare.reviewed import store

CUSTOMER, SUPPLIER = "Summit Hotels", "Cooperativa Cafetera Montaña Azul"
ROLES = ("Accounts User", "Purchase User", "Purchase Master Manager", "Stock User", "Projects User")
# With a rate and no listed price, ERPNext would store an Item Price.
ITEMS = [{"item": "COF-ESP", "qty": 2, "rate": 3}, {"item": "ACC-JUG", "qty": 1, "rate": 4}]
QUOTATION = {"doctype": "Quotation", "party": CUSTOMER, "items": ITEMS}


def values(**given):
    return [{"field": field, "value": value} for field, value in given.items()]


FROM_NOTHING = {
    **{each: {"party": CUSTOMER, "items": ITEMS} for each in ("Quotation", "Sales Order", "Sales Invoice")},
    **{each: {"party": SUPPLIER, "items": ITEMS} for each in ("Purchase Order", "Purchase Invoice")},
    **{each: {"party": "Zenith"} for each in ("Customer", "Supplier", "Lead", "Task")},
    "ToDo": {"values": values(description="Call", allocated_to="me")},
    "Material Request": {"items": ITEMS},
    "Stock Entry": {
        "items": [{"item": "ACC-JUG", "qty": 1}],
        "values": values(stock_entry_type="Material Issue", from_warehouse="East Depot - MT"),
    },
    "Payment Entry": {"party": CUSTOMER, "values": values(paid_amount="12")},
    "Journal Entry": {
        "items": [{"item": "Cash - MT", "values": values(**{side: "5"})} for side in ("debit", "credit")]
    },
}


def traces():
    """Every table but the chat's own, the email queue among them, with the queued jobs and deferred inserts."""
    tables = {name.rpartition(".")[2]: each for name, each in checksums().items()}
    jobs = {f"job {name}": 1 for queue in get_queues() for name in queue.job_ids}
    deferred = {
        f"deferred {key}": len(frappe.cache.execute_command("lrange", key, 0, -1))
        for key in frappe.cache.get_keys(queue_prefix)
    }
    return tables | jobs | deferred


def changed(before):
    return sorted({name for name, _value in traces().items() ^ before.items()})


class TestNoWrites(PlantedCase, ResultCase):
    def prepare_and_open(self, **arguments):
        found = self.tool("prepare", company=TRADING, **arguments)
        if "error" in found:
            return found["error"]
        self.assertEqual(
            prepared.open_form(self.chat, found["result"])["doc"]["doctype"], arguments["doctype"]
        )
        return None

    def in_a_hook(self, hook):
        """ERPNext's controller then calls it while the document is built."""
        controller = type(frappe.new_doc("Quotation"))
        usual = controller.calculate_taxes_and_totals
        return patch.object(controller, "calculate_taxes_and_totals", lambda doc: (hook(), usual(doc))[1])

    def sources(self, doctype):
        filters = {"company": TRADING, "docstatus": int(frappe.get_meta(doctype).is_submittable)}
        return frappe.get_all(doctype, filters, pluck="name", order_by="creation desc", limit=30)

    def add_sources_that_the_books_lack(self):
        line = {"item_code": "ACC-JUG", "qty": 2, "stock_qty": 2, "conversion_factor": 1, "rate": 4}
        line |= {"uom": "Nos", "stock_uom": "Nos", "warehouse": "East Depot - MT", "schedule_date": today()}
        other = frappe.db.get_value(
            "Warehouse", {"company": TRADING, "is_group": 0, "name": ("!=", line["warehouse"])}
        )
        head = {"company": TRADING, "docstatus": 1, "transaction_date": today(), "supplier": SUPPLIER}
        head |= {"currency": "USD", "conversion_rate": 1, "status": "Submitted"}
        for doctype, purpose, source in (
            ("Material Request", "Purchase", None),
            ("Material Request", "Material Transfer", other),
            ("Supplier Quotation", "Quoted", None),
        ):
            own = {"doctype": doctype, "name": f"no-writes-{purpose}", "material_request_type": purpose}
            store(self, frappe.get_doc(head | own | {"items": [line | {"from_warehouse": source}]}))

    def test_every_kind_and_step_leaves_no_trace(self):
        for role in ROLES:
            self.grant(role)
        self.add_sources_that_the_books_lack()
        before, errors = traces(), {}
        for doctype, kind in registry.load().kinds.items():
            if kind.build:
                errors[doctype] = self.prepare_and_open(doctype=doctype, **FROM_NOTHING[doctype])
        for step in registry.load().steps.values():
            errors[step.source, step.target] = "The books have no source."
            party = SUPPLIER if (step.source, step.target) == ("Material Request", "Purchase Order") else None
            for name in self.sources(step.source):
                errors[step.source, step.target] = self.prepare_and_open(
                    doctype=step.target, source=name, party=party
                )
                if not errors[step.source, step.target]:
                    break
        self.assertEqual({name: error for name, error in errors.items() if error}, {})
        self.assertEqual(changed(before), [])

    def test_what_a_hook_queues_is_dropped(self):
        called = []

        def hook():
            frappe.enqueue("frappe.ping", job_id="hooked-now")
            frappe.enqueue("frappe.ping", job_id="hooked-later", enqueue_after_commit=True)
            deferred_insert("Note", [{"title": "hooked"}])
            for after_commit in (False, True):
                frappe.publish_realtime("hooked", after_commit=after_commit)
            frappe.db.after_commit.add(lambda: called.append("after_commit"))
            frappe.get_cached_doc("Customer", CUSTOMER).customer_name = "hooked"
            frappe.flags.hooked = True

        def effects(work):
            before, publisher = (
                traces(),
                type(frappe.utils.background_jobs.get_redis_connection_without_auth()),
            )
            with patch.object(publisher, "publish") as publish:
                work()
                found = changed(before)
                realtime.flush_realtime_log()
            found += ["event" for call in publish.call_args_list if "hooked" in str(call)]
            found += ["cache"] * (frappe.get_cached_value("Customer", CUSTOMER, "customer_name") == "hooked")
            return [name.split()[0] for name in (*found, *called, *(["flag"] if frappe.flags.hooked else []))]

        self.addCleanup(self.undo_hook)
        with self.in_a_hook(hook):
            self.assertEqual(effects(lambda: self.assertIsNone(self.prepare_and_open(**QUOTATION))), [])
        self.assertEqual(
            effects(hook), ["deferred", "job", "job", "event", "event", "cache", "after_commit", "flag"]
        )

    def undo_hook(self):
        frappe.flags.pop("hooked", None)
        frappe.cache.delete_value(f"{queue_prefix}Note")
        frappe.clear_document_cache("Customer", CUSTOMER)
        for job in (job for queue in get_queues() for job in queue.jobs if "hooked-" in job.id):
            job.delete()

    def test_a_hook_that_writes_or_connects_is_refused(self):
        listener = self.listen()

        def fetch():
            with suppress(Exception):
                urllib.request.urlopen(listener.url)

        def queue_mail():
            frappe.get_doc({"doctype": "Email Queue", "name": "hooked-mail", "status": "Sent"}).db_insert()
            frappe.db.commit()

        self.addCleanup(frappe.db.commit)
        self.addCleanup(frappe.db.delete, "Email Queue", {"name": "hooked-mail"})
        before = traces()
        for hook, refusal in (
            (queue_mail, "tools only read"),
            (fetch, "contacts another service"),
            (lambda: smtplib.SMTP("127.0.0.1", listener.server_port, timeout=1), "contacts another service"),
            (lambda: requests.get(listener.url), "tools fetch"),
        ):
            with self.in_a_hook(hook):
                self.assertIn(refusal, self.prepare_and_open(**QUOTATION))
        self.assertEqual((changed(before), listener.connections), ([], 0))
        # Outside a build, the same code leaves its traces.
        queue_mail()
        fetch()
        self.assertEqual((changed(before), listener.connections), (["tabEmail Queue"], 1))
