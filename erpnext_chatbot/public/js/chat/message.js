import { el, notice } from "../dom.js";
import { sent_files } from "../files/chip.js";
import { with_results } from "./placement.js";
import { scroller } from "../result/scroller.js";
import { figure_check } from "./figures.js";

const FIGURE = /^\D{0,5}\d[\d\s.,']*\D{0,5}$/;

export function question({ text, context }, session_id) {
  const files = context?.files ?? [];
  return el(
    "article",
    { class: "chatbot-question", "aria-label": __("Your question"), hidden: !text && files.length === 0 },
    files.length > 0 && sent_files(files, session_id),
    text && el("div", { dir: "auto" }, text),
  );
}

/** `message.early_cards` are the tables that were drawn while it was pending. */
export function answer(message, session_id) {
  const text = body(message);
  const check = figure_check(text, message);
  const parts = with_results(text, message, session_id, message.early_cards);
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
  for (const table of prose.querySelectorAll("table")) keep_amounts_whole(table);
  return prose;
}

/** For a table that the model typed itself. */
function keep_amounts_whole(table) {
  const [head, ...rows] = table.rows;
  const holds_figures = (at) => rows.some(({ cells }) => FIGURE.test(cells[at].textContent));
  const figures = [...head.cells].map((_, at) => at).filter((at) => at > 0 && holds_figures(at));
  for (const at of figures) for (const row of table.rows) row.cells[at].classList.add("chatbot-cell-number");
  const frame = el("div", { class: "chatbot-typed-table" });
  table.replaceWith(frame);
  frame.append(...scroller(table, __("Table"), { figures, keys: figures.slice(-1) }));
}
