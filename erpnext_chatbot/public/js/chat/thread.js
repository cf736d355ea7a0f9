import { button, el } from "../dom.js";
import { pin_button } from "../pins/pin_button.js";
import { answer, question } from "./message.js";

const NEAR_END_PX = 120;

/** The scrolling column of messages. */
export class Thread {
  constructor({ welcome, on_retry }) {
    this.last_seq = 0;
    this.welcome = welcome;
    this.welcome.hidden = true;
    this.retry = button(__("Ask again"), () => on_retry(this.last_question), "btn-default chatbot-retry");
    this.log = el("div", { class: "chatbot-log", role: "log", "aria-label": __("Messages") });
    this.progress = el("div", { class: "chatbot-progress", role: "status", dir: "auto" });
    this.node = el("div", { class: "chatbot-thread" }, this.welcome, this.log, this.progress);
  }

  /** Shows a question at once. The server's copy takes its place in the next `add`. */
  show_question(text) {
    this.unconfirmed = question(text);
    this.welcome.hidden = true;
    this.retry.hidden = true;
    this.log.append(this.unconfirmed);
    this.show_progress(__("Sending"));
    this.node.scrollTop = this.node.scrollHeight;
  }

  add(messages, session_id) {
    const following = this.is_near_end();
    this.unconfirmed?.remove();
    this.unconfirmed = null;
    for (const message of messages) this.append(message, session_id);
    this.retry.hidden = false;
    this.welcome.hidden = this.last_seq > 0;
    if (following && messages.length) this.scroll_to_latest();
  }

  append(message, session_id) {
    const node = message.role === "user" ? question(message.text) : answer(message, session_id);
    this.log.append(node);
    this.last_seq = message.seq;
    this.retry.remove();
    if (message.role === "user") {
      this.last_question = message.text;
      this.last_question_node = node;
    } else if (message.status !== "done") {
      node.querySelector(".chatbot-notice").append(this.retry);
    } else {
      node.append(
        el("div", { class: "chatbot-answer-actions" }, pin_button(message, session_id, this.last_question)),
      );
    }
  }

  show_progress(text) {
    // Writing the same words again would make a screen reader repeat them.
    if (this.progress.textContent === (text ?? "")) return;
    const following = this.is_near_end();
    this.progress.textContent = text;
    if (following && text) this.node.scrollTop = this.node.scrollHeight;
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
