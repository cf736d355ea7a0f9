"""Defines a tool, and the schema of its arguments that a model is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, runtime_checkable

from pydantic import Field, ValidationError

from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.erp.request import Request
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading.brought import FILE_HANDLE, BroughtFile
from erpnext_chatbot.tables.reading.contents import ReadAs
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import Table

ToolOutput = Table | dict[str, Any]
_SCHEMA_KEYS = ("type", "description", "enum", "required")


class Arguments(Request):
    purpose: str | None = Field(default=None, description="A few words for the user")


class Results(Protocol):
    """The saved results of one chat."""

    def handles(self) -> list[str]: ...

    def open(self, handle: str) -> SavedTable:
        """Return a saved result, or raise a ToolError that names the handles that exist."""


@runtime_checkable
class Cards(Protocol):
    """Results among which there may be prepared documents."""

    def plan_of(self, handle: str) -> Plan | None:
        """Return a prepared document's plan, or None for any other result."""


@runtime_checkable
class Files(Protocol):
    """Results of a chat to which its user may have brought files."""

    def file(self, handle: str, read_as: Sequence[ReadAs] = ()) -> BroughtFile:
        """Read a file, or raise a ToolError that names the cause."""


@runtime_checkable
class Attachments(Protocol):
    """Results of a chat into which a record's attachment can be copied."""

    def attachment(self, file_id: str) -> str | None:
        """Return the handle of the chat's copy of a File, or None if its contents are not to be read."""


def is_file_handle(text: str) -> bool:
    return bool(FILE_HANDLE.fullmatch(text))


def attachment_of(results: object, file_id: str) -> str | None:
    return results.attachment(file_id) if isinstance(results, Attachments) else None


def file_of(results: object, handle: str, read_as: Sequence[ReadAs] = ()) -> BroughtFile:
    if not isinstance(results, Files):
        raise ToolError(f"{handle} would be a file of a chat, and there is none.")
    return results.file(handle, read_as)


@dataclass(frozen=True)
class Tool:
    """One thing that a model may call, with all that the rest of the app needs to know about it."""

    name: str
    # This is a function when the text depends on the site.
    description: str | Callable[[], str]
    arguments: type[Arguments]
    run: Callable[..., ToolOutput]
    # Such a tool reads no business data of its own, and its `run` takes the chat's Results too.
    # A call names the results that it reads in its `sql` argument, or else in its `result` argument.
    uses_results: bool = False
    # For another app's tool: its author vouches that it keeps to the party of a locked chat.
    in_locked_chats: bool = False
    # Tools with a lower position come first in the model's list.
    position: int = 100
    # Words the step that the user sees, where the model gave no purpose. It gets the call's text arguments.
    step: Callable[[Mapping[str, str]], str | None] = lambda texts: None
    # Yields questions to offer after an answer, from the last call's arguments and its number of rows.
    follow_ups: Callable[[dict[str, Any], int], Iterable[str]] = lambda arguments, row_count: ()
    # Says from a call's arguments whether to offer only the largest of its many rows.
    can_be_ranked: Callable[[dict[str, Any]], bool] = lambda arguments: True
    # The dialect of its `sql` argument, in whose quoted texts masks find aliases and pins find dates.
    sql_dialect: Literal["MariaDB", "DuckDB"] | None = None
    # True if its rows are copied from a saved result, so that identifiers in them are already hidden.
    copies_saved_rows: bool = False
    # The form of its `filters` argument, in which pins find dates and the company.
    filter_form: Literal["query", "report"] | None = None
    can_be_pinned: bool = True
    # For a tool that reads both business data and results. Opening a result may write, so this takes what a
    # call needs from the chat's Results before the read-only connection opens. `run` gets that too.
    gather: Callable[[Any, Results | None], Any] | None = None
    # False while the site has the tool turned off.
    is_offered: Callable[[], bool] = lambda: True

    def spec(self) -> dict[str, Any]:
        description = self.description() if callable(self.description) else self.description
        return {"name": self.name, "description": description, "parameters": deepcopy(self.parameters)}

    @cached_property
    def parameters(self) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        schema.pop("description", None)
        return _in_writing_order(_simplify(schema, schema.get("$defs", {})))

    def parse(self, arguments: dict[str, Any]) -> Arguments:
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            problems = [
                f"{'.'.join(map(str, problem['loc'])) or 'arguments'}: {problem['msg'].removeprefix('Value error, ')}"
                for problem in error.errors()[:5]
            ]
            raise ToolError(f"Bad arguments for {self.name}. {'; '.join(problems)}") from None


def _in_writing_order(schema: dict[str, Any]) -> dict[str, Any]:
    """List the required arguments first, then `purpose`, then the rest.

    llama.cpp lets a model write the required arguments and then the others, only in their listed order.
    Were `purpose` last, a model that wrote it early could add no period or filter to its call.
    """
    properties = schema["properties"]
    names = sorted(properties, key=lambda name: (name not in schema.get("required", ()), name != "purpose"))
    return schema | {"properties": {name: properties[name] for name in names}}


def _simplify(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Keep the part of JSON Schema that every provider takes: no references, unions or titles."""
    if "anyOf" in schema:
        schema = schema["anyOf"][0] | schema
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    simple = {key: schema[key] for key in _SCHEMA_KEYS if key in schema}
    if "items" in schema:
        simple["items"] = _simplify(schema["items"], definitions)
    if "properties" in schema:
        simple["properties"] = {name: _simplify(s, definitions) for name, s in schema["properties"].items()}
    return simple
