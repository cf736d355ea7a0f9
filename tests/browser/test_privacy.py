import json

import pytest
from playwright.sync_api import expect
from running_site import BUYER, CHAT_API, SYSTEM_MANAGER, Client

from erpnext_chatbot.erp.versions import MAJOR
from erpnext_chatbot.tests.loopback import Say

QUESTION = "Canary question"
ANSWER = "Canary answer"
MISSING = "00000000-0000-4000-8000-000000000000"


@pytest.fixture
def session_id(site, sales, worker, model):
    model.script(Say(ANSWER))
    session_id = sales.call("create_session")["session_id"]
    sales.call("send_message", session_id=session_id, message=QUESTION)
    site.wait_for("select 1 from `tabChat Session Message` where text = %s", ANSWER)
    return session_id


def routes(doctype, name, field):
    """Frappe's general ways to read a record's `field`, each as a path and its query."""
    record = {"doctype": doctype, "name": name}
    listing = {
        "doctype": doctype,
        "fields": json.dumps(["name", field]),
        "filters": json.dumps({"name": name}),
    }
    search = {"doctype": doctype, "txt": name, "filter_fields": json.dumps([field])}
    link_check, fetched = (
        ("validate_link", "fields") if MAJOR == 15 else ("validate_link_and_fetch", "fields_to_fetch")
    )
    methods = [
        ("frappe.client.get", record),
        ("frappe.client.get_list", listing),
        ("frappe.client.get_value", {"doctype": doctype, "fieldname": field, "filters": listing["filters"]}),
        (f"frappe.client.{link_check}", {"doctype": doctype, "docname": name, fetched: json.dumps([field])}),
        ("frappe.desk.form.load.getdoc", record),
        ("frappe.desk.reportview.get", listing),
        ("frappe.desk.reportview.get_list", listing),
        ("frappe.desk.reportview.export_query", listing | {"file_format_type": "CSV"}),
        ("frappe.desk.search.search_widget", search),
        ("frappe.www.printview.get_html_and_style", {"doc": doctype, "name": name}),
        (
            "frappe.core.doctype.data_export.exporter.export_data",
            {"doctype": doctype, "with_data": 1, "file_type": "CSV", "filters": listing["filters"]},
        ),
    ]
    return [
        (f"/api/resource/{doctype}", {"fields": listing["fields"], "filters": listing["filters"]}),
        (f"/api/resource/{doctype}/{name}", {}),
        (f"/api/v2/document/{doctype}", {"fields": listing["fields"], "filters": listing["filters"]}),
        (f"/api/v2/document/{doctype}/{name}", {}),
        ("/printview", record),
        *((f"/api/method/{method}", query) for method, query in methods),
    ]


def showing(client, text, *record):
    return [path for path, query in routes(*record) if text in client.request("GET", path, params=query).text]


def test_every_route_tried_here_does_show_a_permitted_record(site, log_in):
    [(name, customer)] = site.sql(
        "select name, customer from `tabSales Order` where customer regexp '^[a-zA-Z ]+$' order by name limit 1"
    )
    record = ("Sales Order", name, "customer")
    assert showing(log_in("Administrator"), customer, *record) == [path for path, _ in routes(*record)]


@pytest.mark.parametrize("user", [BUYER, SYSTEM_MANAGER, "Administrator", "Guest"])
def test_no_general_route_shows_another_users_chat(site, log_in, session_id, user):
    other = Client(site.url, "Guest") if user == "Guest" else log_in(user)
    [(message,)] = site.sql("select name from `tabChat Session Message` where text = %s", ANSWER)
    [(audit_row,)] = site.sql("select name from `tabChat Audit Log` where arguments = %s", QUESTION)

    assert showing(other, QUESTION, "Chat Session", session_id, "title") == []
    assert showing(other, ANSWER, "Chat Session Message", message, "text") == []
    if user in (BUYER, "Guest"):
        assert showing(other, QUESTION, "Chat Audit Log", audit_row, "arguments") == []
    for method, query in [
        ("frappe.utils.global_search.search", {"text": "Canary"}),
        ("frappe.desk.search.search_link", {"doctype": "Chat Session", "txt": ""}),
        ("erpnext_chatbot.api.chat.list_sessions", {}),
    ]:
        found = other.request("GET", f"/api/method/{method}", params=query).text
        assert QUESTION not in found and session_id not in found


@pytest.mark.parametrize("user", [BUYER, SYSTEM_MANAGER])
def test_another_users_chat_is_a_missing_one_and_cannot_be_changed(sales, log_in, session_id, user):
    other = log_in(user)
    before = sales.call("get_new_messages", session_id=session_id), sales.call("list_sessions")

    def refusal(method, session_id):
        reply = other.post(method, session_id=session_id, message="Mine now", title="Mine now")
        return reply.status_code, reply.json()["exc_type"], reply.json()["_server_messages"]

    for method in ("get_new_messages", "send_message", "rename_session", "cancel", "delete_session"):
        foreign = refusal(method, session_id)
        assert foreign[:2] == (404, "ChatNotFound")
        assert json.loads(json.loads(foreign[2])[0])["message"] in refusal(method, MISSING)[2]
    for root in ("/api/resource", "/api/v2/document"):
        for verb in ("PUT", "DELETE"):
            assert (
                other.request(verb, f"{root}/Chat Session/{session_id}", json={"user": user}).status_code
                == 403
            )

    assert (sales.call("get_new_messages", session_id=session_id), sales.call("list_sessions")) == before


def test_a_guest_cannot_use_the_api(site, session_id):
    reply = Client(site.url, "Guest").request(
        "POST", f"{CHAT_API}.get_new_messages", json={"session_id": session_id}
    )
    assert reply.status_code == 403


def test_a_chats_address_shows_nothing_to_another_user(visit, session_id):
    chat = visit(BUYER).open(session_id)

    expect(chat.standing).to_contain_text("This chat does not exist")
    expect(chat.list).to_contain_text("Your chats will appear here")
    assert "Canary" not in chat.page.content()
