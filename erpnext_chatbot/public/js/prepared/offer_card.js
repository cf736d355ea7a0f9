import { el, notice } from "../dom.js";
import { with_user_dates } from "../result/format.js";
import { Pager } from "../result/pager.js";
import { source_notes } from "../result/source.js";
import { apply_to_form } from "./apply_change.js";
import { lines_table, value_of } from "./lines.js";
import { letter, open_email } from "./reminder.js";

/** A change to a draft, or a payment reminder, with the button that hands it to the desk. It is never folded. */
export class OfferCard {
  constructor(result, session_id) {
    const { kind, name, offer } = result.source;
    const address = { session_id, result_id: result.id };
    const is_change = kind === "change";
    const status = el("div", { role: "status" });
    const show_error = (text) => status.replaceChildren(...(text ? [notice("error", text)] : []));
    const view = el("div", { class: "chatbot-prepared-lines" });
    const draw = (page) => view.replaceChildren(...(is_change ? [changes(page)] : lines_table(page, name)));
    const pager =
      result.rows.length < result.row_count && new Pager(result, address, { on_page: draw, show_error });
    const [above, below] = is_change ? [] : letter(offer);
    draw(result);
    Object.assign(this, { first: result, is_in_use: false });
    this.node = el(
      "div",
      { class: "chatbot-prepared", role: "group", "aria-label": name },
      el("div", { class: "chatbot-prepared-title" }, el("strong", {}, name)),
      above,
      view,
      pager && pager.node,
      !is_change && totals(result),
      below,
      (offer.warnings ?? []).map((text) => notice("warning", with_user_dates(text))),
      !is_change && source_notes({ ...result.source, company: null, filters: [], notes: own_notes(result) }),
      status,
      el(
        "div",
        { class: "chatbot-prepared-foot" },
        el("span", {}, is_change ? __("Nothing has been saved.") : __("Nothing has been sent.")),
        is_change ? apply_to_form(offer, address, status) : open_email(address, show_error),
      ),
    );
  }

  placed() {
    return this.node;
  }
}

function own_notes({ source }) {
  return source.notes.filter((note) => !source.offer.warnings.includes(note));
}

function changes({ rows }) {
  const change = ([action, subject, value]) =>
    el("li", {}, el("small", {}, action), el("bdi", {}, subject), value && el("bdi", {}, el("b", {}, value)));
  return el("ul", { class: "chatbot-changes" }, rows.map(change));
}

function totals({ columns, totals }) {
  const amount = value_of(
    columns.find(({ type }) => type === "money"),
    totals,
  );
  const total = (record) => el("div", {}, el("dt", {}, __("Total")), el("dd", {}, amount(record)));
  return el("dl", { class: "chatbot-prepared-totals" }, totals.map(total));
}
