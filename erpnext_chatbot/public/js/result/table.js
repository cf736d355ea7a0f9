import { el, icon } from "../dom.js";
import { formatter, is_numeric } from "./format.js";

// Drawn as weight and indentation.
const OUTLINE_COLUMNS = ["row_type", "level"];

export function table({ columns, rows, row_count, matched, totals = [], source }, label, sorting) {
  const records = records_of(columns, rows);
  const is_outline = source.kind === "report";
  const shown = columns.filter(({ name }) => !(is_outline && OUTLINE_COLUMNS.includes(name)));
  const fields = shown.map((column) => field_of(column, [...records, ...totals]));
  const all = matched ?? row_count;
  // A report's own total rows are in sight when it fits on one page.
  const has_own_totals = is_outline && rows.length === all && records.some(is_total);
  const total_label = rows.length < all ? __("Total of all rows") : __("Total");

  return el(
    "div",
    { class: "chatbot-table", role: "group", tabindex: 0, "aria-label": label },
    el(
      "table",
      {},
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          fields.map((field) => heading(field, rows.length > 1 && sorting)),
        ),
      ),
      el(
        "tbody",
        {},
        records.map((record) =>
          is_outline ? outline_row(fields, record, sorting.sort) : row(fields, record),
        ),
      ),
      // The total of one row would only repeat it.
      all > 1 &&
        !has_own_totals &&
        el(
          "tfoot",
          {},
          totals.map((total) => total_row(fields, total, total_label)),
        ),
    ),
  );
}

/** One document: a line for each of its fields. */
export function field_list({ columns, rows }, label) {
  const records = records_of(columns, rows);
  const lines = columns.map((column) =>
    el("tr", {}, el("th", { scope: "row" }, __(column.label)), cell(field_of(column, records), records[0])),
  );
  return el(
    "div",
    { class: "chatbot-table chatbot-fields", role: "group", tabindex: 0, "aria-label": label },
    el("table", {}, el("tbody", {}, lines)),
  );
}

export function records_of(columns, rows) {
  return rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
}

function field_of(column, records) {
  const style = `chatbot-cell-${is_numeric(column) ? "number" : column.type}`;
  return { ...column, style, format: formatter(column, records) };
}

function heading(field, sorting) {
  const attributes = { scope: "col", class: field.style };
  if (!sorting) return el("th", attributes, __(field.label));
  const { sort, on_sort } = sorting;
  const order = sort?.name === field.name && (sort.descending ? "descending" : "ascending");
  return el(
    "th",
    { ...attributes, "aria-sort": order },
    el("button", { type: "button", onclick: () => on_sort(field) }, __(field.label), icon("line-down")),
  );
}

function row(fields, record) {
  return el(
    "tr",
    {},
    fields.map((field) => cell(field, record)),
  );
}

function outline_row(fields, record, is_sorted) {
  // A total's label sits in a link column, and names no record.
  const node = row(
    is_total(record) ? fields.map((field) => ({ ...field, link: null, link_column: null })) : fields,
    record,
  );
  node.dataset.rowType = record.row_type ?? "detail";
  node.firstChild.style.setProperty("--chatbot-level", (!is_sorted && Number(record.level)) || 0);
  return node;
}

function is_total(record) {
  return record.row_type === "total";
}

function total_row(fields, total, label) {
  const node = row(fields, total);
  node.firstChild.prepend(el("span", { class: "chatbot-total-label" }, label));
  return node;
}

function cell({ name, link, link_column, format, style }, record) {
  const text = el("bdi", { dir: style === "chatbot-cell-text" ? null : "ltr" }, format(record));
  const doctype = link ?? record[link_column];
  const opens = doctype && record[name] && frappe.model.can_read(doctype);
  const href = opens ? frappe.utils.get_form_link(doctype, record[name]) : null;
  return el("td", { class: style }, href ? el("a", { href }, text) : text);
}
