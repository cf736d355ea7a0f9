"""New customers, suppliers and leads."""

from dataclasses import replace

from erpnext.selling.doctype.customer.customer import parse_full_name
from frappe import _

from erpnext_chatbot.erp import versions
from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.erp.prepare.plan import Plan

_STREET = {"Address": "address street address_line1 address_line2", "Postal Code": "pincode zip postal_code"}
_ADDRESS = _STREET | {"City": "city", "State": "state"}
_PERSON = {"Contact": "contact contact_person contact_name"}
_CONTACT_WORDS = words_for(
    email_id="email email_address",
    mobile_no="phone phone_no phone_number mobile mobile_number",
    default_currency="currency",
    default_price_list="price_list",
    payment_terms="terms payment_terms_template",
    tax_id="vat vat_number tax_number",
)


def _party(plan: Plan) -> Prepared:
    made = new_form.started(plan)
    if made.doc.email_id or made.doc.mobile_no:
        made.notes.append(_("Saving also makes a Contact, which holds the email address and phone number."))
    return made


def _supplier(plan: Plan) -> Prepared:
    made = _party(plan)
    if versions.SUPPLIER_FORM_COPIES_ITS_GROUP and made.doc.supplier_group:
        made.doc.get_supplier_group_details()
        new_form.enter(made.doc, plan.values)
    return made


def _lead(plan: Plan) -> Prepared:
    made = new_form.started(_with_name_placed(plan))
    made.doc.set_full_name()
    made.doc.lead_name = made.doc.lead_name or made.doc.company_name
    return made


def _with_name_placed(plan: Plan) -> Plan:
    """Move a lead's whole name, which its form works out, to the fields that a user types."""
    values = dict(plan.values)
    name = values.pop("lead_name", None)
    if not name or name == values.get("company_name"):
        return replace(plan, values=values)
    if "first_name" not in values:
        parts = dict(zip(("first_name", "middle_name", "last_name"), parse_full_name(name), strict=True))
        return replace(plan, values={field: part for field, part in parts.items() if part} | values)
    if values["first_name"] in name.split() and values.get("last_name", "") in name:
        last_name = parse_full_name(name)[2]
        return replace(plan, values=({"last_name": last_name} if last_name else {}) | values)
    # The person has another name, so this one is their firm's. If that has one too, the card says so.
    return plan if "company_name" in values else replace(plan, values=values | {"company_name": name})


KINDS = (
    Kind(
        "Customer",
        _party,
        name_field="customer_name",
        shown=("customer_name", "customer_type", "customer_group", "territory"),
        words=_CONTACT_WORDS
        | words_for(
            customer_name="name customer company_name",
            customer_type="type",
            customer_group="group",
            customer_details="notes details description",
        ),
        no_field_for=_ADDRESS | _PERSON | {"Country": "country", "Credit Limit": "credit_limit"},
    ),
    Kind(
        "Supplier",
        _supplier,
        name_field="supplier_name",
        shown=("supplier_name", "supplier_type", "supplier_group", "country"),
        words=_CONTACT_WORDS
        | words_for(
            supplier_name="name supplier company_name",
            supplier_type="type",
            supplier_group="group",
            supplier_details="notes details description",
        ),
        no_field_for=_ADDRESS | _PERSON,
    ),
    Kind(
        "Lead",
        _lead,
        name_field="lead_name",
        shown=("first_name", "last_name", "company_name", "status", "lead_owner"),
        words=words_for(
            lead_name="name full_name contact contact_name contact_person",
            company_name="company organization organisation organization_name",
            email_id="email email_address",
            phone="phone_no phone_number",
            mobile_no="mobile mobile_number",
            job_title="title designation",
            lead_owner="owner assigned_to",
        )
        | dict.fromkeys(("source", "lead_source"), versions.LEAD_SOURCE),
        no_field_for=_STREET | {"Notes": "note notes description remarks"},
    ),
)
