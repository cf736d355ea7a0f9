import { el, icon } from "../dom.js";
import { with_user_dates } from "../result/format.js";

/** The file that a prepared document is made from. */
export function file_line({ name, is_read_by_model }) {
  const words = is_read_by_model
    ? __("An AI model read this from {0}. Compare it with the file before you save.", [`\u2068${name}\u2069`])
    : __("Read from {0}.", [`\u2068${name}\u2069`]);
  return el(
    "p",
    { class: "chatbot-prepared-file", "data-read-by": is_read_by_model ? "model" : "code" },
    icon(is_read_by_model ? "line-alert-circle" : "line-filetype"),
    el("bdi", {}, words, " ", __("It is attached when you save.")),
  );
}

/** How the file compares with itself and with the books. The differences come first. */
export function file_checks(checks) {
  const outcomes = [
    ["differs", "solid-alert-triangle", __("Differs")],
    ["not_checked", "line-alert-circle", __("Not checked")],
    ["passed", "line-check", __("Passed")],
  ];
  const lines = outcomes.flatMap(([outcome, mark, status]) =>
    checks
      .filter((check) => check.outcome === outcome)
      .map(({ label, text }) =>
        el(
          "li",
          { "data-outcome": outcome },
          icon(mark),
          el("p", {}, el("bdi", {}, el("b", {}, label)), " ", el("bdi", {}, with_user_dates(text))),
          el("bdi", { class: outcome === "passed" ? "sr-only" : "chatbot-file-status" }, status),
        ),
      ),
  );
  return el("ul", { class: "chatbot-file-checks", "aria-label": __("Checks of the file") }, lines);
}
