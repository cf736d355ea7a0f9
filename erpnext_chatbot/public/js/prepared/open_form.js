import { call } from "../api.js";
import { button } from "../dom.js";

/** The button that opens a prepared document unsaved, as ERPNext's own Create buttons do. */
export function open_in_form(address, show_error) {
  const open = async () => {
    const { doc } = await call("prepared.open_form", address);
    await frappe.model.with_doctype(doc.doctype);
    frappe.model.sync(doc);
    frappe.set_route("Form", doc.doctype, doc.name);
  };
  return button(__("Open in form"), () => open().catch((error) => show_error(error.message)), "btn-primary");
}
