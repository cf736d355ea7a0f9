"""The arguments of a request to prepare a document, and the plan that they resolve to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

import frappe
from pydantic import Field

from erpnext_chatbot.erp import access, asker, values
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.forms.price_request import company_dealing_with
from erpnext_chatbot.erp.forms.unsaved import SIDES, Heading
from erpnext_chatbot.erp.names import catalog
from erpnext_chatbot.erp.prepare import new_form, registry
from erpnext_chatbot.erp.prepare.asking import follow_up, from_documents, from_results
from erpnext_chatbot.erp.prepare.asking.entry import Entry, Problems
from erpnext_chatbot.erp.prepare.asking.from_results import Result
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import Plan, is_removal, require_few
from erpnext_chatbot.erp.request import Many, Request, Text
from erpnext_chatbot.exceptions import NoAccess, ToolError

# What one entry of `source` stands for: an earlier card's plan, a saved result, or a document's name.
Origin = Plan | Result | str
_LONGEST_VALUE = 10_000


class Value(Request):
    field: str
    value: Text = Field(max_length=_LONGEST_VALUE)


class Item(Request):
    item: Text
    qty: Text | None = None
    uom: str | None = None
    rate: Text | None = None
    values: Many[Value] = Field(default=[])


class PrepareRequest(Request):
    doctype: str
    party: Text | None = None
    items: Many[Item] = Field(default=[], description="Or a Journal Entry's accounts, with debit or credit")
    values: Many[Value] = Field(default=[], description="Other fields, such as date, amount or warehouse")
    source: Many[Text] = Field(default=[])
    company: str | None = None


@dataclass
class Resolved:
    plan: Plan
    # What the user should know about how the request was read. Both are translated.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def resolve(request: PrepareRequest, origins: Sequence[Origin]) -> Resolved:
    """Return the request's plan, or raise one error with all that is unclear in it."""
    require_few(max(len(request.items), len(origins)))
    kind = kind_named(request.doctype)
    if not frappe.has_permission(kind.doctype, "create"):
        raise NoAccess(f"The user has no permission to create a {kind.doctype}.")
    return _Reading(request, kind, origins).resolved()


def kind_named(text: str) -> Kind:
    # The kinds that can be prepared are better advice than the nearest DocTypes.
    with suppress(ToolError):
        text = catalog.doctype_named(text)
    return registry.kind_of(text)


def by_field(given: Sequence[Value]) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in given:
        if found.setdefault(each.field, each.value) != each.value:
            raise ToolError(f"{each.field} is given twice, with different values.")
    return found


def line_of(item: Item, key: str) -> dict[str, str]:
    if not item.item:
        raise ToolError("Each of items needs its item.")
    own = {key: item.item, "qty": item.qty, "uom": item.uom, "rate": item.rate}
    return by_field([*(Value(field=name, value=text) for name, text in own.items() if text), *item.values])


def party_as_value(text: str, kind: Kind, asked: dict[str, str]) -> None:
    """Take the party of a kind that has none, such as a new Customer, as its name."""
    if not (fieldname := kind.words.get("name")):
        raise ToolError(f"A {kind.doctype} has no party. Give its fields as values.")
    if asked.setdefault(fieldname, text) != text:
        raise ToolError(f"A {kind.doctype}'s party is its {fieldname}, which is given twice.")


