import { formatter, number } from "../result/format.js";
import { bases, basis_in_words, source_name } from "../result/source.js";

/** Where a figure came from, as lines of plain text. The first is the headline. */
export function origin_lines(origin) {
  if (!origin) return [__("Not verified"), __("No result supports this figure.")];
  if (origin.kind === "typed")
    return [__("You typed this figure"), __("It does not come from your records.")];
  if (origin.kind === "term")
    return [__("From the site term “{0}”", [origin.source]), __("It does not come from your records.")];
  if (origin.source_kind === "file" && !origin.result && origin.kind !== "worked") return in_a_file(origin);
  return [
    `${what(origin)}: ${exact_value(origin)}`,
    origin.formula && __("From {0}", [formula(origin)]),
    origin.row.join(" · "),
    origin.source && __("Source: {0}", [source(origin)]),
    origin.basis === "file" && basis_in_words(origin.basis, origin.source_kind),
    origin.earlier && __("Checked in an earlier answer, and not looked up again."),
  ].filter(Boolean);
}

function in_a_file({ kind, source }) {
  return [
    kind === "read" ? __("Read from the file by the AI model") : __("Written in the file"),
    source && __("Source: {0}", [source]),
    kind === "read" ? __("Nothing has checked it. Compare it with the file.") : bases().file,
  ].filter(Boolean);
}

function what({ kind, column, label }) {
  const name = label ?? __(frappe.unscrub(column ?? ""));
  if (kind === "total") return __("{0}, all rows", [name]);
  if (kind === "worked") return __("Worked out");
  if (kind === "text") return __("Written in {0}", [name]);
  if (kind === "note") return __("In the result's notes");
  if (kind === "filter") return __("A limit chosen for the search");
  if (kind !== "count") return name;
  if (column === "limited_from") return __("Rows that match");
  return column === "row_count" ? __("Number of rows") : __("Number of {0}", [name]);
}

function formula(origin) {
  return origin.formula.replace(/\d+(\.\d+)?/g, (value) => exact_value({ value }));
}

function source({ source_kind, source }) {
  if (source_kind === "analysis") return __("a calculation on other results");
  return source_name({ kind: source_kind, name: source });
}

function exact_value({ value, unit }) {
  const places = value.split(".")[1]?.length ?? 0;
  if (/^[A-Z]{3}$/.test(unit ?? "") && places <= 2) {
    return formatter({ name: "value", type: "money", unit }, [])({ value });
  }
  return [number(value, Math.min(places, 9)), unit && __(unit)].filter(Boolean).join(" ");
}
