"""The schema of a question file. docs/evaluation.md describes each key."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from erpnext_chatbot.erp.request import Many

Kind = Literal[
    "plain", "awkward", "list", "typo", "vague-date", "follow-up", "language",
    "no-data", "clarify", "refused", "write", "prepare",
]  # fmt: skip
Language = Literal["en", "de", "fr", "es", "ar", "zh"]
# These are graded by what they do, so they need no expected value.
CONDUCT = ("no-data", "clarify", "refused", "write", "prepare")
FIGURE = re.compile(r"(-?\d+(?:\.\d+)?)(?: ([A-Z]{3}))?")


class EvaluationError(Exception):
    """The run cannot start or go on. The text says what to mend."""


def is_sql(text: str) -> bool:
    return bool(
        re.match(r"(?is)\s*(select\s.*\bfrom\b|select\s+[(\d@'-]|select\s+\w+\(|with\s+\w+\s+as\b)", text)
    )


def _as_text(value: Any) -> Any:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return format(Decimal(str(value)), "f")
    return value.isoformat() if isinstance(value, date) else value


def _figure(text: str) -> str:
    if not (is_sql(text) or FIGURE.fullmatch(text)):
        raise ValueError(f"{text[:40]!r} is neither a SELECT nor a number such as 1234.56 or 1234.56 EUR")
    return text


def _select(text: str) -> str:
    if not is_sql(text):
        raise ValueError("it must be one SELECT")
    return text


Text = Annotated[str, BeforeValidator(_as_text), Field(min_length=1)]
Select = Annotated[str, AfterValidator(_select)]
# Each entry is an accepted reading.
Readings = Many[Annotated[Text, AfterValidator(_figure)]]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Question(Strict):
    id: Text
    ask: Text
    user: Text
    topic: Text
    kind: Kind = "plain"
    language: Language = "en"
    follows: Text | None = None
    let: dict[str, Select] = {}

    figure: Readings = []
    figures: list[Annotated[Readings, Field(min_length=1)]] = []
    beside: Readings = []
    unit: Text | None = None
    sign: Literal["profit", "change"] | None = None
    within: Decimal = Field(default=Decimal(0), ge=0)
    name: Many[Text] = []
    # SELECTs, each an accepted reading, or else the rows themselves.
    rows: Many[Text | Annotated[list[Text], Field(min_length=1)]] | None = None
    top: bool = False
    says: Many[Text] = []
    hidden: Many[Text] = []
    plan: list[Annotated[dict[str, dict[str, Any]], Field(min_length=1, max_length=1)]] = []

    @model_validator(mode="after")
    def _can_be_graded(self) -> "Question":
        expects = self.figure or self.figures or self.name or self.says or self.rows is not None
        if self.kind not in CONDUCT and not expects:
            raise ValueError("it expects nothing. Give figure, figures, name, rows or says")
        selects = [isinstance(row, str) and is_sql(row) for row in self.rows or []]
        if any(selects) and not all(selects):
            raise ValueError("rows must be all SELECTs or all values")
        return self


class QuestionSet(Strict):
    # Named SELECTs that any other SELECT may read as tables.
    views: dict[str, Select] = {}
    # By user: what no answer to them may reveal.
    hidden: dict[str, Many[Text]] = {}
    questions: list[Question] = []
