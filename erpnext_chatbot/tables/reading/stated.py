"""What a bill or an order states, in its writer's own words and figures. What it does not state is None."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal


@dataclass
class StatedParty:
    name: str | None = None
    # VAT numbers, tax numbers and company registration numbers.
    tax_ids: list[str] = field(default_factory=list)


@dataclass
class StatedLine:
    description: str | None = None
    seller_code: str | None = None
    buyer_code: str | None = None
    barcode: str | None = None
    qty: Decimal | None = None
    # A UN/ECE code such as H87, or the word that is printed.
    unit: str | None = None
    # For one unit, before tax, and before the line's own allowances and charges.
    price: Decimal | None = None
    # The line's charges less its allowances.
    adjustment: Decimal | None = None
    # Before tax.
    amount: Decimal | None = None
    tax_rate: Decimal | None = None
    order_number: str | None = None


@dataclass
class StatedCharge:
    """A charge on the whole document, such as freight. An allowance is negative."""

    reason: str | None
    amount: Decimal
    tax_rate: Decimal | None = None


@dataclass
class StatedTax:
    rate: Decimal | None
    base: Decimal | None
    amount: Decimal


@dataclass
class StatedDocument:
    """Amounts keep the signs that the file gives them, so a credit note's are usually positive."""

    kind: Literal["invoice", "credit_note", "order"]
    number: str | None = None
    issued_on: date | None = None
    due_on: date | None = None
    delivery_on: date | None = None
    currency: str | None = None
    seller: StatedParty = field(default_factory=StatedParty)
    buyer: StatedParty = field(default_factory=StatedParty)
    # On a bill: the buyer's order. On a credit note, `corrects` is the number of its bill.
    order_number: str | None = None
    corrects: str | None = None
    # The IBANs or account numbers that it asks to be paid to.
    bank_accounts: list[str] = field(default_factory=list)
    lines: list[StatedLine] = field(default_factory=list)
    charges: list[StatedCharge] = field(default_factory=list)
    taxes: list[StatedTax] = field(default_factory=list)
    # The lines alone; with the charges; the tax; with the tax.
    lines_total: Decimal | None = None
    net_total: Decimal | None = None
    tax_total: Decimal | None = None
    grand_total: Decimal | None = None
    prepaid: Decimal | None = None
    rounding: Decimal | None = None
    payable: Decimal | None = None
    # False for an e-invoice, which code reads exactly.
    is_read_by_model: bool = False
