"""A catalog of three small tables, and running a plan over their rows."""

import unicodedata
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.analysis.sandbox import run_select
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.saved import Stream
from erpnext_chatbot.tables.sql import collation
from erpnext_chatbot.tables.sql.plan import Field
from erpnext_chatbot.tables.sql.translate import translate
from erpnext_chatbot.tables.table import Column

NOW = datetime(2026, 3, 31, 9, 30)
COLUMNS = {
    "text": "name customer customer_group status currency company territory po_no return_against parent item_code sales_order",
    "integer": "docstatus idx is_return",
    "money": "grand_total base_net_total base_grand_total total discount_amount outstanding_amount rate amount",
    "decimal": "qty conversion_rate",
    "date": "posting_date due_date po_date",
    "datetime": "creation",
}
CELLS = {
    "text": "Café",
    "integer": 1,
    "money": Decimal("10.5"),
    "decimal": 3,
    "date": date(2026, 1, 31),
    "datetime": NOW,
}
FIELDS = {
    name: Field(Column(name, name, kind), {"money": 9, "decimal": 9, "datetime": 6}.get(kind, 0))
    for kind, names in COLUMNS.items()
    for name in names.split()
}
DOCTYPES = {
    name.lower(): name
    for name in ("Customer", "Sales Invoice", "Sales Invoice Item", "GL Entry", "Customer Group")
}


@dataclass
class Stored:
    doctype: str
    fields = FIELDS
    hidden = frozenset({"secret"})
    keys = (frozenset({"name"}),)


class Catalog:
    def knows(self, name):
        return name.lower().removeprefix("tab") in DOCTYPES

    def open(self, name):
        if not self.knows(name):
            raise ToolError(f"There is no table {name}.")
        if "gl entry" in name.lower():
            raise NoAccess("GL Entry is forbidden.")
        return Stored(DOCTYPES[name.lower().removeprefix("tab")])


def plan_of(sql):
    return translate(sql, Catalog(), NOW)


def run(plan, seconds=20):
    """Each table has a row of values and a row of NULLs."""
    inputs = {}
    for scan in plan.scans:
        kinds = [field.column.type for field in scan.used.values()] or ["integer"]
        columns = [Column(f"f{at}", "", kind) for at, kind in enumerate(kinds)]
        inputs[scan.name] = Stream(columns, [[CELLS[kind] for kind in kinds], [None] * len(kinds)])
    weights = {
        char: (ord(unicodedata.normalize("NFD", char.lower())[0]),) for char in collation.alphabet("é")
    }
    return run_select(plan.sql, inputs, setup=collation.macros(weights), limits=Limits(seconds=seconds))
