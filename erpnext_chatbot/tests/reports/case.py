import unittest
from decimal import Decimal
from unittest.mock import patch

import frappe

from erpnext_chatbot.tools import registry


def run(report, **filters):
    return registry.run("run_report", {"report": report, "filters": filters})


def figure(query, *values):
    return Decimal(frappe.db.sql(f"select cast(coalesce(({query}), 0) as char)", values)[0][0])


def standard_reports():
    modules = frappe.get_all("Module Def", {"app_name": ("in", ["frappe", "erpnext"])}, pluck="name")
    filters = {"is_standard": "Yes", "disabled": 0, "module": ("in", modules)}
    return frappe.get_all("Report", filters, pluck="name", order_by="name")


class ReportCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.year = frappe.db.sql("select min(year(posting_date)) from `tabGL Entry`")[0][0]

    def setUp(self):
        self.addCleanup(frappe.set_user, "Administrator")
        self.addCleanup(frappe.db.rollback)
        frappe.set_user("controller@example.com")

    def configure(self, **values):
        settings = patch.dict(frappe.local.conf, values)
        settings.start()
        self.addCleanup(settings.stop)

    def commit(self, doctype, **values):
        """Tools see committed records only."""
        user = frappe.session.user
        frappe.set_user("Administrator")
        doc = frappe.get_doc({"doctype": doctype, **values}).insert()
        frappe.db.commit()
        self.addCleanup(self._remove, doc)
        frappe.set_user(user)
        return doc

    def own_report(self, name, report_type, ref_doctype, **values):
        """Make a report that is open to every role."""
        doc = self.commit(
            "Report",
            report_name=name,
            report_type=report_type,
            ref_doctype=ref_doctype,
            is_standard="No",
            roles=[{"role": "All"}],
            **values,
        )
        return doc.name

    def user_with(self, *roles):
        user = frappe.get_doc({"doctype": "User", "name": "reports@example.com", "first_name": "Reports"})
        user.update({"email": user.name, "user_type": "System User", "roles": [{"role": r} for r in roles]})
        user.db_insert()
        for row in user.roles:
            row.parent = user.name
            row.db_insert()
        frappe.db.commit()
        self.addCleanup(self._remove, user)
        frappe.set_user(user.name)
        return user.name

    def _remove(self, doc):
        frappe.db.rollback()
        frappe.set_user("Administrator")
        frappe.db.delete(doc.doctype, {"name": doc.name})
        for table in doc.meta.get_table_fields():
            frappe.db.delete(table.options, {"parent": doc.name, "parenttype": doc.doctype})
        frappe.db.commit()
        frappe.clear_document_cache(doc.doctype, doc.name)
        if doc.doctype in ("User", "User Permission"):
            frappe.clear_cache(user=doc.get("user") or doc.name)
        elif doc.doctype in ("Property Setter", "Custom Field"):
            frappe.clear_cache(doctype=doc.get("doc_type") or doc.dt)
