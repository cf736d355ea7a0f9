import { as_text, exact, rounded } from "./decimal.js";

// Frappe rounds in floats, which is safe for no more digits than these.
const FLOAT_DIGITS = 14;
// A rounded rate would not give the converted amount.
const [RATES, RATE_PLACES] = [["exchange_rate", "conversion_rate"], 9];
// A file's figures keep this many decimals, whatever the site rounds to.
const WRITTEN_PLACES = 6;
// Frappe cuts off the decimals in a format that has none.
const WITH_DECIMALS = { "#,###": "#,###.##", "#.###": "#.###,##" };

export function is_numeric({ type, is_check }) {
  return !is_check && ["integer", "decimal", "money"].includes(type);
}

export function format_count(count) {
  return number(count, 0);
}

/** The server writes dates as the model needs them. One inside a name, as in INV-2026-01-05, stays. */
export function with_user_dates(line) {
  const dates = /(?<=^|[\s(])\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])(?=$|[\s,;)]|\.(\s|$))/g;
  return line.replace(dates, (date) => frappe.datetime.str_to_user(date));
}

export function label_of({ label }) {
  return with_user_dates(__(label));
}

/** Gives a function that writes a record's value for this column in the user's ERPNext formats. */
export function formatter(column, records) {
  const places = is_numeric(column) ? decimal_places(column, records) : null;
  const needs_code = column.type === "money" && shares_symbol(column, records);
  return (record) => {
    const value = record[column.name];
    if (value === null || value === undefined || value === "") return "";
    if (column.is_check) return value ? __("Yes") : __("No");
    switch (column.type) {
      case "money": {
        const currency = column.unit ?? record[column.unit_column];
        return with_unit(money(value, currency, column, places), needs_code && currency);
      }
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
export function number(value, places, own_format = window.get_number_format()) {
  const format = WITH_DECIMALS[own_format] ?? own_format;
  return is_long(value)
    ? long_number(value, format, places)
    : window.format_number(Number(value), format, places);
}

function money(value, currency, { is_as_written }, needed) {
  const format = window.get_number_format(currency);
  const places = money_places(format, needed);
  const digits = number(value, is_as_written && needed > places ? Math.max(needed, 2) : places, format);
  // With no currency Frappe would print the site's default one, which may be wrong.
  return currency ? window.format_currency(0, currency, 0).replace("0", () => digits) : digits;
}

/** As the site rounds. A format with no decimals shows them in a column that has some. */
function money_places(format, needed) {
  const { currency_precision } = frappe.boot.sysdefaults;
  if (format in WITH_DECIMALS) return needed ? Number(currency_precision) || 2 : 0;
  return Number(currency_precision || window.get_number_format_info(format).precision);
}

/** Whether dollars of two countries would look alike. A bare symbol is read as the site's own currency. */
function shares_symbol({ unit, unit_column, is_as_written }, records) {
  // A converted amount stands beside its company's own currency.
  const given = [
    frappe.boot.sysdefaults.currency,
    // A file's table names no company, whose currency it might be taken to have.
    is_as_written && unit,
    ...records.map((record) => record[unit_column ?? "company_currency"]),
  ];
  const codes = [...new Set(given.filter(Boolean))];
  return new Set(codes.map((code) => window.get_currency_symbol(code) ?? code)).size < codes.length;
}

function is_long(value) {
  return Math.abs(Number(value)) >= 1e9 && String(value).replace(/\D/g, "").length > FLOAT_DIGITS;
}

function long_number(value, format, places) {
  const { group_sep, decimal_str } = window.get_number_format_info(format);
  const [whole, fraction = ""] = as_text(rounded(exact(value), places)).split(".");
  const groups = format === "#,##,###.##" ? /\B(?=(\d\d)*\d{3}$)/g : /\B(?=(\d{3})+$)/g;
  const decimals = places > 0 ? decimal_str + fraction.padEnd(places, "0") : "";
  return whole.replace(groups, group_sep) + decimals;
}

function with_unit(text, unit) {
  return unit ? `${text} ${__(unit)}` : text;
}

/** As few as the column needs, and the same in every row so that the digits line up. */
function decimal_places({ name, is_as_written }, records) {
  const needed = records.map((record) => String(record[name] ?? "").split(".")[1]?.length ?? 0);
  if (is_as_written) return Math.min(Math.max(...needed), WRITTEN_PLACES);
  const most = RATES.includes(name) ? RATE_PLACES : Number(frappe.boot.sysdefaults.float_precision) || 3;
  return Math.min(Math.max(...needed), most);
}
