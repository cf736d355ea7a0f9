import { button, el, notice } from "../dom.js";
import { differing_checks, file_line, other_checks } from "../files/card_parts.js";
import { format_count, label_of, with_user_dates } from "../result/format.js";
import { Pager } from "../result/pager.js";
import { records_of } from "../result/table.js";
import { apply_difference } from "./apply_change.js";
import { lines_table, value_of } from "./lines.js";
import { open_form } from "./open_form.js";

const TAX_TOTAL = "total_taxes_and_charges";
// By chat and handle: the cards that were drawn, and those that a later one replaced.
const [drawn, replaced] = [new Map(), new Set()];

/** An unsaved document, with the button that opens it in its form. It is never folded. */
export class PreparedCard {
  constructor(result, session_id) {
    const { name, notes, prepared } = result.source;
    Object.assign(this, { first: result, address: { session_id, result_id: result.id }, is_in_use: false });
    const heading = fields_of(prepared.heading);
    const party = prepared.party.flatMap((each) => heading.filter((field) => field.name === each));
    const label = __("Lines of the {0}", [__(name)]);
    this.view = el("div", { class: "chatbot-prepared-lines" });
    this.error = el("div", { role: "alert" });
    this.state = el("div");
    this.button = button(__("Open in form"), () => this.open(), "btn-primary");
    const draw = (page) => this.view.replaceChildren(...lines_table(page, label));
    if (prepared.has_lines) draw(result);
    // Only an answer brings all the lines.
    const pager =
      result.rows.length < result.row_count &&
      new Pager(result, this.address, { on_page: draw, show_error: (text) => this.show_error(text) });
    const { checks = [] } = prepared;
    const warnings = prepared.warnings.filter((warning) => !checks.some(({ text }) => text === warning));
    const missing = prepared.missing.length > 0 && [
      __("Fill in before saving: {0}", [prepared.missing.join(", ")]),
    ];
    this.node = el(
      "div",
      { class: "chatbot-prepared", role: "group", "aria-label": __("Unsaved {0}", [__(name)]) },
      el(
        "div",
        { class: "chatbot-prepared-title" },
        el("strong", {}, __(name)),
        prepared.has_lines && el("span", { class: "chatbot-result-count" }, count(result.row_count)),
        party.length > 0 && party_line(party),
      ),
      this.state,
      prepared.file && file_line(prepared.file),
      differing_checks(checks),
      pairs(
        "chatbot-prepared-heading",
        heading.filter((field) => !party.includes(field)),
      ),
      this.view,
      pager && pager.node,
      pairs("chatbot-prepared-totals", amounts(prepared)),
      other_checks(checks),
      [...warnings, ...(missing || [])].map((text) => notice("warning", with_user_dates(text))),
      notes.map((text) => el("p", { class: "chatbot-prepared-note", dir: "auto" }, with_user_dates(text))),
      this.error,
      prepared.replaces && apply_difference(prepared.replaces, this.address),
      el(
        "div",
        { class: "chatbot-prepared-foot" },
        el("span", {}, __("Nothing has been saved.")),
        this.button,
      ),
    );
    this.note_replacements(
      `${session_id}/${result.id}`,
      prepared.replaces && `${session_id}/${prepared.replaces}`,
    );
  }

  placed() {
    return this.node;
  }

  note_replacements(own, earlier) {
    drawn.set(own, [...(drawn.get(own) ?? []), this]);
    if (replaced.has(own)) this.mark_replaced();
    if (!earlier) return;
    replaced.add(earlier);
    for (const card of drawn.get(earlier) ?? []) card.mark_replaced();
  }

  mark_replaced() {
    this.state.replaceChildren(notice("quiet", __("A later card replaces this one.")));
    this.button.classList.replace("btn-primary", "btn-default");
  }

  async open() {
    // Not `disabled`, which would drop the keyboard's focus.
    if (this.button.ariaDisabled === "true") return;
    this.button.ariaDisabled = true;
    this.show_error(null);
    try {
      await open_form(this.address);
    } catch (error) {
      this.show_error(error.message);
    } finally {
      this.button.ariaDisabled = false;
    }
  }

  show_error(text) {
    this.error.replaceChildren(...(text ? [notice("error", text)] : []));
  }
}

/** Gives the `name`, `label` and drawn `value` of each column of a part that has one row. */
function fields_of({ columns, rows }) {
  const records = records_of(columns, rows);
  return columns.map((column) => ({
    name: column.name,
    label: label_of(column),
    value: records[0][column.name] === null ? __("Not set") : value_of(column, records)(records[0]),
  }));
}

function party_line([id, title]) {
  return el("div", {}, title?.value, title && " · ", id.value);
}

/** The totals, with each tax where their sum stands, or else before the last. */
function amounts({ taxes, totals }) {
  const [fields, records] = [fields_of(totals), records_of(taxes.columns, taxes.rows)];
  const [rate, amount] = taxes.columns.slice(1).map((column) => value_of(column, records));
  const each = records.map((record) => ({
    label: el(
      "bdi",
      {},
      record.tax,
      record.tax_rate && !record.tax.includes("%") ? [" · ", rate(record)] : [],
    ),
    value: amount(record),
  }));
  const at = fields.findIndex(({ name }) => name === TAX_TOTAL);
  // The sum of one tax would only repeat it.
  fields.splice(at, at >= 0 && each.length === 1 ? 1 : 0, ...each);
  return fields;
}

function pairs(style, fields) {
  const pair = ({ label, value }) => el("div", {}, el("dt", {}, label), el("dd", {}, value));
  return fields.length > 0 && el("dl", { class: style }, fields.map(pair));
}

function count(lines) {
  return lines === 1 ? __("1 line") : __("{0} lines", [format_count(lines)]);
}
