"""Times saving, grouping, searching and exporting all invoice lines, against the first tenth of them.

Saving, searching and reading the lines from a file are also set against the least that each could take.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

import frappe

from erpnext_chatbot.benchmark import measuring
from erpnext_chatbot.benchmark.data import company
from erpnext_chatbot.benchmark.findings import Findings, Target, WrongAnswer
from erpnext_chatbot.benchmark.measuring import acting_as, in_turns, require_same
from erpnext_chatbot.demo.books.users import CONTROLLER
from erpnext_chatbot.files import uploads
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import rows, sessions
from erpnext_chatbot.tables.export import exports, xlsx
from erpnext_chatbot.tables.export.xlsx_parts import RESULT_SHEET
from erpnext_chatbot.turns import tool_calls

NEEDS_LEDGERS = False
GROUPING = "select customer, sum(items_base_net_amount) as net from {} group by customer"
WORD = "machines"
_FIELDS = ["name", "posting_date", "customer", "items.item_name", "items.stock_qty", "items.base_net_amount"]
_LINES = """from `tabSales Invoice` i join `tabSales Invoice Item` l on l.parent = i.name
    where i.company = %(company)s and i.posting_date <= %(last)s"""
# The same rows as the tool's, which adds the quantities' unit.
FETCHED = "i.name, i.posting_date, i.customer, l.item_name, l.stock_qty, l.base_net_amount, l.stock_uom"
READ_CSV = """import sys, duckdb
duckdb.execute("create table lines as select * from read_csv(?)", [sys.argv[1]])
print(*duckdb.execute("select count(*), sum(#6::decimal(18, 2)) from lines").fetchone())"""
# Every step but grouping takes seconds, so those are repeated less.
_LONG_REPEATS = 3


class Lines:
    """The lines of the earliest invoices. Each step runs on them and returns a check against MariaDB."""

    def __init__(self, chat: str, share: float) -> None:
        first, last = company.period()
        self.chat, self.last = chat, str(first + timedelta(days=round(((last - first).days + 1) * share) - 1))
        [(self.count, self.net)] = self._sql("count(*), cast(sum(l.base_net_amount) as char)")
        self.handle = self.sent = ""
        self.cpu_seconds: list[float] = []

    def save(self) -> Callable[[], None]:
        filters = [["docstatus", "in", [0, 1, 2]], ["posting_date", "<=", self.last]]
        query = {"company": company.NAME, "fields": _FIELDS, "filters": filters, "order_by": ["name"]}
        answer = self._call("query", doctype="Sales Invoice", **query)
        self.handle, self.sent = answer["result"], rows.dump(answer)
        found = answer["row_count"], Decimal(answer["totals_of_all"][-1]["items_base_net_amount"])
        return partial(require_same, "save", [found], [(self.count, Decimal(self.net))])

    def group(self) -> Callable[[], None]:
        before = sum(os.times()[:4])
        handle = self._call("analyze", sql=GROUPING.format(self.handle))["result"]
        self.cpu_seconds.append(sum(os.times()[:4]) - before)
        return partial(self._check_groups, handle)

    def search(self) -> Callable[[], None]:
        found = self._call("search_result", result=self.handle, text=WORD)["row_count"]
        matching = f"and concat_ws(' ', i.customer, l.item_name) like '%%{WORD}%%'"
        return lambda: require_same("search", [(found,)], self._sql("count(*)", matching))

    def csv(self) -> Callable[[], None]:
        table, file = saved_results.open_result(self.chat, self.handle), TemporaryFile()  # noqa: SIM115
        exports.write_csv(file, table.columns, table.rows())
        return partial(self._check_file, file, lambda: sum(1 for _line in file))

    def xlsx(self) -> Callable[[], None]:
        table, file = saved_results.open_result(self.chat, self.handle), TemporaryFile()  # noqa: SIM115
        xlsx.write_xlsx(file, table.columns, table.rows(), table.row_count, [])
        return partial(self._check_file, file, lambda: ZipFile(file).read(RESULT_SHEET).count(b"</row>"))

    def fetch(self) -> Callable[[], None]:
        count = sum(1 for _row in self._fetched())
        return partial(self._check_saved, "fetch", self.handle, count)

    def as_file(self) -> tuple[str, Path]:
        """Bring the saved lines to the chat as a CSV file, and return its handle and its path."""
        table = saved_results.open_result(self.chat, self.handle)
        with TemporaryFile() as content:
            exports.write_csv(content, table.columns, table.rows())
            content.seek(0)
            file = uploads.add(sessions.owned(self.chat), "lines.csv", content)
        return file.handle, file.path

    def read_file(self, name: str) -> Callable[[], None]:
        answer = self._call("get_document", doctype="File", name=name)
        return partial(self._check_saved, "file", answer["result"], answer["row_count"])

    def read_csv(self, path: Path) -> Callable[[], None]:
        printed = subprocess.check_output([sys.executable, "-c", READ_CSV, path], text=True)
        found = tuple(map(Decimal, printed.split()[-2:]))
        return partial(require_same, "read_csv", [found], [(self.count, Decimal(self.net))])

    def _fetched(self) -> Iterator[list[Any]]:
        query, values = f"select {FETCHED} {_LINES} order by i.name, l.idx", self._values()
        with frappe.db.unbuffered_cursor():
            yield from frappe.db.sql(query, values, as_list=True, as_iterator=True)

    def _check_saved(self, case: str, handle: str, count: int) -> None:
        """Require that a result has the rows that the driver fetches, cell for cell and in order."""
        require_same(case, [count], [self.count])
        ours = saved_results.open_result(self.chat, handle).rows()
        require_same(case, _as_fetched(ours), list(self._fetched()))

    def _check_groups(self, handle: str) -> None:
        sums = self._sql("i.customer, cast(sum(l.base_net_amount) as char)", "group by i.customer")
        ours = sorted(saved_results.open_result(self.chat, handle).rows(), key=lambda row: str(row[0]))
        require_same("group", ours, sorted((customer, Decimal(net)) for customer, net in sums))

    def _check_file(self, file: IO[bytes], count_lines: Callable[[], int]) -> None:
        with file:
            file.seek(0)
            require_same("export", [count_lines()], [self.count + 1])

    def _call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(tool_calls.run(tool, json.dumps(arguments), self.chat).for_model)
        if "error" in answer:
            raise WrongAnswer(f"{tool}: {answer['error']}")
        return answer

    def _sql(self, selected: str, more: str = "") -> list[Any]:
        return list(frappe.db.sql(f"select {selected} {_LINES} {more}", self._values()))

    def _values(self) -> dict[str, str]:
        return {"company": company.NAME, "last": self.last}


STEPS = (Lines.save, Lines.group, Lines.search, Lines.csv, Lines.xlsx)


def run(repeats: int) -> Findings:
    findings = Findings()
    with acting_as(CONTROLLER.email), _chat() as chat:
        large, small = Lines(chat, 1), Lines(chat, 0.1)
        for step in STEPS:
            ways = {f"{lines.count:,} rows": partial(step, lines) for lines in (large, small)}
            times = repeats if step is Lines.group else min(repeats, _LONG_REPEATS)
            findings.timings[step.__name__] = in_turns(ways, times, _check)
        side_by_side = _side_by_side(large, repeats)
    growth = max(map(findings.ratio, findings.timings)) * small.count / large.count
    sent = [_tokens(lines.sent) for lines in (large, small)]
    cpu_seconds = sorted(large.cpu_seconds[1:])
    findings.targets = [
        # 1 is linear. Sorting grows a little faster than that.
        Target("results_time_per_row_growth", growth, at_most=1.3),
        Target("results_peak_memory_mb", measuring.peak_mb(_one_job, CONTROLLER.email), at_most=1000),
        Target("analyze_seconds", findings.medians("group")[0], at_most=1),
        Target("analyze_cpu_seconds", cpu_seconds[len(cpu_seconds) // 2], at_most=1),
        Target("result_tokens_small", sent[1], at_most=1500),
        # The count and the totals are a digit longer.
        Target("result_tokens_large", sent[0], at_most=min(sent[1] + 10, 1500)),
    ]
    findings.timings |= side_by_side
    for name, at_most in (("save_vs_fetch", 1.5), ("search_vs_analyze", 2), ("file_vs_duckdb", 4)):
        findings.add_ratio(name, findings.ratio(name), at_most)
    return findings


def _side_by_side(lines: Lines, repeats: int) -> dict[str, dict[str, list[float]]]:
    name, path = lines.as_file()
    file = {"get_document": partial(lines.read_file, name), "read_csv": partial(lines.read_csv, path)}
    fewer = min(repeats, _LONG_REPEATS)
    return {
        "save_vs_fetch": in_turns({"query": lines.save, "fetch": lines.fetch}, fewer, _check),
        "search_vs_analyze": in_turns(
            {"search_result": lines.search, "analyze": lines.group}, repeats, _check
        ),
        "file_vs_duckdb": in_turns(file, fewer, _check),
    }


def _as_fetched(rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    """Return the rows with floats for decimals, as Frappe's driver gives them."""
    return [[float(cell) if isinstance(cell, Decimal) else cell for cell in row] for row in rows]


def _check(*checks: Callable[[], None]) -> None:
    for check in checks:
        check()


def _one_job() -> None:
    """Run every step with the agent loaded, as a worker does. The sandbox has its own process and cap."""
    import_module("erpnext_chatbot.agent.preload").preload()
    with _chat() as chat:
        lines = Lines(chat, 1)
        for step in STEPS:
            step(lines)


def _tokens(text: str) -> int:
    # Importing the agent first keeps LiteLLM off the network.
    import_module("erpnext_chatbot.agent")
    return int(import_module("litellm").token_counter(text=text))


@contextmanager
def _chat() -> Iterator[str]:
    chat = sessions.create()
    try:
        yield chat
    finally:
        sessions.erase([chat])
        frappe.db.delete(rows.AUDIT, {"session": chat})
        frappe.db.commit()
