import unicodedata

import pytest

from erpnext_chatbot.tables.spelling import is_same_name, singulars

SAME = [
    ("Café Étoile SARL", " cafe  etoile S.A.R.L. "),
    ("Night Owl's Diner", "NIGHT OWLS DINER"),
    ("Night Owl's", "Night Owl’s"),
    ("The 90's Bar", "the 90s bar"),
    ("Hanse Großhandel", "HANSE GROSSHANDEL"),
    ("Işık Łódź Søn", "ISIK LODZ SON"),
    ("Καφές", "ΚΑΦΕΣ"),
    ("Зелёный", "ЗЕЛЕНЫЙ"),
    ("CUST-0042", "ｃｕｓｔ ００４２"),
    ("ACC-SINV-2026-00012", "acc sinv 2026 00012"),
    ("Debtors - MT", "debtors–mt"),
    ("Acme (UK), Inc.", "Acme UK Inc"),
    ("Acme™", "acme"),
    ("Cable 2.5mm", "cable 2.5 MM"),
    ("Cable 2.5mm", "Cable ٢٫٥mm"),
    ("Pump No.5", "pump no 5"),
    ("Leaf Grade B-", "leaf grade b−"),
    ("Leaf Grade B+", "LEAF GRADE B +"),
    ('Bolt 1/2"', "bolt ½″"),
    ('Bolt 1-1/2"', "Bolt 1½''"),
    ("Store 12", '"Store 12"'),
    ("Tile 2 m²", "tile 2m2"),
    ("バス", "ﾊﾞｽ"),
    ("राम ट्रेडर्स", "राम  ट्रेडर्स\u200d"),
    ("محمد", "محـــمد"),
    ("한국", unicodedata.normalize("NFD", "한국")),
]
OTHER = [
    ("Cable 25mm", "Cable 2.5mm"),
    ("Cable 25mm", "Cable 2,5mm"),
    ("Cable 25mm", "Cable 2 5mm"),
    ("Cable 2-5mm", "Cable 2.5mm"),
    ("Shim 5mm", "Shim .5mm"),
    ("Drum 1,000", "Drum 1.000"),
    ("Leaf Grade B-", "Leaf Grade B+"),
    ("Leaf Grade B-", "Leaf Grade B"),
    ("Leaf Grade B -", "Leaf Grade B"),
    ("Grade B- - MT", "Grade B - MT"),
    ("Grade A+", "Grade A++"),
    ("Freezer -18", "Freezer 18"),
    ("Lens (-1.5)", "Lens (1.5)"),
    ("Bolt 12", 'Bolt 1/2"'),
    ("Pipe 6'", 'Pipe 6"'),
    ("Pipe 6", 'Pipe 6"'),
    ("Bolt 1½", "Bolt 11/2"),
    ("Pack 10²", "Pack 102"),
    ("INV-1-12", "INV-11-2"),
    ("CUST-042", "CUST-0042"),
    ("C# Course", "C Course"),
    ("Fee 5%", "Fee $5"),
    ("< 5 years", "> 5 years"),
    ("रीमा ट्रेडर्स", "राम ट्रेडर्स"),
    ("कंचन", "कचन"),
    ("ข้าว", "ขาว"),
    ("バス", "パス"),
    ("حَسَن", "حُسْن"),
    ("Мой", "Мои"),
    ("Tea 🍋", "Tea 🍑"),
    ("?", "!"),
]


@pytest.mark.parametrize(("first", "second"), SAME)
def test_harmless_differences_leave_a_name_the_same(first, second):
    assert is_same_name(first, second) and is_same_name(second, first)


@pytest.mark.parametrize(("first", "second"), OTHER)
def test_a_digit_sign_or_mark_makes_another_name(first, second):
    assert not is_same_name(first, second) and not is_same_name(second, first)


def test_only_a_word_has_a_plural():
    for plural, name in (("Boxes", "box"), ("AA batteries", "aa battery"), ("cups 12 oz", "cup 12 oz")):
        assert name in singulars(plural)
    assert [singulars(text) for text in ("Helmet S", "ACC-JUGS", "Glass", "ABS")] == [[]] * 4
