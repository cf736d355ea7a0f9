"""What is read from UBL and CII, and which XML is refused."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal as D

import pytest

from erpnext_chatbot.tables.reading import documents
from erpnext_chatbot.tables.reading.documents import einvoices
from erpnext_chatbot.tables.reading.stated import (
    StatedCharge,
    StatedDocument,
    StatedLine,
    StatedParty,
    StatedTax,
)
from erpnext_chatbot.tables.reading.words import CannotRead
from erpnext_chatbot.tests.files.samples import Line, cii, ubl

LINES = [
    Line("Schraube ä & ß", 300, "12.35", "S-1", "0042", "4000001000005", per=100),
    Line("Oil", "2.5", "8.10", unit="LTR", allowance="0.25", tax_rate=7),
]
ARGUMENTS = {
    "due_on": "2026-02-14",
    "delivery_on": "2026-01-12",
    "seller_tax_id": "DE111111111",
    "buyer_tax_id": "DE222222222",
    "order_number": "PO-7",
    "corrects": "INV-1000",
    "iban": "DE02120300000000202051",
    "charges": {"Freight": "6.00", "Loyalty": "-3.05"},
    "tax_rate": 19,
    "prepaid": 10,
    "rounding": "0.01",
}
STATED = StatedDocument(
    "invoice",
    "INV-1001",
    date(2026, 1, 15),
    date(2026, 2, 14),
    date(2026, 1, 12),
    "EUR",
    StatedParty("Example Fasteners", ["DE111111111"]),
    StatedParty("Example Workshop", ["DE222222222"]),
    "PO-7",
    "INV-1000",
    ["DE02120300000000202051"],
    [
        StatedLine(
            "Schraube ä & ß",
            "S-1",
            "0042",
            "4000001000005",
            D(300),
            "H87",
            D("0.1235"),
            None,
            D("37.05"),
            D(19),
        ),
        StatedLine("Oil", None, None, None, D("2.5"), "LTR", D("8.10"), D("-0.25"), D(20), D(7)),
    ],
    [StatedCharge("Freight", D(6), D(19)), StatedCharge("Loyalty", D("-3.05"), D(19))],
    [StatedTax(D(19), D(40), D("7.60")), StatedTax(D(7), D(20), D("1.40"))],
    *map(D, ("57.05", "60", "9", "69", "10", "0.01", "59.01")),
)
UBL, CII = (write(LINES, **ARGUMENTS).decode() for write in (ubl, cii))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return documents.read(path)

    return read


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def before(text, mark, added):
    return changed(text, mark, added + mark)


@pytest.mark.parametrize("kind", ["invoice", "credit_note", "order"])
@pytest.mark.parametrize("write", [ubl, cii])
def test_each_syntax_gives_what_it_states(read, write, kind):
    assert read(write(LINES, kind=kind, **ARGUMENTS)).document == replace(STATED, kind=kind)


def test_zugferd_1_gives_the_same(read):
    text = re.sub(r"(Applicable|Specified)(?:Header|Line)Trade", r"\1SupplyChainTrade", CII)
    text = re.sub("Settlement(Header|Line)Monetary", "SettlementMonetary", text)
    for new, old in (
        ("CrossIndustryInvoice", "CrossIndustryDocument"),
        ("rsm:Exchanged", "rsm:HeaderExchanged"),
        ("rsm:SupplyChain", "rsm:SpecifiedSupplyChain"),
        ("RateApplicable", "Applicable"),
    ):
        text = text.replace(new, old)
    assert read(text).document == STATED
    draft = text.replace("CrossIndustryDocument:100", "CBFBUY:5").replace("CrossIndustryDocument", "Invoice")
    assert read(re.sub("</?udt:[^>]*>", "", draft)).document == STATED


def in_envelope(text):
    header = "<StandardBusinessDocumentHeader><Type>Invoice</Type></StandardBusinessDocumentHeader>"
    return (
        f"<StandardBusinessDocument xmlns='urn:sbdh'>{header}{text.split('?>')[1]}</StandardBusinessDocument>"
    )


def encoded(name):
    return lambda text: text.replace("UTF-8", name).encode(name, "xmlcharrefreplace")


@pytest.mark.parametrize(
    "vary",
    [
        *map(encoded, ("UTF-16", "UTF-16BE", "UTF-32", "ISO-8859-1", "windows-1252", "Shift_JIS")),
        lambda text: text.encode("utf-16"),
        lambda text: "\ufeff\r\n " + text.replace("\n", "\r\n"),
        lambda text: text.split("?>")[1],
        lambda text: changed(text, "?>", "?><!DOCTYPE Invoice><!-- " + "licence " * 2000 + "-->"),
        lambda text: changed(text, ">69.00<", ">\n +69<!-- gross -->.00 <"),
        lambda text: changed(text, "Oil", "<![CDATA[Oil]]>"),
        lambda text: text.replace("2026-01-15", "2026-01-15+01:00").replace(">20260115", ">202601150930"),
        lambda text: text.replace(">true<", ">1<").replace(">false<", ">0<"),
        lambda text: text.replace(">EUR<", ">eur<"),
        lambda text: text.replace('"EUR"', '" eur"'),
        in_envelope,
    ],
)
@pytest.mark.parametrize("text", [UBL, CII], ids=["ubl", "cii"])
def test_other_spellings_of_the_xml_give_the_same(read, text, vary):
    assert read(vary(text)).document == STATED


@pytest.mark.parametrize(
    ("text", "mark", "added"),
    [
        (UBL, "<cac:TaxTotal>", '<cac:TaxTotal><cbc:TaxAmount currencyID="SEK">99</cbc:TaxAmount></cac:TaxTotal>'),
        (CII, "<TaxTotalAmount", '<TaxTotalAmount currencyID="SEK">99</TaxTotalAmount>'),
        (CII, "<ApplicableTradeTax>\n<Calc", '<ApplicableTradeTax><CalculatedAmount currencyID="SEK">9</CalculatedAmount></ApplicableTradeTax>'),
        (CII, "<BasisAmount>", "<GrandTotalAmount>47.60</GrandTotalAmount>"),
        (CII, "<SpecifiedTradePaymentTerms>", "<SpecifiedTradePaymentTerms><DueDateDateTime>20260120</DueDateDateTime><ApplicableTradePaymentDiscountTerms/></SpecifiedTradePaymentTerms>"),
        (UBL, "</cac:PaymentMeans>", "<PaymentMandate><PayerFinancialAccount><ID>1</ID></PayerFinancialAccount></PaymentMandate>"),
        (CII, "<PayeePartyCreditor", "<PayerPartyDebtorFinancialAccount><IBANID>1</IBANID></PayerPartyDebtorFinancialAccount>"),
        (UBL, "</cac:Price>", "<AllowanceCharge><Amount>2</Amount></AllowanceCharge>"),
        (CII, "<NetPrice", "<GrossPriceProductTradePrice><ChargeAmount>15</ChargeAmount></GrossPriceProductTradePrice>"),
        (UBL, "</cac:InvoiceLine>", "<SubInvoiceLine><LineExtensionAmount>7</LineExtensionAmount></SubInvoiceLine>"),
        (CII, "<IncludedSupply", "<IncludedSupplyChainTradeLineItem><Note>Thanks</Note></IncludedSupplyChainTradeLineItem>"),
        (UBL, "<cac:Delivery>", f"<Attachment>{'A' * 11_000_000}</Attachment>"),
    ],
    ids=lambda text: text[:30],
)  # fmt: skip
def test_what_only_accompanies_the_figures_changes_none(read, text, mark, added):
    assert read(before(text, mark, added)).document == STATED


def test_a_gross_price_alone_counts_less_its_discount(read):
    discount = "<AppliedTradeAllowanceCharge><ActualAmount>2.35</ActualAmount></AppliedTradeAllowanceCharge>"
    text = before(CII.replace("NetPrice", "GrossPrice"), "</GrossPrice", discount)
    assert [line.price for line in read(text).document.lines] == [D("0.10"), D("8.10")]


def test_freight_as_a_logistics_charge_is_a_charge(read):
    freight = "<Description>Pallet</Description><AppliedAmount>4</AppliedAmount>"
    added = f"<SpecifiedLogisticsServiceCharge>{freight}</SpecifiedLogisticsServiceCharge>"
    charges = read(before(CII, "<SpecifiedTradePaymentTerms>", added)).document.charges
    assert charges == [*STATED.charges, StatedCharge("Pallet", D(4))]


def test_a_price_for_three_units_has_ten_decimals_and_a_stated_price_all_of_its_own(read):
    lines = [Line("Tape", 3, 10, per=3), Line("Wire", 1, 100, per="0.1"), Line("Gas", 1, "0.123456789012")]
    prices = [str(line.price) for line in read(ubl(lines)).document.lines]
    assert prices == ["3.3333333333", "1000", "0.123456789012"]


def test_the_tax_of_a_danish_invoice_is_not_taken_for_its_net_total(read):
    text = before(UBL, "<cbc:ID>", "<cbc:CustomizationID>OIOUBL-2.02</cbc:CustomizationID>")
    assert read(changed(text, ">60.00<", ">9.00<")).document == replace(STATED, net_total=None)


@pytest.mark.parametrize(
    ("text", "mark", "added"),
    [
        (UBL, "<cac:PaymentMeans>", "<PaymentMeans><PayeeFinancialAccount><ID>77</ID></PayeeFinancialAccount></PaymentMeans>"),
        (CII, "<PayeePartyCreditor", "<PayeePartyCreditorFinancialAccount><ProprietaryID>77</ProprietaryID></PayeePartyCreditorFinancialAccount>"),
    ],
    ids=["ubl", "cii"],
)  # fmt: skip
def test_every_account_is_kept_once(read, text, mark, added):
    assert read(before(text, mark, added * 2)).document.bank_accounts == ["77", *STATED.bank_accounts]


@pytest.mark.parametrize(
    ("text", "mark", "payee"),
    [
        (UBL, "<cac:Delivery>", "<PayeeParty><PartyName><Name>{}</Name></PartyName></PayeeParty>"),
        (CII, "<SpecifiedTradePaymentTerms>", "<PayeeTradeParty><Name>{}</Name></PayeeTradeParty>"),
    ],
    ids=["ubl", "cii"],
)
def test_a_payee_other_than_the_seller_is_named(read, text, mark, payee):
    contents = read(before(text, mark, payee.format("Example Factoring")))
    assert contents.document == STATED
    assert list(map(str, contents.notes)) == [
        "It asks to be paid to Example Factoring, and not to the seller."
    ]
    assert read(before(text, mark, payee.format("EXAMPLE FASTENERS"))).notes == []


@pytest.mark.parametrize("write", [ubl, cii])
def test_a_negative_total_keeps_its_sign_and_is_in_doubt_only_on_a_credit_note(read, write):
    invoice, credit = (read(write([Line("Bolt", -4, 2)], kind=kind)) for kind in ("invoice", "credit_note"))
    assert (invoice.document.grand_total, credit.document.grand_total) == (-8, -8)
    assert invoice.notes == read(write(kind="credit_note")).notes == []
    assert "negative total" in str(credit.notes[0])


@pytest.mark.parametrize(
    ("mark", "notes"), [("true", ["Its sender has marked this as a test."]), ("false", [])]
)
def test_a_test_invoice_says_so(read, mark, notes):
    context = f"<Context><TestIndicator><udt:Indicator>{mark}</udt:Indicator></TestIndicator></Context>"
    assert list(map(str, read(before(CII, "<rsm:ExchangedDocument>", context)).notes)) == notes


def test_every_tax_id_is_kept(read):
    more = "<SpecifiedTaxRegistration><ID>12/345</ID></SpecifiedTaxRegistration>"
    more += "<SpecifiedLegalOrganization><ID>HRB 1</ID></SpecifiedLegalOrganization>"
    seller = read(before(CII, "</SellerTradeParty>", more)).document.seller
    assert seller.tax_ids == ["DE111111111", "12/345", "HRB 1"]


@pytest.mark.parametrize(
    ("parent", "child", "counted"),
    [("GROUP", "DETAIL", ["Part", "Rest"]), ("DETAIL", "INFORMATION", ["Kit"]), ("", "", ["Kit"])],
)
def test_sub_lines_count_once(read, parent, child, counted):
    text = cii([Line("Kit", 1, 10), Line("Part", 1, 4), Line("Rest", 1, 6)], lines_total=10).decode()
    for number, role in enumerate((parent, child, child), 1):
        link = "<ParentLineID>1</ParentLineID>" * (number > 1)
        text = before(
            text, f"<LineID>{number}<", f"{link}<LineStatusReasonCode>{role}</LineStatusReasonCode>"
        )
    assert [line.description for line in read(text).document.lines] == counted


def test_the_type_code_tells_a_credit_note_and_a_correction(read):
    assert read(changed(UBL, ">380<", ">381<")).document.kind == "credit_note"
    correction = read(changed(CII, ">380<", ">384<"))
    assert (correction.document.kind, *map(str, correction.notes)) == (
        "invoice",
        "This corrects an earlier invoice.",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (UBL[:-100], "XML is damaged"),
        (UBL.encode("cp1252"), "XML is damaged.*encoding"),
        (changed(UBL, ">69.00<", ">69,00<"), r"TaxInclusiveAmount in line \d+ .* '69,00'"),
        (changed(UBL, ">69.00<", ">NaN<"), "not a number"),
        (changed(UBL, ">69.00<", f">{'9' * 30}<"), "not a number"),
        (changed(UBL, "2026-01-15", "01/02/2026"), "IssueDate .* not a year, month and day"),
        (changed(CII, "20260115", "20260230"), "not a year, month and day"),
        (changed(UBL, ">true<", ">yes<"), "neither true nor false"),
        (changed(CII, ">EUR<", ">Euro<"), "not a code like EUR"),
        (changed(UBL, '"EUR">59.01', '"USD">59.01'), "PayableAmount .* in 'USD', but the document is in EUR"),
        (changed(CII, "<ChargeAmount>", '<ChargeAmount currencyID="USD">'), "ChargeAmount .* in 'USD'"),
        (UBL.split("<cbc:ID>")[0] + "</Invoice>", "neither lines nor a total"),
        ("<p:FatturaElettronica xmlns:p='urn:p'/>", "FatturaPA"),
        ("<?xml version='1.0'?><?mso-application progid='Excel.Sheet'?><Workbook/>", "Excel 2003"),
        ("<Invoice><Total>5</Total></Invoice>", "starts with 'Invoice', and not"),
        (in_envelope("?><DespatchAdvice/>"), "starts with 'DespatchAdvice'"),
    ],
    ids=lambda each: each[-25:],
)
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(CannotRead, match=cause):
        read(content)


def test_entities_are_neither_loaded_nor_expanded(read, tmp_path):
    (other := tmp_path / "other.dtd").write_text('<!ENTITY e9 "Oil">')
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for doctype in (
        f'[<!ENTITY e9 SYSTEM "{other.as_uri()}">]',
        f'SYSTEM "{other.as_uri()}"',
        f'[<!ENTITY e0 "ha">{nested}]',
    ):
        with pytest.raises(CannotRead, match="DOCTYPE with entities"):
            read(changed(changed(UBL, "?>", f"?><!DOCTYPE Invoice {doctype}>"), "Oil", "&e9;"))


def test_too_many_lines_are_refused(read, monkeypatch):
    monkeypatch.setattr(einvoices, "MOST_LINES", 2)
    assert read(UBL).document == STATED
    with pytest.raises(CannotRead, match="more than 2 lines"):
        read(ubl(LINES * 2))


@pytest.mark.parametrize(
    "text",
    [
        "<Item>,<Qty>\nBolt,4\n",
        "<10 kg;Price\n1;2\n",
        "<html><body><table><tr><td>1</td></tr></table></body></html>",
        "BMW part,Price\n1,2\n",
        "GIF89a,Size\n1,2\n",
        "Format,Count\n%PDF-1.7 ,4\n",
    ],
)
def test_a_text_that_only_starts_like_another_format_is_left_alone(read, text):
    assert read(text) is None
