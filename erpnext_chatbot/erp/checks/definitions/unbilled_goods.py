"""Goods that have no bill, and bills that have no goods, by the dates of the documents."""

from dataclasses import dataclass
from decimal import Decimal

from frappe import _, _lt
from frappe.utils import getdate

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.goods_matching import (
    Chain,
    by_document,
    grouped,
    open_chains,
    settle,
)
from erpnext_chatbot.erp.checks.definitions.shared_reading import shared
from erpnext_chatbot.erp.checks.shared.rights import setting
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

# A smaller difference on the account is taken for rounding.
_LEAST_DIFFERENCE = 1


@dataclass
class Purchases:
    # Stock Received But Not Billed, which a company with periodic inventory does not use.
    account: str | None
    # The account's credit balance.
    balance: Decimal
    chains: list[Chain]

    @property
    def explained(self) -> Decimal:
        """Return the part of the balance that the two lists of open goods account for."""
        return sum(map(_listed_on_account, self.chains), Decimal(0))


def _listed_on_account(chain: Chain) -> Decimal:
    return chain.amount if chain.shown.is_on_account and not chain.shown.is_closed else Decimal(0)


def _counts(books: Books, alias: str, party: str) -> str:
    """Return SQL for a document that stood on the date, and is no transfer within the company."""
    return (
        f"{alias}.docstatus = 1 and {alias}.posting_date <= {books.day}"
        f" and not ({alias}.is_internal_{party} and {alias}.represents_company <=> {alias}.company)"
    )


def _first_of(*fields: str) -> str:
    return "coalesce(" + ", ".join(f"nullif({field}, '')" for field in fields) + ")"


def _entries(books: Books, account: str | None) -> str:
    on_account = sql.is_in("gl.account", [account] if account else [])
    return f"[GL Entry] gl where {on_account} and gl.is_cancelled = 0 and gl.posting_date <= {books.day}"


def _receipt_lines(books: Books, account: str | None) -> str:
    qty, is_counted = "got.qty", "not got.return_qty_from_rejected_warehouse"
    if setting(books, "Buying Settings", "set_valuation_rate_for_rejected_materials"):
        qty, is_counted = "(got.qty + got.rejected_qty)", "true"
    first = _first_of("sent.purchase_invoice_item", "sent.name", "got.purchase_invoice_item", "got.name")
    # Only stock and assets have a valuation rate. On version 16, a line's amount can include rejected goods.
    return f"""
        select nullif(got.purchase_order_item, '') order_line, {first} first_line,
            'Purchase Receipt' doctype, pr.name document, pr.posting_date day, pr.posting_time time,
            pr.supplier party, got.item_code item, pr.status = 'Closed' is_closed,
            posted.voucher_no is not null and got.valuation_rate <> 0 and not got.is_fixed_asset is_on_account,
            {qty} * got.conversion_factor qty,
            if(got.rejected_qty, round({qty} * got.base_net_rate, 2), got.base_net_amount)
                + got.amount_difference_with_purchase_invoice value
        from [Purchase Receipt] pr join [Purchase Receipt.items] got on got.parent = pr.name
        left join [Purchase Receipt.items] sent on sent.name = got.purchase_receipt_item
        left join (
            select distinct gl.voucher_no from {_entries(books, account)} and gl.voucher_type = 'Purchase Receipt'
        ) posted on posted.voucher_no = pr.name
        where {_counts(books, "pr", "supplier")} and {is_counted}"""


def _bill_lines(books: Books, account: str | None) -> str:
    on_account = sql.is_in("line.expense_account", [account] if account else [])
    first = _first_of(
        *("sent.purchase_invoice_item", "sent.name", "got.purchase_invoice_item", "got.name"),
        *("line.purchase_invoice_item", "line.name"),
    )
    # A debit note at a lower rate is an allowance, and the goods stay billed.
    # At the receipt's price, ERPNext books a change of the exchange rate as a gain or loss.
    return f"""
        select nullif(line.po_detail, ''), {first}, 'Purchase Invoice', bill.name, bill.posting_date,
            bill.posting_time, bill.supplier, line.item_code, false, coalesce({on_account}, false),
            if(bill.is_return and line.rate < billed.rate, 0, -line.qty * line.conversion_factor),
            -if(line.net_rate = got.net_rate and got.qty <> 0 and line.base_net_rate <> got.base_net_rate,
                round(got.base_net_amount * line.qty / got.qty, 2), line.base_net_amount)
        from [Purchase Invoice] bill join [Purchase Invoice.items] line on line.parent = bill.name
        left join [Purchase Invoice.items] billed on billed.name = line.purchase_invoice_item
        left join [Purchase Receipt.items] got on got.name = line.pr_detail
        left join [Purchase Receipt.items] sent on sent.name = got.purchase_receipt_item
        where {_counts(books, "bill", "supplier")} and not bill.update_stock
            and (line.po_detail > '' or line.pr_detail > '' or {on_account})"""


