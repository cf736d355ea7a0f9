import { el, notice } from "../dom.js";
import { with_results } from "../result/placement.js";
import { figure_check } from "./figures.js";

export function question(text) {
  return el("article", { class: "chatbot-question", dir: "auto", "aria-label": __("Your question") }, text);
}

export function answer(message, session_id) {
  const text = body(message);
  const check = figure_check(text, message);
  const parts = with_results(text, message.results ?? [], session_id);
  return el(
    "article",
    { class: "chatbot-answer", "data-status": message.status, "aria-label": __("Answer") },
    parts.body,
    check,
    parts.others,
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
