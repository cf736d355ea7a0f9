import { button, el } from "../dom.js";
import { Activity } from "./activity.js";
import { answer, question } from "./message.js";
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
    this.activity = new Activity();
    // Focusable, so that the keyboard can scroll it.
    const attributes = {
      class: "chatbot-thread",
      role: "region",
      "aria-label": __("Conversation"),
      tabindex: 0,
    };
    this.node = el("div", attributes, this.welcome, this.log, this.next, this.activity.node);
  }

  /** Shows a question at once. The server's copy takes its place in the next `add`. */
  show_question(text) {
    this.unconfirmed = question(text);
    this.welcome.hidden = true;
    this.log.append(this.unconfirmed);
    this.activity.show({ progress: __("Sending") });
    this.node.scrollTop = this.node.scrollHeight;
  }

  /** `live` describes the pending turn, if there is one. */
  add(messages, session_id, live = {}) {
    const following = this.is_near_end();
    const height = this.node.scrollHeight;
    this.unconfirmed?.remove();
    this.unconfirmed = null;
    for (const message of messages) this.append(message, session_id);
    this.welcome.hidden = this.last_seq > 0;
    this.activity.show(live);
    if (!following) return;
    if (messages.length && !live.progress) this.scroll_to_latest();
    else if (this.last_seq && this.node.scrollHeight > height) this.node.scrollTop = this.node.scrollHeight;
  }

  append(message, session_id) {
    this.last_seq = message.seq;
    this.retry.remove();
    this.next.replaceChildren(follow_ups(message.follow_ups ?? [], this.on_follow_up));
    if (message.role === "user") {
      this.last_question = message;
      this.last_question_node = this.log.appendChild(question(message.text));
    } else if (message.status === "done") {
      const asked = this.last_question;
      this.log.append(reply(message, session_id, asked.text, () => this.on_retry(asked)));
    } else {
      this.log.appendChild(answer(message, session_id)).querySelector(".chatbot-notice").append(this.retry);
    }
  }

  /** Goes as far down as keeps the start of the last answer in sight. */
  scroll_to_latest() {
    const asked = this.last_question_node;
    if (!asked) return;
    const answer_top = asked.offsetTop + asked.offsetHeight;
    this.node.scrollTop = answer_top - Math.min(asked.offsetHeight, NEAR_END_PX) - 24;
  }

  is_near_end() {
    return this.node.scrollHeight - this.node.scrollTop - this.node.clientHeight < NEAR_END_PX;
  }
}
