frappe.listview_settings["Chat Audit Log"] = {
  hide_name_column: true,
  hide_name_filter: true,
};
