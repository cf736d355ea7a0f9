"""The small books, and what it means for a DocType or a field to be closed."""

from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.books import records
from erpnext_chatbot.tests.gate import small_books
from erpnext_chatbot.tests.gate.case import GateCase, query
from erpnext_chatbot.tests.gate.doctypes import REGION
from erpnext_chatbot.tests.gate.rights import restriction
from erpnext_chatbot.tools import registry

NORTH = [restriction(REGION, "North")]
COUNT = [{"fn": "count"}]


def total(field):
    return [{"fn": "sum", "field": field}]


def document(doctype, name=None):
    """Its values by field name, each child table as a list of such."""
    table = registry.run("get_document", {"doctype": doctype, "name": name})
    [head] = records(table)
    children = {field: records(child) for field, child in table.children.items()}
    return {"doctype": table.source.name} | head | children


def describe(doctype, **more):
    return registry.run("describe", {"doctype": doctype, **more})


class RuleCase(GateCase):
    def setUp(self):
        small_books.fill()

    def assert_closed(self, doctype):
        for tool, more in (
            ("query", {}),
            ("query", {"aggregates": COUNT}),
            ("describe", {}),
            ("get_document", {"name": "A"}),
            ("find", {"text": "A"}),
        ):
            with self.subTest(doctype=doctype, tool=tool), self.assertRaises(NoAccess):
                registry.run(tool, {"doctype": doctype, **more})

    def assert_unusable(self, doctype, field, **more):
        for arguments in (
            {"fields": ["name", field]},
            {"filters": [{"field": field, "op": "set"}]},
            {"filters": [{"field": "name", "op": "=", "other_field": field}]},
            {"order_by": [field]},
            {"group_by": [field]},
            *(
                {"aggregates": [{"fn": fn, "field": field}]}
                for fn in ("count", "count_distinct", "sum", "max")
            ),
        ):
            with self.subTest(field=field, arguments=arguments), self.assertRaises(NoAccess):
                query(doctype, **arguments, **more)
