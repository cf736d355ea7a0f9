"""Splits the stock on hand among the receipts that it is left from.

If the first in is the first out, what a warehouse holds is the newest of its receipts. So no entry needs
replaying: the receipts are counted back from the last until they cover the quantity on hand.
"""

from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.composed.stock.ledger import IS_TRANSFER, Entries
from erpnext_chatbot.erp.measures.definitions.stock import AWAITS_REPOSTING
from erpnext_chatbot.erp.number_formats import money_precision

_IS_SOLD_OR_USED = (
    "{actual_qty} < 0 and {voucher_type} not in ('Stock Reconciliation', 'Purchase Receipt', 'Purchase Invoice')"
    f" and ({IS_TRANSFER}) is not true"
    # A subcontractor's receipt uses up materials, which name what they became. Otherwise it is a return.
    " and ({voucher_type} <> 'Subcontracting Receipt' or {dependant_sle_voucher_detail_no} > '')"
)
# A count or a repack can take goods out and put them back, which makes them no younger.
_MAY_BE_RECEIPT = "{actual_qty} > 0 or {voucher_type} in ('Stock Reconciliation', 'Stock Entry')"


def layers_on_hand(entries: Entries) -> tuple[str, list[str]]:
    """Return a SELECT of the layers, and its columns to group by, of which the entries' keys come first.

    A layer also has qty, value, age, last_out, idle_days, has_serial_no and awaits_reposting.
    Stock of no or negative quantity is one layer with no age.
    """
    facts = entries.facts
    keys = [*(key.sql for key in facts.keys), *(each for key in facts.keys for each in key.told_apart)]
    item, warehouse = facts.formula("{item_code}"), facts.formula("{warehouse}")
    groups, day = [f"key{at}" for at in range(len(keys))], sql.literal(facts.last_day)
    shown = ", ".join(f"{key} {name}" for key, name in zip(keys, groups, strict=True))
    place = sql.digest([*keys, item, warehouse])

    # The last sale is the item's, also where it emptied another warehouse of the same group.
    of_item = f"over (partition by {', '.join(groups)}, item)"
    held = (
        f"select sums.*, max(own_last_out) {of_item} last_out, min(own_first_day) {of_item} first_day"
        f" from ({_held(entries, f'{shown}, {item} item', place)}) sums"
    )
    came = (
        "select bin, day, qty, value, sum(qty) over (partition by bin order by moment desc, made desc"
        f" rows unbounded preceding) - qty newer from ({_receipts(entries, place)}) receipts"
    )
    covered = (
        "select held.*, came.day, came.value / came.qty rate,"
        f" coalesce(least(came.qty, on_hand - newer), on_hand) qty from ({held}) held"
        f" left join ({came}) came on came.bin = held.bin and newer < on_hand where on_hand <> 0 or worth <> 0"
    )
    costed = (
        "select covered.*, sum(qty * rate) over (partition by bin) cost, count(*) over (partition by bin) parts"
        f" from ({covered}) covered"
    )
    # Layers keep their own costs if those are the ledger's value. A moving average or a revaluation evens them.
    leeway = f"(parts + 1) * pow(10, -{money_precision()})"
    value = (
        f"case when day is null then worth when cost <> 0 and abs(cost - worth) <= {leeway}"
        " then worth * qty * rate / cost else worth * qty / on_hand end"
    )
    layers = (
        f"select {', '.join(groups)}, qty, {value} value, datediff({day}, day) age, last_out,"
        f" datediff({day}, coalesce(last_out, first_day)) idle_days, has_serial_no, awaits_reposting"
        f" from ({costed}) costed"
    )
    return layers, groups


def _held(entries: Entries, shown: str, place: str) -> str:
    facts = entries.facts
    reposted = AWAITS_REPOSTING.test and AWAITS_REPOSTING.test(facts)
    days = facts.formula(
        f"max(if({_IS_SOLD_OR_USED}, {{posting_date}}, null)) own_last_out, min({{posting_date}}) own_first_day,"
        " max({has_serial_no}) has_serial_no"
    )
    return (
        f"select {shown}, {place} bin, sum({entries.qty}) on_hand, sum({entries.value}) worth, {days},"
        f" max({reposted or 'false'}) awaits_reposting {facts.selection.sql()} group by bin order by null"
    )


def _receipts(entries: Entries, place: str) -> str:
    facts = entries.facts
    times = facts.formula("max({posting_date}) day, max({posting_datetime}) moment, max({creation}) made")
    test = facts.formula(_MAY_BE_RECEIPT)
    voucher = sql.digest([facts.formula("{voucher_type}"), facts.formula("{voucher_no}")])
    return (
        f"select {place} bin, sum({entries.qty}) qty, sum({entries.value}) value, {times}"
        f" {facts.selection.sql()} and ({test}) group by bin, {voucher}"
        f" having sum({entries.qty}) > 0 order by null"
    )
