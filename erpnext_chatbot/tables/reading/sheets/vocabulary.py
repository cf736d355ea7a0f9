"""What the words of a header, a total row or a balance line mean, in the languages that are most used."""

import re
from functools import lru_cache
from typing import Literal

from erpnext_chatbot.tables.text import fold

# What a column's label says that it holds. A `record` column names something, by a number or in words.
Role = Literal[
    "date",
    "code",
    "currency",
    "unit",
    "unit_price",
    "level",
    "balance",
    "price",
    "money",
    "quantity",
    "record",
]
RowKind = Literal["total", "opening", "closing", "balance"]


def _any_of(words: str) -> str:
    """Make a pattern for folded text. An underscore is a space, and a star is the rest of a compound word."""
    return "(?:" + "|".join(words.split()).replace("_", " ").replace("*", r"\w*") + ")"


_CODE = _any_of(
    "id no nr num number numero n code codes codigo codice ref reference referencia sku ean gtin upc isbn"
    " barcode zip postcode plz pin pincode phone tel telephone telefon mobile fax iban hsn sac gstin serial"
    " version cost_center cost_centre *nummer artikelnr belegnr kundennr rechnungsnr номер код артикул"
)
_MONEY = _any_of(
    "amount amounts amt total totals subtotal sum net gross debit debits credit credits dr cr paid payments"
    " charges tax vat gst cost costs value revenue sales fee fees freight discount outstanding salary profit"
    " *betrag *summe netto brutto soll haben umsatz mwst montant importe monto debe haber cargo abono"
    " importo dare avere totale valor debito credito bedrag totaal сумма дебет кредит 金额 金額"
)
# The first that a label has decides.
_ROLES: tuple[tuple[Role, str], ...] = (
    ("quantity", r"(?:no|number|nr) of"),
    ("code", rf"{_CODE}$"),
    (
        "record",
        r"^(?:sales|debit|credit|stock|tax|vat|gst|cost|revenue|freight) "
        r"(?:order|invoice|account|acct|item|note|memo|entry|voucher|document)$",
    ),
    (
        "date",
        r"(?<!to )" + _any_of("date dated *datum fecha data *_dt дата 日期 日付") + rf"(?!.* {_MONEY}$)",
    ),
    (
        "date",
        r"valid (?:from|to|until|till)|^(?:expiry|expires|created|modified|timestamp)$|(?:ed|due) (?:on|at)$",
    ),
    (
        "currency",
        "^" + _any_of("currency curr ccy cur wahrung waehrung devise moneda moeda valuta валюта") + "$",
    ),
    ("unit", "^" + _any_of("uom unit units_of_measure unit_of_measure einheit unite unidad") + "$"),
    (
        "level",
        _any_of(
            "percent percentage pct prozent *satz taux tasa ratio factor *kurs exchange_rate fx tax_rate vat_rate"
            " gst_rate interest_rate average avg min minimum max maximum moq rating score rank lead_time"
            " latitude longitude pack_size running cumulative"
        ),
    ),
    (
        "unit_price",
        _any_of("rate each per mrp msrp rrp einzelpreis stuckpreis listenpreis unitaire unitario"),
    ),
    ("unit_price", r"(?:unit|list|new|old) (?:price|cost)"),
    ("money", r"(?:total|extended|line) price|price total|gesamtpreis"),
    ("money", r"balance (?:due|open|outstanding)|(?:open|outstanding|remaining|unpaid) balance"),
    ("balance", _any_of("balance bal *saldo solde kontostand остаток сальдо 余额 残高")),
    ("price", _any_of("price prices *preis prix precio prezzo preco prijs цена 单价 単価")),
    (
        "quantity",
        _any_of(
            "qty quantity quantities count units pieces pcs stock hours weight volume *menge anzahl bestand"
            " quantite cantidad quantita quantidade aantal количество 数量"
        ),
    ),
    ("money", _MONEY),
    ("code", _CODE),
    (
        "level",
        _any_of("year yr fy jahr annee ano anno month week day days age quarter period line pos row size"),
    ),
    (
        "record",
        _any_of(
            "invoice bill order po document doc voucher account acct customer supplier vendor item article part"
            " product cheque check batch lot name description details particulars type party employee rechnung"
            " beleg konto artikel kunde bezeichnung text facture libelle factura concepto fattura factuur"
        ),
    ),
)
_ROLE_PATTERNS = [(role, re.compile(rf"\b(?:{pattern})\b")) for role, pattern in _ROLES]

