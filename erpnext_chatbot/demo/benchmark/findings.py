"""What a section measured."""

from dataclasses import dataclass, field
from statistics import median
from typing import Any


class WrongAnswer(Exception):
    """A time means nothing if the answer is wrong, so this ends the benchmark."""


@dataclass(frozen=True)
class Target:
    name: str
    value: float
    at_most: float

    @property
    def is_met(self) -> bool:
        return self.value <= self.at_most


@dataclass
class Findings:
    # The seconds of each run, by case and then by way: ours first, then the one it is set against.
    timings: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    # Our time over the other way's, so lower is better.
    ratios: dict[str, float] = field(default_factory=dict)
    # Anything else. The name ends in the unit.
    figures: dict[str, Any] = field(default_factory=dict)
    targets: list[Target] = field(default_factory=list)

    def medians(self, case: str) -> list[float]:
        return [median(runs) for runs in self.timings[case].values()]

    def ratio(self, case: str) -> float:
        ours, theirs = self.medians(case)
        return ours / theirs

    def add_ratio(self, name: str, value: float, at_most: float) -> None:
        self.ratios[name] = value
        self.targets.append(Target(name, value, at_most))
