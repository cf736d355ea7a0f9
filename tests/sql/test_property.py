"""Generated and mangled SQL gives a result or a clear error. CHATBOT_SQL_ROUNDS makes the run longer."""

import re

import duckdb
from small_site import Catalog, plan_of, run

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.sql.message import is_only_sql
from erpnext_chatbot.tests.sql_blocks import generated

_HOSTILE_WORDS = re.compile(
    r"\b(drop|delete|outfile|load_file|read_text|sleep|getenv|repeat|secret|tab\w+)\b", re.I
)


def _fits(sql):
    try:
        return bool(plan_of(sql))
    except ToolError:
        return False


def test_mangled_sql_gives_one_harmless_select_or_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance, plans = generated.seeded(), []
    fitting = list(filter(_fits, generated.SELECTS))
    for _ in range(1500 * generated.ROUNDS):
        sources = [chance.choice(fitting), generated.listing(chance, 2)[1], generated.joined_count(chance)]
        sql = generated.mangled(chance, chance.choices(sources, [4, 2, 1])[0])
        try:
            plan = plan_of(sql)
        except ToolError:
            if chance.random() < 0.2:
                is_only_sql(sql, Catalog())
            continue
        plans.append(plan)
        assert not _HOSTILE_WORDS.search(re.sub("'[^']*'", "", plan.sql)), sql
        assert all(scan.table.doctype != "GL Entry" and "secret" not in scan.used for scan in plan.scans), sql
        statements = duckdb.extract_statements(plan.sql.encode(errors="replace").decode())
        assert [each.type for each in statements] == [duckdb.StatementType.SELECT], sql

    assert len(plans) > 100
    for plan in chance.sample(plans, 15 * generated.ROUNDS):
        try:
            assert len(run(plan).columns) == len(plan.headings)
        except ToolError as error:
            # Anything else would be a fault in the translation, or a query that hangs.
            assert re.match("(Conversion|Invalid Input|Out of Range) Error", str(error)), plan.sql
    assert not list(tmp_path.iterdir())
