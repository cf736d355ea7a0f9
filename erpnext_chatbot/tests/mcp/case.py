import io
import json
from contextlib import redirect_stdout

from werkzeug.test import Client

from erpnext_chatbot.tests.conversation.case import ASKER, SECRET, ChatCase, apart

PATH = "/api/method/erpnext_chatbot.api.mcp.serve"
TERRITORIES = {"doctype": "Territory", "fields": ["name"]}


def message(method, **params):
    return {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}


class McpCase(ChatCase):
    def setUp(self):
        super().setUp()
        self.configure(chatbot_mcp=True)

    def send(self, body, headers=None, verb="POST", user=ASKER):
        """Through Frappe's whole WSGI stack."""
        from frappe.app import application

        usual = {
            "X-Frappe-Site-Name": self.site,
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        if user:
            usual["Authorization"] = f"token {user}:{SECRET}"
        data = body if isinstance(body, bytes) else json.dumps(body)
        options = {"method": verb, "headers": usual | (headers or {}), "data": data, "buffered": True}
        with redirect_stdout(io.StringIO()):
            return apart(Client(application).open, PATH, **options)

    def result(self, method, **params):
        reply = self.send(message(method, **params))
        self.assertEqual((reply.status_code, reply.json["id"], reply.json.get("error")), (200, 7, None))
        return reply.json["result"]

    def error(self, *args, **kwargs):
        reply = self.send(*args, **kwargs)
        return reply.status_code, reply.json["error"]["code"]

    def call(self, name, /, **arguments):
        result = self.result("tools/call", name=name, arguments=arguments)
        content = json.loads(result["content"][0]["text"])
        self.assertEqual(result["isError"], "error" in content)
        return content
