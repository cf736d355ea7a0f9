from datetime import date
from decimal import Decimal

import pytest

from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.analysis.analyse import analyse
from erpnext_chatbot.tables.analysis.cautions import cautions
from erpnext_chatbot.tables.analysis.lineage import Lineage
from erpnext_chatbot.tables.analysis.statement import Statement
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.table import Column, Source, Table

D = Decimal
CUSTOMER = Column("customer", "Buyer", link="Customer")
NET = Column("net", "Net Total", "money", unit="USD")
SOURCE = Source("query", "Test")
ROLLED_UP = "select customer, sum(net) n from r1 group by rollup (customer)"
TABLES = {
    "r1": Table(
        [
            CUSTOMER,
            Column("day", "Date", "date"),
            NET,
            Column("paid", "Paid", "money", unit_column="currency"),
            Column("currency", "Currency"),
            Column("rate", "Rate", "money", unit="USD"),
            Column("qty", "Qty", "decimal", unit="Kg"),
            Column("tags", "Tags"),
        ],
        [
            ("Café Étoile", date(2026, 1, 5), D("0.1"), D(1), "EUR", D(2), D(3), '["a, b", "c"]'),
            ("Café Étoile", date(2026, 2, 5), D("0.2"), D(2), "USD", D(4), D(1), ",c , d,"),
            ("Birch", date(2026, 2, 9), D(10), D(4), "USD", D(6), D(1), None),
        ],
        SOURCE,
        # The rate's is an average.
        [
            {"net": D("10.3"), "rate": D(4)},
            {"currency": "EUR", "paid": D(1)},
            {"currency": "USD", "paid": D(6)},
        ],
    ),
    "r2": Table(
        [Column("row_type", "Row Type"), CUSTOMER, Column("net", "Owed", "money", unit="EUR")],
        [("detail", "BIRCH", D(5)), ("total", "Total", D(5))],
        SOURCE,
    ),
    "r3": Table([Column("word", "Word")], [("किताब",), ("कातिब",), ('{"size": {"cm": 4}}',)], SOURCE),
    "r4": Table(
        [Column("as_of", "As Of", "date"), Column("owed", "Owed", "money", unit="USD")],
        [(date(2026, 1, 31), D(5)), (date(2026, 2, 28), D(7))],
        Source("measure", "Receivables"),
    ),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    return {handle: saved.save(table, folder / handle) for handle, table in TABLES.items()}


@pytest.fixture
def run(files):
    def run(sql):
        statement = Statement(sql)
        return analyse(
            statement, {name: files[name] for name in statement.handles()}, Limits(), "Asia/Tokyo"
        )[0]

    return run


def test_groups_keep_labels_links_currencies_and_exact_totals(run):
    found = run("select customer, sum(net) net, count(*), avg(net) mean_net from R1 group by 1 order by 2")
    assert found.columns == [
        CUSTOMER,
        NET,
        Column("count", "Count", "integer"),
        Column("mean_net", "Mean Net", "money", unit="USD"),
    ]
    assert found.rows == [("Café Étoile", D("0.3"), 2, D("0.15")), ("Birch", 10, 1, 10)]
    assert found.totals == [{"net": D("10.3")}]


def test_a_filter_is_blind_to_case_and_accents_and_totals_only_what_adds_up(run):
    found = run("select * from r1 where customer like '%ETOILE' and customer = 'cafe etoile'")
    assert (found.columns, found.rows) == (TABLES["r1"].columns, TABLES["r1"].rows[:2])
    assert found.totals == [{"net": D("0.3")}, {"currency": "EUR", "paid": 1}, {"currency": "USD", "paid": 2}]


def test_a_mark_that_makes_another_word_is_not_ignored(run):
    assert run("select word from r3 where word = 'किताब'").rows == [("किताब",)]


def test_a_distinct_count_agrees_with_grouping(run):
    found = run(
        """select count(distinct customer), COUNT( DISTINCT(net)) nets, count(distinct customer || '(') marked
        from (select customer, net from r1 union all select customer, net from r2 union all select 'CAFE ETOILE', 5)"""
    )
    assert found.rows == [(3, 4, 3)]
    assert found.columns[0].name == "count_distinct_customer"
    assert run("select count(distinct word) from r3").rows == [(3,)]


def test_windows_ratios_and_products_have_the_right_units(run):
    found = run(
        """with rows as (select *, qty * rate as cost from r1)
        select date_trunc('month', day) as month, sum(net) over (order by day) running, cost,
            100 * qty / sum(qty) over () as share, net * 0.9 converted, paid, current_setting('TimeZone') as zone
        from rows order by day limit 2"""
    )
    assert [(column.type, column.unit) for column in found.columns[:6]] == [
        ("date", None),
        ("money", "USD"),
        ("money", "USD"),
        ("decimal", None),
        ("decimal", None),
        ("money", None),
    ]
    assert found.rows[1] == (date(2026, 2, 1), D("0.3"), 4, 20, D("0.18"), 2, "Asia/Tokyo")
    assert found.totals == []


def test_a_join_keeps_each_sides_currency(run):
    found = run("select a.customer, a.net, b.net owed from r1 a join r2 b using (customer)")
    assert [column.unit for column in found.columns] == [None, "USD", "EUR"]
    assert found.rows == [("Birch", 10, 5)]


@pytest.mark.parametrize(
    "sql",
    [
        "pivot r1 on currency using sum(net) group by customer order by customer",
        "with m as (select customer, currency c, net from r1) pivot m on c using sum(net) order by 1",
        "select * from (pivot r1 on currency using sum(net) group by customer) order by 1",
        "from (select customer, currency, net from r1) pivot (sum(net) for currency in ('EUR', 'USD')) order by 1",
    ],
)
def test_a_pivot_holds_money(run, sql):
    found = run(sql)
    assert found.columns == [CUSTOMER, *(Column(name, name, "money", unit="USD") for name in ("EUR", "USD"))]
    assert found.rows == [("Birch", None, 10), ("Café Étoile", D("0.1"), D("0.2"))]


def test_lists_and_json_flatten(run):
    assert run("select unnest(list_of(tags)) from r1").rows == [("a, b",), ("c",), ("c",), ("d",)]
    liked = run(
        "select tag from r1, unnest(list_of(tags)) t(tag) where tag like 'D%' and 'like' not like 'i%'"
    )
    assert liked.rows == [("d",)]
    joined = run("select array_to_string(list_of(tags), ' | ') from r1")
    assert joined.rows == [("a, b | c",), ("c | d",), (None,)]
    assert run("select word->>'$.size.cm' from r3 where json_valid(word)").rows == [("4",)]


def test_the_names_of_all_columns_can_be_listed(run):
    assert run("select column_name from (describe r2)").rows == [("row_type",), ("customer",), ("net",)]


@pytest.mark.parametrize(
    ("sql", "handles"),
    [
        ("select 'r2' as r3 from R1 -- r4", ["r1"]),
        ('with r9 as (from "r10") select * from r9, r2_items', ["r2_items", "r10"]),
        ("with r1 as (select * from r1) select * from r1", ["r1"]),
        ("select from where 'r2' r1 (", ["r1"]),
    ],
)
def test_only_tables_are_handles(sql, handles):
    assert Statement(sql).handles() == handles


@pytest.mark.parametrize(
    ("sql", "count"),
    [
        ('select count(*), sum("NET") from r1 where day is null', 2),
        ("select count(*) from r1", 1),
        *(
            (sql, 8)
            for sql in ("from r1", "select t from r1 t", "select #3 from r1", "select b from r1 t(a, b)")
        ),
        *((sql, 8) for sql in ("select columns('n') from r1", "select 1 from r1 natural join r2")),
    ],
)
def test_a_column_is_left_unread_only_if_nothing_can_reach_it(sql, count):
    assert len(Statement(sql).needed(TABLES["r1"].columns)) == count


@pytest.mark.parametrize(
    ("sql", "kinds"),
    [
        ("select sum(paid) from r1", ["unit_column"]),
        ("select customer, avg(paid) from r1 group by all", ["unit_column"]),
        ("select sum(paid) from r1 where currency = 'EUR' or net > 1", ["unit_column"]),
        ("select sum(s) from (select currency, sum(paid) s from r1 group by 1)", ["unit_column"]),
        ("select currency, sum(paid) over () from r1", ["unit_column"]),
        ("select sum(2 * paid / 1000) from r1", ["unit_column"]),
        ("select sum(paid) from r1 where currency in ('EUR', 'USD')", ["unit_column"]),
        ("select sum(paid) from r1 where currency in ('EUR')", []),
        ("select currency c, sum(paid) from r1 group by c", []),
        ("select currency, sum(paid) from r1 group by all", []),
        ("select sum(paid) over (partition by currency) from r1", []),
        ("select sum(paid) from r1 where currency = 'EUR'", []),
        ("select sum(paid) filter (where currency = 'EUR') from r1", []),
        ("select sum(case when currency = 'EUR' then paid else 0 end) from r1", []),
        ("pivot r1 on currency using sum(paid)", []),
        ("select net - paid from r1", ["units"]),
        ("select a.net - coalesce(b.net, 0) from r1 a left join r2 b using (customer)", ["units"]),
        (
            "select sum(net) from (select net from r1 union all select net from r2 where row_type = 'detail')",
            ["units"],
        ),
        ("select sum(net) from r2", ["total_rows"]),
        ("select count(*) from (select * from r2)", ["total_rows"]),
        ("select sum(net) from r2 where row_type = 'detail'", []),
        ("select max(net) from r2", []),
        ("select sum(b.net) from r1 join r2 b using (customer) where row_type = 'detail'", ["repeats"]),
        ("select sum(a.net) from r1 a join r2 using (customer) where row_type = 'detail'", []),
        ("select sum(net) from r1, unnest(list_of(tags))", ["repeats"]),
        (f"select sum(n) from ({ROLLED_UP})", ["repeats"]),
        (f"with a as ({ROLLED_UP}), b as (select * from a) select sum(n) from b", ["repeats"]),
        (f"select sum(n) from ({ROLLED_UP}) where customer is not null", []),
        (ROLLED_UP, []),
        ("select sum(owed) from r4", ["repeats"]),
        ("select as_of, sum(owed) from r4 group by 1", []),
        (
            "with recursive n(i) as (select 1 union all select i + 1 from n where i < 3) select sum(i) from n",
            [],
        ),
    ],
)
def test_a_misleading_sum_gets_a_caution_and_a_sound_one_does_not(files, sql, kinds):
    statement = Statement(sql)
    lineage = Lineage(statement.tree, {handle: files[handle] for handle in statement.handles()})
    assert [caution.kind for caution in cautions(lineage)] == kinds
