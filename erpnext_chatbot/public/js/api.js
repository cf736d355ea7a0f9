export class ApiError extends Error {
  /** `status` is the HTTP status, or 0 when no reply arrived. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  get is_temporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const TIMEOUT_MS = 30000;

// Not frappe.call: that shows errors in dialogs, and the chat shows them in place.
export async function call(method, args = {}) {
  let response, text;
  try {
    response = await fetch(`/api/method/erpnext_chatbot.api.chat.${method}`, {
      method: "POST",
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        "X-Frappe-CSRF-Token": frappe.csrf_token,
      },
      body: JSON.stringify(args),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(__("The server cannot be reached. Check your connection."), 0);
  }
  // A proxy in front of the site answers in HTML.
  const body = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok && body) return body.message;
  throw new ApiError(explain(body ?? {}, response.status), response.status);
}

function explain(body, status) {
  if (
    body.session_expired ||
    body.exc_type === "CSRFTokenError" ||
    frappe.get_cookie("user_id") === "Guest"
  ) {
    return __("Your login has ended. Copy your question, then reload the page.");
  }
  const last = JSON.parse(body._server_messages ?? "[]").pop();
  if (!last) return __("The server could not handle the request (error {0}). Try again.", [status]);
  // Frappe's messages are HTML. A parsed document runs and loads nothing.
  return new DOMParser().parseFromString(JSON.parse(last).message, "text/html").body.textContent;
}
