"""Alerts from Frappe's scheduler, through a worker, to a mail server and to the desk's notifications."""

import json
import os
import subprocess
import sys
import threading
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
from playwright.sync_api import expect
from running_site import wait_until

CONTROLLER = "controller@example.com"
TITLE = "Cash <i>watch</i>"
JOBS = ("erpnext_chatbot.alerts.schedule.enqueue_alerts", "frappe.email.queue.flush")
# One tick of the scheduler, as its own loop calls it.
TICK = "import sys; from frappe.utils import scheduler; scheduler.enqueue_events_for_site(sys.argv[1])"


class Smtp(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 Ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 Go on\r\n")
                lines = [each.removeprefix(b".") for each in iter(self.rfile.readline, b".\r\n")]
                self.server.inbox.append(message_from_bytes(b"".join(lines), policy=policy.default))
            self.wfile.write(b"250 OK\r\n")


@pytest.fixture
def inbox(site):
    with ThreadingTCPServer(("127.0.0.1", 0), Smtp) as server:
        server.inbox, server.daemon_threads = [], True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site.sql(
            "insert into `tabEmail Account` (name, email_id, enable_outgoing, default_outgoing, smtp_server,"
            " smtp_port, no_smtp_authentication) values ('Alerts', 'alerts@example.com', 1, 1, %s, %s, 1)",
            *server.server_address,
        )
        yield server.inbox
        server.shutdown()
    site.sql("delete from `tabEmail Account` where name = 'Alerts'")
    for table in ("Chat Pin", "Chat Pin Alert", "Notification Log", "Email Queue", "Email Queue Recipient"):
        site.sql(f"delete from `tab{table}`")


@pytest.fixture
def tick(site, worker, log_in):
    """Switch the scheduler on for the alerts' job and the mail queue, and give a function that ticks it."""

    def switch(is_on):
        path = "/api/resource/System Settings/System Settings"
        assert log_in("Administrator").request("PUT", path, json={"enable_scheduler": is_on}).ok

    def tick():
        site.sql("update `tabScheduled Job Type` set last_execution = '2001-01-01' where method in %s", JOBS)
        subprocess.run(
            [sys.executable, "-c", TICK, os.environ["CHATBOT_TEST_SITE"]], cwd=site.sites, check=True
        )

    was_on = site.sql("select 1 from tabSingles where field = 'enable_scheduler' and value = '1'")
    others = [name for (name,) in site.sql("select name from `tabScheduled Job Type` where not stopped")]
    site.sql("update `tabScheduled Job Type` set stopped = 1 where method not in %s", JOBS)
    switch(1)
    with site.configured(mute_emails=0, pause_scheduler=0, disable_scheduler=0):
        yield tick
    switch(len(was_on))
    site.sql("update `tabScheduled Job Type` set stopped = 0 where name in %s", others)


def test_the_scheduler_sends_one_email_and_one_notification(site, inbox, tick, log_in, visit, browser):
    step = {"tool": "measure", "arguments": {"name": "cash", "group_by": ["account"]}, "handle": "r1"}
    recipe = json.dumps({"steps": [step], "layout": [["table", "r1", ""]], "periods": [], "doctypes": []})
    controller = log_in(CONTROLLER)
    for channel in ("desk", "email"):
        site.sql(
            "insert into `tabChat Pin` (name, user, title, recipe) values (%s, %s, %s, %s)",
            *(channel, CONTROLLER, TITLE, recipe),
        )
        wish = {"pin": channel, "condition": "below", "value": "9000000", "channel": channel}
        reply = controller.request("POST", "/api/method/erpnext_chatbot.api.pins.set_alert", json=wish)
        assert reply.ok, reply.text
    for _run in range(2):
        site.sql("update `tabChat Pin Alert` set due_at = '2001-01-01', ran_at = null")
        # Frappe holds back mail that was queued in the last few seconds.
        site.sql("update `tabEmail Queue` set creation = '2001-01-01'")
        tick()
        site.wait_for("select 1 from `tabChat Pin Alert` having sum(ran_at is not null and not failures) = 2")
    wait_until(lambda: inbox, lambda: site.sql("select status, error from `tabEmail Queue`"))

    [(cash,)] = site.sql(
        "select sum(g.debit - g.credit) from `tabGL Entry` g join tabAccount a on a.name = g.account"
        " where a.account_type in ('Bank', 'Cash') and g.company like 'Meridian Trading%%' and not is_cancelled"
    )
    news = f"Cash and Bank is $ {cash:,.2f}, which is below $ 9,000,000.00."
    [email] = inbox
    assert (email["To"], site.sql("select count(*) from `tabEmail Queue`")) == (CONTROLLER, [(1,)])
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(email.get_body(["html"]).get_content())
        expect(page.locator("h2")).to_have_text(TITLE)
        expect(page.locator(".chatbot-news")).to_have_text(news)
        assert page.get_by_role("link", name="Open the chatbot").get_attribute("href").endswith("?pin=email")

    page = visit(CONTROLLER).open().page
    page.locator(".notifications-icon:visible, .sidebar-notification:visible").first.click()
    notification = page.locator(".notification-item:visible").filter(has_text=TITLE)
    expect(notification).to_contain_text(news)
    assert notification.get_attribute("href").endswith("/chatbot?pin=desk")
