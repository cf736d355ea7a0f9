import { el, icon } from "../dom.js";
import { format_count } from "./format.js";
import { source_name, source_notes } from "./source.js";
import { table } from "./table.js";

/** The last result is usually what the answer rests on, so the steps before it are folded. */
export function results(list) {
  return list.map((result, index) => card(result, index === list.length - 1));
}

function card(result, open) {
  return el(
    "details",
    { class: "chatbot-result", open },
    el(
      "summary",
      {},
      icon("line-down"),
      el("span", { class: "chatbot-result-name" }, source_name(result.source)),
      el("span", { class: "chatbot-result-count", dir: "auto" }, count(result)),
    ),
    result.rows.length > 0 && table(result, source_name(result.source)),
    source_notes(result.source),
  );
}

function count({ rows, row_count, matched }) {
  const all = matched ?? row_count;
  if (rows.length < all) return __("{0} of {1} rows", [format_count(rows.length), format_count(all)]);
  if (all === 0) return __("No rows");
  return all === 1 ? __("1 row") : __("{0} rows", [format_count(all)]);
}
