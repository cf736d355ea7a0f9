import { call } from "../api.js";
import { button, el, icon, notice } from "../dom.js";
import { ChatRow } from "./chat_row.js";

const PAGE_SIZE = 30;
const SEARCH_LENGTH = 140;
const TYPING_PAUSE_MS = 200;

export class ChatList {
  constructor({ href, on_open, on_change, on_delete }) {
    Object.assign(this, { href, on_open, on_change, on_delete });
    this.rows = new Map();
    // Also of chats that a search leaves out, since the open one may be among them.
    this.titles = new Map();
    this.loads = 0;
    this.items = el("ul");
    this.error = el("div", { role: "alert" });
    this.empty = el("div", { class: "chatbot-list-empty", role: "status", dir: "auto" });
    this.search = el("input", {
      type: "search",
      class: "form-control",
      maxlength: SEARCH_LENGTH,
      placeholder: __("Search chats"),
      "aria-label": __("Search chats"),
      oninput: () => this.load_after_pause(),
      onkeydown: (event) => this.clear_on_escape(event),
    });
    this.more = button(__("Show older chats"), () => this.load(this.rows.size), "chatbot-list-more");
    this.more.hidden = true;
    this.node = el(
      "nav",
      { class: "chatbot-list", "aria-label": __("Chats") },
      button([icon("line-add"), __("New chat")], () => on_open(null), "btn-default chatbot-list-new"),
      el("div", { class: "chatbot-search" }, icon("line-search"), this.search),
      this.error,
      el("div", { class: "chatbot-list-scroll" }, this.items, this.empty, this.more),
    );
  }

  get selected_title() {
    return this.titles.get(this.selected);
  }

  select(session_id) {
    this.selected = session_id;
    this.draw();
  }

  load_after_pause() {
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.load(), TYPING_PAUSE_MS);
  }

  clear_on_escape(event) {
    if (event.key !== "Escape" || !this.search.value) return;
    event.stopPropagation();
    this.search.value = "";
    this.load();
  }

  async load(start = 0) {
    const load = ++this.loads;
    const search = this.search.value.trim();
    const reply = await this.request("list_sessions", { start, limit: PAGE_SIZE, search });
    if (!reply || load !== this.loads) return;
    const known = this.rows;
    this.rows = new Map(start ? known : []);
    for (const session of reply.sessions) {
      const row = known.get(session.session_id) ?? this.create_row(session.session_id);
      row.update({ excerpt: null, ...session });
      this.rows.set(session.session_id, row);
    }
    this.items.replaceChildren(...[...this.rows.values()].map((row) => row.node));
    this.more.hidden = !reply.more;
    this.if_empty = search ? __("No chat matches “{0}”.", [search]) : __("Your chats will appear here.");
    this.draw();
  }

  create_row(session_id) {
    return new ChatRow({
      href: this.href(session_id),
      on_open: () => this.on_open(session_id),
      on_rename: (title) => this.rename(session_id, title),
      on_delete: () => this.delete(session_id),
    });
  }

  async rename(session_id, title) {
    if (!(await this.request("rename_session", { session_id, title }))) return false;
    this.rows.get(session_id)?.update({ title });
    this.draw();
    return true;
  }

  async delete(session_id) {
    if (!(await this.request("delete_session", { session_id }))) return;
    this.rows.get(session_id)?.node.remove();
    this.rows.delete(session_id);
    this.draw();
    this.on_delete(session_id);
  }

  /** Gives the reply, or shows the error and gives `null`. */
  async request(method, args) {
    try {
      const reply = await call(method, args);
      this.error.replaceChildren();
      return reply ?? {};
    } catch (error) {
      this.error.replaceChildren(notice("error", error.message));
      return null;
    }
  }

  draw() {
    for (const [session_id, row] of this.rows) {
      row.select(session_id === this.selected);
      this.titles.set(session_id, row.title);
    }
    const text = (this.rows.size === 0 && this.if_empty) || "";
    if (text !== this.empty.textContent) this.empty.textContent = text;
    this.on_change();
  }
}
