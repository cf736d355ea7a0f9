"""Values that the user may not see reach no output, error, provider or stored message."""

import json
import re

import frappe
from frappe.utils.background_jobs import get_queue

from erpnext_chatbot import jobs
from erpnext_chatbot.api import chat
from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.store import rows, sessions
from erpnext_chatbot.tests.extending.case import hooked
from erpnext_chatbot.tests.gate import rules, small_books
from erpnext_chatbot.tests.gate.case import GateCase, outcome
from erpnext_chatbot.tests.gate.doctypes import CHARGE, LINE, ORDER, PARTY, REGION, VISIT
from erpnext_chatbot.tests.gate.records import insert, insert_row
from erpnext_chatbot.tests.gate.rights import ROLE, USER, restriction, rule
from erpnext_chatbot.tests.gate.small_books import ORDERED, hidden, reader
from erpnext_chatbot.tests.loopback import Call, Calls, Loopback, Say
from erpnext_chatbot.tools import registry
from erpnext_chatbot.turns.tool_calls import BROKEN

CANARY = re.compile(r"canary|7,?777,?777|1977", re.IGNORECASE)
_FIELDS = (
    hidden(ORDER, "memo", "score", "due_date", "refunds") + hidden(LINE, "label") + hidden(PARTY, "title")
)
_HIDDEN = (ORDER, PARTY, VISIT)
# Ways to hide the records that are in the South, belong to a colleague and have 2 or 3 points.
WAYS = {
    "user permission": {"restrictions": [restriction(REGION, "North")]},
    "if owner": {"rules": [rule(doctype, if_owner=1) for doctype in _HIDDEN]},
    "permission query": {"list_hooks": dict.fromkeys(_HIDDEN, rules.listed_with_points)},
    "has_permission": {
        "form_hooks": {
            ORDER: rules.opens_with_points,
            PARTY: rules.opens_or_throws,
            VISIT: rules.opens_with_points,
        }
    },
}


def saved(name, **diff):
    insert("Version", f"gate-{name}", ref_doctype=ORDER, docname="A", data=json.dumps(diff))


def hide(text, number, day, copies):
    """Put these values in every hidden field, and in `copies` of each hidden record."""
    small_books.fill()
    for doctype in _HIDDEN:
        frappe.db.delete(doctype, {"name": ("not in", ("A", "Acme"))})
    frappe.db.delete(LINE, {"parent": ("!=", "A")})
    frappe.db.set_value(ORDER, "A", {"memo": text, "score": number, "due_date": day}, update_modified=False)
    frappe.db.set_value(LINE, {"parent": "A"}, "label", text, update_modified=False)
    frappe.db.set_value(PARTY, "Acme", "title", f"Acme {text}", update_modified=False)
    insert_row(ORDER, "A", "refunds", 1, label=text, points=number)
    secret = {"region": "South", "points": 2, "label": text, "modified": "2026-06-01"}
    # A record that the user reads may name one that they do not.
    insert(PARTY, "Birch", credit=number, joined=day, title=text, **secret)
    insert(ORDER, "B", party="Birch", region="North", label="plain", owner=USER, **ORDERED)
    insert(VISIT, "W", about_type=PARTY, about="Birch", owner=USER)
    # It fits some searches far better than Acme does.
    insert(PARTY, f"Acme {text}", **secret)
    frappe.db.delete("Version", {"ref_doctype": ORDER})
    saved(
        "mixed",
        changed=[["memo", "", text], ["label", "before", "after"]],
        added=[["lines", {"idx": 2, "label": text}]],
    )
    for copy in range(copies):
        name = f"{text} {copy}"
        saved(
            name,
            changed=[["score", 0, number], ["due_date", None, day]],
            row_changed=[
                ["lines", 0, "row", [["label", "", text]]],
                ["refunds", 0, "row", [["points", 0, number]]],
            ],
            added=[["refunds", {"idx": 2, "label": text}]],
            removed=[["refunds", {"idx": 3, "label": text}]],
        )
        insert(ORDER, f"GO-{copy}", party="Acme", **secret, **ORDERED)
        insert(PARTY, name, credit=number, joined=day, referrer="Acme", **secret)
        insert(ORDER, name, party="Acme", base_amount=number, **secret, **ORDERED | {"posting_date": day})
        insert_row(ORDER, name, "lines", 1, party=name, base_amount=number, stock_qty=number, needed_by=day)
        insert_row(ORDER, name, "charges", 1, label=text, points=number)
        insert(VISIT, name, order="A", cost=number, points=2, label=text)
        insert_row(VISIT, name, "charges", 1, region="South", label=text)
    frappe.db.commit()


