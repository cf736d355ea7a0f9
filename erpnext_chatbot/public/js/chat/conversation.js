import { call } from "../api.js";
import { button, el, notice } from "../dom.js";
import { LockBar, lock_words } from "../party/lock.js";
import { Composer } from "./composer.js";
import { ModelPicker } from "./model_picker.js";
import { Poller } from "./poller.js";
import { Thread } from "./thread.js";
import { welcome } from "./welcome.js";

const LONGEST_WAIT_S = 86400;

/** One chat, kept in step with the server. A new chat with no lock has no `session_id` until its first question or file. */
export class Conversation {
  constructor(session_id, { context, on_sent, on_lock, on_expire, on_gone, on_start_over }) {
    Object.assign(this, { session_id, context, on_sent, on_lock, on_expire, on_gone, on_start_over });
    this.lock = null;
    this.scrolled = new Map();
    this.welcome = welcome({
      chat: this,
      on_ask: (text, context) => this.ask(text, { ...this.context(), ...context }),
    });
    this.thread = new Thread({
      welcome: this.welcome.node,
      // With what was open when it was first asked, not what is open now.
      on_retry: ({ text, context }) => this.ask(text, context ?? {}),
      on_follow_up: (text) => this.ask(text),
    });
    this.picker = new ModelPicker({
      on_error: (error) => this.show_error(error),
    });
    this.composer = new Composer({
      picker: this.picker.node,
      session_id: () => this.started(),
      on_send: (text, entries) => this.send(text, undefined, entries),
      on_stop: () => this.stop(),
      on_error: (error) => this.note_file_error(error),
    });
    this.poller = new Poller({
      fetch: () => call("get_new_messages", { session_id: this.session_id, after: this.thread.last_seq }),
      on_reply: (reply) => this.receive(reply),
      on_error: (error) => this.lose_touch(error),
    });
    this.lock_bar = new LockBar({ on_again: () => this.start_again() });
    this.standing = el("div", { role: "status" });
    this.error = el("div", { role: "alert" });
    this.node = el(
      "div",
      { class: "chatbot-conversation" },
      this.lock_bar.node,
      this.thread.node,
      el("div", { class: "chatbot-foot" }, this.standing, this.error, this.composer.node),
    );
    this.thread.node.addEventListener("scroll", (event) => this.note_scroll(event.target), { capture: true });
    this.set_state("ready");
    if (!session_id) this.thread.add([]);
  }

  get open_tray() {
    return this.composer.state === "closed" ? null : this.composer.tray;
  }

  /** Gives the chat's id. A chat that is started for it is in no list until it has a question. */
  async started() {
    if (this.session_id) return this.session_id;
    this.starting ??= call("create_session", { provisional: true }).finally(() => (this.starting = null));
    return (this.session_id = (await this.starting).session_id);
  }

  show() {
    this.shown = true;
    this.picker.load();
    this.thread.scroll_to_latest();
    for (const [box, place] of this.scrolled) box.scrollTo(place);
    this.composer.focus();
    this.refresh();
  }

  hide() {
    this.shown = false;
    clearTimeout(this.expiry);
    this.poller.stop();
  }

  /** A browser forgets how far the thread and its tables were scrolled, once they are out of sight. */
  note_scroll(box) {
    if (this.shown && box.offsetHeight) this.scrolled.set(box, { left: box.scrollLeft, top: box.scrollTop });
  }

  refresh() {
    if (this.shown && this.session_id && this.composer.state !== "sending") this.poller.start();
  }

  set_state(state) {
    this.node.dataset.state = state;
    this.composer.set_state(state);
  }

  /** Asks for a button that is about to go, and would take the focus with it. */
  ask(text, context) {
    this.send(text, context);
    this.composer.focus();
  }

  /** Asks now, or leaves the question in the box with its context while the chat takes none. */
  ask_or_hold(text, context) {
    if (this.composer.state === "ready") {
      this.ask(text, context);
      return;
    }
    this.request = { text, context };
    this.composer.restore(text);
  }