def _account(books: Books) -> str | None:
    ((account,),) = books.fetch(
        "select if(company.enable_perpetual_inventory, company.stock_received_but_not_billed, null)"
        " from [Company] company"
    )
    return account or None


def _purchases_on_account(books: Books) -> Purchases:
    if not _account(books):
        raise NotApplicable(_("The company does not use perpetual inventory."))
    return _purchases(books)


@shared
def _purchases(books: Books) -> Purchases:
    account = _account(books)
    chains = open_chains(books, _receipt_lines(books, account), _bill_lines(books, account))
    # A bill and a receipt that were each typed in clear the account, though neither names the other.
    stocked = [chain for chain in chains if chain.shown.is_on_account]
    for alike in grouped(stocked, lambda chain: (chain.shown.party, chain.shown.item)):
        unordered = [chain for chain in alike if not chain.shown.order_line]
        settle(alike, unordered)
        settle(unordered, alike)
    ((balance,),) = books.fetch(
        f"select {sql.exactly('coalesce(sum(gl.credit - gl.debit), 0)')} from {_entries(books, account)}"
    )
    return Purchases(account, Decimal(balance), chains)


def _money(books: Books, amount: Decimal) -> str:
    return f"{books.currency} {number_formats.amount(amount)}"


def _note_tie(books: Books, purchases: Purchases) -> None:
    if not purchases.account:
        return
    difference = round(purchases.balance - purchases.explained, 2)
    text = (
        _(
            "Stock received and not billed, less billed and not received, is {0}, which differs from {1} by {2}."
        )
        if difference
        else _("Stock received and not billed, less billed and not received, is {0}, which ties to {1}.")
    )
    books.note(
        text.format(_money(books, purchases.explained), purchases.account, _money(books, abs(difference)))
    )


def _not_closed(books: Books, chains: list[Chain]) -> list[Chain]:
    if books.to_date < getdate() and any(chain.shown.is_closed for chain in chains):
        books.note(_("Documents that are closed today are left out, whenever they were closed."))
    return [chain for chain in chains if not chain.shown.is_closed]


def _columns(books: Books, party: Column) -> list[Column]:
    return [
        Column("document", _("Document"), link_column="doctype"),
        Column("doctype", _("Document Type")),
        Column("date", _("Date"), "date"),
        party,
        books.money(_("Amount")),
    ]


def _supplier() -> Column:
    return Column("supplier", _("Supplier"), link="Supplier")


def received_not_billed(books: Books) -> Table:
    purchases = _purchases(books)
    _note_tie(books, purchases)
    chains = _not_closed(books, [chain for chain in purchases.chains if chain.amount > 0])
    other = sum((chain.amount for chain in chains if not chain.shown.is_on_account), Decimal(0))
    if other and purchases.account:
        text = _("Another {0}, such as services and assets, is not on that account.")
        books.note(text.format(_money(books, other)))
    rows = by_document((chain.shown, chain.amount) for chain in chains)
    return books.findings(_columns(books, _supplier()), rows, "records")


def billed_not_received(books: Books) -> Table:
    purchases = _purchases_on_account(books)
    _note_tie(books, purchases)
    chains = [chain for chain in purchases.chains if chain.amount < 0 and chain.shown.is_on_account]
    rows = by_document((chain.shown, -chain.amount) for chain in _not_closed(books, chains))
    return books.findings(_columns(books, _supplier()), rows, "records")


