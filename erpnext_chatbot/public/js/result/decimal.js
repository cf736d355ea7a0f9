/** Exact arithmetic on the server's decimal strings, which can have more digits than a float holds. */
const PLACES = 18;
// Frappe's build targets ES2017, which has no BigInt literals.
export const ZERO = BigInt(0);

export function exact(value) {
  const [whole, fraction = ""] = String(value ?? 0).split(".");
  return BigInt(whole + fraction.slice(0, PLACES).padEnd(PLACES, "0"));
}

export function as_text(amount) {
  const digits = String(amount < ZERO ? -amount : amount).padStart(PLACES + 1, "0");
  const text = `${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0*$/, "");
  return amount < ZERO ? `-${text}` : text;
}

export function sum(amounts) {
  return amounts.reduce((total, amount) => total + (amount ?? ZERO), ZERO);
}

export function compare(a, b) {
  return a < b ? -1 : Number(a > b);
}

/** Half away from zero. */
export function rounded(amount, places) {
  const step = BigInt(10) ** BigInt(PLACES - places);
  return ((amount + (amount < ZERO ? -step : step) / BigInt(2)) / step) * step;
}
