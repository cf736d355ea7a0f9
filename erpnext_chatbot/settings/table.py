"""Every Site Config key of the app. It imports no Frappe, so the manual's test can read it with no bench."""

from typing import Literal, NamedTuple

Kind = Literal["text", "secret", "flag", "switch", "count", "number", "names", "providers"]


class Setting(NamedTuple):
    key: str
    kind: Kind
    default: str | bool | int | None
    meaning: str


def _(text: str) -> str:
    """Mark a text for the translation template. The status page translates it for its reader."""
    return text


_ROWS = (
    Setting("gemini_api_key", "secret", None, _("Key for the default provider")),
    Setting(
        "chatbot_model",
        "text",
        "gemini/gemini-3.8-flash",
        _("LiteLLM's name of the model used with gemini_api_key"),
    ),
    Setting(
        "chatbot_providers",
        "providers",
        None,
        _("List of providers, tried in order. Replaces gemini_api_key and chatbot_model"),
    ),
    Setting("chatbot_stream", "flag", True, _("Whether to show an answer's text as it arrives")),
    Setting(
        "chatbot_messages_per_minute", "count", 20, _("Questions and MCP calls from one user in any 60 s")
    ),
    Setting(
        "chatbot_polls_per_minute",
        "count",
        600,
        _("Reads by one user in any 60 s. Other API calls have a separate budget of the same size"),
    ),
    Setting("chatbot_user_daily_tokens", "number", None, _("Tokens that one user may spend in a day")),
    Setting("chatbot_user_daily_cost", "number", None, _("US dollars that one user may spend in a day")),
    Setting("chatbot_site_daily_tokens", "number", None, _("Tokens that the site may spend in a day")),
    Setting("chatbot_site_daily_cost", "number", None, _("US dollars that the site may spend in a day")),
    Setting("chatbot_max_message_characters", "count", 16_000, _("Length of a question")),
    Setting(
        "chatbot_history_messages",
        "count",
        20,
        _("Earlier messages sent to the model, rounded down to whole turns"),
    ),
    Setting(
        "chatbot_turn_timeout_seconds",
        "number",
        120,
        _("Time for one answer, once a worker has started on it"),
    ),
    Setting(
        "chatbot_query_timeout_seconds",
        "number",
        30,
        _("Time for one database statement of a tool, one report, or one SELECT in the sandbox"),
    ),
    Setting("chatbot_max_rows", "number", 1_000_000, _("Rows in one result")),
    Setting(
        "chatbot_analysis_memory_mb",
        "count",
        1024,
        _("Address space of the sandbox's process. Its data gets three fifths"),
    ),
    Setting("chatbot_results_disk_mb", "number", 2048, _("Disk for all of the site's saved results")),
    Setting(
        "chatbot_max_file_mb",
        "number",
        100,
        _(
            "Size of a file that a user brings."
            " In the browser, Frappe's max_file_size (25 MB by default) applies too"
        ),
    ),
    Setting("chatbot_user_files_mb", "number", 2048, _("Disk for the files in all of one user's chats")),
    Setting("chatbot_denied_doctypes", "names", None, _("List of DocTypes that no tool reads, for any user")),
    Setting(
        "chatbot_denied_fields",
        "names",
        None,
        _("List of fields that no tool reads: DocType.fieldname, or a bare fieldname to deny it everywhere"),
    ),
    Setting(
        "chatbot_hide_identifiers",
        "flag",
        False,
        _(
            "Whether providers and MCP clients get aliases for party IDs, tax IDs and bank details in "
            "every chat. Party chats always use them"
        ),
    ),
    Setting(
        "chatbot_identifier_fields",
        "names",
        None,
        _("List of further fields to replace by aliases, written as in chatbot_denied_fields"),
    ),
    Setting("chatbot_mcp", "flag", False, _("Whether the tools are served over MCP")),
    Setting("chatbot_prepare", "flag", True, _("Whether chats can prepare unsaved documents")),
    Setting("chatbot_prepare_doctypes", "names", None, _("List of the only DocTypes that can be prepared")),
    Setting(
        "chatbot_session_expiry_hours",
        "number",
        24,
        _("Time since its last message after which a chat is read-only"),
    ),
    Setting(
        "chatbot_party_expiry_minutes",
        "number",
        60,
        _("Time since its last message after which a party chat is read-only, if that is sooner"),
    ),
    Setting(
        "chatbot_result_expiry_hours",
        "number",
        24,
        _("Age at which a result's rows are deleted. It is run again when next used"),
    ),
    Setting(
        "chatbot_chat_retention_days",
        "number",
        90,
        _("Time since its last message after which a chat is deleted"),
    ),
    Setting(
        "chatbot_audit_retention_days",
        "number",
        365,
        _("Age at which an audit row is deleted. Daily limits need 2 or more"),
    ),
    Setting(
        "chatbot_queue", "text", "default", _("RQ queue for turns: a standard one, or one for chats alone")
    ),
    Setting("chatbot_queue_timeout_seconds", "number", 300, _("How long a question waits for busy workers")),
    Setting(
        "chatbot_preload",
        "switch",
        True,
        _(
            "Whether workers load the agent when they start. Set it in common_site_config.json and "
            "restart them"
        ),
    ),
)
SETTINGS = {setting.key: setting for setting in _ROWS}
