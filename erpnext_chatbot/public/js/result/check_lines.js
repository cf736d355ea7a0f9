import { button, el, icon } from "../dom.js";
import { format_count, formatter, with_user_dates } from "./format.js";
import { records_of } from "./table.js";

const ICONS = {
  attention: "solid-alert-triangle",
  hint: "line-search",
  failed: "line-close",
  partial: "line-lock",
  hidden: "line-lock",
  passed: "line-check",
};

/** Whether a result is the table of checks, and not one check's findings. */
export function is_books_check({ source }) {
  return source.kind === "check" && Boolean(source.has_unlike_rows);
}

/** A line for each check. `findings_of` gives the node of a line's findings, when it is first opened. */
export function check_lines({ columns, rows }, label, findings_of) {
  const lines = records_of(columns, rows);
  const amount = columns.find(({ name }) => name === "amount");
  const money = formatter(amount, lines);
  return el(
    "ul",
    { class: "chatbot-checks", "aria-label": label },
    lines.map((line) =>
      el("li", { "data-check": line.name, "data-outcome": line.status_key }, check(line, money, findings_of)),
    ),
  );
}

/** It asks the answer's question again, as the reply's own button does. */
export function check_again() {
  const ask = ({ currentTarget }) =>
    currentTarget.closest(".chatbot-reply").querySelector(".chatbot-again").click();
  return button([icon("line-reload"), __("Check again")], ask, "btn-default chatbot-check-again");
}

function check(line, money, findings_of) {
  const { status_key, count, remark } = line;
  const found = count === 1 ? __("1 finding") : __("{0} findings", [format_count(count)]);
  const parts = [
    el("span", { class: "chatbot-check-mark" }, ICONS[status_key] && icon(ICONS[status_key])),
    el("span", { class: "chatbot-check-label" }, el("bdi", {}, line.check)),
    count > 0 &&
      el(
        "span",
        { class: "chatbot-check-figures" },
        el("bdi", { class: "chatbot-check-count" }, found),
        el("span", { class: "chatbot-check-amount" }, el("bdi", { dir: "ltr" }, money(line))),
      ),
    el("bdi", { class: "chatbot-check-status" }, line.status),
  ];
  if (!remark) return el("div", { class: "chatbot-check-line" }, parts);
  const node = el(
    "details",
    {},
    el("summary", { class: "chatbot-check-line" }, parts, icon("line-down")),
    el("p", { class: "chatbot-check-remark" }, el("bdi", {}, with_user_dates(remark))),
  );
  if (count > 0) node.addEventListener("toggle", () => node.append(findings_of(line)), { once: true });
  return node;
}
