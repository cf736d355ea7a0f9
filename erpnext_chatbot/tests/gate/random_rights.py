"""Random rights on the custom DocTypes, or on the demo books."""

from erpnext_chatbot.tests.gate import rules
from erpnext_chatbot.tests.gate.doctypes import FIELDS, ORDER, PARENTS, PARTY, REGION, VISIT
from erpnext_chatbot.tests.gate.rights import (
    COLLEAGUE,
    OTHER_ROLE,
    ROLE,
    SECOND_ROLE,
    USER,
    Rights,
    restriction,
    rule,
    share,
)

_LIST_HOOKS = (rules.listed_with_points, rules.listed_without_brackets, rules.listed_by_subquery)
_FORM_HOOKS = (rules.opens_with_points, rules.opens_or_raises)
_READ, _OWNER, _SELECT = {}, {"if_owner": 1}, {"read": 0, "select": 1}
# The rules of each of the user's two roles.
_GRANTS = (
    *[[_READ]] * 10,
    [_OWNER],
    [_OWNER],
    [_OWNER, _READ],
    [_OWNER, _SELECT],
    [_READ, _SELECT | _OWNER],
    [_SELECT],
    [],
)
_HIDEABLE_IN_BOOKS = {
    "Sales Invoice": ("grand_total", "base_net_total", "territory", "due_date", "taxes", "currency"),
    "Sales Invoice Item": ("net_amount", "base_net_amount", "stock_qty", "warehouse"),
    "Customer": ("customer_group", "customer_type"),
}


def on_custom_doctypes(random, names):
    rights = Rights(roles=[ROLE, SECOND_ROLE], strict=random.random() < 0.25)
    # This one may read companies.
    rights.roles += ["Sales User"] * (random.random() < 0.8)
    for doctype in PARENTS:
        rights.rules += [rule(doctype, OTHER_ROLE, permlevel=level) for level in (0, 1, 2)]
        for role, flags in zip((ROLE, SECOND_ROLE), random.choice(_GRANTS), strict=False):
            rights.rules.append(rule(doctype, role, **flags))
        for level in (1, 2):
            if random.random() < 0.4:
                rights.rules.append(
                    rule(doctype, SECOND_ROLE, permlevel=level, read=random.choice((0, 1, 1)))
                )
    for doctype, fields in FIELDS.items():
        for name, fieldtype, *_options in fields:
            if name not in ("lft", "rgt") and random.random() < (0.15 if fieldtype == "Table" else 0.08):
                rights.properties.append((doctype, name, "permlevel", random.choice((1, 2))))
            if fieldtype == "Link" and random.random() < 0.3:
                rights.properties.append((doctype, name, "ignore_user_permissions", 1))
    for doctype in (PARTY, ORDER, VISIT):
        if random.random() < 0.25:
            rights.list_hooks[doctype] = random.choice(_LIST_HOOKS)
        if random.random() < 0.15:
            rights.form_hooks[doctype] = random.choice(_FORM_HOOKS)
    _restrict(random, rights, names, {REGION: 3, PARTY: 9, "Company": 1, ORDER: 20}, PARENTS)
    _share(random, rights, names, PARENTS)
    return rights


def on_demo_books(random, names):
    chances = {"Accounts User": 0.9, "Sales User": 0.8, "Stock User": 0.5}
    roles = [role for role, chance in chances.items() if random.random() < chance]
    rights = Rights(roles=roles, strict=random.random() < 0.1)
    for doctype, fields in _HIDEABLE_IN_BOOKS.items():
        rights.properties += [(doctype, name, "permlevel", 3) for name in fields if random.random() < 0.12]
    most = {"Territory": 4, "Customer": 12, "Company": 1, "Item Group": 4, "Warehouse": 6}
    _restrict(random, rights, names, most, ("Sales Invoice", "Customer"))
    _share(random, rights, names, ("Sales Invoice", "Customer"))
    return rights


def _restrict(random, rights, names, most, doctypes):
    for doctype in random.sample(list(most), random.choice((0, 1, 1, 1, 2))):
        applicable_for = random.choice((None, None, random.choice(doctypes)))
        for name in random.sample(names(doctype), random.randint((most[doctype] + 1) // 2, most[doctype])):
            rights.restrictions.append(
                restriction(doctype, name, applicable_for, int(random.random() < 0.25))
            )


def _share(random, rights, names, doctypes):
    for doctype in doctypes:
        if random.random() < 0.5:
            for name in random.sample(names(doctype), len(names(doctype)) // 3):
                user = random.choice((USER, USER, None, COLLEAGUE))
                rights.shares.append(share(doctype, name, user, read=int(random.random() < 0.9)))