  /** `entries` are the files in the box. A question that is asked again has its files in its `context`. */
  async send(text, context, entries = []) {
    if (this.composer.state !== "ready") return;
    const { tray } = this.composer;
    this.poller.stop();
    this.error.replaceChildren();
    this.set_state("sending");
    // The user may go to another page while the files are uploaded.
    const open = this.context();
    if (entries.length > 0) this.thread.show_question({ text }, this.session_id, __("Uploading"));
    const files = context?.files ?? (await tray.uploaded(entries));
    if (!files) {
      this.take_back(text);
      this.refresh();
      return;
    }
    const ids = files.map(({ id }) => id);
    // A reply can be lost after the server took the question. The same id then makes no second turn.
    if (this.request?.text !== text) this.request = { text };
    if (this.request.files !== ids.join()) {
      Object.assign(this.request, { files: ids.join(), id: frappe.utils.get_random(32) });
    }
    // A question that was handed back to the box keeps the context that it came with.
    this.request.context = context ?? this.request.context;
    this.thread.show_question({ text, context: { files } }, this.session_id, __("Sending"));
    tray.set_sending(entries, true);
    try {
      await call("send_message", {
        session_id: await this.started(),
        message: text,
        request_id: this.request.id,
        context: await this.picker.added_to({ ...(this.request.context ?? open), files: undefined }),
        files: ids,
      });
    } catch (error) {
      tray.set_sending(entries, false);
      // Its text alone would be another question, and its button to ask again is still there.
      this.take_back(context?.files ? "" : text);
      this.show_error(error);
      // The chat may have expired, or be answering a question from another tab.
      if (!error.is_temporary) this.refresh();
      // The model that was picked may no longer be set up.
      if (error.status === 417) this.picker.load({ afresh: true });
      return;
    }
    tray.forget(entries);
    this.request = null;
    this.set_state("waiting");
    this.on_sent();
    this.refresh();
  }

  take_back(text) {
    this.thread.add([]);
    this.set_state("ready");
    this.composer.restore(text);
  }

  note_file_error(error) {
    if (error) this.show_error(error);
    else this.error.replaceChildren();
    // The chat may have expired.
    if (error?.status && !error.is_temporary) this.refresh();
  }

  async stop() {
    this.error.replaceChildren();
    try {
      await call("cancel", { session_id: this.session_id });
    } catch (error) {
      this.show_error(error);
    }
    this.refresh();
  }

  receive({ messages, pending, status, lock, ...live }) {
    if (this.lock?.expires_in && status === "Expired") this.on_expire();
    this.note_lock(lock, status === "Active" && !pending);
    this.thread.add(messages, this.session_id, live);
    if (lock && !lock.available && !pending) {
      this.close(lock_words(lock).gone);
    } else if (lock && status === "Expired" && !pending) {
      const again = button(lock_words(lock).again, () => this.start_again(), "btn-primary");
      this.close(__("This chat has expired. You can still read it."), again);
    } else if (status === "Expired" && !pending) {
      this.close(__("This chat has expired. You can still read it."));
    } else {
      this.standing.replaceChildren();
      this.set_state(pending ? "waiting" : "ready");
    }
  }

  note_lock(lock, is_idle) {
    const is_news = lock && !this.lock;
    this.lock = lock;
    if (is_news) this.on_lock();
    this.lock_bar.draw(lock);
    this.node.classList.toggle("chatbot-locked", Boolean(lock));
    clearTimeout(this.expiry);
    if (!lock || !is_idle) return;
    this.expiry = setTimeout(() => this.refresh(), (Math.min(lock.expires_in, LONGEST_WAIT_S) + 1) * 1000);
  }

  async start_again() {
    if (this.is_starting) return;
    this.is_starting = true;
    try {
      const { session_id } = await call("create_session", {
        same_party_as: this.session_id,
        provisional: true,
      });
      this.on_start_over(this.composer.take_draft(), session_id);
    } catch (error) {
      this.show_error(error);
      if (!error.is_temporary) this.refresh();
    }
    this.is_starting = false;
  }

  lose_touch(error) {
    if (error.is_temporary) {
      const retry = button(__("Retry now"), () => this.refresh());
      this.standing.replaceChildren(notice("warning", error.message, retry));
      return;
    }
    this.thread.activity.show({});
    this.close(error.message, reload_button(error));
    if (error.is_chat_gone) this.on_gone();
  }

  show_error(error) {
    this.error.replaceChildren(notice("error", error.message, reload_button(error)));
  }

  close(reason, action = null) {
    const start_over = () => this.on_start_over(this.composer.take_draft());
    this.error.replaceChildren();
    this.standing.replaceChildren(
      notice("quiet", reason, action ?? button(__("Start a new chat"), start_over, "btn-primary")),
    );
    this.set_state("closed");
  }
}

/** A new chat would be refused too, so only a reload helps once the login has ended. */
function reload_button(error) {
  return error.is_logged_out ? button(__("Reload"), () => window.location.reload(), "btn-primary") : null;
}
