import { el, icon, icon_button } from "../dom.js";

/** Whole sentences, since many languages inflect the noun. */
export function lock_words({ doctype }) {
  return {
    Customer: {
      locked: __("Locked to customer"),
      again: __("New chat with this customer"),
      scope: __("This chat reads only this customer's records. Only you can save changes."),
      aliases: __("Codes such as {0} stand for their ID, tax ID and bank details.", ["Customer-KQWTBM"]),
      gone: __("This customer no longer exists, or you may no longer read it. You can still read the chat."),
    },
    Supplier: {
      locked: __("Locked to supplier"),
      again: __("New chat with this supplier"),
      scope: __("This chat reads only this supplier's records. Only you can save changes."),
      aliases: __("Codes such as {0} stand for their ID, tax ID and bank details.", ["Supplier-KQWTBM"]),
      gone: __("This supplier no longer exists, or you may no longer read it. You can still read the chat."),
    },
  }[doctype];
}

/** The strip above a locked chat. */
export class LockBar {
  constructor({ on_again }) {
    this.on_again = on_again;
    this.node = el("div", { class: "chatbot-lock", role: "group", "aria-label": __("Lock"), hidden: true });
  }

  draw(lock) {
    this.node.hidden = !lock;
    const state = lock && JSON.stringify([lock.label, lock.available]);
    // Drawing the same again would take the focus away.
    if (!lock || state === this.drawn) return;
    this.drawn = state;
    const words = lock_words(lock);
    this.node.replaceChildren(
      icon("line-lock"),
      el("p", {}, words.locked, " ", el("bdi", {}, lock.label)),
      ...(lock.available ? [icon_button("line-add-circle", words.again, this.on_again)] : []),
    );
  }
}

/** The line in the list of chats. */
export function lock_line(lock) {
  const words = el("span", { class: "sr-only" }, lock_words(lock).locked, " ");
  return [icon("line-lock"), words, el("bdi", {}, lock.label ?? __(lock.doctype))];
}
