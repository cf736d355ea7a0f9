/** Puts back the lines' values that a form replaces with the company's defaults as it opens a new document. */
export function keep_on_lines(doc) {
  const fieldnames = doc.__onload?.kept_on_lines ?? [];
  const kept = fieldnames.flatMap((name) => doc.items.map((line) => [line, name, line[name]]));
  if (kept.length === 0) return;
  frappe.route_hooks.after_load = (frm) =>
    frappe.after_ajax(() => {
      for (const [line, name, value] of kept) line[name] = value || line[name];
      frm.refresh_field("items");
    });
}
