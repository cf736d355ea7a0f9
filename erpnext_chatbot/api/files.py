"""The methods with which a chat's owner brings a file and gets it back. See docs/api.md."""

from typing import Any

import frappe
from frappe import _
from werkzeug import Response
from werkzeug.utils import send_file

from erpnext_chatbot import settings
from erpnext_chatbot.api.admission import request
from erpnext_chatbot.chats import party_chats
from erpnext_chatbot.files import attached, uploads
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.store import sessions


@frappe.whitelist(methods=["GET", "POST"])
def get_limits() -> dict[str, int]:
    """Return to any Chatbot User how many bytes an upload may have, and how many files a question."""
    with request("reads", "get_limits"):
        # Frappe refuses a larger request before it reaches the app.
        most = min(filter(None, (settings.max_file_bytes(), frappe.request.max_content_length)))
        return {"bytes": most, "files": uploads.MOST_IN_A_QUESTION}


@frappe.whitelist(methods=["POST"])
def upload(session_id: str) -> dict[str, Any]:
    """Keep the form's `file` in the owner's chat, and return its `id`, `name` and `size`."""
    with request("writes", "upload", session_id):
        session = sessions.owned(session_id)
        party_chats.require_party(session)
        if (file := frappe.request.files.get("file")) is None:
            raise InvalidInput(_("Send the file as multipart form data, in a part named file."))
        return uploads.for_page(session, uploads.add(session, file.filename or "", file.stream))


@frappe.whitelist(methods=["POST"])
def remove(session_id: str, file_id: str) -> None:
    """Delete a file that has not been sent with a question, for the chat's owner only. Returns nothing."""
    with request("writes", "remove", session_id):
        uploads.withdraw(sessions.owned(session_id), file_id)


@frappe.whitelist(methods=["GET", "POST"])
def download(session_id: str, file_id: str) -> Response:
    """Return a file to the chat's owner as it was brought, in a form that no browser displays."""
    with request("reads", "download", session_id):
        session = sessions.owned(session_id)
        file = attached.to_download(session, file_id)
        response = send_file(
            file.path,
            frappe.request.environ,
            mimetype="application/octet-stream",
            as_attachment=True,
            download_name=uploads.for_page(session, file)["name"],
        )
        response.headers.update({"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"})
        return response
