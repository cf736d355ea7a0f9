from pydantic import Field

from erpnext_chatbot.erp.sql_blocks.run import run_sql
from erpnext_chatbot.tools.tool import Arguments, Tool


class RunSqlArguments(Arguments):
    sql: str = Field(min_length=1, max_length=16_000)


TOOL = Tool(
    "run_sql",
    "Run a MariaDB SELECT from the user's message. Otherwise use measure or query.",
    RunSqlArguments,
    lambda arguments: run_sql(arguments.sql),
)