class _Reading:
    def __init__(self, request: PrepareRequest, kind: Kind, origins: Sequence[Origin]) -> None:
        self._request, self._kind, self._problems = request, kind, Problems()
        self._head = Entry(kind)
        self._asked = by_field(request.values)
        cards = [each for each in origins if isinstance(each, Plan)]
        if cards and len(origins) > 1:
            raise ToolError("An earlier card must be the only source.")
        self._earlier = cards[0] if cards else None
        results = [each for each in origins if isinstance(each, Result)]
        self._taken = from_results.take(results, kind, self._asked)
        self._asked = self._taken.values | self._asked
        self._documents = [*(each for each in origins if isinstance(each, str)), *self._taken.sources]
        self._plan = follow_up.as_kind(cards[0], kind, self._taken.notes) if cards else Plan(kind.doctype)

    def resolved(self) -> Resolved:
        plan, kind = self._plan, self._kind
        if self._documents:
            require_few(len(self._documents))
            found = from_documents.find(kind, self._documents, self._taken.source_doctypes)
            plan.source_doctype, plan.sources = found
        company, own = from_documents.company_and_party(plan, kind) if plan.sources else (None, None)
        with self._problems.noted():
            self._choose_party(own)
        try:
            self._choose_company(company)
        except ToolError as error:
            # Without the company, no other name can be judged.
            self._problems.add(error)
            self._problems.raise_any()
        new_form.set_aside(self._asked, kind, plan)
        links = Links(self._company_of_links(), plan.party if plan.party_type == "Supplier" else None)
        for_lines = self._type_values(links)
        if kind.lines:
            self._type_lines(Entry(kind, of_lines=True), for_lines, links)
        elif self._request.items:
            raise ToolError(f"A {kind.doctype} has no lines. Give its fields as values.")
        self._problems.raise_any()
        require_few(len(plan.lines))
        if plan.sources:
            from_documents.require_few_lines(plan, kind)
        return Resolved(plan, self._taken.warnings, self._taken.notes)

    def _pop(self, *names: str) -> dict[str, str]:
        """Take out of the values those that are arguments of their own, by the name that they were given."""
        given = [name for name in self._asked if frappe.scrub(name) in names]
        return {frappe.scrub(name): text for name in given if (text := self._asked.pop(name))}

    def _choose_party(self, of_sources: tuple[str, str] | None) -> None:
        plan, kind, text = self._plan, self._kind, self._request.party
        if not kind.party_types:
            return party_as_value(text, kind, self._asked) if text else None
        doctypes = list(kind.party_types)
        for named in self._pop("party_type", "quotation_to").values():
            doctypes = [values.option(named, kind.party_types, "party_type")]
        for name, given in self._pop("party", "party_name", *map(frappe.scrub, doctypes)).items():
            if text and given != text:
                raise ToolError(f"The party is given twice: {text!r} and {given!r}.")
            text, doctypes = given, [each for each in doctypes if frappe.scrub(each) == name] or doctypes
        if locked := party.current():
            if locked.doctype not in doctypes:
                raise lock.refuse(locked, f"it prepares nothing for a {doctypes[0]}")
            text, doctypes = text or locked.name, [locked.doctype]
        if of_sources and of_sources[0] in doctypes:
            doctypes = [of_sources[0]]
        if not (text or of_sources) and self._taken.parties:
            doctypes, text = self._party_of_rows()
        found = Links().one_of(doctypes, text) if text else of_sources
        if of_sources and found != of_sources:
            raise ToolError(f"The source is for {of_sources[1]!r}, and not for {text!r}. Ask which is meant.")
        if found:
            if plan.party and found != (plan.party_type, plan.party):
                follow_up.forget_party(plan)
            plan.party_type, plan.party = found
        return None

    def _party_of_rows(self) -> tuple[list[str], str]:
        [(doctype, name), *others] = parties = sorted(self._taken.parties)
        if others:
            names = ", ".join(repr(each) if each else "none" for _doctype, each in parties[:8])
            raise ToolError(
                f"The rows are of several parties: {names}. Filter them and prepare one {self._kind.doctype}"
                " for each, or give party if the user wants them all with one."
            )
        return [doctype], name

    def _choose_company(self, of_sources: str | None) -> None:
        plan, listed = self._plan, sorted(self._taken.companies)
        is_own_word = self._kind.words.get("company", "company") != "company"
        text = self._request.company or (None if is_own_word else self._pop("company").get("company"))
        named = Links().resolve("Company", text) if text else None
        if named and of_sources and named != of_sources:
            raise ToolError(f"The source is of {of_sources}, and not of {named}. Ask which is meant.")
        if len(listed) > 1 and not named:
            raise ToolError(f"The rows are of several companies: {', '.join(listed)}. Prepare one for each.")
        plan.company = (
            named or of_sources or plan.company or next(iter(listed), None) or self._usual_company()
        )
        df = self._head.fields.meta.get_field("company")
        if not plan.company and df and df.reqd:
            access.require_read("Company")
            raise ToolError(f"Ask the user which company: {', '.join(asker.companies())}.")

    def _company_of_links(self) -> str | None:
        """Return no company for a kind that needs none, such as a ToDo, since it may link to any one's."""
        df = self._head.fields.meta.get_field("company")
        return self._plan.company if self._request.company or (df and df.reqd) else None

    def _usual_company(self) -> str | None:
        company, plan = asker.default_company(), self._plan
        if company and plan.party and (side := SIDES.get(str(plan.party_type))):
            return company_dealing_with(Heading(side, plan.doctype, company, asker.today(), plan.party))
        return company

    def _type_values(self, links: Links) -> dict[str, str]:
        """Type the document's own values, and return those that only its lines have."""
        plan, head = self._plan, self._head
        line = Entry(self._kind, of_lines=True) if self._kind.lines else None
        for_lines = {
            name: text for name, text in self._asked.items() if line and line.has(name) and not head.has(name)
        }
        given = {name: text for name, text in self._asked.items() if name not in for_lines}
        typed = head.typed(given, links, self._problems, plan.values)
        if currencies := sorted(self._taken.currencies):
            if len({*currencies, typed.get("currency") or currencies[0]}) > 1:
                raise ToolError(
                    f"The rows' rates are in {', '.join(currencies)}. List them without the rate."
                )
            typed |= {"currency": currencies[0]} if head.has("currency") else {}
        plan.values = follow_up.changed(plan.values, typed)
        follow_up.forget_on_lines(plan, typed)
        if self._has_moved():
            follow_up.check_links(head, plan.values, links, self._problems)
        return for_lines

    def _type_lines(self, entry: Entry, for_all: dict[str, str], links: Links) -> None:
        plan, key, problems = self._plan, self._kind.line_key, self._problems
        listed, asked = self._taken.lines, [line_of(item, key) for item in self._request.items]
        if (df := entry.fields.require(key)).fieldtype == "Link":
            links.look_up(df.options, [str(line[key]) for line in (*listed, *asked)])
        plan.lines += [follow_up.changed({}, entry.typed(line, links, problems, {})) for line in listed]
        changes = [entry.typed_line(line, links, problems) for line in asked]
        # This is only for its problems, so that the user is asked once.
        entry.typed(for_all, links, problems, {})
        problems.raise_any()
        if self._earlier or listed:
            follow_up.change_lines(plan, key, changes)
        else:
            plan.lines = [follow_up.changed({}, line) for line in changes]
        if for_all:
            self._set_on_every_line(entry, for_all, links)
        may_be_less = plan.sources or plan.values.get("is_return")
        for line in plan.lines:
            if self._has_moved():
                follow_up.check_links(entry, line, links, problems)
            if "qty" in line and Decimal(line["qty"]) <= 0 and not may_be_less:
                problems.add(ToolError(f"The qty of {line.get(key)!r} must be above 0."))

    def _set_on_every_line(self, entry: Entry, given: dict[str, str], links: Links) -> None:
        lines = [line for line in self._plan.lines if not is_removal(line)]
        is_a_figure = any(
            entry.field(name).fieldtype in ("Float", "Currency", "Dynamic Link") for name in given
        )
        is_unclear = is_a_figure and len(lines) > 1 and not self._taken.lines
        if not lines or is_unclear or self._plan.keeps_other_lines:
            raise ToolError(f"{', '.join(given)} belongs to a line. Give it with its item, in items.")
        for line in lines:
            typed = entry.typed(given, links, self._problems, line)
            # A new document's line keeps what was given for it alone.
            line |= {name: value for name, value in typed.items() if self._earlier or name not in line}
            for name in [name for name, value in line.items() if value is None]:
                del line[name]

    def _has_moved(self) -> bool:
        return bool(self._earlier and self._earlier.company != self._plan.company)
