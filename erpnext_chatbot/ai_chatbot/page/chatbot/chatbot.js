// Browsers keep this file until the Page's `modified` changes, so the work is done in the bundle.
frappe.pages["chatbot"].on_page_load = async (wrapper) => {
  await frappe.require(["chatbot.bundle.js", "chatbot.bundle.css"]);
  erpnext_chatbot.mount_page(wrapper);
};
