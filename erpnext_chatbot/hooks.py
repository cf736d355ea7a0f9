app_name = "erpnext_chatbot"
app_title = "ERPNext Chatbot"
app_publisher = "ERPNext Chatbot contributors"
app_description = (
    "Ask business questions in the desk and get answers that are right, permitted and checkable."
)
app_email = ""
app_license = "MIT"
# With a bare name, install-app asks GitHub who owns the app.
required_apps = ["frappe/erpnext"]

add_to_apps_screen = [
    {
        "name": "erpnext_chatbot",
        "title": "AI Chatbot",
        "logo": "/assets/erpnext_chatbot/icons/desktop_icons/solid/ai_chatbot.svg",
        "route": "/desk/ai-chatbot",
        "has_permission": "erpnext_chatbot.navigation.is_on_apps_screen",
    }
]
app_include_js = ["chatbot_launcher.bundle.js"]
doctype_js = dict.fromkeys(
    (
        "Customer",
        "Quotation",
        "Sales Order",
        "Delivery Note",
        "Sales Invoice",
        "Supplier",
        "Supplier Quotation",
        "Purchase Order",
        "Purchase Receipt",
        "Purchase Invoice",
        "Payment Entry",
    ),
    "public/js/party/form_button.js",
)

before_install = "erpnext_chatbot.install.before_install"
after_install = "erpnext_chatbot.navigation.place_workspace"
before_migrate = "erpnext_chatbot.install.create_role"
after_migrate = "erpnext_chatbot.navigation.place_workspace"
after_uninstall = "erpnext_chatbot.install.remove_leftovers"

auth_hooks = ["erpnext_chatbot.store.privacy.guard_request"]
after_request = ["erpnext_chatbot.api.mcp.reword_early_error"]
permission_query_conditions = dict.fromkeys(
    (
        "Chat Session",
        "Chat Session Message",
        "Chat Result",
        "Chat Pin",
        "Chat Pin Email",
        "Chat Pin Alert",
        "Chat Identifier",
        "Chat Audit Log",
    ),
    "erpnext_chatbot.store.privacy.query_condition",
)
has_permission = {"Notification Log": "erpnext_chatbot.store.privacy.may_open_notification"}

doc_events = {
    "*": {
        "after_rename": [
            "erpnext_chatbot.pins.renames.events.follow_rename",
            "erpnext_chatbot.alerts.hashes.follow_rename",
        ]
    },
    ("Customer", "Supplier", "Item", "Project", "Employee"): {
        "on_update": "erpnext_chatbot.pins.renames.events.follow_title"
    },
    "User": {
        "on_trash": [
            "erpnext_chatbot.store.retention.delete_chats_of",
            "erpnext_chatbot.pins.store.delete_pins_of",
        ]
    },
    "Personal Data Deletion Request": {"on_change": "erpnext_chatbot.store.retention.follow_data_deletion"},
    "Role": {"on_trash": "erpnext_chatbot.pins.store.unshare_from"},
    ("Customer", "Supplier"): {
        "after_rename": [
            "erpnext_chatbot.chats.party_chats.follow_rename",
            "erpnext_chatbot.masks.index.note_rename",
        ],
        "after_delete": "erpnext_chatbot.chats.party_chats.follow_deletion",
    },
}
ignore_links_on_delete = ["Chat Audit Log"]

scheduler_events = {
    "all": [
        "erpnext_chatbot.turns.dispatch.end_stalled_turns",
        "erpnext_chatbot.alerts.schedule.enqueue_alerts",
    ],
    "hourly": [
        "erpnext_chatbot.store.retention.expire_idle_chats",
        "erpnext_chatbot.store.retention.expire_results",
        "erpnext_chatbot.pins.schedule.enqueue_due",
    ],
    "daily_long": [
        "erpnext_chatbot.store.retention.delete_old_chats",
        "erpnext_chatbot.store.retention.delete_old_audit_rows",
        "erpnext_chatbot.masks.index.rebuild",
    ],
}
