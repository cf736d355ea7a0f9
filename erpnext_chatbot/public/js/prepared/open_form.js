import { call } from "../api.js";
import { el } from "../dom.js";
import { attach_on_save } from "../files/attach_on_save.js";
import { keep_on_lines } from "./kept_on_lines.js";
import { note_opened } from "./apply_change.js";

/** Opens a card's document unsaved, as ERPNext's own Create buttons do. It throws if that is refused. */
export async function open_form(address, { replace_route = false } = {}) {
  const { doc, link_titles, changes, warnings, file } = await call("prepared.open_form", address);
  await frappe.model.with_doctype(doc.doctype);
  frappe._link_titles = Object.assign(frappe._link_titles ?? {}, link_titles);
  frappe.model.sync(doc);
  keep_on_lines(doc);
  note_opened(doc.name, address);
  if (file) attach_on_save(doc, address.session_id, file);
  if (file?.is_read_by_model) {
    warnings.unshift(__("An AI model read this from {0}. Compare them before you save.", [file.name]));
  }
  if (changes.length + warnings.length > 0) tell_in_form(doc, [...changes, ...warnings]);
  frappe.route_flags.replace_route = replace_route;
  const routed = frappe.set_route("Form", doc.doctype, doc.name);
  frappe.route_flags.replace_route = false;
  await routed;
  if (doc.__onload?.chatbot_has_no_source) act_as_typed(doc);
}

/** ERPNext fetches no party's defaults, prices or exchange rates for a document that it takes as mapped. That
 * protects the prepared values while the form loads, and must end before the user changes anything. */
function act_as_typed(doc) {
  const release = () => frappe.after_ajax(() => delete doc.__onload?.load_after_mapping);
  for (const event of ["pointerdown", "keydown"]) {
    document.addEventListener(event, release, { once: true, capture: true });
  }
}

/** Keeps the lines above the document until it is saved. Each refresh would clear the form's own headline. */
function tell_in_form({ doctype, name }, lines) {
  const node = el(
    "div",
    { class: "form-message yellow chatbot-form-warnings", role: "alert" },
    lines.map((line) => el("div", { dir: "auto" }, line)),
  );
  $(document).on("form-refresh", (_event, frm) => {
    if (frm.doctype !== doctype) return;
    if (frm.doc.name === name) frm.layout.wrapper.prepend(node);
    else node.remove();
  });
}
