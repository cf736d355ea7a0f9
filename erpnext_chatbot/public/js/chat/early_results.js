import { call } from "../api.js";
import { el } from "../dom.js";
import { may_be_look_up } from "../result/look_ups.js";
import { PAGE_ROWS } from "../result/result.js";
import { card_of } from "./card_of.js";

/** The tables of a pending answer. Their cards pass to the answer, with all that the user did to them. */
export class EarlyResults {
  /** `on_card` gets a function that puts a card on the page. */
  constructor(on_card) {
    this.on_card = on_card;
    this.node = el("div", { class: "chatbot-early-results" });
    this.clear();
  }

  show(handles, session_id) {
    if (handles.length === 0) this.clear();
    for (const result_id of handles.filter((handle) => !this.asked.has(handle))) {
      const { asked, queue } = this;
      asked.add(result_id);
      // The answer brings a table that cannot be had now.
      const fetched = call("get_result_rows", { session_id, result_id, limit: PAGE_ROWS }).catch(() => null);
      this.queue = Promise.all([fetched, queue]).then(([result]) => {
        // Only the answer tells whether a look-up is worth drawing.
        if (asked !== this.asked || !result || may_be_look_up(result)) return;
        const card = card_of(result, session_id);
        this.cards.set(result_id, card);
        this.on_card(() => this.node.append(card.node));
      });
    }
  }

  clear() {
    Object.assign(this, { asked: new Set(), cards: new Map(), queue: null });
    this.node.replaceChildren();
  }
}
