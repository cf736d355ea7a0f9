import { el, icon } from "../dom.js";
import { format_count, formatter } from "./format.js";
import { records_of } from "./table.js";

const GROUPS = ["different_amount", "only_theirs", "only_ours", "matched"];

export function is_reconciliation({ source }) {
  return source.kind === "reconciliation" && Boolean(source.has_unlike_rows);
}

/**
 * The bridge from their balance to ours, and then the four groups, the differences first.
 * `rows_of(name)` gives the node of a group's table.
 */
export function reconciliation({ columns, rows }, rows_of) {
  const lines = records_of(columns, rows);
  const format = formatter(
    columns.find(({ name }) => name === "amount"),
    lines,
  );
  const money = (amount) => el("bdi", { dir: "ltr" }, format({ amount }));
  const groups = GROUPS.map((name) => lines.find((line) => line.name === name));
  return [bridge(lines, money), ...groups.map((line) => group(line, money, rows_of))];
}

function bridge(lines, money) {
  const is_balance = (line) => line === lines[0] || line === lines.at(-1);
  const step = (line) =>
    el(
      "div",
      { "data-line": line.name },
      el("dt", {}, el("bdi", {}, line.line)),
      el("dd", {}, is_balance(line) ? money(line.amount) : signed(line.amount, money)),
    );
  const steps = lines.filter((line) => is_balance(line) || Number(line.amount) !== 0);
  return el("dl", { class: "chatbot-bridge" }, steps.map(step));
}

function signed(amount, money) {
  if (Number(amount) === 0) return money(amount);
  return el("bdi", { dir: "ltr" }, Number(amount) < 0 ? "− " : "+ ", money(String(amount).replace("-", "")));
}

function group({ name, line, count, amount }, money, rows_of) {
  const attributes = { class: "chatbot-group", "data-group": name };
  const label = el("bdi", { class: "chatbot-result-name" }, line);
  const tally = (words) => el("bdi", { class: "chatbot-result-count" }, words);
  if (!count) return el("div", attributes, el("p", {}, label, tally(__("None"))));
  const is_matched = name === "matched";
  // Matched lines move no balance.
  const sum = !is_matched && el("span", { class: "chatbot-group-amount" }, signed(amount, money));
  const counted = tally(count === 1 ? __("1 line") : __("{0} lines", [format_count(count)]));
  return el(
    "details",
    { ...attributes, open: !is_matched },
    el("summary", {}, icon("line-down"), label, counted, sum),
    rows_of(name),
  );
}
