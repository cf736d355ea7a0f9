"""Resolves a name among the records that the user's own link field would offer."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import frappe

from erpnext_chatbot.erp import access, asker
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.access.secrets import is_denied_doctype, openness
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.names.record_names import Match
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.search.name_search import rank
from erpnext_chatbot.tables.spelling import is_same_name, name_key, name_words, singulars

# No document takes a record with one of these values.
_UNUSABLE = {"disabled": 1, "enabled": 0, "has_variants": 1}
# Only the leaves of these trees take postings.
_TREES = ("Account", "Warehouse", "Cost Center")
# Nobody counts these, so Roberts is another name than Robert.
_NEVER_PLURAL = ("Customer", "Supplier", "Lead", "Prospect", "Company", "Contact", *asker.PERSON_DOCTYPES)
_MOST_PICKABLE = 5000
_SUGGESTED = 8


class Links:
    """The records that one document can link to. Hidden ones are treated as missing."""

    def __init__(self, company: str | None = None, supplier: str | None = None) -> None:
        self.company, self._supplier = company, supplier
        self._suffix = f" - {frappe.get_cached_value('Company', company, 'abbr')}" if company else ""
        self._may_pick = cache(_may_pick)
        self._named: dict[tuple[str, str], list[Match]] = {}

    def resolve(self, doctype: str, text: str) -> str:
        return self.one_of([doctype], text)[1]

    def one_of(self, doctypes: Sequence[str], text: str) -> tuple[str, str]:
        """Return the DocType and ID of the one record that the text names, or raise an error with the nearest."""
        asked = [doctype for doctype in doctypes if self._may_pick(doctype)]
        if not asked:
            access.require_read(doctypes[0])
        for doctype in asked:
            self.look_up(doctype, [text])
        found = [(doctype, each) for doctype in asked for each in self._named[doctype, text]]
        found = [(doctype, each) for doctype, each in found if is_same_name(text, each[0])] or found
        near = {} if found else {doctype: self._offered(doctype, _near(doctype, text)) for doctype in asked}
        found += [(doctype, each) for doctype in near for each in near[doctype] if self._spells(text, each)]
        found = found or [("User", each) for each in near.get("User", ()) if _has_first_name(each, text)]
        found = found or [(doctype, each) for doctype in asked for each in self._in_singular(doctype, text)]
        if any(doctype == "Customer" for doctype, _match in found):
            # A customer keeps the name that it had as a lead.
            found = [(doctype, each) for doctype, each in found if doctype not in ("Lead", "Prospect")]
        if len(found) > 1:
            raise _several(text, found)
        if not found:
            self._fail(asked, text, near)
        return found[0][0], found[0][1][0]

    def look_up(self, doctype: str, texts: Sequence[str]) -> None:
        """Find what the texts name exactly, all in a few statements, for `resolve` to use."""
        texts = [text for text in dict.fromkeys(texts) if (doctype, text) not in self._named]
        if not (texts and self._may_pick(doctype)):
            return
        spellings = list(dict.fromkeys([*texts, *(text + self._suffix for text in texts)]))
        by_id = _by_key((name, name) for name in _permitted(doctype, spellings))
        ids = {text: by_id[name_key(text)] or by_id[name_key(text + self._suffix)] for text in texts}
        if doctype in asker.PERSON_DOCTYPES and "me" in ids:
            ids["me"] = asker.own_records(doctype)
        # An ID that two spellings share, such as A-1 and A1, is the one that was typed.
        ids = {text: [text] if text in names else names for text, names in ids.items()}
        if others := [text for text in texts if not ids[text]]:
            by_name = _by_key(self._other_names(doctype, others))
            ids |= {text: by_name[name_key(text)] for text in others}
        every: list[Match] = [(name, None) for names in ids.values() for name in names]
        offered = dict(self._offered(doctype, every))
        for text, names in ids.items():
            self._named[doctype, text] = [(name, None) for name in names if name in offered]

    def _in_singular(self, doctype: str, text: str) -> list[Match]:
        """Return the records whose whole name has this plural, unless it names one that is not offered."""
        if doctype in _NEVER_PLURAL or not (names := singulars(text)[:_SUGGESTED]):
            return []
        if _permitted(doctype, [text, text + self._suffix]) or self._other_names(doctype, [text]):
            return []
        self.look_up(doctype, names)
        return list(dict.fromkeys(each for name in names for each in self._named[doctype, name]))

    def _other_names(self, doctype: str, texts: list[str]) -> list[tuple[str, str]]:
        """Return each title, barcode or supplier's part number among the texts, with its record's ID."""
        if not access.can_read(doctype):
            return []
        fields, found = access.fields_of(doctype), []
        if title := record_names.title_field(fields):
            found += _holding(doctype, title.fieldname, texts, "name")
        if doctype == "Item":
            of_supplier = sql.is_in("supplier", [self._supplier or ""])
            for table, fieldname, test in (
                ("barcodes", "barcode", "true"),
                ("supplier_items", "supplier_part_no", of_supplier),
            ):
                if (df := fields.readable.get(table)) and fieldname in fields.child(df).readable:
                    found += _holding(df.options, fieldname, texts, "parent", test)
        permitted = set(_permitted(doctype, [name for _text, name in found]))
        return [(text, name) for text, name in found if name in permitted]

    def _offered(self, doctype: str, matches: list[Match]) -> list[Match]:
        """Keep those that are in use and of the document's company."""
        meta = frappe.get_meta(doctype)
        unusable = _UNUSABLE | ({"is_group": 1} if doctype in _TREES else {})
        tests = [f"not {name} <=> {value}" for name, value in unusable.items() if meta.has_field(name)]
        if self.company and (df := meta.get_field("company")) and df.options == "Company":
            tests.append(sql.any_of([sql.is_in("company", [self.company]), sql.is_blank("company")]))
        if not (tests and matches):
            return matches
        tests.append(sql.is_in("name", [name for name, _title in matches]))
        kept = set(sql.column(f"select name from {sql.table_name(doctype)} where {sql.all_of(tests)}"))
        return [match for match in matches if match[0] in kept]

    def _spells(self, text: str, match: Match) -> bool:
        name, title = match
        return any(
            is_same_name(text, each) for each in (name, name.removesuffix(self._suffix), title or name)
        )

    def _fail(self, doctypes: list[str], text: str, near: dict[str, list[Match]]) -> None:
        nearest = [each for found in near.values() for each in found[: max(_SUGGESTED // len(near), 2)]]
        what = " or ".join(doctypes)
        if any(_permitted(doctype, [text, text + self._suffix]) for doctype in doctypes):
            others = f" Others: {_listed(nearest)}." if nearest else ""
            raise ToolError(
                f"The form does not offer the {what} {text!r}: it is disabled, a group or a template"
                + (f", or not of {self.company}." if self.company else ".")
                + f"{others} Ask the user which to use."
            )
        is_refused = party.current() and any(map(lock.is_of_parties, doctypes))
        if not is_refused and (
            only := _only_holder(text, [each for found in near.values() for each in found])
        ):
            raise ToolError(
                f"No {what} is named {text!r} among those the user may see. Nearest: {_listed([only])}."
                " No other name has those words, so you may call again with this one."
                " Your answer must then say which you took."
            )
        if not nearest and not party.current():
            limits = record_names.restrictions_on(list(filter(access.can_read, doctypes)))
            raise ToolError(
                f"No {what} is named {text!r} among those the user may see. Ask the user.{limits}"
            )
        record_names.fail(what, text, nearest, next(filter(access.can_read, doctypes), None))


def _may_pick(doctype: str) -> bool:
    if party.current() and _is_of_no_party(doctype):
        with party.lifted():
            return _may_pick(doctype)
    return access.can_read(doctype) or _is_select_only(doctype)


def _is_of_no_party(doctype: str) -> bool:
    """Return whether a locked chat may name such a record in full, as a warehouse, though it cannot list them."""
    return (
        doctype not in lock.NEUTRAL
        and doctype not in ("Lead", "Prospect")
        and not lock.is_of_parties(doctype)
    )


def _is_readable(doctype: str) -> bool:
    """One who reads only shared records, such as their own User, can still pick all that they may select."""
    return access.can_read(doctype) and not _is_select_only(doctype)


def _is_select_only(doctype: str) -> bool:
    meta = frappe.get_meta(doctype)
    return bool(
        not (is_denied_doctype(meta) or meta.istable or meta.issingle or meta.is_virtual)
        and (doctype in lock.NEUTRAL or not party.current())
        and frappe.only_has_select_perm(doctype)
    )


def _permitted(doctype: str, names: list[str]) -> list[str]:
    if not names:
        return []
    if party.current() and _is_of_no_party(doctype) and not access.can_read(doctype):
        with party.lifted():
            return _permitted(doctype, names)
    if _is_readable(doctype):
        return access.rows_of(doctype).keep(names)
    return list(map(str, frappe.get_list(doctype, filters=[["name", "in", names]], pluck="name", limit=0)))


def _near(doctype: str, text: str) -> list[Match]:
    if _is_readable(doctype):
        return record_names.search(doctype, text)
    if not _is_select_only(doctype):
        return []
    # A link field shows the title only where it is searched too.
    meta = frappe.get_meta(doctype)
    searched = [meta.get_field(name) for name in meta.get_search_fields()]
    wanted = (meta.title_field, f"{frappe.scrub(doctype)}_name", "full_name")
    titles = [df.fieldname for df in searched if df and df.fieldname in wanted and openness(meta, meta)(df)]
    rows = frappe.get_list(doctype, fields=["name", *titles[:1]], limit=_MOST_PICKABLE, as_list=True)
    matches = [(str(row[0]), row[-1] if row[-1] != row[0] else None) for row in rows]
    lines = "\n".join(" ".join(f"{name} {title or ''}".split()) for name, title in matches)
    return [matches[at] for at in rank(text, lines)]


def _only_holder(text: str, matches: list[Match]) -> Match | None:
    """Return the record whose name has all the text's words, if no other has them even within longer words."""
    wanted = [set(name_words(each).split()) for each in (text, *singulars(text))]
    names = {match: name_words(f"{match[0]} {match[1] or ''}") for match in matches}
    fitting = [match for match in matches if any(all(w in names[match] for w in words) for words in wanted)]
    is_clear = len(fitting) == 1 and any(words <= set(names[fitting[0]].split()) for words in wanted)
    return fitting[0] if is_clear else None


def _has_first_name(user: Match, text: str) -> bool:
    return is_same_name(text, (user[1] or "").partition(" ")[0])


def _holding(table: str, fieldname: str, texts: list[str], key: str, test: str = "true") -> list[Any]:
    column = sql.identifier(fieldname)
    return sql.fetch(
        f"select {column}, {key} from {sql.table_name(table)} where {sql.is_in(column, texts)} and {test}"
    )


def _by_key(pairs: Any) -> dict[str, list[str]]:
    found = defaultdict(list)
    for text, name in dict.fromkeys((name_key(text), str(name)) for text, name in pairs):
        found[text].append(name)
    return found


def _several(text: str, found: list[tuple[str, Match]]) -> ToolError:
    if len(doctypes := dict.fromkeys(doctype for doctype, _match in found)) > 1:
        return ToolError(f"{text!r} is a {' and a '.join(doctypes)}. Give party_type in values.")
    names = _listed([match for _doctype, match in found])
    return ToolError(f"{text!r} names more than one {found[0][0]}: {names}. Ask the user which.")


def _listed(matches: list[Match]) -> str:
    return ", ".join(f"{name!r} ({title})" if title else repr(name) for name, title in matches[:_SUGGESTED])