def probes():
    """None holds a canary, since an error may repeat what was asked."""
    for doctype in (ORDER, PARTY, VISIT, LINE, CHARGE):
        yield "describe", {"doctype": doctype}
        yield "describe", {"doctype": doctype, "how_to": "add one"}
        yield "query", {"doctype": doctype, "fields": ["*"]}
        yield "query", {"doctype": doctype, "mine": True}
    for table in ("lines", "charges", "refunds"):
        yield "describe", {"doctype": ORDER, "table": table}
        yield "query", {"doctype": ORDER, "group_by": [f"{table}.label"]}
        yield "query", {"doctype": ORDER, "related": [{"doctype": table, "has": False}]}
    for text in ("kanary", "Acme kanary", "Acme", "Birch"):
        yield "find", {"doctype": PARTY, "text": text}
        yield "get_document", {"doctype": PARTY, "name": text}
    for name in ("A", "B", "kanary 0"):
        yield "get_document", {"doctype": ORDER, "name": name}
        yield "get_document", {"doctype": ORDER, "name": name, "timeline": True}
    for text in ("GO-3", "order GO-3"):
        yield "find", {"text": text}
    for field in (
        "name",
        "label",
        "party",
        "memo",
        "party.label",
        "party.title",
        "lines.party",
        "charges.label",
    ):
        for op, value in (("=", "kanary"), ("contains", "nar")):
            yield "query", {"doctype": ORDER, "filters": [[field, op, value]]}
        yield "query", {"doctype": ORDER, "group_by": [field], "limit": 1}
    for field in ("score", "base_amount", "party.credit", "lines.base_amount", "refunds.points"):
        yield "query", {"doctype": ORDER, "filters": [[field, ">", "5000"]]}
        yield "query", {"doctype": ORDER, "fields": ["name"], "order_by": [f"{field} desc"], "limit": 1}
        yield "query", {"doctype": ORDER, "aggregates": [{"fn": "max", "field": field}, {"fn": "count"}]}
    for field in ("about", f"about[{PARTY}].label"):
        yield "query", {"doctype": VISIT, "filters": [[field, "=", "kanary"]]}
        yield "query", {"doctype": VISIT, "group_by": [field]}
    yield "query", {"doctype": "ToDo", "filters": [["reference_name", "=", "kanary 0"]]}
    yield "query", {"doctype": PARTY, "related": [{"doctype": LINE}]}
    for field in ("posting_date", "due_date", "party.joined"):
        yield "query", {"doctype": ORDER, "group_by": [f"{field}:year"]}
    yield "query", {"doctype": ORDER, "filters": [{"field": "fee", "op": "<", "other_field": "party.credit"}]}
    yield (
        "query",
        {"doctype": PARTY, "related": [{"doctype": ORDER, "filters": [["base_amount", ">", "5000"]]}]},
    )
    yield "query", {"doctype": ORDER, "related": [{"doctype": VISIT, "filters": [["cost", ">", "5000"]]}]}


# As another app would add it.
PREPARED = Kind(ORDER, new_form.started, shown=("party", "label", "memo", "score"))


def preparing():
    for field, value in (
        *(("party", text) for text in ("Acme", "Birch", "kanary", "Acme kanary")),
        ("memo", "plain"),
    ):
        yield outcome("prepare", {"doctype": ORDER, "values": [{"field": field, "value": value}]})


def outcomes():
    return {json.dumps(probe): outcome(*probe) for probe in probes()}


