import { el, icon } from "../dom.js";
import { EarlyResults } from "./early_results.js";

/** What a pending answer is doing: the steps it has taken, the one it is on, and its text and tables so far. */
export class Activity {
  constructor(on_card) {
    this.results = new EarlyResults(on_card);
    this.steps = el("ol", { class: "chatbot-steps", "aria-label": __("Steps so far") });
    this.progress = el("div", { class: "chatbot-progress", role: "status" });
    this.text = el("div", { class: "chatbot-prose", dir: "auto" });
    // Not a live region: a screen reader would start again with every word, and read out unchecked figures.
    this.draft = el(
      "div",
      { class: "chatbot-draft" },
      el("p", { class: "chatbot-draft-label" }, el("bdi", {}, __("Draft: its figures are not checked yet"))),
      this.text,
    );
    // In the answer's own order, so that a table is already where it will stay.
    this.lead = el("div", { class: "chatbot-lead" }, this.draft);
    this.node = el(
      "div",
      { class: "chatbot-activity" },
      this.lead,
      this.results.node,
      this.steps,
      this.progress,
    );
    this.show({});
  }

  show({ progress = null, steps = [], draft = null, results = [] }, session_id) {
    this.results.show(results, session_id);
    const taken = steps.at(-1) === progress ? steps.slice(0, -1) : steps;
    this.steps.replaceChildren(...taken.map((step) => el("li", {}, icon("line-check"), el("bdi", {}, step))));
    this.steps.hidden = taken.length === 0;
    // Writing the same words again would make a screen reader repeat them.
    if (this.progress.textContent !== (progress ?? "")) {
      this.progress.replaceChildren(...(progress ? [el("bdi", {}, progress)] : []));
    }
    this.draft.hidden = !draft;
    if (draft?.html === this.html) return;
    this.html = draft?.html;
    // eslint-disable-next-line no-restricted-properties -- the server renders this, with raw HTML and images off
    this.text.innerHTML = this.html ?? "";
  }
}
