"""The errors whose text is written for whoever asked, and is safe to show them."""


class ToolError(Exception):
    """A request that cannot be answered as written. The text says how to mend it."""

    def __init__(self, *args: object, advice: str = "") -> None:
        super().__init__(*args)
        # For a model alone, where a user may be shown the text as it is.
        self.advice = advice


class NoAccess(ToolError):
    """The user may not see what the request names. The text reveals nothing hidden."""


class BadSetting(Exception):
    """Site Config holds a value that cannot be used. The text names the key, never the value."""
