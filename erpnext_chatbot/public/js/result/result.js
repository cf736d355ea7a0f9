import { call } from "../api.js";
import { button, el, icon, notice } from "../dom.js";
import { chart_view } from "./chart/view.js";
import { check_again, check_lines, is_books_check } from "./check_lines.js";
import { desk_link } from "./desk_link.js";
import { downloads } from "./downloads.js";
import { above_table } from "./file_results.js";
import { format_count } from "./format.js";
import { Pager } from "./pager.js";
import { is_reconciliation, reconciliation } from "./reconciliation.js";
import { next_sort, sorted_rows } from "./sorting.js";
import { source_name, source_notes } from "./source.js";
import { field_list, table } from "./table.js";

export const PAGE_ROWS = 100;
const USES = ["pointerdown", "focusin", "wheel"];

/** A result with its source. It starts as an open table. `own_source` drops what is already said around it. */
export class Card {
  constructor(first, session_id, own_source = (source) => source) {
    Object.assign(this, { first, session_id, own_source, address: { session_id, result_id: first.id } });
    this.name = source_name(first.source);
    this.title = el("span", { class: "chatbot-result-name" }, this.name);
    this.tally = el("span", { class: "chatbot-result-count", dir: "auto" });
    this.view = el("div", { class: "chatbot-result-view" });
    this.notes = el("div");
    const error = el("div", { class: "chatbot-result-error", role: "alert" });
    const show_error = (text) => error.replaceChildren(...(text ? [notice("error", text)] : []));
    const on_page = (result, sort) => this.draw(result, sort);
    this.pager =
      first.rows.length < first.row_count && new Pager(first, this.address, { on_page, show_error });
    this.actions = el(
      "div",
      { class: "chatbot-result-actions" },
      this.pager.node,
      desk_link(first.source),
      first.row_count > 0 && first.may_download && downloads(this.address, show_error),
    );
    this.body = [this.view, this.actions, error, this.notes];
    this.node = el(
      "details",
      { class: "chatbot-result", open: true, "data-kind": first.source.kind },
      el("summary", {}, icon("line-down"), this.title, this.tally),
      above_table(first.source),
      this.body,
    );
    // An answer that arrives neither folds nor hides a table that its user has turned to.
    this.is_in_use = false;
    for (const use of USES) this.node.addEventListener(use, () => (this.is_in_use = true), { passive: true });
    // The checks that call for action come first, and the end of the list is far from them.
    if (is_books_check(first)) this.view.before(this.actions, error);
    this.draw(first);
  }

  /** Gives the card as its answer has it. `placement` may ask for a chart, which the table then backs. */
  placed({ open, placement = null, children = [], is_earlier = false }) {
    if (!this.is_in_use) this.node.open = open;
    if (is_books_check(this.first)) {
      this.findings = children;
      if (!is_earlier) this.actions.prepend(check_again());
      return this.node;
    }
    if (is_reconciliation(this.first)) return this.node;
    if (placement && placement.view !== "table" && this.first.rows.length > 0) this.add_chart(placement);
    // A document's lines are what it is about. A file's other sheets are not.
    const is_file = this.first.source.kind === "file";
    const own_source = (source) => (is_file ? { ...source, basis: null } : source);
    for (const [at, child] of children.entries()) {
      const card = new Card(child, this.session_id, own_source);
      // A sheet's name follows that of its file, which stands above it.
      if (is_file) card.title.textContent = card.name.replace(`${this.name.split(" · ")[0]} · `, "");
      this.node.append(card.placed({ open: at === 0 && !is_file }));
    }
    return this.node;
  }

