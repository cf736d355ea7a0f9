import { el, icon } from "../dom.js";
import { with_user_dates } from "../result/format.js";

const MARKS = { differs: "solid-alert-triangle", not_checked: "line-alert-circle", passed: "line-check" };

/** The file that a prepared document is made from. */
export function file_line({ name, is_read_by_model }) {
  const isolated = [`\u2068${name}\u2069`];
  const words = is_read_by_model
    ? __("An AI model read this from {0}.", isolated)
    : __("Read from {0}.", isolated);
  return el(
    "p",
    { class: "chatbot-prepared-file", "data-read-by": is_read_by_model ? "model" : "code" },
    icon(is_read_by_model ? "line-alert-circle" : "line-filetype"),
    el("bdi", {}, words, " ", __("Saving attaches the file.")),
  );
}

/** Where the file differs from itself or the books. This goes above the lines, which may fill the screen. */
export function differing_checks(checks) {
  return check_list(checks, "differs", __("Differences"));
}

/** The checks that could not be made, and then, folded, those that passed. */
export function other_checks(checks) {
  const unchecked = check_list(checks, "not_checked", __("Not checked"));
  const passed = check_list(checks, "passed", __("Passed"));
  const count = passed?.children.length;
  const words = count === 1 ? __("1 check passed") : __("{0} checks passed", [count]);
  return [
    unchecked && el("p", { class: "chatbot-unchecked", dir: "auto" }, __("Not checked")),
    unchecked,
    passed &&
      el(
        "details",
        { class: "chatbot-passed" },
        el("summary", {}, icon("line-down"), el("bdi", {}, words)),
        passed,
      ),
  ];
}

function check_list(checks, outcome, name) {
  const line = ({ label, text }) =>
    el(
      "li",
      {},
      icon(MARKS[outcome]),
      el("p", { dir: "auto" }, el("b", {}, label, ":"), " ", el("bdi", {}, with_user_dates(text))),
    );
  const lines = checks.filter((check) => check.outcome === outcome).map(line);
  const attributes = { class: "chatbot-file-checks", "data-outcome": outcome, "aria-label": name };
  return lines.length > 0 ? el("ul", attributes, lines) : null;
}
