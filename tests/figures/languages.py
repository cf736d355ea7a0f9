"""Sentences for generated answers. Numbers and dates are left to Babel."""

from typing import NamedTuple


class Language(NamedTuple):
    opening: str
    amount: str
    total: str
    count: str
    profit: str
    loss: str
    rise: str
    fall: str


def language(text):
    return Language(*text.split(" | "))


ENGLISH = language(
    "Meridian Trading, Q3 up to {date}, see {code}: | {name} comes to {x}. | The total is {x}."
    " | {name} has {x} invoices. | {name} made a profit of {x}. | {name} made a loss of {x}."
    " | {name} rose by {x}. | {name} fell by {x}."
)
GERMAN = language(
    "Stand {date}, siehe {code}: | Auf {name} entfallen {x}. | Insgesamt sind es {x}. | {name} hat {x} Rechnungen."
    " | {name} erzielte einen Gewinn von {x}. | {name} machte {x} Verlust. | {name} ist um {x} gestiegen."
    " | {name} ist um {x} gesunken."
)
LANGUAGES = {
    "en_US": ENGLISH,
    "en_IN": ENGLISH,
    "de_DE": GERMAN,
    "de_CH": GERMAN,
    "fr_FR": language(
        "Au {date}, voir {code} : | {name} représente {x}. | Le total est de {x}. | {name} compte {x} factures."
        " | {name} dégage un bénéfice de {x}. | {name} affiche une perte de {x}. | {name} a augmenté de {x}."
        " | {name} a baissé de {x}."
    ),
    "es_ES": language(
        "A {date}, véase {code}: | {name} suma {x}. | El total es {x}. | {name} tiene {x} facturas."
        " | {name} tuvo una ganancia de {x}. | {name} tuvo una pérdida de {x}. | {name} subió {x}. | {name} bajó {x}."
    ),
    "pt_BR": language(
        "Em {date}, ver {code}: | {name} soma {x}. | O total é {x}. | {name} tem {x} faturas."
        " | {name} teve lucro de {x}. | {name} teve prejuízo de {x}. | {name} cresceu {x}. | {name} caiu {x}."
    ),
    "tr_TR": language(
        "{date} itibarıyla, bkz. {code}: | {name} için tutar {x}. | Toplam {x}. | {name} için {x} fatura var."
        " | {name} {x} kâr etti. | {name} {x} zarar etti. | {name} {x} arttı. | {name} {x} azaldı."
    ),
    "ru_RU": language(
        "На {date}, см. {code}: | {name}: {x}. | Итого {x}. | У {name} {x} счетов. | {name}: прибыль {x}."
        " | {name}: убыток {x}. | {name}: рост на {x}. | {name}: снижение на {x}."
    ),
    "ar_EG": language(
        "حتى {date}، راجع {code}: | بلغت قيمة {name} مبلغ {x}. | الإجمالي {x}. | لدى {name} عدد {x} فاتورة."
        " | حققت {name} ربحًا قدره {x}. | سجلت {name} خسارة قدرها {x}. | ارتفعت {name} بمقدار {x}."
        " | انخفضت {name} بمقدار {x}."
    ),
    "hi_IN": language(
        "{date} तक, देखें {code}: | {name} की राशि {x} है। | कुल {x} है। | {name} के {x} चालान हैं।"
        " | {name} को {x} का लाभ हुआ। | {name} को {x} का घाटा हुआ। | {name} में {x} की वृद्धि हुई।"
        " | {name} में {x} की गिरावट आई।"
    ),
    "zh_CN": language(
        "截至{date}，见{code}： | {name}为{x}。 | 合计{x}。 | {name}有{x}张发票。 | {name}盈利{x}。 | {name}亏损{x}。"
        " | {name}增长了{x}。 | {name}下降了{x}。"
    ),
    "ja_JP": language(
        "{date}時点、{code}を参照： | {name}は{x}です。 | 合計は{x}です。 | {name}の請求書は{x}件です。"
        " | {name}は{x}の黒字でした。 | {name}は{x}の赤字でした。 | {name}は{x}増加しました。 | {name}は{x}減少しました。"
    ),
}
