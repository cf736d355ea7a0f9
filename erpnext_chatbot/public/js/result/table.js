import { el, icon } from "../dom.js";
import { formatter, is_numeric, label_of } from "./format.js";
import { scroller } from "./scroller.js";
import { naming_column, quantities_label, totals_label } from "./totals.js";

// Drawn as weight and indentation.
const OUTLINE_COLUMNS = ["row_type", "level"];
// A table with more amounts than these is one to scroll through.
const FEW_AMOUNTS = 4;
// By characters: a short text stays on one line, and a long one is not squeezed to a word a line.
const [SHORT_TEXT, LONG_TEXT] = [20, 60];
// An ID or a date, which a break at a hyphen would make hard to read.
const CODE = /^[A-Z\d_./-]{1,30}$/;

/** Gives the table's scrolling box, and a line to go under it. */
export function table(result, label, sorting) {
  const { columns, rows, row_count, matched, totals = [] } = result;
  const records = records_of(columns, rows);
  const is_outline = has_outline(result);
  const ordered = columns_to_show(result, records);
  const shown = ordered.filter(({ name }) => !(is_outline && OUTLINE_COLUMNS.includes(name)));
  const groups = group_columns(result, records);
  const fields = shown.map((column) => ({
    ...field_of({ ...column, is_as_written: result.source.kind === "file" }, [...records, ...totals]),
    is_group: groups.includes(column),
  }));
  const all = matched ?? row_count;
  // A report's own total rows are in sight when it fits on one page.
  const has_own_totals = is_outline && rows.length === all && records.some(is_total);
  const foot_label = totals_label({ ...result, totals });

  const node = el(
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
      records.map((record) => (is_outline ? outline_row(fields, record, sorting.sort) : row(fields, record))),
    ),
    // The total of one row would only repeat it.
    all > 1 &&
      !has_own_totals &&
      el(
        "tfoot",
        {},
        totals.map((total) => total_row(fields, total, quantities_label(result, total) ?? foot_label)),
      ),
  );
  const places = (wanted) => wanted.map((column) => shown.indexOf(column));
  const keys = result.key_amounts.flatMap((key) => shown.filter(({ name }) => name === key));
  // An amount of money is written with its currency, but a quantity needs the column of its unit.
  const units = shown.filter(({ name }) =>
    keys.some((key) => key.type !== "money" && key.unit_column === name),
  );
  node.classList.toggle("chatbot-two-sided", keys.length > 1);
  node.classList.toggle("chatbot-unlike-rows", Boolean(result.source.has_unlike_rows));
  return scroller(node, label, {
    figures: places(shown.filter(is_numeric)),
    keys: places([...keys, ...units]),
    wanted: places(other_amounts(shown, result.source)),
  });
}

function columns_to_show({ columns, source }, records) {
  if (source.kind === "check") return links_before_their_types(columns);
  return source.kind === "reconciliation" ? telling_columns(columns, records) : columns;
}

/** Leaves out empty columns and a link's type. A link takes the place of our reference if that only repeats it. */
function telling_columns(columns, records) {
  const link = columns.find(({ name }) => name === "voucher");
  const repeats = link && records.every((record) => record.our_reference === record.voucher);
  const placed = columns.map((column) => (repeats && column.name === "our_reference" ? link : column));
  return [...new Set(placed)].filter(
    ({ name }) => name !== link?.link_column && records.some((record) => record[name] !== null),
  );
}

/** A narrow table shows little but its first column, and a finding is there to be opened. */
function links_before_their_types(columns) {
  const linking = (type) => columns.find(({ link_column }) => link_column === type.name);
  return columns
    .filter((column) => !linking(column))
    .flatMap((column) => [column, ...columns.filter((type) => linking(type) === column)]);
}

/** The amounts to keep in view beside the key ones, if there is room. */
function other_amounts(columns, { kind }) {
  const money = columns.filter(({ type }) => type === "money");
  if (kind !== "measure") return money.length <= FEW_AMOUNTS ? money : [];
  if (money.length > FEW_AMOUNTS) return money.filter(({ name }) => name === "change");
  // Values would otherwise cover half of the quantities that they stand for.
  const quantities = columns.filter(({ type, unit_column }) => type === "decimal" && unit_column);
  return quantities.length < FEW_AMOUNTS ? money : [];
}

