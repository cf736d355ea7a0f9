import { el } from "../dom.js";
import { formatter, is_numeric } from "./format.js";

export function table({ columns, rows, row_count, matched, totals = [] }, label) {
  const records = rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
  const fields = columns.map((column) => ({
    ...column,
    format: formatter(column, [...records, ...totals]),
    style: `chatbot-cell-${is_numeric(column) ? "number" : column.type}`,
  }));
  const all = matched ?? row_count;
  const total_label = rows.length < all ? __("Total of all rows") : __("Total");

  return el(
    "div",
    { class: "chatbot-table", role: "group", tabindex: 0, "aria-label": label },
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, fields.map(heading))),
      el(
        "tbody",
        {},
        records.map((record) => row(fields, record)),
      ),
      // The total of one row would only repeat it.
      all > 1 &&
        el(
          "tfoot",
          {},
          totals.map((total) => total_row(fields, total, total_label)),
        ),
    ),
  );
}

function heading({ label, style }) {
  return el("th", { scope: "col", class: style }, __(label));
}

function row(fields, record) {
  return el(
    "tr",
    {},
    fields.map((field) => cell(field, record)),
  );
}

function total_row(fields, total, label) {
  const node = row(fields, total);
  node.firstChild.prepend(el("span", { class: "chatbot-total-label" }, label));
  return node;
}

function cell({ name, link, format, style }, record) {
  const text = el("bdi", { dir: style === "chatbot-cell-text" ? null : "ltr" }, format(record));
  const href = link && record[name] ? frappe.utils.get_form_link(link, record[name]) : null;
  return el("td", { class: style }, href ? el("a", { href }, text) : text);
}
