from erpnext_chatbot.tables.search.name_search import candidates, rank


def test_a_name_is_found_wherever_it_stands_in_a_long_list():
    filler = [f"Épicerie {at:05}" if at % 7 else f"Grocer {at:05}" for at in range(9000)]
    for at in (0, 2100, 4567, 8999):
        names = [*filler[:at], "Crêperie Bérénice", *filler[at + 1 :]]
        assert rank("creprie berenice", "\n".join(names)) == [at]


def test_a_typo_may_add_or_drop_letters():
    names = "Tamsworth\nOther\nUnderhayward"
    assert [rank(text, names) for text in ("tamswoorrth", "tamsorth", "undrhaywrd")] == [[0], [0], [2]]


def test_words_may_be_joined_and_an_ending_spelt_by_ear():
    names = "Brew-Tek Packaging\nCrewtech\nBrewtech Equipment"
    assert sorted(rank("Brewtek", names)) == sorted(candidates("Brewtek", names)) == [0, 2]
