"""The masks of one chat, and what they do to its tool calls."""

import hmac
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

from frappe import _
from frappe.utils.password import get_encryption_key

from erpnext_chatbot import settings
from erpnext_chatbot.erp import cells, identifiers
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.masks import cut_texts, index
from erpnext_chatbot.store import chat_files, result_files
from erpnext_chatbot.store.sessions import Session
from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.masking.aliases import ALIAS, Aliases
from erpnext_chatbot.tables.masking.identifiers import Identifier, spans
from erpnext_chatbot.tables.masking.mask import Among, Mask, strings, with_texts
from erpnext_chatbot.tables.table import ColumnType, Table
from erpnext_chatbot.tools import registry


@dataclass(frozen=True)
class Masks:
    """The masks of a chat's party lock and of the site. With neither, every method returns its input."""

    lock: Mask | None = None
    site: Mask | None = None

    def __bool__(self) -> bool:
        return bool(self.lock or self.site)

    def for_provider(self, value: Any) -> Any:
        """Return a text or JSON with the identifiers of both masks replaced by aliases."""
        value = self.lock.data(value) if self.lock else value
        return self.site.data(value) if self.site else value

    def for_user(self, value: Any) -> Any:
        """Return a text or JSON with the site's aliases revealed, and the locked party's kept hidden."""
        value = _revealed(self.site, value)
        return self.lock.data(value) if self.lock else value

    def arguments_for_user(self, tool: str, arguments: dict[str, Any] | None) -> Any:
        arguments = _revealed_arguments(self.site, tool, arguments)
        return self.lock.data(arguments) if self.lock else arguments

    def arguments_for_tool(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if not self:
            return arguments
        if (found := registry.named(tool)) and found.uses_results:
            # A locked chat's results hold aliases themselves.
            arguments = self.arguments_for_user(tool, arguments)
        else:
            arguments = _revealed_arguments(self.lock, tool, _revealed_arguments(self.site, tool, arguments))
        self.require_known(arguments)
        return arguments

    def require_known(self, arguments: dict[str, Any]) -> None:
        """Refuse an unknown alias. As a filter it would match nothing, which would pass for an answer."""
        given = [mask.aliases for mask in (self.lock, self.site) if mask]
        for aliases in given:
            aliases.refresh()
        for text in strings({name: value for name, value in arguments.items() if name != "purpose"}):
            for alias in ALIAS.findall(text) if given else ():
                if not any(aliases.knows(alias) for aliases in given):
                    raise ToolError(
                        f"{alias} is no alias of this chat. Copy it exactly, or look it up again."
                    )

    def to_save(self, tool: str, table: Table) -> Table:
        if not self.lock:
            return table
        if (found := registry.named(tool)) and found.copies_saved_rows:
            return replace(self.lock.table(replace(table, rows=[])), rows=table.rows)
        hidden = self.lock.table(blocks.in_memory(table))
        for old, new in zip(
            (table, *table.children.values()), (hidden, *hidden.children.values()), strict=True
        ):
            if old.source.desk and not new.source.desk:
                note = _("There is no link, since it would show a hidden identifier.")
                new.source.desk = {"view": None, "notes": [note]}
        return hidden

    def to_preview(self, table: Table) -> Table:
        return cut_texts.of_table(self.site, table) if self.site else table

    def error(self, text: str, arguments: str) -> str:
        """Hide the identifiers in an error, even cut ones. `arguments` are as the model sent them."""
        text = self.for_provider(text)
        for mask in filter(None, (self.lock, self.site)):
            text = mask.aliases.hide_cut(text, arguments)
        return text

    def output(self, content: dict[str, Any]) -> Any:
        """Hide the identifiers in a tool's output that is not a Table."""
        return self.for_provider(cut_texts.without_cut_samples(content)) if self else content


NONE = Masks()


def of(session: Session | None) -> Masks:
    """Return the chat's lock mask alone, which is enough for work that sends nothing to a provider."""
    if not (session and session.lock):
        return NONE
    places, aliases = identifiers.places(), _aliases(session, "lock")
    # A value that has changed since the chat first hid it stays hidden.
    found = [*identifiers.of_party(session.lock, places), *aliases.given()]
    known = list({each.key: each for each in reversed(found)}.values())
    return Masks(Mask(aliases, _with_stated(session, lambda texts: known), _fields(places)))


def towards_provider(session: Session | None, masks: Masks) -> Masks:
    """Add the site's mask, if the site hides identifiers from providers. This may commit."""
    if not (session and settings.hide_identifiers()):
        return masks
    places = identifiers.places()
    index.update(places)
    among = _with_stated(session, index.among)
    return replace(masks, site=Mask(_aliases(session, "site"), among, _fields(places)))


def hide(session: Session, text: str) -> str:
    """Return the text as a locked chat may store and show it. In any other chat it is unchanged."""
    return str(of(session).for_user(text))


def alias_of_party(session: Session) -> str | None:
    lock = session.lock
    return _aliases(session, "lock").of(Identifier(lock.doctype, lock.name)) if lock else None


def names_in_label(session: Session) -> dict[str, str]:
    """Return, by alias, the party's IDs that a locked chat's label spells. They are on the screen anyway."""
    if not (session.lock and (label := session.party_label)):
        return {}
    aliases, own = _aliases(session, "lock"), Identifier(session.lock.doctype, session.lock.name)
    return {
        aliases.of(each): label[start:end]
        for known in (own, *aliases.given())
        if known.kind == own.kind
        for start, end, each in spans(label, [known], is_name=True)
    }


def hidden_context(masks: Masks, context: dict[str, Any] | None) -> dict[str, Any] | None:
    """Hide the locked party's identifiers in a question's context, since the page gets it back."""
    if not (masks.lock and context):
        return context
    return masks.lock.data(context, as_written=True) | {
        key: context[key] for key in ("model", "saved") if key in context
    }


def real_page(masks: Masks, page: Any) -> Any:
    return revealed(masks, page)


def revealed(masks: Masks, value: Any) -> Any:
    """Return a text or JSON with the locked party's identifiers in place of their aliases."""
    return _revealed(masks.lock, value)


def _with_stated(session: Session, among: Among) -> Among:
    """Add the tax IDs and accounts that the chat's files state, which no record need hold."""
    return lambda texts: [*among(texts), *starmap(Identifier, chat_files.identifiers(session.name))]


def _fields(places: list[identifiers.Place]) -> dict[str, tuple[str, ColumnType]]:
    return {place.fieldname: (place.kind, cells.column_type(place.fieldtype)) for place in places}


def _aliases(session: Session, name: str) -> Aliases:
    secret = hmac.digest(get_encryption_key().encode(), f"chatbot aliases {name}".encode(), "sha256")
    return Aliases(secret, result_files.path_of(session.name, f"aliases-{name}"))


def _revealed_arguments(mask: Mask | None, tool: str, arguments: Any) -> Any:
    if not (mask and arguments):
        return arguments
    mask.aliases.refresh()
    revealed = _revealed(mask, arguments)
    if isinstance(sql := arguments.get("sql"), str):
        is_duckdb = (found := registry.named(tool)) and found.sql_dialect == "DuckDB"
        revealed["sql"] = mask.aliases.reveal_in_sql(sql, is_mariadb=not is_duckdb)
    return revealed


def _revealed(mask: Mask | None, value: Any) -> Any:
    return with_texts(value, mask.aliases.reveal) if mask else value
