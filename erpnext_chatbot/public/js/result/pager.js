import { call } from "../api.js";
import { el, icon_button } from "../dom.js";
import { format_count } from "./format.js";
import { sort_argument } from "./sorting.js";

/** Steps through a result in pages as long as the first, which came with the message. */
export class Pager {
  constructor({ rows, row_count }, address, { on_page, show_error }) {
    Object.assign(this, { address, on_page, show_error, size: rows.length, sort: null, wanted_sort: null });
    this.previous = icon_button("line-left-chevron", __("Previous page"), () => this.go(this.wanted - 1));
    this.next = icon_button("line-right-chevron", __("Next page"), () => this.go(this.wanted + 1));
    this.number = el("input", {
      type: "number",
      class: "form-control",
      min: 1,
      "aria-label": __("Page"),
      onchange: () => this.go(Math.trunc(this.number.valueAsNumber)),
    });
    this.range = el("span", { role: "status", dir: "auto" });
    this.node = el("div", { class: "chatbot-pager" }, this.previous, this.number, this.next, this.range);
    this.settle(1, row_count);
  }

  async go(number, sort = this.wanted_sort) {
    const page = Math.min(Math.max(Number.isNaN(number) ? this.page : number, 1), this.last);
    this.number.value = page;
    if (page === this.wanted && sort === this.wanted_sort) return;
    [this.wanted, this.wanted_sort] = [page, sort];
    // The user may go on to another page or order meanwhile.
    const is_stale = () => page !== this.wanted || sort !== this.wanted_sort;
    this.show_error(null);
    try {
      const range = { start: (page - 1) * this.size, limit: this.size, sort: sort_argument(sort) };
      const result = await call("get_result_rows", { ...this.address, ...range });
      if (is_stale()) return;
      this.sort = sort;
      this.on_page(result, sort);
      this.settle(page, result.row_count);
      if (page > this.last) this.go(this.last);
    } catch (error) {
      if (is_stale()) return;
      this.wanted_sort = this.sort;
      this.show_error(error.message);
      this.settle(this.page, this.row_count);
    }
  }

  settle(page, row_count) {
    this.row_count = row_count;
    this.last = this.number.max = Math.max(Math.ceil(row_count / this.size), 1);
    this.page = this.wanted = this.number.value = page;
    // Not `disabled`, which would drop the keyboard's focus.
    this.previous.ariaDisabled = page === 1;
    this.next.ariaDisabled = page === this.last;
    const ends = [(page - 1) * this.size + 1, Math.min(page * this.size, this.row_count), this.row_count];
    this.range.textContent = __("Rows {0} to {1} of {2}", ends.map(format_count));
  }
}
