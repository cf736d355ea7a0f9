import { call } from "../api.js";
import { button, el, notice } from "../dom.js";
import { open_page } from "../open_page.js";
import { enter_change } from "./enter_change.js";

// The card whose plan each form holds, by the name that the form had when it was opened.
const filled_from = new Map();
// The card that each card replaces, by chat and handle.
const replaces = new Map();
let is_entering = false;

export function note_opened(name, address) {
  filled_from.set(name, address);
  draw_offers();
}

/** The button of a card that lists a change to a draft. It says what happened in `status`. */
export function apply_to_form({ doctype, name, is_new }, address, status) {
  const apply = async () => {
    const frm = open_form();
    const current = saved_as(name);
    if (frm?.doctype === doctype && frm.doc.name === current) return enter(frm, address, status);
    const is_gone = is_new && current === name && !frappe.get_doc(doctype, name);
    const open = () => {
      status.replaceChildren();
      frappe.set_route("Form", doctype, current);
    };
    status.replaceChildren(
      is_gone
        ? notice("error", __("The unsaved form that this change is for is gone."))
        : notice("warning", __("The form that this change is for is not open."), button(__("Open it"), open)),
    );
  };
  return button(__("Apply to form"), apply, "btn-primary");
}

/** The part of a follow-up's card that shows while a form from one of the cards before it is open. */
export function apply_difference(earlier, address) {
  const key = (result_id) => `${address.session_id}/${result_id}`;
  replaces.set(key(address.result_id), earlier);
  const comes_from = (own, other) => own && (own === other || comes_from(replaces.get(key(own)), other));
  const held = () =>
    [...filled_from].find(
      ([first, { session_id, result_id }]) =>
        saved_as(first) === open_form()?.doc.name &&
        session_id === address.session_id &&
        comes_from(earlier, result_id),
    );
  const status = el("div", { role: "status" });
  const apply = async () => {
    const [first, since] = held() ?? [];
    if (since && (await enter(open_form(), { ...address, since: since.result_id }, status))) {
      note_opened(first, address);
    }
  };
  const offer = el(
    "div",
    { class: "chatbot-prepared-foot chatbot-difference" },
    el("span", {}, __("Enter only the difference.")),
    button(__("Apply to form"), apply, "btn-primary"),
  );
  offer.draw = () => (offer.hidden = !held());
  offer.draw();
  return [status, offer];
}

function draw_offers() {
  for (const offer of document.querySelectorAll(".chatbot-difference")) offer.draw();
}

$(document).on("page-change form-refresh", draw_offers);

function open_form() {
  const [view, doctype, ...name] = frappe.get_route() ?? [];
  const frm = window.cur_frm;
  return view === "Form" && frm?.doctype === doctype && String(frm.doc.name) === name.join("/") ? frm : null;
}

function saved_as(name) {
  return frappe.model.new_names[name] ?? name;
}

async function enter(frm, address, status) {
  if (is_entering) return false;
  is_entering = true;
  status.replaceChildren(notice("quiet", __("Entering the change")));
  try {
    const { doc } = frm;
    if (doc.docstatus) throw new Error(__("{0} is no longer a draft, so it cannot be changed.", [doc.name]));
    if (frm.read_only) throw new Error(__("You have no permission to change {0}.", [doc.name]));
    const change = await call("drafts.change_form", { ...address, page: open_page().claim });
    if (open_form()?.doc !== doc) throw new Error(__("The form that this change is for is not open."));
    const remarks = await enter_change(frm, change);
    status.replaceChildren(
      notice("quiet", __("Entered in the form. Nothing is saved until you save it.")),
      ...remarks.map((text) => notice("warning", text)),
    );
    return true;
  } catch (error) {
    status.replaceChildren(notice("error", error?.message ?? __("The form refused a part of the change.")));
    return false;
  } finally {
    is_entering = false;
  }
}
