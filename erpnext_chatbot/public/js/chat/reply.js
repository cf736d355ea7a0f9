import { el, icon_button } from "../dom.js";
import { show_offers } from "../pins/offer.js";
import { pin_button } from "../pins/pin_button.js";
import { Feedback } from "./feedback.js";
import { help_links } from "./help_links.js";
import { answer } from "./message.js";
import { plain_text } from "./plain_text.js";
import { terms_used } from "./terms.js";

/** A finished answer, with who wrote it and what can be done with it. */
export function reply(message, session_id, on_retry) {
  const feedback = new Feedback(message, session_id);
  const copy = icon_button("line-copy-light", __("Copy"), () => {
    frappe.utils.copy_to_clipboard(plain_text(message));
    // On a site without HTTPS, the desk copies from a field that it adds, focuses and removes.
    copy.focus();
  });
  const again = icon_button("line-reload", __("Ask again"), on_retry);
  again.classList.add("chatbot-again");
  const article = answer(message, session_id);
  show_offers(article, session_id, message.seq);
  if (message.links?.length) article.append(help_links(message.links));
  if (message.terms?.length) article.append(terms_used(message.terms));
  article.append(
    el(
      "div",
      { class: "chatbot-answer-actions" },
      copy,
      feedback.buttons,
      pin_button(message, session_id),
      again,
    ),
  );
  return el("div", { class: "chatbot-reply" }, article, byline(message), feedback.node);
}

export function follow_ups(questions, on_ask) {
  const attributes = { class: "chatbot-follow-ups", role: "group", "aria-label": __("Suggested questions") };
  const choice = (text) => el("button", { type: "button", dir: "auto", onclick: () => on_ask(text) }, text);
  return el("div", { ...attributes, hidden: questions.length === 0 }, questions.map(choice));
}

/** An answer that no model wrote says so in its text. */
function byline({ provider }) {
  if (!provider) return null;
  const text = __("Written by {0}", [provider.split("/").at(-1)]);
  return el("p", { class: "chatbot-byline", title: provider }, el("bdi", {}, text));
}
