from erpnext_chatbot.tables.preview import card_lines, tokens


def test_a_model_is_told_of_every_difference_however_long_they_are():
    labels = ["Bank account", "Company", "Items", "Order and receipt", "Currency", "Totals"]
    checks = [{"label": each, "outcome": "differs", "text": "Line 12 has 1,234.50. " * 30} for each in labels]
    differs = card_lines._checks({"checks": checks, "warnings": []})["checks"]["differs"]
    assert [text.partition(":")[0] for text in differs] == labels
    assert tokens.count(differs) <= 450
