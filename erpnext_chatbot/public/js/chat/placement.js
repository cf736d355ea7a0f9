import { call } from "../api.js";
import { el, notice } from "../dom.js";
import { only_found_a_name } from "../result/look_ups.js";
import { PAGE_ROWS } from "../result/result.js";
import { card_of } from "./card_of.js";

/**
 * The text, cut at each slot with its result in between, and then the results that it does not place.
 * `early` has, by handle, the cards that were drawn while the answer was pending.
 */
export function with_results(text, { results = [], figures = [] }, session_id, early = new Map()) {
  const unused = new Map(early);
  const card = (result, open, placement) => {
    const made = unused.get(result.id) ?? card_of(result, session_id);
    unused.delete(result.id);
    return made.placed({ open, placement, children: result.children });
  };
  const words = text.textContent;
  const own = new Map(results.flatMap((each) => [each, ...(each.children ?? [])]).map((r) => [r.id, r]));
  const [parts, placed, seen] = [[text], new Set(), new Set()];
  const placements = [...text.querySelectorAll("[data-placement]")].map(read);
  const has = (result, is_table) =>
    placements.some((each) => each.result === result && (each.view === "table") === is_table);
  let prose = text;
  for (const node of [...text.children]) {
    const written = node.dataset.placement;
    if (!written) {
      if (prose !== text) prose.append(node);
      continue;
    }
    node.remove();
    const placement = read(node);
    // A result's chart and table share a card, or its source would be there twice.
    const is_under_chart = placement.view === "table" && has(placement.result, false);
    if (!placement.result || seen.has(written) || is_under_chart) continue;
    placement.with_table = has(placement.result, true) && !placed.has(placement.result);
    seen.add(written);
    placed.add(placement.result);
    const result = own.get(placement.result);
    prose = text.cloneNode();
    parts.push(result ? card(result, true, placement) : earlier(placement, session_id), prose);
  }
  const is_look_up = (result, at) =>
    !figures.some(({ origin }) => origin?.result === result.id && origin.kind === "count") &&
    only_found_a_name(result, results.slice(at + 1), words);
  const others = results.filter((result, at) => !placed.has(result.id) && !is_look_up(result, at));
  // The last result is usually what the answer rests on, so the steps before it are folded.
  const open = results.some(({ id }) => placed.has(id)) ? null : others.at(-1);
  return {
    body: parts.filter((part) => part.childNodes.length > 0 || parts.length === 1),
    others: others.map((result) => card(result, result === open)),
  };
}

function read(slot) {
  return JSON.parse(slot.dataset.placement);
}

function earlier(placement, session_id) {
  const slot = el("div", {}, notice("quiet", __("Loading")));
  call("get_result_rows", { session_id, result_id: placement.result, limit: PAGE_ROWS }).then(
    (result) =>
      slot.replaceWith(card_of(result, session_id).placed({ open: true, placement, is_earlier: true })),
    (error) => slot.replaceChildren(notice("quiet", error.message)),
  );
  return slot;
}
