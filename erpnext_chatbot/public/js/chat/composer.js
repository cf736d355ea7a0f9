import { el, icon } from "../dom.js";
import { Tray } from "../files/tray.js";

/** The question box. Its state is "ready", "sending", "waiting" (for an answer) or "closed". */
export class Composer {
  constructor({ picker, session_id, on_send, on_stop, on_error }) {
    Object.assign(this, { on_send, on_stop });
    this.tray = new Tray({ session_id, on_error, on_change: () => this.draw(), on_add: () => this.focus() });
    this.input = el("textarea", {
      rows: 1,
      dir: "auto",
      "aria-label": __("Ask a question"),
      enterkeyhint: "send",
      oninput: () => this.draw(),
      onkeydown: (event) => this.send_on_enter(event),
    });
    this.action = el("button", {
      type: "button",
      class: "btn btn-primary chatbot-action",
      onclick: (event) => this.press(event),
    });
    this.node = el(
      "div",
      {},
      el("div", { class: "chatbot-composer" }, this.tray.node, this.tray.controls, this.input, this.action),
      el(
        "div",
        { class: "chatbot-under" },
        picker,
        el("p", { class: "chatbot-hint", dir: "auto" }, __("Answers can be wrong. Check their source.")),
      ),
    );
    this.set_state("ready");
  }

  set_state(state) {
    if (state === this.state) return;
    this.state = state;
    const stops = state === "waiting";
    this.action.title = stops ? __("Stop") : __("Send");
    this.action.setAttribute("aria-label", this.action.title);
    this.action.replaceChildren(stops ? el("span", { class: "chatbot-stop" }) : icon("line-arrow-right"));
    this.draw();
  }

  focus() {
    // On a touch screen, focus would cover the chat with the keyboard.
    if (matchMedia("(pointer: fine)").matches) this.input.focus({ preventScroll: true });
  }

  /** Empties the box and gives what it held. */
  take() {
    const text = this.input.value.trim();
    this.write("");
    return text;
  }

  /** Puts text back, ahead of anything typed since. */
  restore(text) {
    this.write([...new Set([text, this.input.value])].filter(Boolean).join("\n"));
  }

  /** Empties the box of its text and files, for the `restore_draft` of another chat or window. */
  take_draft() {
    return { text: this.take(), files: this.tray.take() };
  }

  restore_draft({ text, files }) {
    this.restore(text);
    if (files.length > 0) this.tray.add(files);
  }

  write(text) {
    this.input.value = text;
    this.draw();
  }

  send_on_enter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    this.send();
  }

  press(event) {
    // Send turns into Stop under the pointer, so the second click of a double click would undo the first.
    if (event.detail > 1) return;
    if (this.state === "waiting") this.on_stop();
    else this.send();
    this.focus();
  }

  send() {
    if (this.can_send()) this.on_send(this.take(), [...this.tray.entries]);
  }

  can_send() {
    return this.state === "ready" && (this.input.value.trim() !== "" || this.tray.entries.length > 0);
  }

  draw() {
    this.node.hidden = this.state === "closed" && !this.input.value && this.tray.entries.length === 0;
    this.input.placeholder =
      this.tray.entries.length > 0 ? __("Add a question, or just send") : __("Ask a question");
    this.action.disabled = this.state !== "waiting" && !this.can_send();
    this.input.style.blockSize = "";
    if (this.input.value) this.input.style.blockSize = `${this.input.scrollHeight}px`;
  }
}
