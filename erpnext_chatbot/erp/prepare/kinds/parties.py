"""New customers, suppliers and leads."""

from erpnext.selling.doctype.customer.customer import parse_full_name
from frappe import _

from erpnext_chatbot.erp import versions
from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.erp.prepare.plan import Plan

_STREET = {"Address": "address street address_line1 address_line2", "Postal Code": "pincode zip postal_code"}
_ADDRESS = _STREET | {"City": "city", "State": "state"}
_PERSON = {"Contact": "contact contact_person contact_name first_name last_name"}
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
    made = new_form.started(plan)
    doc, name = made.doc, plan.values.get("lead_name")
    # The form works out the whole name, so one that was asked for goes to the fields that a user types.
    if name and name != doc.company_name:
        parts = dict(zip(("first_name", "middle_name", "last_name"), parse_full_name(name), strict=True))
        if doc.first_name in (None, parts["first_name"]):
            doc.update({field: doc.get(field) or part for field, part in parts.items()})
        elif not doc.company_name:
            doc.company_name = name
    if name and name == doc.company_name:
        made.moved["lead_name"] = "company_name"
    doc.set_full_name()
    return made


KINDS = (
    Kind(
        "Customer",
        _party,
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
