/** Puts back the values, on the lines and above them, that a form replaces with defaults as it opens. */
export function keep_on_lines(doc) {
  const fieldnames = doc.__onload?.kept_on_lines ?? [];
  const kept = fieldnames.flatMap((name) => doc.items.map((line) => [line, name, line[name]]));
  const above = (doc.__onload?.kept_values ?? []).map((name) => [name, doc[name]]);
  if (kept.length + above.length === 0) return;
  frappe.route_hooks.after_load = (frm) =>
    frappe.after_ajax(() => {
      for (const [line, name, value] of kept) line[name] = value || line[name];
      frm.refresh_field("items");
      if (above.length === 0) return;
      frm.set_value(Object.fromEntries(above)).then(() => frm.cscript.calculate_taxes_and_totals());
    });
}
