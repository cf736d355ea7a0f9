"""Records for the custom DocTypes, with the values that trip up SQL."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import frappe

from erpnext_chatbot.tests.gate.doctypes import CHARGE, FIELDS, LINE, ORDER, PARTY, REGION, VISIT
from erpnext_chatbot.tests.gate.rights import COLLEAGUE, USER

COMPANIES = ("Meridian Trading", "Meridian Europe")
TREE = {
    "World": {"North": {"Fjørd's End": {}, "Tundra 100%": {}}, "South": {"Île Sud": {"Cape_Town": {}}}},
    "Orbit": {},
}
PARTIES = (
    "Acme", "O'Brien & Sons", 'The "Best" Shop', "100% Beans", "Back\\slash", "Zoë Café", "under_score",
    "上海咖啡", "ifnull(a, b)", "%(name)s", "Dot.Com", "x`y",
)  # fmt: skip
LABELS = (
    None, "", "alpha", "Alpha", "ALPHA ", "álpha", "beta", "it's", 'say "hi"', "50%", "50x", "a_b", "axb",
    "c:\\temp", "end\\", "%s", "ifnull(x, '')", "' or 1=1 --", "咖啡", "0", "null",
)  # fmt: skip
KINDS = (None, "", "Retail", "Café", "50% off")


def insert(doctype, name, **values):
    """Through SQL, since Frappe would round the numbers and tidy the blanks."""
    row = {"name": name, "owner": COLLEAGUE, "creation": "2025-01-01", "modified": "2025-01-01", **values}
    frappe.db.sql(
        f"insert into `tab{doctype}` ({', '.join(f'`{column}`' for column in row)})"
        f" values ({', '.join(['%s'] * len(row))})",
        list(row.values()),
    )


def insert_row(doctype, parent, table, idx, **values):
    child = next(field[2] for field in FIELDS[doctype] if field[0] == table)
    name = f"{doctype}-{parent}-{table}-{idx}"
    insert(child, name, parent=parent, parenttype=doctype, parentfield=table, idx=idx, **values)


def erase():
    for doctype in (REGION, PARTY, ORDER, VISIT, LINE, CHARGE):
        frappe.db.delete(doctype)


def plant(tree=TREE, parent=None, left=1):
    for name, below in tree.items():
        right = plant(below, name, left + 1)
        insert(REGION, name, parent_gate_region=parent, is_group=int(bool(below)), lft=left, rgt=right)
        left = right + 1
    return left


def fill(random):
    erase()
    plant()
    regions = frappe.get_all(REGION, pluck="name", order_by="lft")
    pick = random.choice

    def link(names):
        return pick((None, "")) if random.random() < 0.2 else pick(names)

    def number():
        if random.random() < 0.05:
            # More digits than a float holds.
            return Decimal(random.randrange(10**18)) / 10**9
        return pick((Decimal(0), Decimal("0.1"), Decimal(5), Decimal(random.randint(-9000, 90000)) / 100))

    def day():
        edges = (date(2025, 12, 31), date(2026, 1, 1), date(2024, 2, 29), date(2026, 3, 31), None)
        return pick(edges) if random.random() < 0.3 else date(2025, 11, 1) + timedelta(random.randrange(160))

    def clock():
        return pick((time.min, time(9, 30), time(23, 59, 59, 500000)))

    def common():
        return {"label": pick(LABELS), "points": random.randint(-1, 5), "owner": pick((USER, COLLEAGUE))}

    def charges(doctype, name, table):
        for idx in range(1, pick((1, 1, 2, 3))):
            insert_row(doctype, name, table, idx, region=link(regions), **common())

    for name in regions:
        frappe.db.set_value(REGION, name, {"label": pick(LABELS), "owner": pick((USER, COLLEAGUE))})
    for name in PARTIES:
        links = {"region": link(regions), "referrer": pick((None, pick(PARTIES)))}
        insert(PARTY, name, kind=pick(KINDS), credit=number(), joined=day(), **links, **common())
    # Orders and visits share their names, so that only parenttype tells their rows apart.
    orders = [f"N-{n:02}" for n in range(36)]
    for name in orders:
        docstatus, seen = pick((0, 1, 1, 1, 1, 2)), day()
        insert(
            ORDER,
            name,
            docstatus=docstatus,
            status=("Draft", pick(("Open", "Closed")), "Cancelled")[docstatus],
            company=pick((*COMPANIES, COMPANIES[0])),
            party=link(PARTIES),
            region=link(regions),
            kind=pick(KINDS),
            memo=pick(LABELS),
            currency=link(("USD", "EUR", "GBP")),
            urgent=pick((0, 1)),
            posting_date=day(),
            due_date=day(),
            seen_at=seen and datetime.combine(seen, clock()),
            slot=pick((None, clock(), clock())),
            **{field: number() for field in ("amount", "base_amount", "fee", "score")},
            **common(),
        )
        for idx in range(1, pick((1, 2, 2, 3, 4))):
            numbers = {field: number() for field in ("qty", "stock_qty", "amount", "base_amount")}
            links = {"party": pick((None, link(PARTIES))), "region": pick((None, link(regions)))}
            units = {"uom": link(("Box", "Kg", "Nos")), "stock_uom": pick(("Kg", "Nos"))}
            insert_row(ORDER, name, "lines", idx, needed_by=day(), **numbers, **links, **units, **common())
        charges(ORDER, name, pick(("charges", "refunds")))
    for name in orders[:20]:
        about_type = pick((ORDER, VISIT, PARTY))
        insert(
            VISIT,
            name,
            company=link(COMPANIES),
            party=link(PARTIES),
            order=link(orders),
            about_type=about_type,
            about=pick(PARTIES if about_type == PARTY else orders[:20]),
            cost=number(),
            posting_date=day(),
            **common(),
        )
        charges(VISIT, name, "charges")
    frappe.db.commit()
