import { el, icon, notice } from "../dom.js";
import { downloads } from "./downloads.js";
import { format_count } from "./format.js";
import { Pager } from "./pager.js";
import { source_name, source_notes } from "./source.js";
import { field_list, table } from "./table.js";

/** The last result is usually what the answer rests on, so the steps before it are folded. */
export function results(list, session_id) {
  return list.map((result, index) => card(result, session_id, index === list.length - 1));
}

function card(first, session_id, open) {
  const name = source_name(first.source);
  const tally = el("span", { class: "chatbot-result-count", dir: "auto" });
  const [view, notes] = [el("div"), el("div")];
  const error = el("div", { class: "chatbot-result-error", role: "alert" });
  const show_error = (text) => error.replaceChildren(...(text ? [notice("error", text)] : []));
  const address = { session_id, result_id: first.id };

  // Not the rows alone: a result that had expired comes back with new figures and a note.
  function draw(result) {
    const scrolled = view.firstChild?.scrollLeft ?? 0;
    const is_record = result.source.kind === "document";
    tally.textContent = is_record ? __("{0} fields", [result.columns.length]) : count(result);
    notes.replaceChildren(source_notes(result.source));
    view.replaceChildren(...(result.rows.length > 0 ? [(is_record ? field_list : table)(result, name)] : []));
    if (scrolled) view.firstChild?.scrollTo({ left: scrolled });
  }

  draw(first);
  return el(
    "details",
    { class: "chatbot-result", open },
    el("summary", {}, icon("line-down"), el("span", { class: "chatbot-result-name" }, name), tally),
    view,
    first.row_count > 0 &&
      el(
        "div",
        { class: "chatbot-result-actions" },
        first.rows.length < first.row_count && new Pager(first, address, { on_page: draw, show_error }).node,
        downloads(address, show_error),
      ),
    error,
    notes,
    (first.children ?? []).map((child, index) => card(child, session_id, index === 0)),
  );
}

function count({ row_count, matched }) {
  const all = matched ?? row_count;
  if (row_count < all) return __("{0} of {1} rows", [format_count(row_count), format_count(all)]);
  if (all === 0) return __("No rows");
  return all === 1 ? __("1 row") : __("{0} rows", [format_count(all)]);
}