/** Whether the rows are a report's, also after a search or a calculation that kept them. */
export function has_outline({ columns, source }) {
  const texts = columns.filter(({ type }) => type === "text").map(({ name }) => name);
  const is_copy = ["search", "analysis"].includes(source.kind) && texts.includes("row_type");
  return source.kind === "report" || (is_copy && texts.length > 1);
}

/** The columns that name each row's group, where the result is of figures by group and not of records. */
function group_columns(result, records) {
  const { columns, source } = result;
  const names = columns.map(({ name }) => name);
  if (["file", "reconciliation"].includes(source.kind)) return [];
  if (has_outline(result) || names.includes("name") || !columns.some(is_numeric)) return [];
  const is_title = ({ name }) => name.endsWith("_name") && names.includes(name.slice(0, -"_name".length));
  const groups = columns.filter((column) => !is_numeric(column) && !is_title(column));
  // In a rollup, a blank stands for every group.
  const may_roll_up =
    source.kind === "sql"
      ? records.length < result.row_count || groups.every(({ name }) => records.at(-1)[name] === null)
      : /\b(rollup|cube|grouping)\b/i.test(source.statements?.join(" ") ?? "");
  return may_roll_up ? [] : groups;
}

/** One document: a line for each of its fields. */
export function field_list({ columns, rows }, label) {
  const records = records_of(columns, rows);
  const lines = columns.map((column) =>
    el("tr", {}, el("th", { scope: "row" }, __(column.label)), cell(field_of(column, records), records[0])),
  );
  const attributes = {
    class: "chatbot-table chatbot-fields",
    role: "group",
    tabindex: 0,
    "aria-label": label,
  };
  return [el("div", attributes, el("table", {}, el("tbody", {}, lines)))];
}

export function records_of(columns, rows) {
  return rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
}

function field_of(column, records) {
  const style = `chatbot-cell-${is_numeric(column) ? "number" : column.is_check ? "text" : column.type}`;
  return { ...column, style, format: formatter(column, records) };
}

function heading(field, sorting) {
  const attributes = { scope: "col", class: field.style };
  const words = label_of(field).split(/( )/);
  const label = el(
    "span",
    {},
    words.map((word) => (CODE.test(word) ? el("span", { "data-length": "code" }, word) : word)),
  );
  if (!sorting) return el("th", attributes, label);
  const { sort, on_sort } = sorting;
  const order = sort?.name === field.name && (sort.descending ? "descending" : "ascending");
  return el(
    "th",
    { ...attributes, "aria-sort": order },
    el("button", { type: "button", onclick: () => on_sort(field) }, label, icon("line-down")),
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
  const node = is_total(record) ? total_row(fields, record, null) : row(fields, record);
  node.dataset.rowType = record.row_type ?? "detail";
  node.firstChild.style.setProperty("--chatbot-level", (!is_sorted && Number(record.level)) || 0);
  return node;
}

function is_total(record) {
  return record.row_type === "total";
}

/** It names no record, so nothing in it is a link. Its own name, or else `label`, comes first. */
function total_row(fields, total, label) {
  const naming = naming_column(fields, total);
  const plain = fields.map((field) => ({ ...field, link: null, link_column: null, is_group: false }));
  const node = row(plain, naming ? { ...total, [naming.name]: null } : total);
  const name = naming ? total[naming.name] : label;
  if (name) node.firstChild.prepend(el("span", { class: "chatbot-total-label" }, name));
  return node;
}

export function length_of(text) {
  if (CODE.test(text)) return "code";
  return text.length > LONG_TEXT ? "long" : text.length > SHORT_TEXT ? "medium" : "short";
}

function cell({ name, link, link_column, format, style, is_group }, record) {
  const words = format(record);
  if (!words && is_group) return el("td", { class: `${style} chatbot-cell-unset` }, __("Not set"));
  const is_text = style === "chatbot-cell-text";
  const text = el("bdi", is_text ? { "data-length": length_of(words) } : { dir: "ltr" }, words);
  const doctype = link ?? record[link_column];
  const opens = doctype && record[name] && frappe.model.can_read(doctype);
  const href = opens ? frappe.utils.get_form_link(doctype, record[name]) : null;
  return el("td", { class: style }, href ? el("a", { href }, text) : text);
}
