"""Payment terms."""

from erpnext_chatbot.demo.books.records import insert

NET_30 = "Net 30"
INSTALMENTS = "Three Instalments"

# Each term is a name, a percentage of the invoice and its days of credit.
TEMPLATES = {
    NET_30: (("30 Days", 100, 30),),
    INSTALMENTS: (("First Instalment", 30, 15), ("Second Instalment", 30, 45), ("Final Instalment", 40, 90)),
}


def create() -> None:
    for template, terms in TEMPLATES.items():
        rows = []
        for name, portion, days in terms:
            term = {
                "invoice_portion": portion,
                "credit_days": days,
                "due_date_based_on": "Day(s) after invoice date",
            }
            insert("Payment Term", payment_term_name=name, **term)
            rows.append({"payment_term": name, **term})
        insert(
            "Payment Terms Template",
            template_name=template,
            allocate_payment_based_on_payment_terms=len(terms) > 1,
            terms=rows,
        )
