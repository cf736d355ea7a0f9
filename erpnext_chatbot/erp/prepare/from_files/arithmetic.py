"""Checks that a file's figures add up, and that the document made from it comes to the same."""

from collections.abc import Iterator
from decimal import Decimal

from frappe import _

from erpnext_chatbot.erp.prepare.cautions.reading import exact, figure, money, require_shown
from erpnext_chatbot.erp.prepare.from_files import taxes
from erpnext_chatbot.erp.prepare.from_files.paper import (
    CENT,
    Paper,
    amount_of,
    multiplies,
    product_of,
    sentences,
    some_of,
    to_cent,
)
from erpnext_chatbot.erp.prepare.kind import Check, Prepared


def own_sums(paper: Paper, currency: str) -> Check:
    label, stated, faults = _("The file's sums"), paper.document, []
    for number, line in enumerate(stated.lines, 1):
        if not multiplies(line):
            amounts = (money(each, currency) for each in (to_cent(product_of(line)), line.amount))
            text = _("Line {0}: {1} at {2} comes to {3}, but the file has {4}.")
            faults.append(text.format(number, figure(line.qty), figure(line.price), *amounts))
    sums = [(text, worked, given) for text, worked, given in _sums(paper) if None not in (worked, given)]
    faults += [
        text.format(money(worked, currency), money(given, currency))
        for text, worked, given in sums
        if worked != given
    ]
    faults += _wrong_taxes(paper, currency)
    if faults:
        return Check(label, "differs", sentences(faults))
    if not sums:
        return Check(label, "not_checked", _("The file states no total to add up to."))
    return Check(label, "passed", _("The figures add up to the stated totals."))


def _sums(paper: Paper) -> Iterator[tuple[str, Decimal | None, Decimal | None]]:
    """Yield each step's words, what it comes to, and what the file states. The next starts from the latter."""
    stated = paper.document
    lines = sum(map(amount_of, stated.lines), Decimal(0)) if stated.lines else None
    yield _("The lines add up to {0}, but the file has {1}."), lines, stated.lines_total
    lines = lines if stated.lines_total is None else stated.lines_total
    net = None if lines is None else lines + sum(each.amount for each in stated.charges)
    if net is not None and paper.includes_tax:
        net -= stated.tax_total or 0
    yield _("The lines and charges add up to {0}, but the file's net total is {1}."), net, stated.net_total
    net = net if stated.net_total is None else stated.net_total
    tax = sum((each.amount for each in stated.taxes), Decimal(0)) if stated.taxes else None
    if len(stated.taxes) > 1 or not stated.is_read_by_model:
        yield _("The taxes add up to {0}, but the file has {1}."), tax, stated.tax_total
    total = None if net is None else net + (stated.tax_total or tax or 0)
    yield _("Net and tax come to {0}, but the file's total is {1}."), total, stated.grand_total
    if stated.grand_total is not None and not stated.is_read_by_model:
        due = stated.grand_total - (stated.prepaid or 0) + (stated.rounding or 0)
        yield _("The total less what was paid is {0}, but the file asks for {1}."), due, stated.payable


def _wrong_taxes(paper: Paper, currency: str) -> Iterator[str]:
    """Name each rate whose tax is not that share of the lines and charges which have the rate."""
    stated = paper.document
    taxed = [(line.tax_rate, amount_of(line)) for line in stated.lines]
    taxed += [(each.tax_rate, each.amount) for each in stated.charges]
    is_on_lines = stated.lines and not paper.includes_tax and all(rate in paper.rates for rate, _net in taxed)
    for rate in sorted({each.rate for each in stated.taxes if each.rate is not None}):
        own = [each for each in stated.taxes if each.rate == rate]
        bases = [net for of, net in taxed if of == rate] if is_on_lines else [each.base for each in own]
        if None in bases:
            continue
        base = abs(sum(filter(None, bases), Decimal(0)))
        tax = abs(sum((each.amount for each in own), Decimal(0)))
        # A bill may round the tax of each line, and some currencies have no cents.
        room = CENT * max(len(taxed), 1) + (0 if base % 1 or tax % 1 else Decimal("0.5"))
        if abs(base * rate / 100 - tax) > room:
            amounts = (money(each, currency) for each in (base, to_cent(base * rate / 100), tax))
            yield _("{0}% of {1} is {2}, but the file has {3}.").format(figure(rate), *amounts)


