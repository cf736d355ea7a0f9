import { fetch_file, upload } from "../api.js";

/**
 * Attaches a chat's file to an unsaved document when the user saves it, as the form's own Attach button would.
 * Only a save that succeeds gives the document its name, and a copy of it has another unsaved name.
 */
export function attach_on_save({ doctype, name: unsaved }, session_id, file) {
  const on_rename = (_event, renamed, before, name) => {
    if (renamed !== doctype || before !== unsaved) return;
    $(document).off("rename", on_rename);
    attach(doctype, name, session_id, file);
  };
  $(document).on("rename", on_rename);
}

async function attach(doctype, docname, session_id, file) {
  // The desk reads its alerts and messages as HTML.
  const html = frappe.utils.escape_html;
  try {
    const content = await fetch_file("files.download", { session_id, file_id: file.id });
    await upload("upload_file", content, { doctype, docname, is_private: 1, folder: "Home/Attachments" });
  } catch (error) {
    const words = __("{0} is saved, but {1} could not be attached to it. {2}", [
      docname,
      file.name,
      error.message,
    ]);
    frappe.msgprint({ title: __("File not attached"), message: html(words), indicator: "orange" });
    return;
  }
  frappe.show_alert({ message: html(__("The file is attached to {0}.", [docname])), indicator: "green" });
  await frappe.call("frappe.desk.form.load.get_docinfo", { doctype, name: docname });
  const frm = window.cur_frm;
  if (frm?.doctype !== doctype || frm.doc.name !== docname) return;
  frm.attachments?.refresh();
  frm.timeline?.refresh();
}
