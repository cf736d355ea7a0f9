import { button, el, icon, notice } from "../dom.js";
import { chart_view } from "./chart/view.js";
import { desk_link } from "./desk_link.js";
import { downloads } from "./downloads.js";
import { format_count } from "./format.js";
import { Pager } from "./pager.js";
import { next_sort, sorted_rows } from "./sorting.js";
import { source_name, source_notes } from "./source.js";
import { field_list, table } from "./table.js";

/** A result with its source. `placement` may ask for a chart, which the table then backs. */
export function card(first, session_id, open, placement = null) {
  const name = source_name(first.source);
  const is_record = first.source.kind === "document";
  const tally = el("span", { class: "chatbot-result-count", dir: "auto" });
  const [view, notes] = [el("div"), el("div")];
  const error = el("div", { class: "chatbot-result-error", role: "alert" });
  const show_error = (text) => error.replaceChildren(...(text ? [notice("error", text)] : []));
  const address = { session_id, result_id: first.id };
  const pager =
    first.rows.length < first.row_count && new Pager(first, address, { on_page: draw, show_error });

  // Not the rows alone: a result that had expired comes back with new figures and a note.
  function draw(result, sort = null) {
    const scrolled = view.firstChild?.scrollLeft ?? 0;
    const focused = [...view.querySelectorAll("th button")].indexOf(document.activeElement);
    const on_sort = (column) => {
      const next = next_sort(sort, column);
      if (pager) pager.go(1, next);
      else draw({ ...first, rows: sorted_rows(first, next) }, next);
    };
    tally.textContent = is_record ? __("{0} fields", [result.columns.length]) : count(result);
    notes.replaceChildren(source_notes(result.source));
    const shape = is_record ? field_list : table;
    view.replaceChildren(...(result.rows.length > 0 ? [shape(result, name, { sort, on_sort })] : []));
    if (scrolled) view.firstChild?.scrollTo({ left: scrolled });
    view.querySelectorAll("th button")[focused]?.focus({ preventScroll: true });
  }

  draw(first);
  const is_chart = placement && placement.view !== "table" && first.rows.length > 0;
  const [chart, chooser] = is_chart ? charted(first, address, placement, [view, pager.node]) : [];
  const actions = [
    chooser,
    pager.node,
    desk_link(first.source),
    first.row_count > 0 && downloads(address, show_error),
  ].filter(Boolean);
  return el(
    "details",
    { class: "chatbot-result", open },
    el("summary", {}, icon("line-down"), el("span", { class: "chatbot-result-name" }, name), tally),
    chart,
    view,
    actions.length > 0 && el("div", { class: "chatbot-result-actions" }, actions),
    error,
    notes,
    (first.children ?? []).map((child, index) => card(child, session_id, index === 0)),
  );
}

/** Gives the chart, and the buttons that switch between it and the table's parts. */
function charted(result, address, placement, table_parts) {
  if (placement.with_table) return [chart_view(result, address, placement, () => {})];
  const buttons = [button(__("Chart"), () => show(true), ""), button(__("Table"), () => show(false), "")];
  const chooser = el("div", { class: "chatbot-views", role: "group", "aria-label": __("Show as") }, buttons);
  const chart = chart_view(result, address, placement, () => {
    show(false);
    chart.hidden = false;
    chooser.remove();
  });

  function show(is_chart) {
    chart.hidden = !is_chart;
    for (const part of table_parts.filter(Boolean)) part.hidden = is_chart;
    buttons.forEach((each, at) => (each.ariaPressed = is_chart === (at === 0)));
  }

  show(true);
  return [chart, chooser];
}

function count({ row_count, matched }) {
  const all = matched ?? row_count;
  if (row_count < all) return __("{0} of {1} rows", [format_count(row_count), format_count(all)]);
  if (all === 0) return __("No rows");
  return all === 1 ? __("1 row") : __("{0} rows", [format_count(all)]);
}
