import { el, icon } from "../dom.js";

const SHOWN = 4;

/** What an empty chat shows, with examples about records that this user may read. */
export function welcome({ on_suggest }) {
  const examples = [
    ["Sales Invoice", __("Which sales invoices are overdue?")],
    ["Sales Order", __("Who are our top five customers by orders this year?")],
    ["Purchase Invoice", __("How much did we buy from each supplier last month?")],
    ["Sales Order", __("Which sales orders are still to be delivered?")],
    ["Purchase Order", __("Which purchase orders are still to be received?")],
    ["Bin", __("Which items do we have the most of in stock?")],
    ["Customer", __("How many customers do we have in each territory?")],
    ["Task", __("Which tasks are overdue?")],
  ]
    .filter(([doctype]) => frappe.model.can_read(doctype))
    .slice(0, SHOWN)
    .map(([, text]) => el("button", { type: "button", onclick: () => on_suggest(text) }, text));

  return el(
    "div",
    { class: "chatbot-welcome", dir: "auto" },
    el("div", { class: "chatbot-welcome-mark" }, icon("line-chat-alt")),
    el("h2", {}, __("What would you like to know?")),
    el(
      "p",
      {},
      __("Answers come from the records that you may see, and show their source. Nothing is ever changed."),
    ),
    el("div", { class: "chatbot-examples", role: "group", "aria-label": __("Example questions") }, examples),
  );
}
