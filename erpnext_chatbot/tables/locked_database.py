"""A DuckDB database in memory that can be shut off from everything else. Only confined processes import it."""

from typing import Any

import duckdb

from erpnext_chatbot.tables.confined import Limits

_SETTINGS: dict[str, Any] = {
    "threads": 2,
    "temp_directory": "",
    "autoload_known_extensions": False,
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
_LOCKS = (
    "set enable_external_access = false",
    "set disabled_filesystems = 'LocalFileSystem'",
    "set lock_configuration = true",
)


def connect(limits: Limits) -> Any:
    """Return a database that can still read files. Load them, and then call `lock`."""
    database = duckdb.connect(config={**_SETTINGS, "memory_limit": f"{limits.memory_mb * 0.6:.0f}MiB"})
    database.execute("set enable_progress_bar = false")
    return database


def lock(database: Any) -> None:
    for statement in _LOCKS:
        database.execute(statement)
