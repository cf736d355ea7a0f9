import { call } from "../api.js";
import { button, el, icon_button, notice } from "../dom.js";

const NOTE_LENGTH = 1000;

/** Thumbs up or down on one answer. `buttons` go in its row of actions, and `node` under that. */
export class Feedback {
  constructor({ seq, rating, note }, session_id) {
    Object.assign(this, { seq, session_id, rating, note });
    this.saving = Promise.resolve();
    this.thumbs = {
      // The desk's "like" is a heart, so this is the other thumb, turned over.
      up: icon_button("line-dislike", __("Helpful"), () => this.press("up")),
      down: icon_button("line-dislike", __("Not helpful"), () => this.press("down")),
    };
    this.thumbs.up.classList.add("chatbot-thumb-up");
    this.buttons = Object.values(this.thumbs);
    this.body = el("div");
    this.error = el("div", { role: "alert" });
    this.node = el("div", { class: "chatbot-feedback" }, this.body, this.error);
    this.draw();
  }

  /** Pressing the chosen thumb again takes the rating back. */
  press(rating) {
    // One after another, so that the last press is the one that is kept.
    this.saving = this.saving.then(async () => {
      const chosen = rating === this.rating ? null : rating;
      if (!(await this.save(chosen, chosen && this.note))) return;
      if (chosen && this.form) return;
      if (chosen === "down" && !this.note) this.edit();
      else this.close();
    });
  }

  async save(rating, note) {
    try {
      // A locked chat stores it with aliases.
      ({ note } = await call("rate_answer", { session_id: this.session_id, seq: this.seq, rating, note }));
    } catch (error) {
      this.error.replaceChildren(notice("error", error.message));
      return false;
    }
    Object.assign(this, { rating, note });
    this.error.replaceChildren();
    this.draw();
    return true;
  }

  edit() {
    const input = el(
      "textarea",
      { class: "form-control", rows: 2, dir: "auto", maxlength: NOTE_LENGTH },
      this.note,
    );
    const save = () => {
      this.saving = this.saving.then(
        async () => (await this.save(this.rating, input.value.trim())) && this.close(),
      );
    };
    const onkeydown = (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      event.stopPropagation();
      this.close();
    };
    this.form = el(
      "div",
      { class: "chatbot-note-form", onkeydown },
      el("label", {}, el("bdi", {}, __("Note (optional). System Managers can read it.")), input),
      button(__("Save note"), save, "btn-primary"),
      button(__("Cancel"), () => this.close()),
    );
    this.body.replaceChildren(this.form);
    input.focus();
    this.form.scrollIntoView({ block: "nearest" });
  }

  close() {
    const had_focus = this.form?.contains(document.activeElement);
    this.form = null;
    this.draw();
    if (had_focus) this.body.querySelector("button")?.focus();
  }

  draw() {
    for (const [rating, thumb] of Object.entries(this.thumbs)) {
      thumb.setAttribute("aria-pressed", rating === this.rating);
    }
    if (this.form) return;
    const edit = button(
      this.note ? __("Edit note") : __("Add a note"),
      () => this.edit(),
      "chatbot-note-edit",
    );
    const line = el("p", { class: "chatbot-note" }, this.note ? el("bdi", {}, this.note) : null, edit);
    this.body.replaceChildren(...(this.rating ? [line] : []));
  }
}
