"""The forms that a PDF's text gives an identifier, and that a mask would pass over."""

import pytest

from erpnext_chatbot.tables.masking import extracted
from erpnext_chatbot.tables.masking.identifiers import Identifier

KNOWN = [
    Identifier("Party", "Quokka Industrial Supplies"),
    Identifier("Party", "Zebu"),
    Identifier("Party", "12"),
    Identifier("Bank", "7700441239"),
    Identifier("Bank", "60-16-13"),
    Identifier("IBAN", "GB82WEST12345698765432"),
]


@pytest.mark.parametrize(
    "text",
    [
        "Sold byQuokka Industrial Supplies",
        "Quokka Industrial   Invoice 7\nSupplies   Due today",
        "To: Quokka  Invoice 7\nPage 1\nIndustrial  Due\nSupplies",
        "GB82 WEST 1234  Net 30\n5698 7654 32  Thanks",
        "Account 770044123915.01.2026",
        "Sort code 60-16-137700",
        "Z e b u",
        "Z E B U",
        "FromZebu",
        "ZebuInvoice",
    ],
)
def test_an_identifier_that_is_glued_spaced_out_or_wrapped_is_noticed(text):
    assert extracted.still_holds(text, KNOWN)


@pytest.mark.parametrize(
    "text",
    [
        "Party-KQWTBM sells industrial supplies",
        "Zebulon, ZEBULON and rezebu",
        "12 bolts 60.16 13.00",
        "77.00 44.12 39.00",
        "Quokka food\na\nb\nc\nIndustrial supplies",
    ],
)
def test_other_words_and_amounts_are_not(text):
    assert not extracted.still_holds(text, KNOWN)


def test_an_iban_is_known_by_its_check_digits():
    text = "IBAN: GB82 WEST 1234\n5698 7654 32 BIC WOMBGBXX, NL91ABNA0417164300. Order NL92ABNA0417164300"
    assert list(extracted.ibans(text)) == ["GB82WEST12345698765432", "NL91ABNA0417164300"]


def test_text_with_lost_letters_is_garbled_and_a_bullet_is_not():
    assert all(map(extracted.is_garbled, ["O\0ce Ltd", "4XRNND\x03/WG", "Z\ufffdbu", "/g12" * 9]))
    assert not extracted.is_garbled("\uf0b7 Bolts\r\n\tNuts\f12/01/2026")


def test_a_quoted_cell_that_was_cut_within_an_identifier_loses_its_start():
    text = "Left out: Total of Quokka Indus…; Paid to GB82 WEST 12…; Carried forw…"
    assert extracted.without_cut_ends(text, KNOWN) == "Left out: Total of …; Paid to …; Carried forw…"
