"""The errors whose text is written for whoever asked, and is safe to show them."""

import re

# A tool's error says what is wrong, and then what the model should do about it.
ADVICE_TO_MODEL = re.compile(r"(?<=[.?!]) (Ask|Tell|Give|Say|Use|Call|Prepare|Do not)\b.*", re.DOTALL)


class ToolError(Exception):
    """A request that cannot be answered as written. The text says how to mend it."""

    def __init__(self, *args: object, advice: str = "") -> None:
        super().__init__(*args)
        # For a model alone, where a user may be shown the text as it is.
        self.advice = advice

    def with_advice_apart(self) -> "ToolError":
        """Return the error with any advice that ends its text moved out of it."""
        found = None if self.advice else ADVICE_TO_MODEL.search(str(self))
        return type(self)(str(self)[: found.start()], advice=found[0].strip()) if found else self


class NoAccess(ToolError):
    """The user may not see what the request names. The text reveals nothing hidden."""


class BadSetting(Exception):
    """Site Config holds a value that cannot be used. The text names the key, never the value."""
