import random
import socket
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext

import pytest

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.analysis.sandbox import SqlError, run_select
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.table import Column, Source, Table


def table(rows, **types):
    return Table([Column(name, name, kind) for name, kind in types.items()], rows, Source("query", "Test"))


ONE = {"t": table([(1,)], n="integer")}


def test_every_type_goes_in_and_comes_out_unchanged():
    types = {"a": "text", "b": "integer", "c1": "decimal", "c0": "date", "e": "datetime", 'f "x"': "time"}
    row = (
        "Café 咖啡",
        -(2**63),
        Decimal("0.1"),
        date(2026, 1, 31),
        datetime(2026, 1, 1, 1, 1, 1, 5),
        time(9),
    )
    given = table([row, ("", *[None] * 5), (None, *row[1:])], **types)
    found = run_select("select * from t; -- all", {"t": given})
    assert (found.columns, found.rows) == (given.columns, given.rows)


def test_decimals_of_every_length_keep_their_digits():
    draw = random.Random(5)
    texts = ["0E-9", "1E+20", "1.5E-7", "1E-30", "-0.5", "99999999.9999999999", "-999999999.9999999999"]
    texts += [
        f"{draw.choice(['', '-'])}{draw.randrange(10**whole)}.{draw.randrange(10**12)}"[: draw.randint(2, 40)]
        for whole in range(1, 29)
        for _ in range(40)
    ]
    found = run_select("select * from t", {"t": table([(Decimal(text),) for text in texts], a="money")})
    with localcontext() as context:
        context.prec = 50
        assert found.rows == [(Decimal(text).quantize(Decimal("1E-9"), ROUND_HALF_UP),) for text in texts]


def test_an_empty_table_keeps_its_columns():
    found = run_select("select count(*), sum(a) from t", {"t": table([], a="money")})
    assert found.rows == [(0, None)]


def test_what_a_cell_cannot_hold_is_converted():
    found = run_select("select 1 / 0 a, 1 / 4 a, n = 1 b, [n, 2] c from t", ONE)
    assert [column.name for column in found.columns] == ["a", "a_2", "b", "c"]
    assert found.rows == [(None, Decimal("0.25"), 1, "[1, 2]")]


@pytest.mark.parametrize("reader", ["read_text('{}')", "read_csv('{}')", "'{}'", "glob('{}')"])
def test_a_file_cannot_be_read(tmp_path, reader):
    file = tmp_path / "own.csv"
    file.write_text("word\nprivate")
    with pytest.raises(SqlError, match=r"disabled|does not exist") as caught:
        run_select(f"select * from {reader.format(file)}", ONE)
    assert "private" not in str(caught.value)


def test_no_connection_is_made():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        with pytest.raises(SqlError, match=r"disabled|extension"):
            run_select(f"select * from read_csv('http://127.0.0.1:{server.getsockname()[1]}/a.csv')", ONE)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "sql",
    [
        "select 1; select 2",
        "select 1; copy t to '{}'",
        "copy t to '{}'",
        "attach '{}' as other",
        "with a as (select 1) delete from t",
        "load json",
        "set enable_external_access = true",
        "pragma version",
        "-- nothing",
    ],
)
def test_only_one_select_runs(tmp_path, sql):
    with pytest.raises(ToolError, match="Only one SELECT"):
        run_select(sql.format(tmp_path / "written"), ONE)
    assert not list(tmp_path.iterdir())


def test_extensions_and_files_are_off_and_locked():
    names = ("autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access")
    settings = ", ".join(f"current_setting('{name}')" for name in (*names, "lock_configuration"))
    assert run_select(f"select {settings}, ';'", {}).rows == [(0, 0, 0, 1, ";")]


@pytest.mark.parametrize(
    ("sql", "limits", "complaint"),
    [
        ("select sum(hash(range)) from range(1000000000000)", Limits(seconds=1), "after 1 seconds"),
        ("select list(range) from range(10000000000)", Limits(memory_mb=512), "more than 512 MB"),
        ("select length(repeat('x', 1500000000 + n)) from t", Limits(memory_mb=512), "more than 512 MB"),
        ("select * from range(1000000000000)", Limits(rows=5000), "more than 5,000 rows"),
        ("select repeat('x', 3000000)", Limits(output_bytes=2**20), "larger than 1 MB"),
    ],
)
def test_a_runaway_query_is_stopped_and_leaves_nothing(tmp_path, monkeypatch, sql, limits, complaint):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ToolError, match=complaint):
        run_select(sql, ONE, limits=limits)
    assert not list(tmp_path.iterdir())
