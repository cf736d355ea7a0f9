"""Makes a document once by hand in its form and once from the chat, and compares what was saved."""

from urllib.parse import quote

from playwright.sync_api import expect

from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tests.loopback import Call, Say

# These differ between any two documents.
OWN = {"name", "creation", "modified", "parent", "posting_time", "transaction_time"}
# A form's scripts call the server, and start further calls from timers.
_SETTLE = """async () => {
    for (let quiet = 0; quiet < 4; quiet = frappe.request.ajax_count || $.active ? 0 : quiet + 1) {
        await new Promise((resolve) => setTimeout(resolve, 75));
    }
}"""


class Form:
    """One browser tab. Values are entered as a form's controls enter them, so that its scripts run."""

    def __init__(self, chat, model, client):
        self.chat, self.page, self.model, self.client = chat, chat.page, model, client
        self.saved = []
        chat.open()

    def settle(self):
        self.page.evaluate(_SETTLE)

    def new(self, doctype):
        self.page.evaluate(
            """async (doctype) => {
                await frappe.model.with_doctype(doctype);
                await frappe.set_route("Form", doctype, frappe.model.make_new_doc_and_get_name(doctype, true));
            }""",
            doctype,
        )
        return self.opened(doctype)

    def show(self, doctype, name):
        self.page.evaluate("route => frappe.set_route('Form', ...route)", [doctype, name])
        self.page.wait_for_function("name => window.cur_frm?.doc.name === name", arg=name)
        self.settle()
        return self

    def opened(self, doctype):
        """Wait for a new document of this type to be on the screen."""
        self.page.wait_for_function(
            """doctype => window.cur_frm?.doctype === doctype && cur_frm.is_new()
                && frappe.get_route()[2] === cur_frm.doc.name""",
            arg=doctype,
        )
        self.settle()
        return self

    def enter(self, **values):
        for field, value in values.items():
            self.page.evaluate("async (pair) => { await cur_frm.set_value(...pair) }", [field, value])
            self.settle()
        return self

    def enter_line(self, at, table="items", **values):
        for field, value in values.items():
            self.page.evaluate(
                """async ([table, at, field, value]) => {
                    if (!cur_frm.doc[table]?.[at]) cur_frm.fields_dict[table].grid.add_new_row();
                    const row = cur_frm.doc[table][at];
                    await frappe.model.set_value(row.doctype, row.name, field, value);
                }""",
                [table, at, field, value],
            )
            self.settle()
        return self

    def create(self, doctype, label=None):
        """Choose an entry under the open document's Create button, and accept any dialog as it is."""
        group = self.page.locator('.inner-group-button[data-label="Create"]:visible')
        group.locator("button").first.click()
        group.locator(f'[data-label="{quote(label or doctype, safe="")}"]').click()
        self.page.wait_for_function("() => cur_frm.is_new() || window.cur_dialog?.display")
        if not self.page.evaluate("cur_frm.is_new()"):
            self.page.locator(".modal.show .btn-modal-primary").click()
        return self.opened(doctype)

    def get_items_from(self, method, name):
        """Do what Get Items From does once its dialog is answered."""
        self.page.evaluate(
            "async ([method, source_name]) => { await erpnext.utils.map_current_doc({ method, source_name }) }",
            [method, name],
        )
        self.settle()
        return self

    def remove_line(self, at, table="items"):
        self.page.evaluate(
            "([table, at]) => { cur_frm.get_field(table).grid.grid_rows[at].remove() }", [table, at]
        )
        self.settle()
        return self

    def prepare(self, **arguments):
        """Have the model prepare a document in a new chat, and open it in its form."""
        self.page.evaluate("() => frappe.set_route('chatbot')")
        self.page.wait_for_url(f"**{DESK}/chatbot**")
        self.chat.new_chat()
        self.model.script(Call("prepare", arguments), Say("It is ready for you to review."))
        self.chat.ask(f"Prepare a {arguments['doctype']}")
        expect(self.chat.answers.last).to_contain_text("It is ready for you to review.")
        assert self.chat.button("Open in form").count(), self.model.requests[-1].messages[-1]
        self.chat.button("Open in form").click()
        return self.opened(arguments["doctype"])

    def save(self):
        """Press Save, and return the document as it was stored."""
        self.page.locator(".primary-action:visible").filter(has_text="Save").click()
        self.page.wait_for_function("() => !cur_frm.is_new() || $('.msgprint:visible').length")
        self.settle()
        doctype, name, is_new = self.page.evaluate("[cur_frm.doctype, cur_frm.doc.name, cur_frm.is_new()]")
        assert not is_new, self.page.locator(".msgprint:visible").all_inner_texts()
        self.page.evaluate("() => { frappe.hide_msgprint(true) }")
        self.saved.append(f"/api/resource/{doctype}/{quote(name, safe='')}")
        return self.client.request("GET", self.saved[-1]).json()["data"]

    def delete_saved(self):
        while self.saved:
            reply = self.client.request("DELETE", self.saved.pop())
            assert reply.ok, reply.text


def differences(by_hand, from_chat):
    """Return each field that differs, with both values. A blank equals a zero, as it does in a form."""
    return _differences(_with_rows_by_place(by_hand), _with_rows_by_place(from_chat))


def _with_rows_by_place(doc):
    """Put a row's place for its random name wherever another row names it, as version 16's tax details do."""
    tables = {field: rows for field, rows in doc.items() if isinstance(rows, list)}
    places = {row["name"]: f"{field}[{at}]" for field, rows in tables.items() for at, row in enumerate(rows)}
    return doc | {
        field: [{name: places.get(value, value) for name, value in row.items()} for row in rows]
        for field, rows in tables.items()
    }


def _differences(by_hand, from_chat, path=""):
    found = {}
    for field in (by_hand.keys() | from_chat.keys()) - OWN:
        one, other = by_hand.get(field) or None, from_chat.get(field) or None
        if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
            for at, rows in enumerate(zip(one, other, strict=True)):
                found |= _differences(*rows, f"{path}{field}[{at}].")
        elif one != other:
            found[f"{path}{field}"] = (one, other)
    return found


def asked(**values):
    """Return values as a request gives them."""
    return [{"field": field, "value": value} for field, value in values.items()]
