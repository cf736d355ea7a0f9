/** Returns a decimal string as the user would type it. */
export function as_typed(value) {
  const [whole, fraction = ""] = value.split(".");
  const { group, decimal, is_indian } = marks();
  const decimals = fraction.replace(/0+$/, "");
  const grouped = whole.replace(is_indian ? /\B(?=(\d\d)*\d{3}$)/g : /\B(?=(\d{3})+$)/g, group);
  return decimals ? grouped + decimal + decimals.padEnd(2, "0") : grouped;
}

/** Returns what the user typed as a decimal string, or null. Frappe's own reader would take 1,5 for 15. */
export function from_typed(text) {
  const { group, decimal } = marks();
  const plain = text.normalize("NFKC").trim().replace("−", "-").replaceAll("’", "'");
  const [whole, fraction = "", ...more] = plain.split(decimal);
  const digits = whole
    .replaceAll(group, "_")
    .replaceAll(group.trim() || " ", "_")
    .replaceAll(" ", "_");
  const is_whole = /^-?(\d*|[1-9]\d{0,2}(_\d{2,3})*_\d{3})$/.test(digits);
  if (more.length > 0 || !is_whole || !/^\d*$/.test(fraction) || !/\d/.test(plain)) return null;
  return digits.replaceAll("_", "").replace(/^-?$/, "$&0") + (fraction && `.${fraction}`);
}

function marks() {
  const format = window.get_number_format();
  const { group_sep, decimal_str } = window.get_number_format_info(format);
  // A format with no decimals still has a mark left for them.
  const decimal = decimal_str || (group_sep === "." ? "," : ".");
  return { group: group_sep, decimal, is_indian: format === "#,##,###.##" };
}
