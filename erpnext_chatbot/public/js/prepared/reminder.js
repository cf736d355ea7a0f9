import { call } from "../api.js";
import { button, el } from "../dom.js";

const CELL = "padding: 4px 8px; border: 1px solid #d1d8dd";
const FIRST_FIGURE = 3;

/** The parts of a reminder that its card shows above and below the open items. */
export function letter({ recipient, subject, before, after }) {
  const heading = (label, text) => el("div", {}, el("b", {}, label), " ", el("bdi", {}, text));
  const head = [recipient && heading(__("To:"), recipient), heading(__("Subject:"), subject)];
  return [
    el("div", { class: "chatbot-letter" }, el("div", { class: "mb-2" }, head), before.map(paragraph)),
    el("div", { class: "chatbot-letter" }, after.map(paragraph)),
  ];
}

export function open_email(address, show_error) {
  const open = async () => {
    if (node.ariaDisabled === "true") return;
    node.ariaDisabled = true;
    show_error(null);
    try {
      const email = await call("drafts.open_email", address);
      await frappe.model.with_doctype("Customer");
      compose({
        doc: { doctype: "Customer", name: email.customer },
        // The composer reads both of these as HTML.
        title: frappe.utils.escape_html(email.subject),
        subject: frappe.utils.escape_html(email.subject),
        recipients: email.recipient,
        message: message(email),
      });
    } catch (error) {
      show_error(error.message);
    } finally {
      node.ariaDisabled = false;
    }
  };
  const node = button(__("Open email"), open, "btn-primary");
  return node;
}

function compose(options) {
  class Composer extends frappe.views.CommunicationComposer {
    // The desk looks for an account's signature, and leaves the message empty if the user may not read those.
    async get_signature(sender) {
      const may_look = frappe.boot.user.email_signature || frappe.model.can_read("Email Account");
      return may_look ? super.get_signature(sender) : "";
    }
  }
  return new Composer(options);
}

function paragraph(text) {
  const lines = text.split("\n").flatMap((line, at) => (at ? [el("br"), line] : [line]));
  return el("p", { dir: "auto" }, lines);
}

// The composer's editor keeps a table only if it has plain cells.
function message({ before, after, headings, rows, totals }) {
  const row = (is_bold) => (cells) =>
    el(
      "tr",
      {},
      cells.map((text, at) =>
        el(
          "td",
          { style: `${CELL}${at >= FIRST_FIGURE ? "; text-align: right" : ""}` },
          is_bold ? el("strong", {}, text) : text,
        ),
      ),
    );
  const body = el("tbody", {}, row(true)(headings), rows.map(row(false)), totals.map(row(true)));
  const spaced = (texts) => texts.flatMap((text) => [paragraph(text), el("p", {}, el("br"))]);
  const table = el("table", { class: "table table-bordered" }, body);
  // eslint-disable-next-line no-restricted-properties -- this only reads elements that hold text as text
  return el("div", {}, spaced(before), table, el("p", {}, el("br")), spaced(after).slice(0, -1)).innerHTML;
}
