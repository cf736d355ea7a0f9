import { with_known_names } from "./known_names.js";

export class ApiError extends Error {
  /** `status` is the HTTP status, or 0 when no reply arrived. `type` is the server's name for a refusal. */
  constructor(message, status, type = null) {
    super(message);
    Object.assign(this, { status, type });
  }

  get is_logged_out() {
    return this.type === "LoggedOut";
  }

  get is_chat_gone() {
    return this.type === "ChatNotFound";
  }

  get is_temporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const TIMEOUT_MS = 30000;
const DOWNLOAD_TIMEOUT_MS = 600000;

export async function call(method, args = {}) {
  const { response, content } = await post(method, args, TIMEOUT_MS);
  const body = await parse(response, content);
  if (response.ok && body) return with_known_names(body.message);
  throw await refusal(body ?? {}, response.status);
}

/** Gives the file that a method returns. */
export async function fetch_file(method, args) {
  const { response, content } = await post(method, args, DOWNLOAD_TIMEOUT_MS);
  const disposition = response.headers.get("Content-Disposition");
  if (!response.ok || !disposition) {
    const body = await parse(response, content);
    throw await refusal(body ?? {}, response.status);
  }
  return new File([content], file_name(disposition));
}

/** Saves the file that a method returns. A plain link would leave the page on a refusal. */
export async function download(method, args) {
  const file = await fetch_file(method, args);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIMEOUT_MS);
}

/** Posts a file to a method, which is named in full. Not with `fetch`, which tells no progress. */
export async function upload(method, file, args, { signal, on_progress } = {}) {
  signal?.throwIfAborted();
  const [request, form] = [new XMLHttpRequest(), new FormData()];
  for (const [name, value] of Object.entries({ ...args, file })) form.append(name, value);
  request.open("POST", `/api/method/${method}`);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-Frappe-CSRF-Token", frappe.csrf_token);
  request.upload.onprogress = ({ loaded, total }) => on_progress?.(loaded / total);
  signal?.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(form);
  });
  const { status, response } = request;
  if (status === 200 && response) return response.message;
  if (status === 413 && !response?._server_messages) {
    throw new ApiError(__("The file is larger than this site's web server takes."), status);
  }
  throw status ? await refusal(response ?? {}, status) : unreachable();
}

// Not frappe.call: that shows errors in dialogs, and the chat shows them in place.
async function post(method, args, timeout) {
  const path = method.includes(".") ? method : `chat.${method}`;
  try {
    const response = await fetch(`/api/method/erpnext_chatbot.api.${path}`, {
      method: "POST",
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        "X-Frappe-CSRF-Token": frappe.csrf_token,
      },
      body: JSON.stringify(args),
      signal: AbortSignal.timeout(timeout),
    });
    return { response, content: await response.blob() };
  } catch {
    throw unreachable();
  }
}

function unreachable() {
  return new ApiError(__("The server cannot be reached. Check your connection."), 0);
}

async function parse(response, content) {
  // A proxy in front of the site answers in HTML.
  return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(await content.text()) : null;
}

function file_name(disposition) {
  const [, name] = disposition.match(/filename\*=UTF-8''([^;]+)/) ?? disposition.match(/filename="?([^";]+)/);
  return decodeURIComponent(name);
}

/** Asks the server, because the browser's copy of the user cookie can lag behind a logout. */
async function is_logged_out() {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await fetch("/api/method/frappe.auth.get_logged_user", { signal }).catch(() => null);
  return [401, 403].includes(reply?.status);
}

async function refusal(body, status) {
  if (
    body.session_expired ||
    body.exc_type === "CSRFTokenError" ||
    (status === 403 && (await is_logged_out()))
  ) {
    const message = __("Your login has ended. Copy your question, then reload the page.");
    return new ApiError(message, status, "LoggedOut");
  }
  return new ApiError(explain(body, status), status, body.exc_type);
}

function explain(body, status) {
  const last = JSON.parse(body._server_messages ?? "[]").pop();
  if (!last) return __("The server could not handle the request (error {0}). Try again.", [status]);
  // Frappe's messages are HTML. A parsed document runs and loads nothing.
  return new DOMParser().parseFromString(JSON.parse(last).message, "text/html").body.textContent;
}
