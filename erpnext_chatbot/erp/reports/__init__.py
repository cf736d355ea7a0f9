"""ERPNext's reports: their filters, their rows as a Table, and who may have them."""
