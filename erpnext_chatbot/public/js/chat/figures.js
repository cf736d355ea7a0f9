import { el, icon, notice } from "../dom.js";
import { bases, basis_in_words } from "../result/source.js";
import { origin_lines } from "./origin.js";

const GAP_PX = 8;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ICONS = { unchecked: "line-alert-circle", file: "line-filetype" };
let last_id = 0;

/** Makes the figures that the server marked in `prose` tell their origin. Gives what goes under the text. */
export function figure_check(prose, { figures = [], unverified = [] }) {
  const marks = [...prose.querySelectorAll(".chatbot-figure")];
  const tips = figures.map(({ origin }) => tip(origin));
  for (const mark of marks) explain(mark, tips[mark.dataset.figure]);
  share_a_tab_stop(marks);
  return [verdict(figures, unverified), tips.length > 0 && el("div", { class: "chatbot-figure-tips" }, tips)];
}

function verdict(figures, unverified) {
  const read = figures.filter(({ origin }) => origin?.kind === "read").map(({ text }) => text);
  const doubts = [
    unverified.length > 0 &&
      __("No result supports these figures, so do not rely on them: {0}", [listed(unverified)]),
    read.length > 0 &&
      __("The AI model read these figures from a file, and nothing has checked them: {0}", [listed(read)]),
  ].filter(Boolean);
  if (doubts.length > 0) return notice("warning", doubts.join(" · "));
  const kinds = figures.map(({ origin }) => origin.kind);
  if (kinds.every((kind) => ["typed", "term"].includes(kind))) return null;
  const text = figures.every(({ origin }) => origin.source_kind === "file" && !origin.result)
    ? __("All figures found in the file's text")
    : checked_against(kinds.includes("typed"), kinds.includes("term"));
  const basis = Object.keys(bases()).find((name) => figures.some(({ origin }) => origin.basis === name));
  const is_reconciled = figures.every(
    ({ origin }) => origin.basis !== "file" || origin.source_kind === "reconciliation",
  );
  return el(
    "p",
    { class: "chatbot-checked", "data-basis": basis },
    icon(ICONS[basis] ?? "line-success"),
    el("bdi", {}, basis ? `${text} · ${basis_in_words(basis, is_reconciled && "reconciliation")}` : text),
  );
}

/** Isolated, or a right-to-left sentence would move their signs. */
function listed(texts) {
  return [...new Set(texts)].map((text) => `\u2068${text}\u2069`).join("; ");
}

function checked_against(typed, term) {
  if (typed && term) return __("All figures checked against the results, site terms or what you typed");
  if (term) return __("All figures checked against the results or site terms");
  if (typed) return __("All figures checked against the results or what you typed");
  return __("All figures checked against the results");
}

function tip(origin) {
  const attributes = { id: `chatbot-figure-${++last_id}`, class: "chatbot-figure-tip", role: "tooltip" };
  const lines = origin_lines(origin).map((line) => el("div", {}, el("bdi", {}, line), " "));
  return el("div", { ...attributes, hidden: true }, lines);
}

function explain(mark, tip) {
  mark.setAttribute("role", "button");
  mark.setAttribute("aria-describedby", tip.id);
  if (mark.tagName === "MARK") mark.setAttribute("aria-label", __("{0} (not verified)", [mark.textContent]));

  let listening;
  const hide = () => {
    tip.hidden = true;
    listening?.abort();
  };
  const show = () => {
    hide();
    for (const other of document.querySelectorAll(".chatbot-figure-tip")) other.hidden = other !== tip;
    place(tip, mark);
    listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    document.addEventListener("keydown", ({ key }) => key === "Escape" && hide(), options);
    document.addEventListener("scroll", () => place(tip, mark), options);
  };
  // The pointer may move on to the tip, to read or copy it.
  const leave = ({ relatedTarget }) => {
    if (!tip.contains(relatedTarget) && document.activeElement !== mark) hide();
  };
  for (const event of ["mouseenter", "focus", "click"]) mark.addEventListener(event, show);
  for (const node of [mark, tip]) node.addEventListener("mouseleave", leave);
  mark.addEventListener("blur", hide);
  mark.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    show();
  });
}

/** Under the figure, or over it when there is no room, and inside the answer's width. */
function place(tip, mark) {
  const answer = mark.closest(".chatbot-answer");
  const [figure, frame] = [mark, answer].map((node) => node.getBoundingClientRect());
  const floor = mark.closest(".chatbot-thread")?.getBoundingClientRect().bottom ?? window.innerHeight;
  const fits = figure.bottom + tip.offsetHeight + 2 * GAP_PX < floor;
  const left = figure.left - frame.left + (figure.width - tip.offsetWidth) / 2;
  tip.style.left = `${Math.max(Math.min(left, frame.width - tip.offsetWidth), 0)}px`;
  tip.style.top = `${(fits ? figure.bottom + GAP_PX : figure.top - tip.offsetHeight - GAP_PX) - frame.top}px`;
}

/** Tab reaches an answer's figures once, however many it has. The arrow keys move among them. */
function share_a_tab_stop(marks) {
  marks.forEach((mark, at) => {
    mark.tabIndex = at === 0 ? 0 : -1;
    mark.addEventListener("keydown", (event) => {
      const mirrored = /Left|Right/.test(event.key) && window.getComputedStyle(mark).direction === "rtl";
      const next = marks[at + STEPS[event.key] * (mirrored ? -1 : 1)];
      if (!next) return;
      event.preventDefault();
      [mark.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    });
  });
}
