import { el, icon } from "../dom.js";
import { open_page } from "./open_page.js";

/** Shows which page goes along with a question, and switches that off and on. */
export class PageChip {
  constructor() {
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
    this.node.hidden = !page;
    const state = JSON.stringify([page, this.is_on]);
    // Replacing the content between a press and its release would lose the click.
    if (page && state !== this.drawn) this.fill(page);
    this.drawn = state;
    return page;
  }

  fill({ icon: name, label, detail }) {
    const words = [label, detail].filter(Boolean).join(" ");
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