class TestCanaries(GateCase):
    maxDiff = None

    def test_hidden_values_appear_in_no_output_and_change_none(self):
        for way, more in WAYS.items():
            reader(properties=_FIELDS, **more)
            hide("Canary", 7777777, "1977-07-07", copies=6)
            first = outcomes()
            hide("Zebra", -1, "2030-01-01", copies=1)
            second = outcomes()
            with self.subTest(way):
                self.assertEqual([probe for probe, text in first.items() if CANARY.search(text)], [])
                self.assertEqual({p: (first[p], second[p]) for p in first if first[p] != second[p]}, {})
                self.assertGreater(sum("Acme" in text for text in first.values()), 5)

    def test_hidden_values_change_no_prepared_document_and_no_refusal_of_one(self):
        creates = rule(ORDER, create=1, write=1)
        with hooked(chatbot_documents=[f"{__name__}.PREPARED"]):
            for way, more in WAYS.items():
                reader(properties=_FIELDS, **more | {"rules": [creates, *more.get("rules", ())]})
                hide("Canary", 7777777, "1977-07-07", copies=2)
                first = list(preparing())
                hide("Zebra", -1, "2030-01-01", copies=1)
                with self.subTest(way):
                    self.assertEqual(list(preparing()), first)
                    self.assertEqual(["'prepared'" in text for text in first], [True] + [False] * 4, first)
            reader(rules=[creates])
            hide("Canary", 7777777, "1977-07-07", copies=1)
            self.assertRegex(" ".join(preparing()), CANARY)

    def test_the_probes_find_the_canaries_when_nothing_is_hidden(self):
        reader()
        hide("Canary", 7777777, "1977-07-07", copies=1)
        showing = [json.loads(probe)[0] for probe, text in outcomes().items() if CANARY.search(text)]
        self.assertEqual(set(showing), {"find", "describe", "query", "get_document"})
        self.assertGreater(len(showing), 40)
        shown = registry.run("get_document", {"doctype": ORDER, "name": "A", "timeline": True}).children
        self.assertIn(("Changed", "Memo", "(empty) → Canary"), [row[2:] for row in shown["timeline"].rows])
        self.assertEqual([row[:2] for row in shown["linked_documents"].rows], [(VISIT, "Canary 0")])
        self.assertEqual(registry.run("find", {"text": "GO-0"})["records"], {ORDER: ["GO-0"]})

    def test_a_hidden_record_and_a_missing_one_give_the_same_error(self):
        asked = [
            ("get_document", {"doctype": ORDER, "name": "Canary 0"}),
            ("find", {"doctype": PARTY, "text": "Canary 0"}),
            *(
                ("query", {"doctype": ORDER, "filters": [[field, "=", "Canary 0"]]})
                for field in ("name", "party", "lines.party", "party.referrer")
            ),
            ("query", {"doctype": "ToDo", "filters": [["reference_name", "=", "Canary 0"]]}),
        ]
        for way, more in WAYS.items():
            reader(**more)
            hide("Canary", 1, "2026-01-01", copies=1)
            frappe.db.set_value(PARTY, "Acme", "title", "Acme")
            frappe.db.commit()
            while_hidden = [outcome(*probe) for probe in asked]
            for doctype in _HIDDEN:
                frappe.db.delete(doctype, {"name": "Canary 0"})
            frappe.db.commit()
            with self.subTest(way):
                self.assertEqual([outcome(*probe) for probe in asked], while_hidden)
                self.assertTrue(all("the user may see" in text for text in while_hidden), while_hidden)

    def test_no_canary_reaches_the_provider_or_the_stored_chat(self):
        hide("Canary", 7777777, "1977-07-07", copies=1)
        for at, (way, more) in enumerate(WAYS.items()):
            reader(roles=[ROLE, "Chatbot User"], properties=_FIELDS, **more)
            # One turn cannot make so many calls, so each way takes its share.
            calls = [Call(*probe) for probe in probes()][at :: len(WAYS)]
            for place, text in self._chat(calls).items():
                with self.subTest(way=way, place=place):
                    self.assertRegex(text, "Acme|Birch")
                    self.assertNotIn(BROKEN, text)
                    # Random IDs and times can hold four given digits.
                    self.assertNotRegex(text, r"(?i)canary|7,?777,?777|1977-")

    def _chat(self, calls):
        session = chat.create_session()["session_id"]
        self.addCleanup(self._erase, session)
        with Loopback(Calls(*calls), Say("That is all.")) as server:
            self.configure(chatbot_providers=[server.provider()])
            seq = chat.send_message(session, "Tell me about every order.")["seq"]
            jobs.answer(session, seq)
            sent = [request.body for request in server.requests]
            self.assertEqual(len(server.requests[-1].tool_results), len(calls))
        frappe.db.commit()
        shown = chat.get_new_messages(session, 0)
        self.assertEqual(shown["messages"][-1]["text"], "That is all.")
        own = frappe.get_all("DocType", {"module": "AI Chatbot", "issingle": 0}, pluck="name")
        stored = [frappe.get_all(doctype, {"owner": USER}, ["*"]) for doctype in own]
        return {"provider": str(sent), "page": str(shown), "database": str(stored)}

    def _erase(self, session):
        frappe.set_user("Administrator")
        sessions.erase([session])
        frappe.db.delete(rows.AUDIT, {"user": USER})
        frappe.db.commit()
        frappe.cache.delete_keys("rl:chatbot:")
        for queued in get_queue("default").jobs:
            if session in queued.id:
                queued.delete()
