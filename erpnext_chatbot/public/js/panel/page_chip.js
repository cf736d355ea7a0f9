import { call } from "../api.js";
import { el, icon } from "../dom.js";
import { open_page } from "../open_page.js";

/**
 * Shows which page goes along with a question, and switches that off and on.
 * `locked_chat()` gives the id of the open chat if it has a lock, which withholds most pages.
 */
export class PageChip {
  constructor({ locked_chat }) {
    this.locked_chat = locked_chat;
    this.is_on = true;
    this.node = el("button", { type: "button", class: "chatbot-chip", onclick: () => this.toggle() });
  }

  context() {
    const page = this.draw();
    return page && this.is_on ? { page: page.claim } : {};
  }

  toggle() {
    this.is_on = !this.is_on;
    this.draw();
  }

  draw() {
    const page = open_page();
    const is_told = page && this.is_told(page.claim);
    this.node.hidden = is_told === null;
    const state = JSON.stringify([page, this.is_on, is_told]);
    // Replacing the content between a press and its release would lose the click.
    if (is_told && state !== this.drawn) this.fill(page);
    if (is_told === false) this.fill_withheld();
    this.drawn = state;
    return page;
  }

  /** Whether the chat's lock lets the page through, or `null` until the server has said. */
  is_told(page) {
    const session_id = this.locked_chat();
    if (!session_id) return true;
    const asked = JSON.stringify([session_id, page]);
    if (asked !== this.check?.asked) {
      const check = (this.check = { asked, is_told: null });
      call("check_page", { session_id, context: { page } }).then(
        (reply) => {
          check.is_told = reply.is_told;
          this.draw();
        },
        // The next change of page or focus asks again.
        () => (check.asked = null),
      );
    }
    return this.check.is_told;
  }

  fill_withheld() {
    this.node.disabled = true;
    for (const name of ["aria-label", "aria-pressed", "title"]) this.node.removeAttribute(name);
    this.node.replaceChildren(
      icon("line-lock"),
      el("bdi", {}, __("The lock leaves this page out of the chat")),
    );
  }

  fill({ icon: name, label, detail }) {
    const words = [label, detail].filter(Boolean).join(" ");
    this.node.disabled = false;
    this.node.setAttribute("aria-label", __("Ask about this page: {0}", [words]));
    this.node.setAttribute("aria-pressed", this.is_on);
    this.node.title = this.is_on
      ? __("The chatbot is told which page you have open. Click to leave it out.")
      : __("The chatbot is not told which page you have open. Click to include it.");
    this.node.replaceChildren(
      icon(name),
      el("bdi", { class: "chatbot-chip-label" }, label),
      " ",
      el("bdi", { class: "chatbot-chip-detail", hidden: !detail }, detail),
      icon(this.is_on ? "small-close" : "small-add"),
    );
  }
}
