import { compare, exact } from "./decimal.js";
import { is_numeric } from "./format.js";

const COLLATOR = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** A heading's clicks give one order, then the other, then the result's own. Figures start from the largest. */
export function next_sort(sort, column) {
  const first = is_numeric(column);
  if (sort?.name !== column.name) return { name: column.name, descending: first };
  return sort.descending === first ? { name: column.name, descending: !first } : null;
}

export function sort_argument(sort) {
  return sort ? `${sort.name} ${sort.descending ? "desc" : "asc"}` : "";
}

/** For a result of one page, by the rules of tables/sorting.py. */
export function sorted_rows({ columns, rows, source }, sort) {
  if (!sort) return rows;
  const place = (wanted) => columns.findIndex(({ name }) => name === wanted);
  const at = place(sort.name);
  const unit_at = place(columns[at].unit_column);
  const type_at = source.kind === "report" ? place("row_type") : -1;
  const rank = (row) => (row[type_at] === "total" ? 2 : Number((row[at] ?? "") === ""));
  const by_value = is_numeric(columns[at]) ? (a, b) => compare(exact(a), exact(b)) : COLLATOR.compare;
  return [...rows].sort((a, b) => {
    if (rank(a) || rank(b)) return rank(a) - rank(b);
    return compare(a[unit_at] ?? "", b[unit_at] ?? "") || by_value(a[at], b[at]) * (sort.descending ? -1 : 1);
  });
}
