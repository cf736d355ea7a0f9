"""The mappers of ERPNext that may run. On both versions, each saves, commits and queues nothing."""

from dataclasses import dataclass
from typing import Any

import frappe


@dataclass(frozen=True)
class Mapper:
    source: str
    target: str
    # A function in the module of the source's controller.
    function: str
    # The field by which the target's lines name their source, if ERPNext keeps one.
    link: str | None = None
    # The source's percentage that reaches 100 when this step has nothing left to do.
    progress: str | None = None

    @property
    def is_return(self) -> bool:
        return self.source == self.target

    @property
    def takes_one_source(self) -> bool:
        return self.is_return or self.target == "Quotation"

    def run(self, name: str, onto: Any) -> Any:
        """Map one source, onto an unsaved document if one is given. Another app's override applies."""
        module = frappe.scrub(frappe.get_meta(self.source).module)
        doctype = frappe.scrub(self.source)
        path = f"erpnext.{module}.doctype.{doctype}.{doctype}.{self.function}"
        return frappe.get_attr(frappe.override_whitelisted_method(path))(name, onto)


# Two would save in a case that never reaches them: a Quotation's party that is not yet a Customer is
# refused, and a Sales Order is not asked for its reserved stock, for which it stores a batch bundle.
MAPPERS = (
    Mapper("Lead", "Quotation", "make_quotation"),
    Mapper("Opportunity", "Quotation", "make_quotation", "prevdoc_docname"),
    Mapper("Quotation", "Sales Order", "make_sales_order", "prevdoc_docname"),
    Mapper("Quotation", "Sales Invoice", "make_sales_invoice"),
    Mapper("Sales Order", "Delivery Note", "make_delivery_note", "against_sales_order", "per_delivered"),
    Mapper("Sales Order", "Sales Invoice", "make_sales_invoice", "sales_order", "per_billed"),
    Mapper("Sales Order", "Material Request", "make_material_request", "sales_order", "per_delivered"),
    Mapper("Delivery Note", "Sales Invoice", "make_sales_invoice", "delivery_note", "per_billed"),
    Mapper("Sales Invoice", "Delivery Note", "make_delivery_note", "against_sales_invoice"),
    Mapper("Material Request", "Purchase Order", "make_purchase_order", "material_request", "per_ordered"),
    Mapper("Material Request", "Stock Entry", "make_stock_entry", "material_request", "per_ordered"),
    Mapper("Supplier Quotation", "Purchase Order", "make_purchase_order", "supplier_quotation"),
    Mapper("Purchase Order", "Purchase Receipt", "make_purchase_receipt", "purchase_order", "per_received"),
    Mapper("Purchase Order", "Purchase Invoice", "make_purchase_invoice", "purchase_order", "per_billed"),
    Mapper("Purchase Receipt", "Purchase Invoice", "make_purchase_invoice", "purchase_receipt", "per_billed"),
    Mapper("Delivery Note", "Delivery Note", "make_sales_return"),
    Mapper("Sales Invoice", "Sales Invoice", "make_sales_return"),
    Mapper("Purchase Receipt", "Purchase Receipt", "make_purchase_return"),
    Mapper("Purchase Invoice", "Purchase Invoice", "make_debit_note"),
)
