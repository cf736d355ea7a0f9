"""What a locked chat may see: the desk's view, less what rules written out for each DocType take away."""

from erpnext_chatbot.tests.gate.doctypes import CHARGE, ORDER, PARTY, VISIT
from erpnext_chatbot.tests.gate.oracle_filters import given, same
from erpnext_chatbot.tests.gate.view import Refused, View

INVOICE, JOURNAL = "Sales Invoice", "Journal Entry"
_NEUTRAL = ("Company", "Currency", "Item", "Item Group", "UOM")
_TIED = {"Customer": ("Customer", INVOICE, JOURNAL, ORDER, PARTY, VISIT), "Supplier": (JOURNAL, PARTY, VISIT)}
_PAIR = ("charges.party_type", "charges.party")
# A user must be able to read these, or the DocType is refused.
TYING = {
    ORDER: ("customer", "lines.customer", *_PAIR, "refunds.party"),
    PARTY: ("party_type", "party_name"),
    VISIT: ("about_type", "about", *_PAIR),
}
_WITHHELD = {
    ORDER: {"default_supplier"},
    VISIT: {"party", "order", "about_type", "about", "label", "cost", "points"},
    JOURNAL: {"title", "remark", "total_debit"},
    "Journal Entry Account": {"against_account"},
    "Sales Invoice Item": {"incoming_rate"},
    "Item": {"valuation_rate"},
}


class LockedView(View):
    def __init__(self, stored, party_type, party):
        super().__init__(stored)
        self.party = (party_type, party)
        unlocked = View(stored)
        self.can_read = lambda doctype: (
            doctype in (*_NEUTRAL, *_TIED[party_type])
            and unlocked.can_read(doctype)
            and all(unlocked.shows(doctype, path) for path in TYING.get(doctype, ()))
        )

    def _records(self, doctype):
        permitted = super()._records(doctype) if self.can_read(doctype) else {}
        return {name: own for name, record in permitted.items() if (own := self._own(doctype, record))}

    def _own(self, doctype, record):
        """Return as much of the record as is the party's."""
        if doctype in (JOURNAL, VISIT):
            table = "accounts" if doctype == JOURNAL else "charges"
            rows = [row for row in record[table] if (row["party_type"], row["party"]) == self.party]
            return rows and record | {table: rows}
        if doctype in _NEUTRAL:
            return record
        if doctype == PARTY:
            return (record["party_type"], record["party_name"]) == self.party and record
        named = {("Customer", record["name" if doctype == "Customer" else "customer"])}
        if doctype == ORDER:
            named |= {("Customer", row["customer"]) for row in record["lines"] if row["customer"]}
            named |= {
                (row["party_type"], row["party"])
                for row in record["charges"] + record["refunds"]
                if row["party"] and row["party_type"] in ("Customer", "Supplier")
            }
        return named == {self.party} and record

    def field(self, doctype, path):
        field = super().field(doctype, path)
        if any(step.fieldname in _WITHHELD.get(step.parent, ()) for step in field.steps):
            raise Refused("NoAccess")
        return field

    def offers(self, doctype):
        return super().offers(doctype) if doctype in _NEUTRAL else []

    def error_for_unknown(self, doctype):
        return "NoAccess" if doctype in _TIED["Customer"] else "ToolError"

    def check_filter(self, field, item, passes):
        holder = field.root if field.holder == CHARGE else field.holder
        party_type, party = self.party
        ours = {
            ("Customer", "name"): party,
            (INVOICE, "customer"): party,
            ("Journal Entry Account", "party"): party,
            (ORDER, "customer"): party,
            (PARTY, "party_name"): party,
            (PARTY, "party_type"): party_type,
            (VISIT, "party"): party,
            (VISIT, "party_type"): party_type,
        }.get((holder, field.name))
        listed = {same(text) for text in given(item)}
        if not ours or not listed:
            return
        names_others = item["op"] in ("=", "in", "exactly") and "" not in listed and listed != {same(ours)}
        if names_others or not passes(ours):
            raise Refused("NoAccess")