def unexplained_balance(books: Books) -> Table:
    """Return the documents that left more or less on the account than their open goods, then the rest."""
    purchases = _purchases_on_account(books)
    difference = purchases.balance - purchases.explained
    if abs(difference) < _LEAST_DIFFERENCE:
        return books.findings([], [])
    # A journal does not say which differences it wrote off, so those up to the last one count as one.
    ((last_journal,),) = books.fetch(
        f"select max(gl.posting_date) from {_entries(books, purchases.account)}"
        " and gl.voucher_type = 'Journal Entry'"
    )
    left = [
        (chain.shown, chain.on_account - _listed_on_account(chain))
        for chain in purchases.chains
        if not last_journal or chain.shown.day > last_journal
    ]
    left = [(move, amount) for move, amount in left if abs(amount) >= _LEAST_DIFFERENCE]
    rows = by_document(left)
    if rest := difference - sum(amount for _move, amount in left):
        rows.append((purchases.account, "Account", last_journal, None, rest))
    return books.findings(_columns(books, _supplier()), rows)


def delivered_not_billed(books: Books) -> Table:
    if not books.fetch(f"select 1 from [Delivery Note] dn where {_counts(books, 'dn', 'customer')} limit 1"):
        raise NotApplicable(_("The company has no delivery notes up to this date."))
    # A delivery that was made from an invoice, and from no order, is billed as of that invoice's date.
    deliveries = f"""
        select nullif(gone.so_detail, '') order_line, {_first_of("gone.dn_detail", "gone.name")} first_line,
            'Delivery Note' doctype, dn.name document, dn.posting_date day, dn.posting_time time,
            dn.customer party, gone.item_code item, dn.status = 'Closed' is_closed, false is_on_account,
            gone.qty * gone.conversion_factor qty, gone.base_net_amount value
        from [Delivery Note] dn join [Delivery Note.items] gone on gone.parent = dn.name
        left join [Sales Invoice] si on si.name = gone.against_sales_invoice and si.posting_date <= {books.day}
        where {_counts(books, "dn", "customer")} and (si.name is null or gone.so_detail > '')"""
    # A credit note undoes the billing, unless it is an allowance or was told to leave the delivery billed.
    invoices = f"""
        select nullif(line.so_detail, ''), {_first_of("gone.dn_detail", "line.dn_detail", "line.so_detail")},
            'Sales Invoice', si.name, si.posting_date, si.posting_time, si.customer, line.item_code, false, false,
            -line.qty * line.conversion_factor, -line.base_net_amount
        from [Sales Invoice] si join [Sales Invoice.items] line on line.parent = si.name
        left join [Delivery Note.items] gone on si.is_return and gone.name = line.dn_detail
        left join [Sales Invoice.items] billed on billed.name = line.sales_invoice_item
        where {_counts(books, "si", "customer")} and not si.update_stock and not si.is_debit_note
            and (line.so_detail > '' or line.dn_detail > '')
            and (not si.is_return
                or si.update_billed_amount_in_delivery_note and line.rate >= coalesce(billed.rate, 0))"""
    chains = [
        chain
        for chain in open_chains(books, deliveries, invoices)
        if chain.amount > 0 and chain.shown.first_line != chain.shown.order_line
    ]
    rows = by_document((chain.shown, chain.amount) for chain in _not_closed(books, chains))
    books.note(_("Goods count as billed by their quantity, even at a lower price."))
    columns = _columns(books, Column("customer", _("Customer"), link="Customer"))
    return books.findings(columns, rows, "records")


CHECKS = (
    Check(
        "received_not_billed",
        _lt("Received and not billed"),
        _lt("Enter the supplier's bill, or confirm that it is still to come."),
        received_not_billed,
        position=200,
    ),
    Check(
        "billed_not_received",
        _lt("Billed and not received"),
        _lt("Enter the receipt or a debit note, or confirm that the goods are on their way."),
        billed_not_received,
        position=210,
    ),
    Check(
        "unbilled_stock_account",
        _lt("Unexplained balance on Stock Received But Not Billed"),
        _lt("Write off what price differences, closed receipts or journals have left on the account."),
        unexplained_balance,
        is_netted=True,
        position=220,
    ),
    Check(
        "delivered_not_billed",
        _lt("Delivered and not billed"),
        _lt("Invoice the delivery, or close it if it will not be billed."),
        delivered_not_billed,
        position=230,
    ),
)
