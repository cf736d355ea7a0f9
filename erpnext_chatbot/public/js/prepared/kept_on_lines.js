/** Puts back the document's own values that a form replaces with the site's defaults as it opens. */
export function keep_values(doc) {
  const kept = Object.fromEntries((doc.__onload?.kept_values ?? []).map((name) => [name, doc[name]]));
  if (Object.keys(kept).length === 0) return;
  $(document).on("form-refresh", function put_back(_event, frm) {
    if (frm.doc.name !== doc.name) return;
    $(document).off("form-refresh", put_back);
    frm.set_value(kept);
  });
}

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
