"""The lines by which an answer places a result or offers an alert on it.

They are `[[table r1]]`, `[[chart r1 bar x=month y=sales]]` and `[[alert r1 below 20000]]`.
"""

import re
from dataclasses import dataclass, field

from erpnext_chatbot.agent.figures import alert_terms
from erpnext_chatbot.agent.figures.alert_terms import AlertTerms

_SHAPES = {
    **dict.fromkeys(("bar", "bars", "column", "columns", "histogram"), "bar"),
    **dict.fromkeys(("line", "lines", "trend", "area"), "line"),
    **dict.fromkeys(("share", "shares", "pie", "donut", "doughnut", "percentage"), "share"),
}
_OPENERS = "|".join(("table", "chart", "graph", "plot", *_SHAPES, r"r\d+\w*"))
_PLACING = rf"\\?\[\\?\[[ `*]{{0,9}}(?:{_OPENERS})\b[^\n\[\]]{{0,400}}\]\\?\]"
# An offer that has lost a bracket is still one.
_OFFERING = (
    r"\\?\[(?:\\?\[[ `*]{0,9}alert\b|alert(?=:? r\d))"
    r"(?:\[[^\n\[\]]{0,40}\]|[^\n\[\]]){0,400}(?:\](?:\\?\])?|$)"
)
_WRITTEN = rf"(?:{_PLACING}|{_OFFERING})"
# A model may wrap a placement in a bullet or heading mark, code or bold marks, and a full stop.
_WRAPPED = re.compile(
    rf"(?:^[ \t]{{0,8}}(?:[-*+>]|#{{1,6}}|\d\d?[.)]) )?[ \t]{{0,8}}([`*]{{0,3}})({_WRITTEN})\1\.?[ \t]*",
    re.I | re.M,
)
_FENCED = re.compile(rf"^```\w*\n((?:[ \t]*{_WRITTEN}[ \t]*\n){{1,20}})```[ \t]*$", re.I | re.M)
_HANDLE = re.compile(r"\br\d{1,9}(?:_\w+)?\b", re.ASCII)
_AXIS = re.compile(r"\b([xy]) ?[=:]")


@dataclass(frozen=True)
class Placement:
    # Empty when the line names no result.
    result: str
    # "table", or a chart's shape: "bar", "line", "share", or "chart" for whichever fits.
    view: str
    x: str = ""
    y: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.view == "table":
            return f"[[table {self.result}]]"
        return f"[[chart {self.result} {self.view} x={self.x} y={','.join(self.y)}]]"


@dataclass(frozen=True)
class Offer(Placement):
    """An offer to watch a result's table. Only the user's confirmation makes an alert of it."""

    terms: AlertTerms = field(default_factory=AlertTerms)

    def __str__(self) -> str:
        return f"[[{' '.join(f'alert {self.result} {self.terms}'.split())}]]"


def offers(markdown: str) -> list[Offer]:
    """Return the alerts that an answer offers, each once."""
    lines = set_apart(markdown).splitlines() if "alert" in markdown.lower() else []
    return list(dict.fromkeys(each for each in map(read, lines) if isinstance(each, Offer)))


def set_apart(markdown: str) -> str:
    """Give each placement its plain spelling and a paragraph of its own."""
    return _WRAPPED.sub(lambda found: f"\n\n{read(found[2])}\n\n", _FENCED.sub(r"\1", markdown))


def read(text: str) -> Placement | None:
    if not re.fullmatch(_WRITTEN, text, re.I):
        return None
    plain = " ".join(re.sub(r"[\[\]\\`*\"']", "", text).lower().split())
    head, *axes = _AXIS.split(plain)
    handle = _HANDLE.search(head)
    result = handle[0] if handle else ""
    if plain.startswith("alert"):
        return Offer(result, "table", terms=alert_terms.read(_HANDLE.sub("", plain.removeprefix("alert"))))
    named = {axis: names.split(",") for axis, names in zip(axes[::2], axes[1::2], strict=True)}
    words = re.findall(r"\w+", head)
    # The shape may come last: `x=month line`.
    if axes and len(last := (names := named[axes[-2]])[-1].split()) > 1 and last[-1] in _SHAPES:
        words.append(last.pop())
        names[-1] = " ".join(last)
    shape = next((_SHAPES[word] for word in words if word in _SHAPES), None)
    if "table" in words or not (shape or {"chart", "graph", "plot"} & set(words)):
        return Placement(result, "table")
    x, y = (
        tuple(filter(None, ("_".join(re.findall(r"\w+", name)) for name in named.get(axis, []))))
        for axis in "xy"
    )
    return Placement(result, shape or "chart", x[0] if x else "", y)
