frappe.listview_settings["Chat Term"] = {
  hide_name_column: true,
  hide_name_filter: true,
};

// These are stored as typed, and the desk would show them as HTML. It runs this file for the form too.
for (const fieldname of ["term", "synonyms", "meaning"]) {
  frappe.meta.docfield_map["Chat Term"][fieldname].formatter = (text) => frappe.utils.escape_html(text ?? "");
}
