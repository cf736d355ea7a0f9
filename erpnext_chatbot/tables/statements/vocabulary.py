"""The words of statements in common languages. Phrases are parted by commas, and compared when folded."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Generic, TypeVar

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
    " account no, account number, customer no, customer number, kundennummer, kundennr, 到期日",
    "date": "date, dated, datum, belegdatum, buchungsdatum, rechnungsdatum, buchungstag, factuurdatum, boekdatum,"
    " fecha, data, dato, tarih, tanggal, дата, تاريخ, التاريخ, 日期, 日付",
    "side": "dr cr, cr dr, d c, c d, dc, debit credit, credit debit, s h, sh, soll haben, d h, sens",
    "type": "type, typ, art, belegart, tipo, soort, tür, тип, вид, نوع, النوع, 类型, 種別",
    "open": "outstanding, open, unpaid, remaining, amount due, balance due, due amount, offen, offener betrag,"
    " restbetrag, reste, restant, pendiente, pendente, em aberto, residuo, openstaand, 未付, 未结, المتبقي",
    "balance": "balance, running, cumulative, saldo, kontostand, solde, bakiye, сальдо, остаток, الرصيد, رصيد,"
    " 余额, 残高",
    "order": "po, p o, order, bestellung, bestellnummer, bestellnr, auftrag, commande, pedido, ordine, заказ, 订单",
    "number": "no, nr, number, num, numero, nummer, n, id, ref, reference, referenz, referencia, riferimento,"
    " referentie, kenmerk, belegnummer, belegnr, rechnungsnummer, rechnungsnr, factuurnummer, номер, رقم,"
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
BALANCES = Phrases(
    {
        "opening": "opening, opening balance, beginning balance, starting balance, previous balance,"
        " prior balance, balance forward, brought forward, b f, b fwd, bal b d, balance b d, anfangssaldo,"
        " anfangsbestand, eröffnungssaldo, saldovortrag, vortrag, alter saldo, solde initial, solde précédent,"
        " solde antérieur, ancien solde, à nouveau, solde d ouverture, saldo inicial, saldo anterior,"
        " saldo iniziale, saldo precedente, beginsaldo, ingående saldo, saldo początkowe, devir,"
        " начальное сальдо, сальдо начальное, сальдо на начало, رصيد افتتاحي, الرصيد الافتتاحي, رصيد سابق,"
        " 期初, 前月繰越",
        "closing": "closing, closing balance, ending balance, new balance, final balance, current balance,"
        " balance due, amount due, total due, total outstanding, outstanding balance, balance outstanding,"
        " carried forward, c f, c fwd, bal c d, balance c d, endsaldo, schlusssaldo, endbestand, neuer saldo,"
        " offener betrag, solde final, nouveau solde, solde dû, solde de clôture, saldo final, saldo actual,"
        " saldo atual, saldo finale, eindsaldo, utgående saldo, saldo końcowe, конечное сальдо,"
        " сальдо конечное, сальдо на конец, رصيد ختامي, الرصيد الختامي, 期末",
        # Its place says which balance this is.
        "balance": "balance, saldo, solde, kontostand, сальдо, الرصيد, 余额",
        "total": "total, totals, subtotal, summe, gesamt, totale, totaal, итого, المجموع, 合计",
    }
)
KINDS = Phrases[Kind](
    {
        "invoice": "invoice, inv, bill, charge, interest, fee, rechnung, re, rg, facture, factura, fatura, fattura,"
        " factuur, faktura, счет, فاتورة, 发票",
        "credit": "credit note, credit memo, credit, cn, crn, cm, return, gutschrift, gs, rechnungskorrektur,"
        " avoir, abono, nota de crédito, nota di credito, creditnota, возврат, إشعار دائن, 退货",
        "payment": "payment, invoice payment, bill payment, pmt, pymt, pay, receipt, rcpt, remittance, transfer,"
        " cheque, check, cash, zahlung, zahlungseingang, überweisung, paiement, règlement, virement, pago,"
        " cobro, pagamento, bonifico, betaling, ödeme, оплата, платеж, دفعة, سداد, 付款, 收款, 入金",
    }
)
SIDES = Phrases({1: "d, dr, db, debit, s, soll, debe, 借", -1: "c, cr, credit, h, haben, haber, 贷"})
TITLES = Phrases(
    {
        "bank": "bank statement, bank account statement, bankauszug, relevé bancaire, extracto bancario,"
        " extrato bancário, bankafschrift, withdrawal, withdrawals, deposits, paid in, paid out, money in,"
        " money out, auftraggeber, begünstigter, 银行对账单",
        "open": "open items, open item, open invoices, outstanding invoices, unpaid invoices, offene posten,"
        " op liste, factures impayées, facturas pendientes, partite aperte, openstaande posten",
        "statement": "statement, statement of account, account statement, ledger, kontoauszug, relevé,"
        " relevé de compte, estado de cuenta, extracto, extrato, estratto conto, rekeningoverzicht, ekstre,"
        " акт сверки, كشف حساب, 对账单",
        # A date beside one of these words is not the statement's.
        "other date": "due date, due by, due on, pay by, payable by, printed, generated, fällig, zahlbar,"
        " gedruckt, échéance, vencimiento",
    }
)