_TOTAL = _any_of(
    "total totals subtotal subtotals sub_total sous_total sum summe zwischensumme gesamtsumme endsumme gesamt"
    " gesamtbetrag insgesamt totaal subtotaal totale totales totali totaux totalt suma summa razem toplam"
    " gesamtergebnis celkem ukupno yhteensa osszesen jumlah 합계 итого всего 合计 合計 小计 小計 总计 المجموع"
)
_OF_TOTAL = _any_of(
    "grand net gross page report statement overall general generale geral amount amounts value all invoice"
    " period incl excl including excluding vat tax ht ttc netto brutto debit debits credit credits"
)
_FORWARD = r"(?:balance |bal |amount |total )?"
_BALANCES: tuple[tuple[RowKind, str], ...] = (
    (
        "opening",
        rf"(?:opening|beginning|starting|previous|prior) bal(?:ance)?(?: b f)?|opening|balance (?:forward|fwd)"
        rf"|{_FORWARD}(?:brought (?:forward|fwd|down)|b f|b d|b fwd)|balance bf|"
        + _any_of(
            "anfangssaldo anfangsbestand eroffnungssaldo saldovortrag saldo_vortrag vortrag alter_saldo"
            " solde_initial solde_precedent solde_anterieur solde_d_ouverture ancien_solde report_a_nouveau"
            " saldo_inicial saldo_anterior saldo_iniziale saldo_precedente beginsaldo сальдо_начальное"
            " начальное_сальдо 期初余额"
        ),
    ),
    (
        "closing",
        r"(?:closing|ending|final|new|current|outstanding|statement|account|total) bal(?:ance)?(?: due| c f)?"
        r"|closing(?: opening total)?|(?:total )?(?:balance|amount|total) (?:now )?(?:due|outstanding|owing|payable)"
        rf"|{_FORWARD}(?:carried (?:forward|fwd|down)|c f|c d|c fwd)|balance cf|"
        + _any_of(
            "endsaldo schlusssaldo endbestand neuer_saldo offener_betrag solde_final solde_du nouveau_solde"
            " solde_de_cloture saldo_final saldo_finale saldo_actual eindsaldo сальдо_конечное конечное_сальдо"
            " 期末余额"
        ),
    ),
    ("balance", _any_of("balance saldo solde ubertrag")),
)
# What may follow: a currency, or the day or month that the line is about.
_WHEN = r"(?: (?:as|at|of|on|per|zum|am|au|al|in|from|to|[a-z]{3}|[a-z]{3,9}(?= \d)|\d+(?:st|nd|rd|th)?))*"
_BALANCE_PATTERNS = [
    (
        kind,
        re.compile(
            rf"(?:{pattern}){_WHEN if kind != 'balance' else f'(?: (?:as|at|on|per|zum|au|al){_WHEN})?'}"
        ),
    )
    for kind, pattern in _BALANCES
]
_ONLY_TOTAL = re.compile(rf"(?:{_OF_TOTAL} )*{_TOTAL}(?: {_OF_TOTAL}| \d+| eur| usd| gbp| inr| chf)*")
_ABOUT_TOTAL = re.compile(rf"{_TOTAL} .*|.* {_TOTAL}")
ENTRY = re.compile(r"(?i)invoice|charge|debit|credit|payment|receipt")
# Such a line states with no minus what is taken off a subtotal.
DEDUCTION = re.compile(r"(?i)(?:less|minus|abz[üu]gl(?:ich)?|moins|menos|meno)\b")
PAGE = re.compile(r"(?i)\b(?:page|seite|p[aá]gina):? \d+(?: ?(?:of|von|de|di|sur|/) ?\d+)?\W*$")
# Every text that `row_kind` or PAGE knows has one of these. SQL picks by them the rows that Python looks at.
ROW_STEMS = (
    "(?i)tota|sum|gesamt|razem|toplam|celkem|ukupno|yhteens|sszesen|jumlah|합계|итого|всего|сальдо|计|計|余额|المجموع|bal|sald|solde|opening|closing|amount"
    r"|brought|carried|\b[bc]\W[fd]|trag|bestand|nouveau|page:? |seite|gina:? "
)


@lru_cache(maxsize=4096)
def words_of(label: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-zD])", " ", label)
    return fold(spaced.replace("%", " percent ").replace("#", " no "))


@lru_cache(maxsize=4096)
def role_of(label: str) -> Role | None:
    words = words_of(label[:100])
    return next((role for role, pattern in _ROLE_PATTERNS if pattern.search(words)), None)


@lru_cache(maxsize=4096)
def row_kind(cell: str) -> RowKind | None:
    """Return what a row is whose label is this cell, if the cell says nothing else."""
    words = fold(cell[:100])
    found = next((kind for kind, pattern in _BALANCE_PATTERNS if pattern.fullmatch(words)), None)
    return found or ("total" if _ONLY_TOTAL.fullmatch(words) else None)


@lru_cache(maxsize=4096)
def may_name_a_total(cell: str) -> bool:
    """True for "Acme Total" and "Total March", and also for a customer called "Total Oil"."""
    return bool(_ABOUT_TOTAL.fullmatch(fold(cell[:100])))
