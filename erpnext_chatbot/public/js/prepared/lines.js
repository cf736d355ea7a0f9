import { el } from "../dom.js";
import { formatter, is_numeric, label_of } from "../result/format.js";
import { scroller } from "../result/scroller.js";
import { length_of, records_of } from "../result/table.js";

// More columns of figures than these would not fit a phone, so the others go under the line's name.
const [MAIN_FIGURES, MOST_FIGURES] = [["qty", "rate", "amount"], 3];

/** Gives a function that draws a record's value for this column, as a link if it names a record. */
export function value_of(column, records) {
  const format = formatter(column, records);
  return (record) => {
    const unit = column.type === "decimal" && record[column.unit_column];
    const words = unit ? `${format(record)} ${__(unit)}` : format(record);
    const text = el(
      "bdi",
      column.type === "text" ? { "data-length": length_of(words) } : { dir: "ltr" },
      words,
    );
    const opens = column.link && words && frappe.model.can_read(column.link);
    return opens
      ? el("a", { href: frappe.utils.get_form_link(column.link, record[column.name]) }, text)
      : text;
  };
}

/** A document's lines: each one's name and details in the first column, and its main figures beside them. */
export function lines_table({ columns, rows }, label) {
  const records = records_of(columns, rows);
  const fields = columns.map((column) => ({ ...column, draw: value_of(column, records) }));
  const numbers = fields.filter(is_numeric);
  const main = numbers.filter(({ name }) => MAIN_FIGURES.includes(name));
  const wanted = [...main, ...numbers.filter((each) => !main.includes(each))].slice(0, MOST_FIGURES);
  const figures = numbers.filter((each) => wanted.includes(each));
  // A figure is written with its unit.
  const is_unit = ({ name }) =>
    numbers.some((each) => each.unit_column === name || (name === "uom" && each.name === "qty"));
  const [first, ...rest] = fields.filter((each) => !figures.includes(each) && !is_unit(each));
  const heading = (field, style) => el("th", { scope: "col", class: style }, el("span", {}, label_of(field)));
  const line = (record) =>
    el(
      "tr",
      {},
      first && el("td", { class: "chatbot-prepared-line" }, first.draw(record), details(first, rest, record)),
      figures.map((field) => el("td", { class: "chatbot-cell-number" }, field.draw(record))),
    );
  const headings = figures.map((field) => heading(field, "chatbot-cell-number"));
  const table = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, first && heading(first), headings)),
    el("tbody", {}, records.map(line)),
  );
  const places = figures.map((_, at) => at + (first ? 1 : 0));
  return scroller(table, label, { figures: places, keys: places.slice(-1) });
}

function details(first, fields, record) {
  const says_more = (field) =>
    record[field.name] &&
    record[field.name] !== record[first.name] &&
    !(is_numeric(field) && !Number(record[field.name]));
  return fields.filter(says_more).map((field) => {
    if (field.name === "item_name") return el("div", {}, field.draw(record));
    return el("small", {}, `${label_of(field)}: `, field.draw(record));
  });
}
