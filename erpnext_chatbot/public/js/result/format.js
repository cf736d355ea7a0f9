export function is_numeric({ type }) {
  return ["integer", "decimal", "money"].includes(type);
}

export function format_count(count) {
  return format_number(count, null, 0);
}

/** Gives a function that writes a record's value for this column in the user's ERPNext formats. */
export function formatter(column, records) {
  const places = column.type === "decimal" ? decimal_places(column, records) : null;
  return (record) => {
    const value = record[column.name];
    if (value === null || value === undefined || value === "") return "";
    switch (column.type) {
      case "money":
        return money(value, column.unit ?? record[column.unit_column]);
      case "decimal":
        return with_unit(number(value, places), column.unit);
      case "integer":
        return with_unit(String(value), column.unit);
      case "date":
      case "datetime":
      case "time":
        return frappe.datetime.str_to_user(value, column.type === "time");
      default:
        return String(value);
    }
  };
}

// Given a string, Frappe would read "1234.5" in the user's own format, where the point may group thousands.
function number(value, places) {
  return format_number(Number(value), null, places);
}

function money(value, currency) {
  // With no currency Frappe would print the site's default one, which may be wrong.
  if (!currency) return number(value, Number(frappe.boot.sysdefaults.currency_precision) || 2);
  return format_currency(Number(value), currency);
}

function with_unit(text, unit) {
  return unit ? `${text} ${__(unit)}` : text;
}

/** As few as the column needs, and the same in every row so that the digits line up. */
function decimal_places({ name }, records) {
  const needed = records.map((record) => String(record[name] ?? "").split(".")[1]?.length ?? 0);
  return Math.min(Math.max(...needed), Number(frappe.boot.sysdefaults.float_precision) || 3);
}
