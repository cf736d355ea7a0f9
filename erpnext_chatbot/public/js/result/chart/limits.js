import { ZERO, compare, sum } from "../decimal.js";
import { format_count } from "../format.js";

export const MOST = { charts: 4, series: 6, slices: 8, bars: 10, periods: 62, points: 2000 };

/** Keeps the largest in their order, and adds up the others with `rest`, the rows that the result lacks. */
export function fold(chart, most, rest, notes) {
  const count = chart.labels.length;
  if (count <= most && !rest) return;
  const sizes = chart.labels.map((_, at) => size(chart.series.map(({ values }) => values[at])));
  const kept = largest(sizes, most - 1);
  chart.labels = [...chart.labels.filter((_, at) => kept.has(at)), __("Others")];
  chart.series = chart.series.map(({ name, values }, index) => {
    const others = sum(values.filter((_, at) => !kept.has(at))) + (rest ? rest[index] : ZERO);
    return { name, values: [...values.filter((_, at) => kept.has(at)), others] };
  });
  chart.has_others = true;
  notes.add(__("Others is the sum of all that are not named."));
}

export function cut(chart, most, notes) {
  if (chart.labels.length <= most) return;
  notes.add(__("The chart shows the first {0} of {1}.", [most, chart.labels.length].map(format_count)));
  chart.labels = chart.labels.slice(0, most);
  for (const series of chart.series) series.values = series.values.slice(0, most);
}

export function limit_series(chart, adds_up, notes) {
  const { series, labels } = chart;
  if (series.length <= MOST.series) return;
  if (!adds_up) {
    notes.add(
      __("The chart shows the first {0} of {1} series.", [MOST.series, series.length].map(format_count)),
    );
    chart.series = series.slice(0, MOST.series);
    return;
  }
  const kept = largest(
    series.map(({ values }) => size(values)),
    MOST.series - 1,
  );
  const others = series.filter((_, at) => !kept.has(at));
  const values = labels.map((_, at) => sum(others.map((each) => each.values[at])));
  chart.series = [...series.filter((_, at) => kept.has(at)), { name: __("Others"), values }];
  notes.add(__("Others is the sum of all that are not named."));
}

function size(amounts) {
  return sum(amounts.map((amount) => (amount < ZERO ? -amount : amount)));
}

function largest(sizes, count) {
  return new Set([...sizes.keys()].sort((a, b) => compare(sizes[b], sizes[a])).slice(0, count));
}
