// {% include "erpnext_chatbot/ai_chatbot/report/common.js" %}

frappe.query_reports["Chatbot Feedback"] = {
  filters: erpnext_chatbot.reports.filters({
    fieldname: "rating",
    label: __("Rating"),
    fieldtype: "Select",
    options: ["Thumbs Down", "Thumbs Up"],
    default: "Thumbs Down",
  }),
  formatter(value, row, column, ...rest) {
    if (column.fieldname !== "session" || !value) {
      return erpnext_chatbot.reports.formatter(value, row, column, ...rest);
    }
    return `<a href="/app/chat-audit-log?session=${encodeURIComponent(value)}">${__("Open")}</a>`;
  },
};
