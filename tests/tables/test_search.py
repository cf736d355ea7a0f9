import tracemalloc
from datetime import date
from decimal import Decimal

import pytest

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.saved import Stream, save
from erpnext_chatbot.tables.search import ranking
from erpnext_chatbot.tables.search.row_search import search, searched_columns
from erpnext_chatbot.tables.table import Column, Source, Table

NOTE = [Column("note", "Note")]
ORDERS = [
    Column("customer_name", "Customer"),
    Column("remarks", "Remarks"),
    Column("day", "Date", "date"),
    Column("amount", "Amount", "money", unit="USD"),
]
ORDER_ROWS = [
    ("Harbor Cafe", "Late delivery", date(2026, 1, 5), Decimal("12345678901234.56")),
    ("Late Night Diner", None, date(2026, 2, 5), Decimal("1250.50")),
    ("Alpine Hotel", "Beans for the harbor branch", None, None),
]


@pytest.fixture
def saved(tmp_path):
    return lambda columns, rows, kind="query": save(Table(columns, rows, Source(kind, "")), tmp_path / kind)


@pytest.fixture
def find(saved):
    def find(text, *notes, **options):
        _, rows = search(saved(NOTE, [(note,) for note in notes]), text, NOTE, **options)
        return [row[0] for row in rows]

    return find


@pytest.mark.parametrize(
    ("text", "match", "other"),
    [
        ("CAFE etoile", "Café Étoile SARL", "Cafe Central"),
        ("café", "CAFE", "Cake"),
        ("cafe\u0301", "Café", "Cake"),
        ("strasse", "Hauptstadt Straße", "Strand"),
        ("lodz soren", "Søren, Łódź", "Soren"),
        ("istanbul kadikoy", "İSTANBUL Kadıköy", "Istanbul"),
        ("кафе", "КАФЕ Зора", "Кофе"),
        ("invoices", "One invoice", "One voice"),
        ("delivery", "Two deliveries", "Two devils"),
        ("cases", "One case", "Cash"),
        ("cookies", "A cookie", "A cook"),
        ("box", "Boxes", "Boxer"),
        ("tea", "Green teas", "Sales team"),
        ("tax", "Taxes", "Taxi"),
        ("deliver", "Delivered late", "Liver"),
        ("e-mail", "By email", "By mail"),
        ("100", "Pack of 100", "Pack of 1000"),
        ("٢٠٢٦", "Year 2026", "Year 2025"),
        ("abc123", "ＡＢＣ１２３", "abc124"),
        ("so-1-2", "SO-1-2", "SO-2-1"),
        ('"late delivery"', "A late, delivery", "Delivery was late"),
        ("“late delivery”", "A late delivery", "Delivery was late"),
        ("واحة", "مقهى الواحة", "مقهى النخيل"),
        ("الواحه", "واحة", "راحة"),
        ("مقهي", "مَقْهَى", "ملهى"),
        ("احمد", "أحمــد", "محمد"),
        ("قهوة", "شاي بالقهوة", "شاي"),
        ("قهوة", "شاي وقهوة", "شاي"),
        ("شركة", "للشركة", "شبكة"),
        ("كتاب", "کتاب", "كتب"),
        ("咖啡", "上海晨光咖啡", "啡咖"),
        ("茶", "绿茶叶", "咖啡"),
        ("上海咖啡", "上海晨光咖啡", "上海茶叶"),
        ("上海，咖啡", "咖啡在上海", "海上咖啡"),
        ("iphone手机", "苹果iPhone新手机", "苹果手机"),
        ("コーヒー", "東京ｺｰﾋｰ店", "コピー"),
        ("กาแฟ", "ร้านกาแฟสด", "ร้านชา"),
        ("काम", "काम पूरा", "कीमा"),
    ],
)
def test_ordinary_variations_match_and_other_words_do_not(find, text, match, other):
    assert find(text, other, None, "", match) == [match]


@pytest.mark.parametrize(
    ("text", "match"),
    [
        ("expresso", "Espresso"),
        ("harbuor", "Harbour"),
        ("bohne", "Kaffeebohnen"),
        ("上海晨光加非", "上海晨光咖啡"),
    ],
)
def test_only_a_fuzzy_search_forgives_a_typo(find, text, match):
    assert find(text, "Tea", match) == []
    assert find(text, "Tea", match, fuzzy=True) == [match]


def test_a_fuzzy_search_keeps_codes_and_short_words_exact(find):
    assert find("SINV-00012", "SINV-00013", "SINV-00012", fuzzy=True) == ["SINV-00012"]
    assert find("tea", "sea", "tea", fuzzy=True) == ["tea"]