  // Not the rows alone: a result that had expired comes back with new figures and a note.
  draw(result, sort = null) {
    const { first, pager, view } = this;
    if (is_books_check(first)) {
      this.draw_checks(result);
      return;
    }
    if (is_reconciliation(first)) {
      this.notes.replaceChildren(source_notes(result.source));
      view.replaceChildren(...reconciliation(result, (name) => this.group_of(name)));
      return;
    }
    const is_record = first.source.kind === "document";
    const scrolled = view.firstChild?.scrollLeft ?? 0;
    const focused = [...view.querySelectorAll("th button")].indexOf(document.activeElement);
    const on_sort = (column) => {
      const next = next_sort(sort, column);
      if (pager) pager.go(1, next);
      else this.draw({ ...first, rows: sorted_rows(first, next) }, next);
    };
    this.tally.textContent = is_record ? __("{0} fields", [result.columns.length]) : count(result);
    this.notes.replaceChildren(source_notes(this.own_source(result.source)));
    const shape = is_record ? field_list : table;
    view.replaceChildren(...(result.rows.length > 0 ? shape(result, this.name, { sort, on_sort }) : []));
    if (scrolled) view.firstChild?.scrollTo({ left: scrolled });
    view.querySelectorAll("th button")[focused]?.focus({ preventScroll: true });
  }

  draw_checks(result) {
    const checks = result.row_count;
    this.tally.textContent = checks === 1 ? __("1 check") : __("{0} checks", [format_count(checks)]);
    // Each check's findings have a basis of their own.
    this.notes.replaceChildren(source_notes({ ...result.source, basis: null }));
    this.view.replaceChildren(check_lines(result, this.name, (line) => this.findings_of(line)));
  }

  findings_of({ name, remark }) {
    const own_source = ({ basis, desk, notes }) => {
      return { basis, desk, filters: [], notes: notes.filter((note) => !remark.includes(note)) };
    };
    return this.child(
      name,
      "chatbot-check-findings",
      (result) => new Card(result, this.session_id, own_source),
    );
  }

  group_of(name) {
    const no_source = () => ({ filters: [], notes: [] });
    return this.child(name, null, (result) => new Card(result, this.session_id, no_source));
  }

  /** Gives a node that holds the body of a child's card, as soon as the child is there. */
  child(name, style, card_of) {
    const { session_id } = this;
    const result_id = `${this.first.id}_${name}`;
    const node = el("div", { class: style }, notice("quiet", __("Loading")));
    const show = (result) => node.replaceChildren(...card_of(result).body);
    // Only an answer brings the children along with their result.
    const brought = (this.findings ?? this.first.children)?.find(({ id }) => id === result_id);
    if (brought) show(brought);
    else {
      call("get_result_rows", { session_id, result_id, limit: PAGE_ROWS }).then(show, (error) =>
        node.replaceChildren(notice("quiet", error.message)),
      );
    }
    return node;
  }

  /** Puts the chart over the table, or in its place with buttons that switch between the two. */
  add_chart(placement) {
    if (placement.with_table) {
      this.view.before(chart_view(this.first, this.address, placement, () => {}));
      return;
    }
    const show = (is_chart) => {
      chart.hidden = !is_chart;
      for (const part of [this.view, this.pager.node].filter(Boolean)) part.hidden = is_chart;
      buttons.forEach((each, at) => (each.ariaPressed = is_chart === (at === 0)));
    };
    const buttons = [button(__("Chart"), () => show(true), ""), button(__("Table"), () => show(false), "")];
    const chooser = el(
      "div",
      { class: "chatbot-views", role: "group", "aria-label": __("Show as") },
      buttons,
    );
    const chart = chart_view(this.first, this.address, placement, () => {
      show(false);
      chart.hidden = false;
      chooser.remove();
    });
    show(!this.is_in_use);
    this.view.before(chart);
    this.actions.prepend(chooser);
  }
}

function count({ row_count, matched }) {
  const all = matched ?? row_count;
  if (row_count < all) return __("{0} of {1} rows", [format_count(row_count), format_count(all)]);
  if (all === 0) return __("No rows");
  return all === 1 ? __("1 row") : __("{0} rows", [format_count(all)]);
}
