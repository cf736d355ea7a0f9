"""The words of statements in common languages. Phrases are parted by commas, and compared when folded."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from erpnext_chatbot.tables.reading.sheets.vocabulary import ROW_STEMS, RowKind, row_kind
from erpnext_chatbot.tables.statements.lines import Kind
from erpnext_chatbot.tables.text import fold

T = TypeVar("T")


class Phrases(Generic[T]):
    """Finds what a text means by the phrases in it."""

    def __init__(self, phrases: Mapping[T, str]) -> None:
        self._meanings = {fold(each): key for key, text in phrases.items() for each in text.split(",")}
        longest_first = sorted(self._meanings, key=len, reverse=True)
        # Chinese and Japanese put no space between words.
        self._pattern = re.compile(
            "|".join(each if each >= "\u2e80" else rf"(?<!\w){each}(?![^\W\d])" for each in longest_first)
        )
        self.all_in = lru_cache(1024)(self._all_in)

    def _all_in(self, text: str) -> tuple[T, ...]:
        return tuple(self._meanings[found] for found in self._pattern.findall(fold(text)))

    def first_in(self, text: str) -> T | None:
        return next(iter(self.all_in(text)), None)

    def whole(self, text: str) -> T | None:
        return self._meanings.get(fold(text))


# A header with the words of several roles has the one that is listed first: Invoice Date is a date.
HEADERS = {
    "other": "due date, due on, date due, fällig, fällig am, fälligkeit, fälligkeitsdatum, échéance, vencimiento,"
    " vencimento, scadenza, vervaldatum, days, age, tage, rate, kurs, qty, quantity, terms, status, page, line,"
    " account no, account number, customer no, customer number, kundennummer, kundennr, entry no,"
    " n c, t c, nominal, stapel, belegfeld 2, belegfeld2, overdue, past due, 到期日",
    "date": "date, dated, datum, belegdatum, buchungsdatum, rechnungsdatum, buchungstag, factuurdatum, boekdatum,"
    " fecha, data, dato, tarih, tanggal, дата, تاريخ, التاريخ, 日期, 日付",
    "side": "dr cr, cr dr, d c, c d, dc, debit credit, credit debit, s h, sh, soll haben, d h, sens",
    "type": "type, typ, art, belegart, tipo, soort, tür, тип, вид, نوع, النوع, 类型, 種別",
    "open": "outstanding, open, unpaid, remaining, amount due, balance due, due amount, offen, offener betrag,"
    " restbetrag, reste, restant, pendiente, pendente, em aberto, residuo, openstaand, 未付, 未结, المتبقي",
    "balance": "balance, running, cumulative, saldo, kontostand, solde, bakiye, сальдо, остаток, الرصيد, رصيد,"
    " 余额, 残高",
    # The number of another document: an order, or the invoice that the line settles.
    "quoted": "po, p o, order, against voucher, applied to, applies to, clearing, clrng, assignment, bestellung,"
    " bestellnummer, bestellnr, auftrag, ausgleichsbeleg, zuordnung, commande, pedido, ordine, заказ, 订单",
    "number": "no, nr, number, num, numero, nummer, n, id, ref, reference, referenz, referencia, riferimento,"
    " referentie, kenmerk, belegnummer, belegnr, belegfeld, rechnungsnummer, rechnungsnr, factuurnummer, номер, رقم,"
    " المرجع, 单号, 编号, 号码, 凭证号, 发票号, 番号",
    "debit": "debit, debits, dr, charge, charges, invoiced, billed, invoice amount, invoices, soll, belastung,"
    " debe, cargo, cargos, debito, dare, debet, borç, дебет, مدين, 借方",
    "credit": "credit, credits, cr, payment, payments, paid, received, receipts, haben, gutschrift, zahlung,"
    " haber, abono, abonos, credito, avere, kredit, alacak, кредит, دائن, 贷方, 貸方",
    "tax": "tax, vat, gst, mwst, ust, tva, iva, btw, net, netto, ht, discount, skonto",
    "amount": "amount, amt, total, value, gross, sum, betrag, rechnungsbetrag, umsatz, brutto, summe, montant,"
    " ttc, importe, monto, valor, importo, bedrag, belopp, beløb, kwota, tutar, jumlah, сумма, сума, المبلغ,"
    " مبلغ, 金额, 金額",
    "currency": "currency, curr, ccy, cur, währung, devise, moneda, moeda, valuta, divisa, waluta, валюта,"
    " العملة, 币种, 通貨",
    "description": "description, details, detail, particulars, narration, narrative, memo, text, remarks, notes,"
    " transaction, activity, beschreibung, buchungstext, bezeichnung, verwendungszweck, libellé, désignation,"
    " concepto, descripción, descrição, histórico, descrizione, causale, omschrijving, opis, açıklama,"
    " описание, البيان, الوصف, 摘要, 说明",
    "document": "invoice, inv, bill, document, doc, voucher, cheque, check, beleg, rechnung, facture, pièce,"
    " factura, fatura, fattura, documento, factuur, faktura, belge, документ, счет, فاتورة, الفاتورة, 发票, 凭证",
}
ROLES = Phrases(HEADERS)
# The header of an amount that was converted to the sender's own currency.
CONVERTED = Phrases({True: "lcy, lc, local, base, company currency, hauswährung, hw"})
# The reader of sheets knows the other words for a balance.
_BALANCES = Phrases[RowKind](
    {
        "opening": "eb wert, à nouveau, ingående saldo, saldo początkowe, devir, сальдо на начало, رصيد افتتاحي,"
        " الرصيد الافتتاحي, رصيد سابق, 期初, 前月繰越",
        "closing": "total outstanding, saldo atual, utgående saldo, saldo końcowe, сальдо на конец, رصيد ختامي,"
        " الرصيد الختامي, 期末",
        "balance": "kontostand, сальдо, الرصيد, 余额",
    }
)
_SURE_KINDS = Phrases[Kind | None](
    {
        "invoice": "invoice, inv, charge, interest, fee, rechnung, facture, factura, fatura, fattura, factuur,"
        " faktura, счет, فاتورة, 发票",
        "credit": "credit note, credit memo, credmem, cn, crn, sales return, purchase return, gutschrift,"
        " rechnungskorrektur, avoir, abono, nota de crédito, nota di credito, creditnota, возврат, إشعار دائن, 退货",
        "payment": "payment, invoice payment, bill payment, pmt, pymt, rcpt, remittance, bank transfer, cheque,"
        " zahlung, zahlungseingang, überweisung, paiement, règlement, virement, pago, cobro, pagamento, bonifico,"
        " betaling, ödeme, оплата, платеж, دفعة, سداد, 付款, 收款, 入金",
        # These turn a line around, whatever else it is called.
        None: "refund, reversal, reversed, returned, bounced, storno, rücklastschrift, erstattung",
    }
)
# Goods have these words too, as a check valve has. The codes are those of Sage and SAP.
_SHORT_KINDS = Phrases[Kind](
    {
        "invoice": "bill, sales, purchase, re, rg, si, pi, rv, kr",
        "credit": "credit, return, cm, gs, sc, pc, dg, kg",
        "payment": "pay, receipt, sales receipt, transfer, check, cash, sr, sa, pp, pa, dz, kz",
    }
)
SIDES = Phrases({1: "d, dr, db, debit, s, soll, debe, 借", -1: "c, cr, credit, h, haben, haber, 贷"})
BANK_HEADERS = Phrases(
    {
        True: "withdrawal, withdrawals, deposits, paid in, paid out, money in, money out, auftraggeber, begünstigter"
    }
)
TITLES = Phrases(
    {
        "bank": "bank statement, bank account statement, bankauszug, relevé bancaire, extracto bancario,"
        " extrato bancário, bankafschrift, 银行对账单",
        "open": "open items, open item, open invoices, outstanding invoices, unpaid invoices, offene posten,"
        " aged, aging, ageing, op liste, opos, factures impayées, facturas pendientes, partite aperte, openstaande posten",
        "statement": "statement, statement of account, account statement, ledger, kontoauszug, relevé,"
        " relevé de compte, estado de cuenta, extracto, extrato, estratto conto, rekeningoverzicht, ekstre,"
        " акт сверки, كشف حساب, 对账单",
        # A date beside one of these words is not the statement's.
        "other date": "due date, due by, due on, pay by, payable by, printed, generated, fällig, zahlbar,"
        " gedruckt, échéance, vencimiento",
    }
)
_MOST_TITLE_WORDS = 4
_WITH_DIGITS = re.compile(r"\S*\d\S*")


def titles_in(lines: Iterable[str]) -> set[str]:
    """Return what the lines call the file. A title is short or begins its line, and a sentence is none."""
    words = (fold(_WITH_DIGITS.sub("", line)).split() for line in lines)
    return {title for each in words for title in TITLES.all_in(" ".join(each[:_MOST_TITLE_WORDS]))}


def kind_of(types: Iterable[str], descriptions: Iterable[str]) -> Kind | None:
    """Return what a line is by the first of its texts that says so."""
    for texts, short in ((types, _SHORT_KINDS.first_in), (descriptions, _SHORT_KINDS.whole)):
        for text in texts:
            if found := _SURE_KINDS.all_in(text):
                return None if None in found else found[0]
            if kind := short(_WITH_DIGITS.sub("", text)):
                return kind
    return None


def is_a_kind(text: str) -> bool:
    return bool(_SURE_KINDS.whole(text) or _SHORT_KINDS.whole(text))


def balance_in(text: str) -> RowKind | None:
    """Return the balance or total that the text is, or the opening or closing balance at either end of it."""
    if kind := _BALANCES.whole(_WITH_DIGITS.sub("", text)):
        return kind
    found = list(_BALANCES.all_in(text))
    if re.search(ROW_STEMS, text):
        if kind := row_kind(text):
            return kind
        words = fold(text).split()
        ends = [" ".join(end) for size in (3, 2, 1) for end in (words[:size], words[-size:])]
        # "Closing costs" and "Opening stock" are lines like any other.
        found += filter(None, (row_kind(end) for end in ends if end not in ("opening", "closing")))
    return next((kind for kind in found if kind in ("opening", "closing")), None)
