"""A supplier's bill as a Purchase Invoice, and a customer's order as a Sales Order.

`planning` turns what a file states into a plan, which keeps it. `building` makes the plan's document, and
`checks` compares the two with the books, once for the card and once more when the user opens it.
"""
