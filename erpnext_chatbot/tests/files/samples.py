"""Writes small e-invoices, PDFs and pictures for tests. It needs no Frappe.

    ubl([Line("Bolt", 4, "2.50", seller_code="B-1")], seller="Acme", charges={"Freight": 5}, tax_rate=19)

The totals are worked out from the lines. To state another, name it: `grand_total="99.00"`.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from xml.sax.saxutils import escape

Number = Decimal | int | float | str
Day = date | str


@dataclass
class Line:
    description: str
    qty: Number = 1
    # For `per` units.
    price: Number = 0
    seller_code: str | None = None
    buyer_code: str | None = None
    barcode: str | None = None
    unit: str = "H87"
    per: Number | None = None
    allowance: Number | None = None
    amount: Number | None = None
    tax_rate: Number | None = None

    @property
    def stated_amount(self) -> Decimal:
        if self.amount is not None:
            return _exact(self.amount)
        return _cents(_exact(self.qty) * _exact(self.price) / _exact(self.per or 1) - _exact(self.allowance))


LINES = (Line("Bolt", 4, "2.50", seller_code="B-1"), Line("Nut", 10, "0.35", seller_code="N-1"))


@dataclass
class Paper:
    """The arguments of `ubl` and `cii`."""

    lines: Sequence[Line] = LINES
    # Or credit_note, or order.
    kind: str = "invoice"
    number: str = "INV-1001"
    issued_on: Day = "2026-01-15"
    due_on: Day | None = None
    delivery_on: Day | None = None
    currency: str = "EUR"
    seller: str = "Example Fasteners"
    seller_tax_id: str | None = None
    buyer: str = "Example Workshop"
    buyer_tax_id: str | None = None
    order_number: str | None = None
    corrects: str | None = None
    iban: str | None = None
    # Amounts by their reasons. An allowance is negative.
    charges: Mapping[str, Number] = field(default_factory=dict)
    # For the charges, and for the lines that have no rate of their own.
    tax_rate: Number = 0
    prepaid: Number | None = None
    rounding: Number | None = None
    lines_total: Number | None = None
    net_total: Number | None = None
    tax_total: Number | None = None
    grand_total: Number | None = None
    payable: Number | None = None

    def __post_init__(self) -> None:
        self._unless_stated("lines_total", *(line.stated_amount for line in self.lines))
        self._unless_stated("net_total", self.lines_total, *self.charges.values())
        self._unless_stated("tax_total", *(tax for _rate, _base, tax in self.taxes()))
        self._unless_stated("grand_total", self.net_total, self.tax_total)
        self._unless_stated("payable", self.grand_total, -_exact(self.prepaid), self.rounding)

    def rate_of(self, line: Line) -> Decimal:
        return _exact(self.tax_rate if line.tax_rate is None else line.tax_rate)

    def taxes(self) -> list[tuple[Decimal, Decimal, Decimal]]:
        taxed = [(self.rate_of(line), line.stated_amount) for line in self.lines]
        taxed += [(_exact(self.tax_rate), _exact(amount)) for amount in self.charges.values()]
        bases: dict[Decimal, Decimal] = {}
        for rate, amount in taxed:
            bases[rate] = bases.get(rate, Decimal()) + amount
        return [(rate, base, _cents(base * rate / 100)) for rate, base in bases.items()]

    def _unless_stated(self, total: str, *parts: Number | None) -> None:
        if getattr(self, total) is None:
            setattr(self, total, _cents(sum(map(_exact, parts), Decimal())))


def ubl(lines: Sequence[Line] = LINES, **stated) -> bytes:
    """Return a UBL Invoice, CreditNote or Order. `Paper` lists the arguments."""
    paper = Paper(lines, **stated)
    root, line_path, quantity, code = {
        "invoice": ("Invoice", "cac:InvoiceLine", "InvoicedQuantity", 380),
        "credit_note": ("CreditNote", "cac:CreditNoteLine", "CreditedQuantity", 381),
        "order": ("Order", "cac:OrderLine/cac:LineItem", "Quantity", 220),
    }[paper.kind]
    is_order = paper.kind == "order"

    def money(name, amount):
        return _value(f"cbc:{name}", amount, currencyID=paper.currency)

    def party(role, name, tax_id):
        return _group(
            f"cac:{role}/cac:Party",
            _value("cac:PartyTaxScheme/cbc:CompanyID", tax_id),
            _value("cac:PartyLegalEntity/cbc:RegistrationName", name),
        )

    def charge(reason, amount, rate=None):
        return _group(
            "cac:AllowanceCharge",
            _value("cbc:ChargeIndicator", "true" if amount > 0 else "false"),
            _value("cbc:AllowanceChargeReason", reason),
            money("Amount", abs(amount)),
            _value("cac:TaxCategory/cbc:Percent", rate),
        )

    def line(number, each):
        return _group(
            line_path,
            _value("cbc:ID", number),
            _value(f"cbc:{quantity}", each.qty, unitCode=each.unit),
            money("LineExtensionAmount", each.stated_amount),
            charge("Discount", -_exact(each.allowance)) if each.allowance else "",
            _group(
                "cac:Item",
                _value("cbc:Name", each.description),
                _value("cac:BuyersItemIdentification/cbc:ID", each.buyer_code),
                _value("cac:SellersItemIdentification/cbc:ID", each.seller_code),
                _value("cac:StandardItemIdentification/cbc:ID", each.barcode, schemeID="0160"),
                _value("cac:ClassifiedTaxCategory/cbc:Percent", paper.rate_of(each)),
            ),
            _group("cac:Price", money("PriceAmount", each.price), _value("cbc:BaseQuantity", each.per)),
        )

    def tax(rate, base, amount):
        percent = _value("cac:TaxCategory/cbc:Percent", rate)
        return _group("cac:TaxSubtotal", money("TaxableAmount", base), money("TaxAmount", amount), percent)

    delivery = "cac:RequestedDeliveryPeriod/cbc:EndDate" if is_order else "cbc:ActualDeliveryDate"
    schema = "urn:oasis:names:specification:ubl:schema:xsd:"
    return _document(
        root,
        f'xmlns="{schema}{root}-2" xmlns:cac="{schema}CommonAggregateComponents-2" '
        f'xmlns:cbc="{schema}CommonBasicComponents-2"',
        _value("cbc:ID", paper.number),
        _value("cbc:IssueDate", paper.issued_on),
        _value("cbc:DueDate", paper.due_on),
        _value(f"cbc:{root}TypeCode", code),
        _value("cbc:DocumentCurrencyCode", paper.currency),
        _value("cac:OrderReference/cbc:ID", paper.order_number),
        _value("cac:BillingReference/cac:InvoiceDocumentReference/cbc:ID", paper.corrects),
        party(
            "SellerSupplierParty" if is_order else "AccountingSupplierParty",
            paper.seller,
            paper.seller_tax_id,
        ),
        party(
            "BuyerCustomerParty" if is_order else "AccountingCustomerParty", paper.buyer, paper.buyer_tax_id
        ),
        _value(f"cac:Delivery/{delivery}", paper.delivery_on),
        _value("cac:PaymentMeans/cac:PayeeFinancialAccount/cbc:ID", paper.iban),
        *(charge(reason, _exact(amount), paper.tax_rate) for reason, amount in paper.charges.items()),
        _group("cac:TaxTotal", money("TaxAmount", paper.tax_total), *(tax(*each) for each in paper.taxes())),
        _group(
            "cac:AnticipatedMonetaryTotal" if is_order else "cac:LegalMonetaryTotal",
            money("LineExtensionAmount", paper.lines_total),
            money("TaxExclusiveAmount", paper.net_total),
            money("TaxInclusiveAmount", paper.grand_total),
            money("PrepaidAmount", paper.prepaid),
            money("PayableRoundingAmount", paper.rounding),
            money("PayableAmount", paper.payable),
        ),
        *(line(*each) for each in enumerate(paper.lines, 1)),
    )


def cii(lines: Sequence[Line] = LINES, **stated) -> bytes:
    """Return a Factur-X invoice or credit note, or an Order-X order. `Paper` lists the arguments."""
    paper = Paper(lines, **stated)
    is_order = paper.kind == "order"

    def day(path, value):
        return _value(f"{path}/udt:DateTimeString", value and str(value).replace("-", ""), format="102")

    def party(role, name, tax_id):
        registration = _value("SpecifiedTaxRegistration/ID", tax_id, schemeID="VA")
        return _group(f"{role}TradeParty", _value("Name", name), registration)

    def charge(reason, amount, rate=None):
        return _group(
            "SpecifiedTradeAllowanceCharge",
            _value("ChargeIndicator/udt:Indicator", "true" if amount > 0 else "false"),
            _value("ActualAmount", abs(amount)),
            _value("Reason", reason),
            _value("CategoryTradeTax/RateApplicablePercent", rate),
        )

    def line(number, each):
        quantity = "RequestedQuantity" if is_order else "BilledQuantity"
        return _group(
            "IncludedSupplyChainTradeLineItem",
            _value("AssociatedDocumentLineDocument/LineID", number),
            _group(
                "SpecifiedTradeProduct",
                _value("GlobalID", each.barcode, schemeID="0160"),
                _value("SellerAssignedID", each.seller_code),
                _value("BuyerAssignedID", each.buyer_code),
                _value("Name", each.description),
            ),
            _group(
                "SpecifiedLineTradeAgreement/NetPriceProductTradePrice",
                _value("ChargeAmount", each.price),
                _value("BasisQuantity", each.per),
            ),
            _value(f"SpecifiedLineTradeDelivery/{quantity}", each.qty, unitCode=each.unit),
            _group(
                "SpecifiedLineTradeSettlement",
                _value("ApplicableTradeTax/RateApplicablePercent", paper.rate_of(each)),
                charge("Discount", -_exact(each.allowance)) if each.allowance else "",
                _value("SpecifiedTradeSettlementLineMonetarySummation/LineTotalAmount", each.stated_amount),
            ),
        )

    def tax(rate, base, amount):
        figures = {"CalculatedAmount": amount, "BasisAmount": base, "RateApplicablePercent": rate}
        return _group("ApplicableTradeTax", *(_value(*each) for each in figures.items()))

    agreement = _group(
        "ApplicableHeaderTradeAgreement",
        party("Seller", paper.seller, paper.seller_tax_id),
        party("Buyer", paper.buyer, paper.buyer_tax_id),
        _value("BuyerOrderReferencedDocument/IssuerAssignedID", paper.order_number),
    )
    event = "RequestedDeliverySupplyChainEvent" if is_order else "ActualDeliverySupplyChainEvent"
    settlement = _group(
        "ApplicableHeaderTradeSettlement",
        _value("OrderCurrencyCode" if is_order else "InvoiceCurrencyCode", paper.currency),
        _value("SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID", paper.iban),
        *(tax(*each) for each in paper.taxes()),
        *(charge(reason, _exact(amount), paper.tax_rate) for reason, amount in paper.charges.items()),
        day("SpecifiedTradePaymentTerms/DueDateDateTime", paper.due_on),
        _group(
            "SpecifiedTradeSettlementHeaderMonetarySummation",
            _value("LineTotalAmount", paper.lines_total),
            _value("TaxBasisTotalAmount", paper.net_total),
            _value("TaxTotalAmount", paper.tax_total, currencyID=paper.currency),
            _value("RoundingAmount", paper.rounding),
            _value("GrandTotalAmount", paper.grand_total),
            _value("TotalPrepaidAmount", paper.prepaid),
            _value("DuePayableAmount", paper.payable),
        ),
        _value("InvoiceReferencedDocument/IssuerAssignedID", paper.corrects),
    )
    root = "SCRDMCCBDACIOMessageStructure" if is_order else "CrossIndustryInvoice"
    schema = "urn:un:unece:uncefact:data:standard:"
    return _document(
        f"rsm:{root}",
        f'xmlns:rsm="{schema}{root}:100" xmlns="{schema}ReusableAggregateBusinessInformationEntity:100" '
        f'xmlns:udt="{schema}UnqualifiedDataType:100"',
        _group(
            "rsm:ExchangedDocument",
            _value("ID", paper.number),
            _value("TypeCode", {"invoice": 380, "credit_note": 381, "order": 220}[paper.kind]),
            day("IssueDateTime", paper.issued_on),
        ),
        _group(
            "rsm:SupplyChainTradeTransaction",
            *(line(*each) for each in enumerate(paper.lines, 1)),
            agreement,
            _group("ApplicableHeaderTradeDelivery", day(f"{event}/OccurrenceDateTime", paper.delivery_on)),
            settlement,
        ),
    )


def pdf(*pages: str, embedded: Mapping[str, bytes] | None = None, password: str | None = None) -> bytes:
    """Return a PDF with a page for each text, in which a tab starts the next column. "" is like a scan.

    With an empty `password`, the file is encrypted and has only its owner's.
    """
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    names = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}
    font = dictionary(**{key: NameObject(name) for key, name in names.items()})
    writer = PdfWriter()
    for text in pages or [""]:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        # Column by column, as some programs write a table.
        cells = sorted(
            (40 + 130 * column, 800 - 14 * row, cell.encode("cp1252").hex())
            for row, line in enumerate(text.splitlines())
            for column, cell in enumerate(line.split("\t"))
        )
        stream = DecodedStreamObject()
        stream.set_data("".join(f"BT /F1 10 Tf {x} {y} Td <{cell}> Tj ET\n" for x, y, cell in cells).encode())
        page.replace_contents(stream)
    for name, content in (embedded or {}).items():
        writer.add_attachment(name, content)
    if password is not None:
        writer.encrypt(password, "the owner's", algorithm="AES-128")
    writer.write(output := io.BytesIO())
    return output.getvalue()


def pdf_with(xml: bytes, name: str = "factur-x.xml", text: str = "Invoice") -> bytes:
    return pdf(text, embedded={name: xml})


def png(text: str = "Invoice", size: tuple[int, int] = (320, 200)) -> bytes:
    return picture("PNG", text, size)


def picture(format: str, text: str = "Invoice", size: tuple[int, int] = (320, 200), **options) -> bytes:
    """Return black text on white, in one of Pillow's formats and with its options for saving."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((10, 10), text, fill="black")
    image.save(output := io.BytesIO(), format, **options)
    return output.getvalue()


def _exact(number: Number | None) -> Decimal:
    return Decimal(str(number or 0))


def _cents(number: Decimal) -> Decimal:
    return number.quantize(Decimal("0.01"), ROUND_HALF_UP)


def _value(path: str, value: object, **attributes: str) -> str:
    if value is None:
        return ""
    outer, _slash, name = path.rpartition("/")
    pairs = "".join(f' {key}="{text}"' for key, text in attributes.items())
    element = f"<{name}{pairs}>{escape(str(value))}</{name}>\n"
    return _group(outer, element) if outer else element


def _group(path: str, *children: str) -> str:
    text = "".join(children)
    for name in reversed(path.split("/")):
        text = f"<{name}>\n{text}</{name}>\n"
    return text


def _document(root: str, namespaces: str, *children: str) -> bytes:
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return f"{declaration}\n<{root} {namespaces}>\n{''.join(children)}</{root}>\n".encode()