def test_an_exact_word_outranks_a_similar_one_in_a_shorter_text(find):
    exact = "harbor " + "and so on " * 30
    assert find("harbor", "harbour", exact, fuzzy=True) == [exact, "harbour"]


def test_more_mentions_and_shorter_texts_rank_higher(find):
    assert find("tea", "tea and milk too", "tea", "tea or more tea") == [
        "tea",
        "tea or more tea",
        "tea and milk too",
    ]


def test_with_any_word_both_words_come_first_then_the_rarer(find):
    notes = ["coffee one", "coffee two", "rare one", "none", "rare coffee"]
    assert find("coffee rare", *notes) == ["rare coffee"]
    assert find("coffee rare", *notes, any_word=True) == [
        "rare coffee",
        "rare one",
        "coffee one",
        "coffee two",
    ]


def test_a_match_keeps_its_cells_and_says_where_it_matched(saved):
    table = saved(ORDERS, ORDER_ROWS)
    columns, rows = search(table, "harbor late", searched_columns(table, []))
    assert [column.name for column in columns[4:]] == ["matched_fields", "snippet", "search_score"]
    assert list(rows) == [(*ORDER_ROWS[0], "customer_name, remarks", "Harbor Cafe", 100)]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["remarks"], "harbor", 2),
        (["CUSTOMER"], "late", 1),
        (["Customer Name"], "harbor", 0),
        (["amount"], "1250.5", 1),
        (["Date"], "2026-01", 0),
    ],
)
def test_only_the_chosen_columns_are_searched(saved, names, text, expected):
    table = saved(ORDERS, ORDER_ROWS)
    _, rows = search(table, text, searched_columns(table, names))
    assert [row[:4] for row in rows] == [ORDER_ROWS[expected]]


@pytest.mark.parametrize(
    ("filler", "word"),
    [("plain words ", "Damaged"), ("Straße ﬁn é ", "Abîmé"), ("مَرْحَبًا ", "التالف"), ("今天天气很好", "损坏")],
)
def test_the_snippet_of_a_long_text_shows_the_match(saved, filler, word):
    _, [row] = search(saved(NOTE, [(f"{filler * 200}{word} {filler * 200}",)]), word, NOTE)
    assert word in row[2]
    assert row[2][0] == row[2][-1] == "…"
    assert len(row[2]) <= 122


def test_a_search_of_a_search_replaces_its_added_columns(saved):
    columns, rows = search(saved(NOTE, [("green tea",), ("black tea",)]), "tea", NOTE)
    first = saved(columns, rows, "search")
    again, rows = search(first, "black", searched_columns(first, []))
    assert again == columns
    assert list(rows) == [("black tea", "note", "black tea", 100)]


def test_added_columns_keep_clear_of_the_results_own(saved):
    own = [Column("snippet", "Snippet")]
    columns, _ = search(saved(own, [("tea",)]), "tea", own)
    assert len({column.name for column in columns}) == 4


@pytest.mark.parametrize("text", ["%", '""', "* ?", " ".join("abcdefghijklm")])
def test_no_words_or_too_many_are_refused(find, text):
    with pytest.raises(ToolError, match="1 to 12 words"):
        find(text, "tea")


def test_a_wrong_column_is_refused_with_the_choices(saved):
    with pytest.raises(ToolError, match="customer_name, remarks, day, amount"):
        searched_columns(saved(ORDERS, ORDER_ROWS), ["notes"])
    with pytest.raises(ToolError, match="no text column"):
        searched_columns(saved(ORDERS[2:], []), [])


def test_every_row_can_match_without_being_held_in_memory(tmp_path):
    count, columns = 10_000, [*NOTE, Column("body", "Body")]
    table = save(Stream(columns, ((f"tea {at}", "x" * 4000) for at in range(count))), tmp_path / "large")
    tracemalloc.start()
    _, rows = search(table, "tea", NOTE)
    names = [row[0] for row in rows]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert names == [f"tea {at}" for at in range(count)]
    assert peak < count * 4000 / 3


@pytest.mark.parametrize("remembered", [0, 1000])
def test_matches_are_ranked_across_blocks_however_little_is_remembered(find, monkeypatch, remembered):
    monkeypatch.setattr(ranking, "_REMEMBERED_TEXTS", remembered)
    kinds = ["{} cities and towns", "{} city", None, "{} village", "{} city and town", "{} cty"]
    notes = [kinds[at % 6] and kinds[at % 6].format(at % 700) for at in range(9000)]
    assert find("city", *notes) == [*notes[1::6], *notes[4::6], *notes[::6]]


def test_a_near_spelling_is_found_in_a_block_that_has_no_other_match(find):
    assert find("harbour", *["tea"] * 3000, "Habrour", fuzzy=True) == ["Habrour"]
