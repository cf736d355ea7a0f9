import pytest
from small_site import Catalog

from erpnext_chatbot.tables.sql.message import is_only_sql

SQL = [
    "select 1",
    "select name from Customer",
    "SELECT * FROM tabSales Invoice;",
    "  (select name from tabCustomer) union (select 'x')",
    "`select name from tabCustomer`",
    "`select name from `tabSales Invoice``",
    "``select name from `tabSales Invoice` ``",
    "```select name from `tabSales Invoice````",
    "```SQL\nselect nonsense here from\n```",
    "```mariadb\r\nselect 1\r\n```",
    "-- who's left?\nselect name from tabCustomer where name = 'why?'",
    "with t as (select 1 a) select a from t",
    "select name from tabCustomer where status = ‘Open’",
    "select nmae from tabCustomer",
    "select name from tabNothing",
    "select name from GL Entry",
    "select rand() from tabCustomer",
    "select name form tabCustomer;",
    "select 1; drop table tabCustomer",
    "DELETE FROM tabCustomer",
    "delete from `tabSales Invoice` where docstatus = 0",
    "delete from Sales Invoice",
    "update tabCustomer set disabled = 1",
    "insert into tabCustomer (name) values ('x')",
    "drop table if exists tabCustomer",
    "truncate tabCustomer",
    "alter table tabCustomer add x int",
    "show tables",
    "set global read_only = 0",
]
QUESTIONS = [
    "select the best customers",
    "Select customers from Germany",
    "select the customers from Sales Invoice",
    "select top 5 customers by revenue",
    "select all invoices from last month",
    "Select overdue invoices (top 10) for me",
    "select",
    "with what did we pay?",
    "With tax included, what did we sell",
    "selected customers",
    "update me on sales",
    "delete from my list the customers who left",
    "drop in sales last month",
    "create table of sales by month",
    "create view of debtors (top 10)",
    "show tables of sales",
    "describe Sales Invoice",
    "call list for today",
    "what does select * from tabCustomer do",
    "select * from tabCustomer\nWhy is this slow?",
    "select * from tabCustomer; explain the result",
    "select * from tabCustomer and then tell me who is new",
    "```sql\nselect 1\n```\nExplain this",
    "```sql\nselect 1\n``` or ```sql\nselect 2\n```",
    "`select 1` or `select 2`",
    "Would DELETE FROM tabCustomer be safe",
    "DELETE FROM tabCustomer where disabled = 1: what would that remove?",
    "```\nhello\n```",
    "",
]


@pytest.mark.parametrize("message", SQL)
def test_sql_alone_is_recognised(message):
    assert is_only_sql(message, Catalog())


@pytest.mark.parametrize("message", QUESTIONS)
def test_english_and_sql_with_a_question_are_for_the_agent(message):
    assert not is_only_sql(message, Catalog())


def test_broken_sql_goes_to_the_model_if_there_is_one():
    assert not is_only_sql("select * form tabCustomer where", Catalog())
    assert is_only_sql("select * form tabCustomer where", Catalog(), has_model=False)
    assert not is_only_sql("select the best customers", Catalog(), has_model=False)
