"""A large file becomes a result without its rows being parsed in the worker."""

from decimal import Decimal
from unittest.mock import patch

from erpnext_chatbot.results import saved_results
from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tests.files.case import FileCase

COUNT = 10_000


class TestLargeTables(FileCase):
    def test_only_the_first_block_is_parsed_and_every_row_is_saved(self):
        rows = [(f"Part {at}", at + Decimal("0.25")) for at in range(COUNT)]
        handle = self.bring(
            "".join(f"{item},{amount}\n" for item, amount in [("Item", "Amount"), *rows]).encode()
        )
        with patch.object(blocks, "lists_in", wraps=blocks.lists_in) as parsing:
            [result] = self.ask("", handle)["results"]
        self.assertEqual((parsing.call_count, result["row_count"]), (1, COUNT))
        table = saved_results.open_result(self.chat, result["id"])
        self.assertEqual(list(table.rows()), rows)
        self.assertEqual(table.totals, [{"amount": sum(amount for _item, amount in rows)}])
        self.assertEqual(table.additive, ["amount"])
