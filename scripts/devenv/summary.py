"""What became of each suite, and the exit code that follows from it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from .bench import NoBench
from .processes import SetupError


class Failed(Exception):
    """A suite ran and found a fault."""


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "FAILED"
    BROKEN = "FAILED to set up"
    NO_BENCH = "did not run: no bench"
    LEFT_OUT = "did not run: not asked for"


@dataclass
class Summary:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)

    def run(self, name: str, suite: Callable[[], None]) -> None:
        began = time.monotonic()
        outcome, reason = Outcome.PASSED, ""
        try:
            suite()
        except Failed as error:
            outcome, reason = Outcome.FAILED, str(error) and f"{name}: {error}"
        except NoBench as error:
            outcome, reason = Outcome.NO_BENCH, str(error)
        except (SetupError, OSError) as error:
            outcome, reason = Outcome.BROKEN, str(error)
        self.outcomes[name] = outcome
        self.seconds[name] = time.monotonic() - began
        if reason and reason not in self.reasons:
            self.reasons.append(reason)

    def leave_out(self, name: str) -> None:
        self.outcomes[name] = Outcome.LEFT_OUT

    def exit_code(self, require_bench: bool) -> int:
        faults = self._with(Outcome.FAILED, Outcome.BROKEN)
        missed = require_bench and self._with(Outcome.NO_BENCH)
        return 1 if faults or missed or not self._with(Outcome.PASSED) else 0

    def __str__(self) -> str:
        lines = ["", *(f"{reason}\n" for reason in self.reasons)]
        for name, outcome in self.outcomes.items():
            ran = outcome in (Outcome.PASSED, Outcome.FAILED)
            lines.append(f"{name:9}{outcome.value}" + (f" in {self.seconds[name]:.0f} s" if ran else ""))
        if missed := self._with(Outcome.BROKEN, Outcome.NO_BENCH, Outcome.LEFT_OUT):
            lines.append(f"\nSuites that did not run: {', '.join(missed)}")
        return "\n".join(lines)

    def _with(self, *outcomes: Outcome) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome in outcomes]
