import json
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp import asker, identifiers
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.timeline.events import MOST_CHARACTERS
from erpnext_chatbot.masks import index
from erpnext_chatbot.store import result_files, rows, sessions
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tests.checks.adding import FINDING, only
from erpnext_chatbot.tests.loopback import Call, Calls, Hold, Say
from erpnext_chatbot.tests.masks.case import (
    CANARIES,
    COMPANY,
    DISPLAY_NAME,
    IBAN,
    ID,
    INVOICE,
    OLD_TAX_ID,
    REMARKS,
    TAX_ID,
    MaskCase,
    leaked,
)

INVOICES = {
    "doctype": "Sales Invoice",
    "company": COMPANY,
    "fields": ["customer", "base_net_total", "tax_id", "remarks", "customer_address"],
    "filters": [{"field": "name", "op": "=", "value": INVOICE}],
}


def customer(result):
    return json.loads(result)["rows"][0][0]


class TestAllChats(MaskCase):
    def setUp(self):
        super().setUp()
        self.configure(chatbot_hide_identifiers=True)

    def test_a_record_that_the_user_is_held_to_is_named_by_its_alias(self):
        server = self.provider(Say("Hello."))
        with patch.object(asker, "held_to", return_value={"Customer": (ID,)}):
            self.ask("Hello")
        self.assertRegex(server.requests[0].system, f'Held to "Customer": "(?:{ALIAS.pattern})"')
        self.assertEqual(leaked(server.requests[0].system), set())

    def journey(self):
        self.chat = sessions.create()
        server = self.provider(
            Calls(
                Call("query", INVOICES),
                Call("analyze", {"sql": "pivot r1 on customer using sum(base_net_total)"}),
                Call("search_result", {"result": "r1", "text": "once"}),
                Call("describe", {"doctype": "Sales Invoice", "fields": "remarks tax customer"}),
                Call("find", {"text": "canary"}),
                Call("get_document", {"doctype": "Customer", "name": "Canary Tradin"}),
                Call("query", {"doctype": "Supplier", "fields": ["name"]}),
                Call("measure", {"name": "receivables", "company": COMPANY, "group_by": ["customer"]}),
                Call("run_report", {"report": "Accounts Receivable"}),
                Call("price", {"party": DISPLAY_NAME, "item": "COF-ESP"}),
                Call("measure", {"name": "customer_dashboard"}),
                Call("measure", {"name": "credit", "filters": [["customer", "=", DISPLAY_NAME]]}),
            ),
            Say("Here it is."),
            Say("That is all."),
        )
        self.ask(REMARKS, page={"view": "form", "doctype": "Sales Invoice", "name": INVOICE})
        self.ask("And summit hotels?")
        failed = ['"error"' in result for result in server.requests[1].tool_results]
        self.assertEqual(failed, [at == 5 for at in range(12)])
        return json.dumps([request.body for request in server.requests], ensure_ascii=False)

    def test_no_party_reaches_the_provider_by_a_measure_of_money(self):
        self.chat = sessions.create()
        groups = {"tax": "customer", "collections": "party", "payments": "supplier", "days_to_pay": "party"}
        calls = (
            Call("measure", {"name": name, "period": "last year", "group_by": [each]})
            for name, each in groups.items()
        )
        server = self.provider(Calls(*calls), Say("Here it is."))
        self.ask("Who pays?")
        results = server.requests[1].tool_results
        self.assertEqual([len(json.loads(result)["rows"]) > 1 for result in results], [True] * len(groups))
        sent = json.dumps([json.loads(result) for result in results], ensure_ascii=False)
        parties = [name for each in ("Customer", "Supplier") for name in frappe.get_all(each, pluck="name")]
        self.assertEqual([name for name in parties if name in sent], [])

    def test_no_party_reaches_the_provider_by_a_checks_findings(self):
        self.chat = sessions.create()
        parties = frappe.get_all("Customer", pluck="name")
        everyone = Call("analyze", {"sql": "select distinct customer from r1_invoices"})
        server = self.provider(Call("check_books", {"company": COMPANY}), everyone, Say("Here it is."))
        with only(FINDING):
            self.ask("Can I close?")
        first, second = map(json.loads, server.requests[2].tool_results)
        self.assertRegex(first["tables"][0]["sample"][0][1], ALIAS)
        sent = json.dumps([first, second], ensure_ascii=False)
        self.assertEqual([name for name in parties if name in sent], [])
        self.assertIn(self.last()["results"][0]["children"][0]["rows"][0][1], parties)

    def test_a_short_id_is_hidden_in_a_note_and_among_linked_documents(self):
        short, day = "QZ", "2001-02-03"
        self.plant("Tax Category", "Mask Test", title="Mask Test")
        self.plant("Customer", short, customer_name="Short", tax_category="Mask Test")
        self.invoice("MASK-INV-B", short, due_date=day)
        owed = {"company": COMPANY, "account": "Debtors - MT", "account_type": "Receivable", "docstatus": 1}
        owed |= {"party_type": "Customer", "party": short, "posting_date": day, "due_date": day}
        for kind, name, amount in (("Sales Invoice", "MASK-INV-B", 40), ("Payment Entry", "MASK-PAY", -75)):
            entry = owed | {"amount": amount, "amount_in_account_currency": amount}
            for side in ("voucher", "against_voucher"):
                entry |= {f"{side}_type": kind, f"{side}_no": name}
            self.plant("Payment Ledger Entry", f"mask-{name}", **entry)
        self.chat = sessions.create()
        server = self.provider(
            Calls(
                Call("measure", {"name": "overdue_receivables", "company": COMPANY, "to_date": "2001-12-31"}),
                Call("get_document", {"doctype": "Tax Category", "name": "Mask Test", "timeline": True}),
            ),
            Say("Here it is."),
        )
        self.ask("Who is late?")
        overdue, category = server.requests[1].tool_results
        self.assertEqual([f'"{short}"' in category, f"{short} has" in overdue], [False, False])
        self.assertRegex(overdue, r"Party-\w+ has USD 40.00 overdue")
        self.assertRegex(category, r'"Customer", ?"\w+-\w+"')

    def test_no_party_reaches_the_provider_and_the_user_sees_them_all(self):
        self.allow_export("Sales Invoice")
        parties = [name for each in ("Customer", "Supplier") for name in frappe.get_all(each, pluck="name")]
        sent = self.journey()
        self.assertEqual(leaked(sent), set())
        self.assertEqual([name for name in parties if name.lower() in sent.lower()], [])
        question, answer = self.poll()["messages"][:2]
        self.assertEqual(question["text"], REMARKS)
        self.assertEqual(answer["results"][0]["rows"][0][0], ID)
        self.assertEqual(leaked(self.exported("r1")), set(CANARIES))

        self.configure(chatbot_hide_identifiers=False)
        sent = self.journey()
        self.assertEqual(leaked(sent), set(CANARIES))
        self.assertGreater(sum(name in sent for name in parties), 10)

    def test_a_timeline_sends_no_identifier_whether_cut_or_past(self):
        about = {"reference_doctype": "Customer", "reference_name": ID, "comment_type": "Comment"}
        self.plant("Comment", "mask-said", content=REMARKS, **about)
        # The cut would fall inside the IBAN.
        self.plant("Comment", "mask-long", content="x" * (MOST_CHARACTERS - 12) + f" {IBAN} more", **about)
        past = json.dumps({"changed": [["tax_id", "FR40303265045", TAX_ID]]})
        self.plant("Version", "mask-saved", ref_doctype="Customer", docname=ID, data=past)

        def sent():
            self.chat = sessions.create()
            server = self.provider(
                Call("get_document", {"doctype": "Customer", "name": ID, "timeline": True}),
                Call("analyze", {"sql": "select details from r1_timeline"}),
                Say("Here it is."),
            )
            self.ask("Who changed it?")
            return " ".join(server.requests[-1].tool_results)

        hidden = sent()
        self.assertEqual(leaked(hidden), set())
        self.assertNotIn("FR40303265045", hidden)
        self.assertRegex(hidden, r"\(hidden\) → TaxID-")
        self.assertIn("x…", hidden)
        self.configure(chatbot_hide_identifiers=False)
        self.assertIn(f"FR40303265045 → {TAX_ID}", sent())

    def test_the_answer_its_marks_drafts_and_steps_have_real_names(self):
        def by_alias(result):
            where = [{"field": "customer", "op": "=", "value": customer(result).upper()}]
            return INVOICES | {"filters": where, "purpose": f"Reading {customer(result)}"}

        def reply(result):
            return (
                f"**{customer(result).lower()}** owes 4,321.50, not 77.\n\n- `{customer(result)}`: 4,321.50"
            )

        server = self.provider(Call("query", INVOICES), Call("query", by_alias), Say(reply), Say(reply))
        polls = self.watch_progress()
        answer = self.ask("Who is it for?")
        alias = customer(server.requests[-1].tool_results[-1])
        self.assertEqual(
            answer["html"].replace("&#x27;", "'").replace(' class="chatbot-figure"', ""),
            '<p><strong>Quokka &amp; O\'Zebu_77</strong> owes <span data-figure="0">4,321.50</span>,'
            ' not <mark data-figure="1">77</mark>.</p>\n<ul>\n'
            '<li><code>Quokka &amp; O\'Zebu_77</code>: <span data-figure="2">4,321.50</span></li>\n</ul>\n',
        )
        self.assertEqual(answer["figures"][0]["origin"]["row"][0], ID)
        self.assertIn(f"Reading {ID}", polls[-1]["steps"])
        self.assertNotRegex(json.dumps([answer, polls]), ALIAS)

        server.script(Say(f"{alias} owes 4,321.50."))
        again = self.ask(f"And {ID.lower()} again?")
        history = server.requests[-1].messages
        self.assertEqual((leaked(history), history[-1][1]), (set(), f"And {alias} again?"))
        self.assertEqual((again["text"], again["unverified"]), (f"{ID} owes 4,321.50.", []))

    def test_a_draft_has_real_names(self):
        alias = self.tool("query", **INVOICES)["rows"][0][0]
        hold = Hold(Say(f"It is {alias}, and nobody else is on the invoice at all."), halfway=True)
        self.provider(hold)
        drafts, poll = [], self.poll

        def watching(after=0):
            if draft := (found := poll(after))["draft"]:
                drafts.append(draft["text"])
                hold.release()
            return found

        self.poll = watching
        self.watch_progress()
        self.ask("Who?")
        self.assertIn(f"It is {ID},", drafts[0])

    def test_an_outside_assistant_gets_aliases_and_can_send_them_back(self):
        self.chat = sessions.of_console()
        found = self.tool("query", **INVOICES)
        row = dict(zip(found["columns"], found["rows"][0], strict=True))
        where = f"customer = '{row['customer']}' and tax_id = '{row['tax_id'].lower()}'"
        pivot = self.tool("analyze", sql="pivot r1 on customer using sum(base_net_total) group by tax_id")
        [column] = ALIAS.findall(" ".join(pivot["columns"]))
        outputs = [
            self.tool("run_sql", sql=f"select grand_total from `tabSales Invoice` where {where}"),
            self.tool("analyze", sql=f"select base_net_total from r1 where {where}"),
            self.tool("analyze", sql=f"select {column} from r2"),
        ]
        self.assertEqual([output["rows"] for output in outputs], [[["4321.5"]]] * 3)
        self.assertEqual(leaked(found, pivot, outputs), set())

    def test_an_alias_that_was_swept_away_is_refused_and_never_gives_an_empty_total(self):
        alias = self.tool("query", **INVOICES)["rows"][0][0]
        sql = f"select count(*) from r1 where customer = '{alias}' -- of {alias}"
        self.assertEqual(self.tool("analyze", sql=sql)["rows"], [[1]])
        result_files.remove([self.chat])
        self.assertIn("no alias of this chat", self.tool("analyze", sql=sql)["error"])
        self.tool("query", **INVOICES)
        self.assertEqual(self.tool("analyze", sql=sql)["rows"], [[1]])

    def test_a_text_is_hidden_before_it_is_cut(self):
        for at in range(55):
            self.invoice(f"MASK-CUT-{at}", ID, remarks=f"{'x' * (100 + at)} {IBAN} needle {IBAN} " * 2)
        where = [{"field": "customer", "op": "=", "value": ID}]
        found = self.tool(
            "query", **INVOICES | {"fields": ["remarks"], "filters": where, "order_by": ["name"]}
        )
        self.assertEqual((found["row_count"], "more characters" in json.dumps(found)), (56, True))
        self.assertEqual(leaked(found, self.tool("search_result", result="r1", text="needle")), set())
        rest = self.tool("analyze", sql="select substr(remarks, 111) as rest from r1 order by rest limit 3")
        self.assertEqual((rest["row_count"], leaked(rest)), (3, set()))

    def test_only_changes_are_read_after_the_first_call(self):
        self.tool("query", **INVOICES)
        self.plant("Supplier", "Bilby Freight", tax_id="IT00743110157")
        read, of_everyone = [], identifiers.of_everyone

        def counted(places, since):
            read.extend(found := list(of_everyone(places, since)))
            return found

        old = "Summit Hotels"
        self.addCleanup(self.restore, old, frappe.db.get_value("Customer", old, "modified"))
        self.restore(old, "2001-01-01")
        with patch.object(identifiers, "of_everyone", counted):
            error = self.tool("describe", doctype="bilby freight IT 0074 3110 157 summit hotels")["error"]
        self.assertIn("* * *", ALIAS.sub("*", error))
        self.assertNotIn(old, [each.value for each in read])

    def restore(self, name, modified):
        frappe.db.set_value("Customer", name, "modified", modified, update_modified=False)
        frappe.db.commit()

    def test_what_bypassed_modified_is_hidden_in_its_column_and_after_a_rebuild_everywhere(self):
        self.tool("query", **INVOICES)
        self.plant("Customer", "Dunnart Stores")
        self.restore("Dunnart Stores", "2001-01-01")
        where = [{"field": "name", "op": "=", "value": "Dunnart Stores"}]
        self.assertNotIn("Dunnart", json.dumps(self.tool("query", doctype="Customer", filters=where)))
        self.assertEqual(index.among(["Dunnart Stores"]), [])
        index.note_rename(None, "after_rename", "Dunnart Stores", "Gone Away")
        self.assertEqual(len(index.among(["gone away"])), 1)
        index.rebuild()
        found = index.among(["Gone Away, dunnart stores"])
        self.assertEqual([each.value for each in found], ["Dunnart Stores"])

    def test_a_message_with_no_model_has_real_names(self):
        answer = self.ask(f"select {OLD_TAX_ID} from `tabSales Invoice`")
        self.assertIn(OLD_TAX_ID.lower(), answer["text"].lower())

    def test_in_a_locked_chat_the_user_sees_others_but_not_the_party(self):
        self.chat = sessions.create(Party("Customer", ID))
        frappe.db.set_value("Sales Invoice", INVOICE, "remarks", f"{ID} for Summit Hotels")
        server = self.provider(
            Call("query", INVOICES | {"fields": ["remarks"]}),
            Say(lambda result: json.loads(result)["rows"][0][-1]),
        )
        answer = self.ask("The remarks?")
        self.assertEqual(ALIAS.sub("*", answer["text"]), "* for Summit Hotels")
        self.assertNotRegex(json.dumps(server.requests[-1].body), "Summit|Quokka")

    def test_a_count_of_identifiers_stays_a_figure(self):
        self.tool("query", **INVOICES)
        counted = self.tool("analyze", sql="select count(*) as tax_id, count(tax_id) as count_tax_id from r1")
        self.assertEqual(counted["rows"], [[1, 1]])

    def test_administrator_gets_aliases_too(self):
        frappe.set_user("Administrator")
        self.chat = sessions.create()
        self.addCleanup(self.remove, rows.AUDIT, session=self.chat)
        self.addCleanup(lambda: (sessions.erase([self.chat]), frappe.db.commit()))
        self.assertRegex(self.tool("query", **INVOICES)["rows"][0][0], ALIAS)

    def test_with_both_off_nothing_is_looked_up(self):
        self.configure(chatbot_hide_identifiers=False)
        server = self.provider(Call("query", INVOICES), Say("Done."))
        with patch.object(identifiers, "places", side_effect=AssertionError):
            self.assertEqual(self.ask("Who?")["status"], "done")
        self.assertNotIn("alias", server.requests[0].system)

    def test_a_series_sample_reaches_figures_past_the_first_rows(self):
        self.invoice("MASK-INV-LATE", ID)
        frappe.db.set_value("Sales Invoice", "MASK-INV-LATE", "posting_date", "2001-11-30")
        frappe.db.commit()
        found = self.tool(
            "query",
            doctype="Sales Invoice",
            company=COMPANY,
            filters=[{"field": "posting_date", "op": "=", "value": "2001"}],
            group_by=["posting_date:day"],
            aggregates=[{"fn": "count"}],
        )
        self.assertEqual(found["sample"][:2], [["2001-02-03", 1], ["2001-11-30", 1]])
