// What both reports have. Frappe puts this file in place of the tag that names it, so this line must be a comment.
frappe.provide("erpnext_chatbot.reports");

erpnext_chatbot.reports.filters = (...own) => [
  {
    fieldname: "from_date",
    label: __("From Date"),
    fieldtype: "Date",
    default: frappe.datetime.add_days(frappe.datetime.get_today(), -29),
    reqd: 1,
  },
  {
    fieldname: "to_date",
    label: __("To Date"),
    fieldtype: "Date",
    default: frappe.datetime.get_today(),
    reqd: 1,
  },
  { fieldname: "user", label: __("User"), fieldtype: "Link", options: "User" },
  {
    fieldname: "model",
    label: __("Model"),
    fieldtype: "Autocomplete",
    ignore_validation: true,
    get_query() {
      const { from_date, to_date } = frappe.query_report?.get_filter_values() ?? {};
      return { query: "erpnext_chatbot.api.usage.models", params: { from_date, to_date } };
    },
  },
  ...own,
];

/** Text as it was typed, where the cell holds the form that is safe to export. */
erpnext_chatbot.reports.formatter = (value, row, column, data, usual) => {
  const text = data?.exact?.[column.fieldname];
  if (text !== undefined) return `<bdi>${frappe.utils.escape_html(text)}</bdi>`;
  return value === null || value === undefined ? "" : usual(value, row, column, data);
};
