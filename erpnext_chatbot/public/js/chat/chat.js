import { el, icon_button } from "../dom.js";
import { take_files } from "../files/drop_and_paste.js";
import { PartyChooser } from "../party/chooser.js";
import { ChatList } from "./chat_list.js";
import { Conversation } from "./conversation.js";

// By chat, the unsent questions that are on their way from the side panel to the full page.
const handed_over = new Map();

/**
 * The whole chat. It fills `parent`, and folds its list away when that is narrow.
 *
 * Call `show` to start it and `pause` while it is out of sight. `on_change(session_id, { replace })`
 * reports that another chat is open, and `href(session_id)` gives the address of one.
 * What `context()` returns is sent along with each question, and `on_lock()` reports a chat's party lock.
 */
export class Chat {
  constructor(parent, { href, on_change = () => {}, on_lock = () => {}, context = () => ({}) }) {
    Object.assign(this, { on_change, on_lock, context });
    // Kept after they close, so that a draft or a question on its way is never lost.
    this.conversations = new Map();
    this.list = new ChatList({
      href,
      on_open: (session_id) => this.open(session_id),
      on_choose_party: () => this.choose_party(),
      on_change: () => this.draw_title(),
      on_delete: (session_id) => this.forget(session_id),
    });
    this.toggle = icon_button("line-align-justify", __("Chats"), () => this.unfold(!this.unfolded));
    this.title = el("h2", { class: "chatbot-title", dir: "auto" });
    this.body = el("div", { class: "chatbot-body" });
    const add = icon_button("line-add", __("New chat"), () => this.open(null));
    const lock = icon_button("line-lock", __("New party chat"), () => this.choose_party());
    this.node = el(
      "div",
      { class: "chatbot", onkeydown: (event) => this.fold_on_escape(event) },
      el("div", { class: "chatbot-bar" }, this.toggle, this.title, lock, add),
      this.list.node,
      el("div", { class: "chatbot-backdrop", onclick: () => this.unfold(false) }),
      this.body,
    );
    take_files(this.node, () => this.current?.open_tray);
    parent.append(this.node);
    window.addEventListener("online", () => this.current?.refresh());
  }

  /** Shows a chat, or a new one for `null`. */
  show(session_id = null) {
    this.unfold(false);
    if (!this.conversations.has(session_id)) this.conversations.set(session_id, this.create(session_id));
    const next = this.conversations.get(session_id);
    if (next === this.current) return;
    const reload = !this.current;
    this.current?.hide();
    this.current = next;
    this.body.replaceChildren(next.node);
    this.list.select(session_id, { reload });
    next.show();
    if (handed_over.has(session_id)) next.composer.restore_draft(handed_over.get(session_id));
    handed_over.delete(session_id);
  }

  /** Moves what is typed, and its files, to whichever Chat next shows this chat. */
  hand_over(session_id) {
    handed_over.set(session_id, this.current.composer.take_draft());
  }

  pause() {
    this.current?.hide();
    this.current = null;
  }

  open(session_id, { replace = false } = {}) {
    this.show(session_id);
    this.current.composer.focus();
    this.on_change(session_id, { replace });
  }

  choose_party() {
    new PartyChooser({ on_start: (session_id) => this.open(session_id) });
  }

  create(session_id) {
    const conversation = new Conversation(session_id, {
      context: this.context,
      on_sent: () => this.note_sent(conversation),
      on_lock: () => {
        // The chat's title may have come before the name that its alias stands for.
        if (Object.keys(conversation.lock.names).length) this.list.load();
        this.on_lock();
      },
      on_expire: () => this.list.load(),
      on_gone: () => this.list.remove(conversation.session_id),
      on_start_over: (draft, next = null) => {
        // A new chat whose first question was refused can expire too.
        if (this.conversations.get(null) === conversation) this.conversations.delete(null);
        this.open(next);
        this.current.composer.restore_draft(draft);
      },
    });
    return conversation;
  }

  note_sent(conversation) {
    this.list.load();
    if (this.conversations.get(null) !== conversation) return;
    this.list.unlocked.add(conversation.session_id);
    this.conversations.delete(null);
    this.conversations.set(conversation.session_id, conversation);
    if (conversation !== this.current) return;
    this.list.select(conversation.session_id);
    this.on_change(conversation.session_id, { replace: true });
  }

  forget(session_id) {
    const was_open = this.current?.session_id === session_id;
    for (const [key, conversation] of this.conversations) {
      if (conversation.session_id === session_id) this.conversations.delete(key);
    }
    if (was_open) this.open(null, { replace: true });
  }

  draw_title() {
    this.title.textContent = this.list.selected_title ?? (this.list.selected ? __("Chat") : __("New chat"));
  }

  unfold(unfolded) {
    this.unfolded = unfolded;
    this.node.classList.toggle("chatbot-unfolded", unfolded);
    this.toggle.setAttribute("aria-expanded", unfolded);
  }

  fold_on_escape(event) {
    if (event.key !== "Escape" || !this.unfolded) return;
    event.stopPropagation();
    this.unfold(false);
    this.toggle.focus();
  }
}