def amount_to_pay(paper: Paper, made: Prepared) -> Check | None:
    """Compare what is left to pay, where a bill asks for another amount than its total."""
    label, stated, doc = _("Amount to pay"), paper.document, made.doc
    if stated.grand_total is None:
        return None
    asked = stated.grand_total - (stated.prepaid or 0) + (stated.rounding or 0)
    if (asked := asked if stated.payable is None else stated.payable) == stated.grand_total:
        return None
    require_shown(doc, ["grand_total", "rounded_total"])
    ours = exact(doc.rounded_total or doc.grand_total) + taxes.withheld(doc)
    amounts = [money(each, doc.currency) for each in (paper.as_entered(asked), ours)]
    if ours == paper.as_entered(asked):
        return Check(label, "passed", _("It is the file's: {0}.").format(amounts[0]))
    texts = [_("The file asks for {0}, but this document is for {1}.").format(*amounts)]
    if stated.prepaid:
        text = _("The file says that {0} is already paid. Set that payment against it, or it is paid twice.")
        texts.append(text.format(money(stated.prepaid, doc.currency)))
    elif stated.rounding:
        texts.append(_("ERPNext does not round as the file does. Write the difference off in the form."))
    return Check(label, "differs", " ".join(texts))


def against_document(paper: Paper, made: Prepared) -> Check:
    label, stated, doc = _("Totals"), paper.document, made.doc
    require_shown(doc, ["net_total", "grand_total", "total_taxes_and_charges"], on_lines=["rate"])
    net, tax, is_order = paper.net_total, taxes.stated_tax(paper), stated.kind == "order"
    # An order that mentions no tax has a total before tax.
    total = None if is_order and tax is None and stated.grand_total == net else stated.grand_total
    pairs = [
        (_("The net total is {0} here, and {1} on the file."), exact(doc.net_total), net),
        (_("The tax is {0} here, and {1} on the file."), taxes.charged(doc), tax),
        (
            _("The total is {0} here, and {1} on the file."),
            exact(doc.grand_total) + taxes.withheld(doc),
            total,
        ),
    ]
    compared = [(text, ours, paper.as_entered(given)) for text, ours, given in pairs if given is not None]
    if not compared:
        return Check(label, "not_checked", _("The file states no amounts."))
    differences = [
        text.format(money(ours, doc.currency), money(given, doc.currency))
        for text, ours, given in compared
        if ours != given
    ]
    if differences:
        return Check(label, "differs", " ".join([*differences, *_causes(paper, made, tax)]))
    if total is None:
        text = _("The net total is the file's. There is no total with tax to compare.")
        return Check(label, "passed" if is_order else "not_checked", text)
    return Check(
        label, "passed", _("The total is the file's: {0}.").format(money(compared[-1][2], doc.currency))
    )


def _causes(paper: Paper, made: Prepared, tax: Decimal | None) -> Iterator[str]:
    doc = made.doc
    places = doc.items[0].precision("rate")
    figures = [(each, Decimal(each.get("qty", 1)), Decimal(each.get("rate", 0))) for each in made.plan.lines]
    if fine := [
        line["item_code"]
        for line, qty, rate in figures
        if line.get("item_code") and to_cent(qty * round(rate, places)) != to_cent(qty * rate)
    ]:
        yield _("ERPNext keeps a rate to {0} decimals, which changes {1}.").format(places, some_of(fine))
    if len(made.plan.lines) < len(paper.wanted):
        yield _("Some of the file's lines are left out.")
    elif tax is not None and taxes.charged(doc) != paper.as_entered(tax):
        rates = ", ".join(f"{figure(rate)}%" for rate in sorted(paper.rates))
        yield _("Check the taxes in the form against the file's {0}.").format(rates or _("rate"))
