import { el, notice } from "../dom.js";
import { results } from "../result/result.js";

export function question(text) {
  return el("article", { class: "chatbot-question", dir: "auto", "aria-label": __("Your question") }, text);
}

export function answer(message, session_id) {
  return el(
    "article",
    { class: "chatbot-answer", "data-status": message.status, "aria-label": __("Answer") },
    body(message),
    message.unverified?.length > 0 &&
      notice("warning", __("No result supports these figures: {0}", [message.unverified.join("; ")])),
    results(message.results ?? [], session_id),
  );
}

function body({ status, text, html }) {
  if (status === "failed") return notice("error", text);
  if (status === "cancelled") return notice("quiet", text);
  const prose = el("div", { class: "chatbot-prose", dir: "auto" });
  // eslint-disable-next-line no-restricted-properties -- the server renders this, with raw HTML and images off
  prose.innerHTML = html;
  return prose;
}
