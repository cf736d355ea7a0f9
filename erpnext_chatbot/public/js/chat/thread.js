import { button, el } from "../dom.js";
import { Activity } from "./activity.js";
import { desk_message } from "./desk_message.js";
import { answer, question } from "./message.js";
import { reading_place } from "./reading_place.js";
import { follow_ups, reply } from "./reply.js";

const NEAR_END_PX = 120;

/** The scrolling column of messages. `on_retry` gets a question's message, and `on_follow_up` a text. */
export class Thread {
  constructor({ welcome, on_retry, on_follow_up }) {
    Object.assign(this, { welcome, on_retry, on_follow_up, last_seq: 0 });
    this.welcome.hidden = true;
    this.retry = button(__("Ask again"), () => on_retry(this.last_question), "btn-default chatbot-retry");
    this.log = el("div", { class: "chatbot-log", role: "log", "aria-label": __("Messages") });
    this.next = el("div");
    this.activity = new Activity((add_card) => this.add_table(add_card));
    // Room to scroll into, where the thread is too short to keep a table in its place.
    this.spare = el("div", { class: "chatbot-spare" });
    // Focusable, so that the keyboard can scroll it.
    const attributes = {
      class: "chatbot-thread",
      role: "region",
      "aria-label": __("Conversation"),
      tabindex: 0,
    };
    this.node = el("div", attributes, this.welcome, this.log, this.next, this.activity.node, this.spare);
  }

  /** Shows a question at once. The server's copy takes its place in the next `add`. */
  show_question(message, session_id, progress) {
    this.unconfirmed?.remove();
    this.unconfirmed = question(message, session_id);
    this.welcome.hidden = true;
    this.log.append(this.unconfirmed);
    this.spare.style.blockSize = "";
    this.activity.show({ progress });
    this.node.scrollTop = this.node.scrollHeight;
  }

  /** `live` describes the pending turn, if there is one. */
  add(messages, session_id, live = {}) {
    const following = this.is_near_end();
    const height = this.node.scrollHeight;
    const early_cards = this.activity.results.cards;
    const place =
      early_cards.size > 0 && reading_place(this.node, [...early_cards.values()], this.activity.lead);
    this.unconfirmed?.remove();
    this.unconfirmed = null;
    for (const message of messages) this.append({ ...message, early_cards }, session_id);
    this.welcome.hidden = this.last_seq > 0;
    // Another tab may have asked the next question already.
    if (messages.length) this.activity.results.clear();
    this.activity.show(live, session_id);
    if (place && messages.length) place.restore();
    if (place.card?.node.isConnected) {
      this.hold(place);
      // Charts are drawn, and wide tables fitted, only after this.
      if (messages.length) requestAnimationFrame(() => this.hold(place));
    } else if (following && messages.length && !live.progress) this.scroll_to_latest();
    else if (following && this.last_seq && this.node.scrollHeight > height) this.follow();
  }

  add_table(add_card) {
    const following = this.is_near_end();
    add_card();
    if (following) this.follow();
  }

  /** Goes to the end, but stops at the question once there is a table to read under it. */
  follow() {
    const has_table = this.activity.results.cards.size > 0;
    this.node.scrollTop = has_table ? Math.max(this.node.scrollTop, this.latest()) : this.node.scrollHeight;
  }

  /** Keeps a table where it was on the screen. One that nobody is using gives way to the text above it. */
  hold({ card, shift }) {
    const { node, spare } = this;
    let top = node.scrollTop + shift();
    if (!card.is_in_use) top = Math.min(top, Math.max(node.scrollTop, this.latest()));
    if (top < -1) {
      // There is nothing above to scroll to, so the card keeps the room that the draft took.
      card.node.style.marginBlockStart = `${(parseFloat(card.node.style.marginBlockStart) || 0) - top}px`;
    } else if (top > node.scrollHeight - node.clientHeight + 1) {
      const padding = parseFloat(getComputedStyle(node).paddingBlockEnd);
      spare.style.blockSize = `${top + node.clientHeight - spare.offsetTop - padding}px`;
    }
    if (Math.abs(node.scrollTop - top) >= 1) node.scrollTop = top;
  }

  append(message, session_id) {
    this.last_seq = message.seq;
    this.retry.remove();
    this.next.replaceChildren(follow_ups(message.follow_ups ?? [], this.on_follow_up));
    const has_choices = (message.results ?? []).some(({ source }) => source.choices?.length > 0);
    this.next.classList.toggle("chatbot-choices", has_choices);
    if (message.role === "user") {
      this.last_question = message;
      this.log.append(...[question(message, session_id), desk_message(message.context)].filter(Boolean));
      this.last_question_node = this.log.lastElementChild;
    } else if (message.status === "done") {
      const asked = this.last_question;
      this.log.append(reply(message, session_id, () => this.on_retry(asked)));
    } else {
      this.log.appendChild(answer(message, session_id)).querySelector(".chatbot-notice").append(this.retry);
    }
  }

  scroll_to_latest() {
    if (this.last_question_node) this.node.scrollTop = this.latest();
  }

  /** How far down the thread can be scrolled with the start of the last answer in sight. */
  latest() {
    const asked = this.last_question_node;
    if (!asked) return 0;
    return asked.offsetTop + asked.offsetHeight - Math.min(asked.offsetHeight, NEAR_END_PX) - 24;
  }

  is_near_end() {
    return this.node.scrollHeight - this.node.scrollTop - this.node.clientHeight < NEAR_END_PX;
  }
}
