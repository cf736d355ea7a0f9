import { call } from "../../api.js";
import { el, notice } from "../../dom.js";
import { Unchartable } from "./columns.js";
import { drawing } from "./drawing.js";
import { MOST } from "./limits.js";
import { plan } from "./series.js";

const ROWS_A_CALL = 500;

/** Where there can be no chart, it says why and calls `on_no_chart`, never before it has returned. */
export function chart_view(first, address, placement, on_no_chart) {
  const node = el("div", { class: "chatbot-charts" });
  with_more_rows(first, address)
    .then((result) => {
      const { charts, notes } = plan(result, placement);
      const lines = notes.map((note) => el("p", { class: "chatbot-chart-note" }, el("bdi", {}, note)));
      node.append(...charts.map(drawing), ...lines);
    })
    .catch((error) => {
      const is_known = error instanceof Unchartable;
      node.replaceChildren(notice("quiet", is_known ? error.message : __("This result has no chart.")));
      on_no_chart();
      if (!is_known) throw error;
    });
  return node;
}

async function with_more_rows(first, address) {
  let result = first;
  try {
    // From the top, since a result that had expired comes back with other rows.
    for (let rows = []; result.rows.length < Math.min(result.row_count, MOST.points); ) {
      const page = await call("get_result_rows", { ...address, start: rows.length, limit: ROWS_A_CALL });
      if (page.rows.length === 0) break;
      rows = [...rows, ...page.rows];
      result = { ...page, rows };
    }
  } catch {
    // The chart then says how many of the rows it was drawn from.
  }
  return result;
}
