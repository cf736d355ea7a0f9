import { el, icon_button } from "../dom.js";
import { lock_line } from "../party/lock.js";

const TITLE_LENGTH = 140;

/** One chat in the list: open, rename, delete. */
export class ChatRow {
  constructor({ href, on_open, on_rename, on_delete }) {
    Object.assign(this, { on_open, on_rename, on_delete });
    this.label = el("span", { class: "chatbot-row-title", dir: "auto" });
    this.lock = el("span", { class: "chatbot-row-lock" });
    this.excerpt = el("span", { class: "chatbot-row-excerpt", dir: "auto" });
    this.detail = el("span", { class: "chatbot-row-detail" });
    this.link = el(
      "a",
      { href, onclick: (event) => this.open(event) },
      this.label,
      this.lock,
      this.excerpt,
      this.detail,
    );
    this.actions = el(
      "div",
      { class: "chatbot-row-actions" },
      icon_button("line-edit", __("Rename chat"), () => this.edit()),
      icon_button("line-delete", __("Delete chat"), () => this.confirm_delete()),
    );
    this.node = el("li", { class: "chatbot-row" }, this.link, this.actions);
  }

  get title() {
    return this.session.title || __("New chat");
  }

  update(changes) {
    this.session = { ...this.session, ...changes };
    const when = frappe.datetime.prettyDate(this.session.last_activity) || __("just now");
    this.label.textContent = this.label.title = this.title;
    this.lock.replaceChildren(...(this.session.lock ? lock_line(this.session.lock) : []));
    this.excerpt.textContent = this.session.excerpt;
    this.detail.textContent = this.session.status === "Expired" ? `${when} · ${__("Expired")}` : when;
  }

  select(selected) {
    this.node.classList.toggle("chatbot-row-selected", selected);
    this.link.setAttribute("aria-current", selected);
  }

  open(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The desk would follow the link too, and take a chat in a panel off its page.
    event.stopPropagation();
    this.on_open();
  }

  edit() {
    const input = el("input", {
      class: "form-control",
      value: this.title,
      maxlength: TITLE_LENGTH,
      dir: "auto",
      "aria-label": __("Chat title"),
      onblur: () => this.save(input),
      onkeydown: (event) => {
        if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        event.stopPropagation();
        if (event.key === "Escape") input.value = this.title;
        this.save(input);
      },
    });
    this.node.replaceChildren(input);
    input.focus();
    input.select();
  }

  async save(input) {
    if (input.readOnly) return;
    input.readOnly = true;
    const title = input.value.trim();
    const saved = !title || title === this.title || (await this.on_rename(title));
    if (!saved) {
      input.readOnly = false;
      return;
    }
    const had_focus = document.activeElement === input;
    this.node.replaceChildren(this.link, this.actions);
    if (had_focus) this.link.focus();
  }

  confirm_delete() {
    const dialog = frappe.warn(__("Delete this chat?"), "", this.on_delete, __("Delete"));
    dialog.$body.append(
      el("p", { class: "chatbot-delete-title", dir: "auto" }, this.title),
      el("p", {}, __("This cannot be undone. The audit log keeps its record of your questions.")),
    );
  }
}
