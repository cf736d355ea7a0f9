"""For a user with no restrictions, a SQL block gives what MariaDB gives."""

import re
import unittest
from pathlib import Path

from erpnext_chatbot.tests.sql_blocks.case import comparable, fetch, mariadb, run

SELECTS = Path(__file__).with_name("selects.sql").read_text().strip().split("\n\n")[1:]


class TestAgainstMariaDB(unittest.TestCase):
    def test_every_select_gives_the_same_rows(self):
        with mariadb() as connection:
            for sql in SELECTS:
                with self.subTest(sql):
                    is_ordered = bool(re.search(r"order by [^()]*(\([^()]*\)[^()]*)*$", sql, re.IGNORECASE))
                    expected = comparable(fetch(connection, sql), is_ordered)
                    found = comparable(run(sql).rows, is_ordered)
                    self.assertTrue(expected)
                    self.assertEqual(len(found), len(expected))
                    for ours, theirs in zip(found, expected, strict=True):
                        self.assertEqual(ours, theirs)
