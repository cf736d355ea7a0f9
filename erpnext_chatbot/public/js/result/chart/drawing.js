import { el } from "../../dom.js";
import { ZERO, as_text, sum } from "../decimal.js";
import { number } from "../format.js";
import { ranking } from "./ranking.js";

// Each keeps its contrast on the desk's light and dark backgrounds.
const COLORS = ["#318ad8", "#e8832a", "#2fa36b", "#d6559b", "#8267e0", "#17a5b8", "#c9a216", "#d9534f"];
const GRAY = "#8d96a0";
const SPOKEN_POINTS = 24;
const LABEL_GAP_PX = 4;

export function drawing(chart) {
  const is_share = chart.shape === "share";
  const title = [chart.title, chart.unit && `(${__(chart.unit)})`].filter(Boolean).join(" ");
  const colors = [...COLORS];
  if (is_share && chart.has_others) colors[chart.labels.length - 1] = GRAY;
  const attributes = { role: "img", "aria-label": description(chart, title) };
  const picture =
    chart.shape === "bar" && !chart.over_time
      ? el("div", { class: "chatbot-ranking", ...attributes }, ranking(chart, colors))
      : el("div", { class: "chatbot-chart-picture", dir: "ltr", ...attributes }, plot(chart, colors));
  return el(
    "figure",
    { class: "chatbot-chart", "data-shape": chart.shape },
    el("figcaption", {}, el("bdi", {}, title)),
    picture,
    (is_share || chart.series.length > 1) &&
      legend(is_share ? shares(chart) : chart.series.map(({ name }) => [name]), colors),
  );
}

function plot(chart, colors) {
  const canvas = el("div", { class: "chatbot-chart-canvas", "aria-hidden": "true" });
  new MutationObserver(() => thin_out_labels(canvas)).observe(canvas, { childList: true, subtree: true });
  draw_when_shown(canvas, () => options(chart, colors));
  return canvas;
}

/** frappe-charts always writes the last label of an axis, even on top of the one before. */
function thin_out_labels(canvas) {
  const labels = [...canvas.querySelectorAll(".x.axis text")].filter((label) => label.textContent);
  const [before, last] = labels.slice(-2).map((label) => label.getBoundingClientRect());
  if (last?.width > 0 && before.right + LABEL_GAP_PX > last.left) labels.at(-2).textContent = "";
}

/** frappe-charts measures its parent, which has no width until it is on the page and unfolded. */
function draw_when_shown(canvas, make_options) {
  let drawn = null;
  const observer = new ResizeObserver(() => {
    if (!canvas.isConnected && drawn) {
      drawn.destroy();
      drawn = null;
    } else if (!drawn && canvas.clientWidth > 0) {
      requestAnimationFrame(() => {
        if (drawn || canvas.clientWidth === 0) return;
        drawn = new frappe.Chart(canvas, make_options());
        // By itself it shows zeros for most of a second.
        drawn.draw();
      });
    }
  });
  observer.observe(canvas);
}

function options({ shape, labels, series, over_time, format }, colors) {
  const as_float = (amount) => Number(as_text(amount ?? ZERO));
  const written = series.map(({ values }) => new Map(values.map((v) => [as_float(v), format(v)])));
  return {
    type: shape === "share" ? "donut" : shape,
    height: shape === "share" ? 220 : 260,
    colors,
    animate: 0,
    disableEntryAnimation: 1,
    showLegend: 0,
    data: {
      labels: labels.map(inert),
      datasets: series.map(({ name, values }) => ({ name: inert(name), values: values.map(as_float) })),
    },
    barOptions: { spaceRatio: series.length > 1 ? 0.3 : 0.45 },
    lineOptions: {
      regionFill: Number(series.length === 1),
      showDots: Number(labels.length <= 31),
      dotSize: 3,
    },
    axisOptions: {
      xAxisMode: "tick",
      xIsSeries: over_time || shape === "line",
      seriesLabelSpaceRatio: over_time ? 0.8 : 1.25,
      shortenYAxisNumbers: 1,
      numberFormatter: (value) => inert(short_number(value)),
    },
    tooltipOptions: { formatTooltipY: (value, set) => inert(written[set?.index ?? 0]?.get(value) ?? "") },
  };
}

/** frappe-charts writes text as HTML in some places and not in others. With a word joiner, it reads the same in both. */
function inert(text) {
  return text.replace(/[<&]/g, "$&\u2060");
}

/** In thousands and millions, or lakhs and crores, as the desk's own charts do. */
function short_number(value) {
  const { divisor = 1, symbol = "" } =
    frappe.utils
      .get_number_system(frappe.boot.sysdefaults.country)
      .find((step) => Math.abs(value) >= step.divisor) ?? {};
  const short = Number((value / divisor).toFixed(3));
  return `${number(short, String(short).split(".")[1]?.length ?? 0)} ${symbol}`.trim();
}

function shares({ labels, series: [{ values }], format }) {
  const whole = Number(as_text(sum(values)));
  const percent = (amount) => `${number((Number(as_text(amount ?? ZERO)) * 100) / whole, 1)}%`;
  return labels.map((label, at) => [label, format(values[at]), percent(values[at])]);
}

function legend(entries, colors) {
  const entry = ([name, ...figures], at) =>
    el(
      "li",
      { style: `--chatbot-color: ${colors[at]}` },
      el("span", {}, el("bdi", {}, name)),
      figures.map((figure) => el("span", {}, el("bdi", { dir: "ltr" }, figure))),
    );
  return el("ul", { class: "chatbot-legend" }, entries.map(entry));
}

function description({ shape, labels, series, format }, title) {
  const kind = { bar: __("Bar chart"), line: __("Line chart"), share: __("Share chart") }[shape];
  const figures = (at) =>
    series.map(({ name, values }) => `${series.length > 1 ? `${name} ` : ""}${format(values[at])}`);
  const points = labels.slice(0, SPOKEN_POINTS).map((label, at) => `${label}: ${figures(at).join(", ")}`);
  const more = labels.length > SPOKEN_POINTS ? [__("The table has the rest")] : [];
  return `${kind}: ${title}. ${[...points, ...more].join("; ")}`;
}
